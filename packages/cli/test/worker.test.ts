// Large inputs and plug-ins run in a worker thread, which must behave as the main thread does.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";

const command = await buildCommand();
const cwd = scratchFolder();
writeFileSync(join(cwd, "small.ll"), "define void @f() {\n  ret void\n}\n");
const SMALL_HEAP = { ...process.env, NODE_OPTIONS: "--max-old-space-size=32" };
const OUT_OF_MEMORY = /^sandbox-ir: error: out of memory; NODE_OPTIONS=--max-old-space-size=\d+ raises [^\n]*\n$/;

function runPass(body, options = {}) {
  writeFileSync(join(cwd, "pass.mjs"), `export default { name: "p", runOnFunction(fn, pass) { ${body} } };`);
  return command(["opt", "small.ll", "-load-pass-plugin=pass.mjs", "-p=p", "-pass-remarks"], { cwd, ...options });
}

test("an input that does not fit in memory gets one line, and no output file", () => {
  const input = `define void @f(ptr %p) {\n${"store ptr %p, ptr %p\n".repeat(400_000)}ret void\n}\n`;
  const { status, stderr } = command(["opt", "-o", "out.ll"], { cwd, input, env: SMALL_HEAP });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(OUT_OF_MEMORY) });
  expect(existsSync(join(cwd, "out.ll"))).toBe(false);
});

test("a pass that uses up the memory gets the same line", () => {
  const result = runPass("for (let list = null; ; ) list = globalThis.kept = { list };", { env: SMALL_HEAP });
  expect(result).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(OUT_OF_MEMORY) });
});

test("what a plug-in prints comes at once, in order with the command's output", () => {
  const { status, stdout } = runPass('console.log("one"); process.stdout.write("two\\n");');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^one\ntwo\n; ModuleID/);
});

test("a plug-in can hand the command's output to a program", () => {
  const run = 'run("echo", ["child"], { stdio: ["ignore", process.stdout, process.stderr] })';
  const plugin = `import { spawnSync as run } from "node:child_process"; export default { name: "p", runOnModule() { ${run}; } };`;
  writeFileSync(join(cwd, "child.mjs"), plugin);
  const result = command(["opt", "small.ll", "-load-pass-plugin=child.mjs", "-p=p", "-disable-output"], { cwd });
  expect(result).toEqual({ status: 0, stdout: "child\n", stderr: "" });
});

test("a plug-in can end the command with a status of its own", () => {
  expect(runPass('console.error("bye"); process.exit(7);')).toEqual({ status: 7, stdout: "", stderr: "bye\n" });
});

test("Ctrl+C ends a pass that never returns", () => {
  expect(runPass('process.kill(process.pid, "SIGINT"); for (;;);')).toEqual({ status: null, stdout: "", stderr: "" });
});

test.each([["opt", "-S"], ["opt", "-disable-verify"], ["verify"]])(
  "%s %s gives the same in each form of the command",
  (...args) => {
    const text =
      "define <4 x i32> @f(<4 x i32> %x) {\n  %y = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %x)\n  ret <4 x i32> %y\n}\n";
    writeFileSync(join(cwd, "forms.ll"), text);
    const plain = command([...args, "forms.ll"], { cwd });
    expect(plain.stdout + plain.stderr).toContain("llvm.x86.sse2.psll.d");
    expect(command([...args, "forms.ll", "-max-input-size=9"], { cwd })).toEqual(plain);
    writeFileSync(join(cwd, "forms.ll"), text + " ".repeat(2 ** 21));
    expect(command([...args, "forms.ll"], { cwd })).toEqual(plain);
  },
);
