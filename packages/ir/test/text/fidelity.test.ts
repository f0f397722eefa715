import { execFileSync } from "node:child_process";
import { parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { readFixtures } from "./mutations.js";

const opt = (input) => execFileSync(llvmTool("opt"), ["-S"], { input, stdio: "pipe" }).toString();
const bytes = (text) => Buffer.from(text, "latin1");

function ours(input) {
  const module = parseModule(input, { fileName: "<stdin>", onWarning: () => {} });
  expect(verifyModule(module)).toEqual([]);
  return printModule(module);
}

describeWithLLVM("text beside LLVM", () => {
  test.each(readFixtures("current"))("%s prints as LLVM prints it", (_, text) => {
    const canonical = opt(opt(bytes(text)));
    expect(ours(canonical)).toBe(opt(canonical));
    expect(opt(ours(bytes(text)))).toBe(canonical);
  });

  // No second trip through LLVM here, which would make up for an upgrade that we missed.
  test.each(readFixtures("old"))("%s is upgraded as LLVM upgrades it", (_, text) => {
    expect(ours(bytes(text))).toBe(opt(bytes(text)));
  });

  test.each([
    ...["x86_64", "x86_64-apple-macosx14.0", "x86_64-pc-windows-msvc", "x86_64-pc-windows-elf", "i686-pc-linux-gnu"],
    ...["i386-apple-darwin", "aarch64-unknown-linux-gnu", "arm64-apple-ios", "aarch64-pc-windows-msvc", "riscv32"],
    ...["armv7-unknown-linux-gnueabihf", "thumbv7m-unknown-none-eabi", "riscv64-unknown-linux-gnu", "wasm64"],
    ...["wasm32-unknown-wasi", "nvptx64-nvidia-cuda", "unknown-unknown-unknown"],
  ])("a module for %s gets that target's data layout", (triple) => {
    const text = `target triple = "${triple}"\ndefine i64 @f(ptr %p) {\n %v = load i64, ptr %p\n ret i64 %v\n}`;
    expect(ours(text)).toBe(opt(text));
  });

  test("a triple whose layout is in doubt gets none", () => {
    expect(parseModule('target triple = "i686-unknown-none-macho"').dataLayout.isStated).toBe(false);
  });
}, ["opt"]);
