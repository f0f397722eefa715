import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { ConstantInt, parseModule, printModule } from "sandbox-ir";
import {
  assemble,
  disassemble,
  findTool,
  isBitcode,
  LLVMError,
  parseViaLLVM,
  readModule,
  runLli,
  runOpt,
  writeModule,
} from "sandbox-ir/llvm";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../test/support/command.js";
import { describeWithLLVM } from "../../../test/support/llvm.js";

const scratch = scratchFolder();
const SUM = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";
const USE_BEFORE_DEF = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n";

afterEach(() => vi.unstubAllEnvs());

describe("finding LLVM", () => {
  /** A folder of programs that only tell their version. */
  function fakeTools(folderName, versions) {
    const folder = join(scratch, folderName);
    mkdirSync(folder);
    for (const [name, version] of Object.entries(versions))
      writeFileSync(join(folder, name), `#!/bin/sh\necho "LLVM version ${version}.0.1"\n`, { mode: 0o755 });
    return folder;
  }

  function find(path, binDir = "") {
    vi.stubEnv("PATH", path.join(delimiter));
    vi.stubEnv("LLVM_BINDIR", binDir);
    return findTool("opt");
  }

  const plain = fakeTools("plain", { opt: 24, "opt-viewer": 99 });
  const versioned = fakeTools("versioned", { "opt-9": 9, "opt-22": 22, "opt-23": 23 });
  const old = fakeTools("old", { "opt-14": 14 });

  test("LLVM_BINDIR comes first, then the newest versioned name, then the plain name", () => {
    expect(find([versioned], plain)).toEqual({ path: join(plain, "opt"), version: 24 });
    expect(find([plain, versioned])).toEqual({ path: join(versioned, "opt-23"), version: 23 });
    expect(find([old, plain])).toEqual({ path: join(plain, "opt"), version: 24 });
  });

  test("LLVM_BINDIR may be relative, even `.`", () => {
    const home = process.cwd();
    onTestFinished(() => process.chdir(home));
    process.chdir(plain);
    expect(find([versioned], ".")).toEqual({ path: join(plain, "opt"), version: 24 });
    process.chdir(versioned);
    expect(find([plain], ".")).toEqual({ path: join(versioned, "opt-23"), version: 23 });
  });

  test("an old release is named, with what to install", () => {
    expect(() => find([old])).toThrow(/opt-14 is from LLVM 14, which is too old.*apt-get install llvm-22/);
    expect(() => find([versioned], old)).toThrow(/LLVM 14/);
  });

  test("a missing program is named, with where it was sought", () => {
    expect(() => find([], "/nowhere")).toThrow(/no opt in LLVM_BINDIR \(\/nowhere\) or on the PATH\. Install LLVM 22/);
  });
});

describe("writing text", () => {
  test("a file keeps its mode and the links to it", () => {
    const [file, link] = [join(scratch, "target.ll"), join(scratch, "link.ll")];
    writeFileSync(file, "old");
    chmodSync(file, 0o640);
    symlinkSync(file, link);
    writeModule(parseModule(SUM), link);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(file).mode & 0o777).toBe(0o640);
    expect(String(readModule(file).getFunction("f"))).toBe(SUM);
  });

  test("links that lead to no file yet stay, and the file is made", () => {
    mkdirSync(join(scratch, "deep/inner"), { recursive: true });
    symlinkSync("deep/inner", join(scratch, "shortcut"));
    symlinkSync("shortcut/../second.ll", join(scratch, "first.ll"));
    symlinkSync("made.ll", join(scratch, "deep/second.ll"));
    writeModule(parseModule(SUM), join(scratch, "first.ll"));
    expect(lstatSync(join(scratch, "first.ll")).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(scratch, "deep/made.ll"), "utf8")).toContain(SUM);
  });
});

describeWithLLVM("the bridge", () => {
  test("an edited module survives llvm-as and llvm-dis", () => {
    const module = parseModule(SUM, { fileName: "sum.ll" });
    const [add] = module.getFunction("f").blocks[0];
    add.setOperand(1, ConstantInt.get(add.type, 7));
    const bitcode = assemble(module);
    expect(isBitcode(bitcode)).toBe(true);
    expect(disassemble(bitcode)).toContain("%y = add i32 %x, 7");
    expect(printModule(parseViaLLVM(module, { fileName: "sum.ll" }))).toBe(printModule(module));
  });

  test("bitcode files are written and read", () => {
    const path = join(scratch, "SUM.BC");
    writeModule(parseModule(SUM), path);
    expect(isBitcode(readFileSync(path))).toBe(true);
    const module = readModule(path);
    expect([module.name, String(module.getFunction("f"))]).toEqual([path, SUM]);
  });

  test("a module that LLVM refuses leaves the old file alone", () => {
    const folder = join(scratch, "refused");
    mkdirSync(folder);
    writeFileSync(join(folder, "out.bc"), "old");
    expect(() => writeModule(parseModule(USE_BEFORE_DEF), join(folder, "out.bc"))).toThrow(/does not dominate/);
    expect(readFileSync(join(folder, "out.bc"), "utf8")).toBe("old");
    expect(readdirSync(folder)).toEqual(["out.bc"]);
  });

  test("LLVM upgrades an intrinsic that no longer exists", () => {
    const old = `declare <4 x float> @llvm.x86.sse.sqrt.ps(<4 x float>)
      define <4 x float> @f(<4 x float> %x) {
        %y = call <4 x float> @llvm.x86.sse.sqrt.ps(<4 x float> %x)
        ret <4 x float> %y
      }`;
    expect(printModule(parseViaLLVM(old))).toContain("call <4 x float> @llvm.sqrt.v4f32");
  });

  test("LLVM's diagnostics name the user's file", () => {
    expect(() => assemble("define void @f() {\n  frob\n}", { fileName: "mine.ll" })).toThrow(/mine\.ll:2:3: error/);
    expect(() => disassemble(Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 1))).toThrow(/llvm-dis rejected/);
  });

  test("LLVM's warnings show by default", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    assemble('!llvm.dbg.cu = !{}\n!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 1}');
    expect(warn.mock.calls).toEqual([[expect.stringContaining("ignoring debug info")]]);
  });

  test("bitcode that is cut short is never an empty module", () => {
    for (const length of [4, 8, 40]) expect(() => parseViaLLVM(assemble(SUM).subarray(0, length))).toThrow(LLVMError);
  });

  test("opt runs its passes, and a wrong flag is reported even if the input is never read", () => {
    expect(String(runOpt(SUM, ["-passes=instcombine"]).getFunction("f"))).toContain("ret i32 %x");
    expect(() => runOpt(SUM + ";".repeat(1 << 20), ["-no-such-flag"])).toThrow(/Unknown command line argument/);
  });

  test("lli gives a program its arguments and input, and returns its output and status", () => {
    const echo = `declare i32 @getchar()
      declare i32 @putchar(i32)
      define i32 @main(i32 %argc) {
        %c = call i32 @getchar()
        call i32 @putchar(i32 %c)
        ret i32 %argc
      }`;
    expect(runLli(echo, { args: ["-a", "b"], input: "x" })).toMatchObject({ status: 3, stdout: "x" });
    expect(() => runLli(USE_BEFORE_DEF)).toThrow(/llvm-as rejected/);
    expect(() => runLli("define i32 @main() {\n br label %l\nl:\n br label %l\n}", { timeout: 3000 })).toThrow(
      /did not finish within 3000 ms/,
    );
  });

  test("a module of many megabytes passes through the pipes", () => {
    const size = 4 << 20;
    const module = parseViaLLVM(`@s = constant [${size} x i8] c"${"a".repeat(size)}"`);
    expect(String(module.getGlobalVariable("s")).length).toBeGreaterThan(size);
  });
});
