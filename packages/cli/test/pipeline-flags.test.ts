import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseTrace } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";

const command = await buildCommand();
const cwd = scratchFolder();
const opt = (line, env = {}) => command(["opt", "in.ll", ...line.split(" ")], { cwd, env });

function write(name, contents) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), contents);
}

const withDeadCode = (name) => `define i32 @${name}(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n`;
write("in.ll", withDeadCode("f") + withDeadCode("g"));

describe("watching a pipeline", () => {
  test("nothing is said by default, off a terminal", () => {
    expect(opt("-passes=default")).toEqual({ status: 0, stdout: expect.stringContaining("@g"), stderr: "" });
  });

  test("-print-changed shows each change once, and its revert", () => {
    expect(opt("-passes=tr-save,function<dce,dce>,tr-revert -print-changed -filter-print-funcs=g").stderr).toBe(
      [
        "; *** IR Changed By dce on @g ***",
        "@@ -1,4 +1,3 @@",
        " define i32 @g(i32 %x) {",
        "-  %dead = add i32 %x, 1",
        "   ret i32 %x",
        " }",
        "; *** IR Reverted By tr-revert on the module ***\n",
      ].join("\n"),
    );
    expect(opt("-passes=dce -print-changed", { FORCE_COLOR: "1" }).stderr).toContain("\x1b[31m-  %dead");
  });

  test("-print-after-all prints after passes that change nothing too", () => {
    const dumps = opt("-passes=dce,dce -print-after-all").stderr.match(/IR Dump After dce on @\w \*\*\*\ndefine/g);
    expect(dumps).toHaveLength(4);
  });

  test("-pass-remarks gives costs, takes a pattern, and leaves the next argument alone", () => {
    const { stderr } = command(["opt", "-passes=speculate<dce>", "-pass-remarks", "in.ll"], { cwd });
    expect(stderr).toMatch(/^speculate: @f: #1 kept: dce \(cost [\d.]+ -> [\d.]+\)\nspeculate: @g: #2 kept/);
    expect(opt("-passes=speculate<dce> -pass-remarks=inline").stderr).toBe("");
  });

  test("-opt-bisect-limit keeps only the first transactions", () => {
    const { stdout, stderr } = opt("-passes=speculate<dce> -opt-bisect-limit=1");
    expect(stderr).toMatch(/#1 kept.*\n.*#2 skipped/);
    expect([stdout.includes(withDeadCode("f")), stdout.includes(withDeadCode("g"))]).toEqual([false, true]);
  });

  test("-stats and -time-passes print tables", () => {
    const { stdout, stderr } = opt("-passes=dce -stats -time-passes -disable-output");
    expect(stdout).toBe("");
    expect(stderr).toMatch(/^ +2 +dce +\S.*\n *ms +share +runs +pass\n *[\d.]+ +100% +2 +dce$/m);
  });

  test("-trace keeps what was reverted", () => {
    expect(opt("-passes=tr-save,dce,tr-revert -trace=run.json").status).toBe(0);
    const trace = parseTrace(readFileSync(join(cwd, "run.json")));
    const revert = trace.steps.findIndex(({ kind }) => kind === "revert");
    expect(trace.textAt(revert)).not.toContain("%dead");
    expect(trace.textAt(trace.steps.length)).toBe(opt("-S").stdout);
  });

  test("graphs go to a file or to standard output", () => {
    const { stdout } = opt("-dot-cfg=cfg.dot -dot-def-use=- -filter-print-funcs=f -disable-output");
    expect(stdout).toMatch(/^digraph.*->/s);
    expect(readFileSync(join(cwd, "cfg.dot"), "utf8").match(/^digraph/gm)).toHaveLength(1);
    expect(opt("-filter-print-funcs=h")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no function @h"),
    });
  });

  test("a cost model is named, or read from a file", () => {
    const remarks = (flag) => opt(`-passes=speculate<dce> -pass-remarks -cost-model=${flag}`).stderr;
    const vector = { extractelement: 1, insertelement: 1, shufflevector: 1 };
    const scalar = { default: 0, call: 0, add: 77 };
    write(
      "dear.json",
      JSON.stringify({ version: 1, name: "dear", scalarBits: 32, vectorBits: 64, sizeWeight: 0, scalar, vector }),
    );
    expect(remarks("dear.json")).toContain("(cost 77 -> 0)");
    expect(remarks("aarch64-neon")).toMatch(/\(cost \d(\.\d+)? -> /);
    expect(opt("-cost-model=aarch64")).toMatchObject({ status: 2, stderr: expect.stringContaining("aarch64-neon") });
    write("wide.json", Buffer.from("\ufeff{}", "utf16le"));
    expect(opt("-cost-model=wide.json")).toMatchObject({ status: 1, stderr: expect.stringContaining("UTF-16") });
    write("model.json", "{ nope");
    expect(opt("-cost-model=model.json")).toMatchObject({ status: 1, stderr: expect.stringContaining("model.json: ") });
  });
});

describe("plug-ins", () => {
  test("the manual's example runs from a folder with nothing installed", () => {
    const manual = readFileSync(new URL("../../../docs/command.md", import.meta.url), "utf8");
    write("count-loads.ts", /```ts\n(.*?)```/s.exec(manual)[1]);
    const input = "define i8 @f(ptr %p) {\n  %v = load i8, ptr %p\n  ret i8 %v\n}";
    const args = ["opt", "-load-pass-plugin=count-loads.ts", "-passes=count-loads", "-stats"];
    expect(command(args, { cwd, input }).stderr).toMatch(/1 +count-loads +loads/);
  });

  test("they get the running copy even beside another, and may use zod and their own files", () => {
    write("other/package.json", '{ "type": "commonjs" }');
    write("other/node_modules/sandbox-ir/index.js", 'throw new Error("the wrong copy");');
    write(
      "other/helper.ts",
      'import { BinaryOperator } from "sandbox-ir";\nexport const isBinary = (v: unknown) => v instanceof BinaryOperator;',
    );
    write(
      "other/my pass#1.ts",
      `import { definePass } from "sandbox-ir/passes";
       import { z } from "zod";
       import { isBinary } from "./helper.js";
       export const passes = [definePass({
         name: "rename",
         options: z.object({ to: z.string() }),
         runOnFunction(fn, pass) {
           for (const inst of fn.blocks[0]) if (isBinary(inst)) inst.setName(pass.options.to);
         },
       })];`,
    );
    const load = ["opt", "in.ll", "-load-pass-plugin=other/my pass#1.ts"];
    expect(command([...load, "-passes=rename(to=alive)"], { cwd }).stdout).toContain("%alive = add");
    expect(command([...load, "-print-passes"], { cwd }).stdout).toMatch(/ {2}dce\n.* {2}rename\(to/s);
  });

  test("-check-each reverts a wrong pass, goes on, and fails", () => {
    write(
      "wrong.js",
      `export default { name: "wrong", runOnFunction(fn) {
         const [add, ret] = fn.blocks[0];
         ret.setOperand(0, add);
       } };`,
    );
    const flags = "-load-pass-plugin=wrong.js -passes=wrong,dce -check-each";
    const { status, stdout, stderr } = opt(flags);
    expect([status, stdout]).toEqual([1, opt("-passes=dce").stdout]);
    expect(stderr).toMatch(/'wrong' broke @f.*\+ {2}ret i32 %dead.*check-each: 2 tested, 2 wrong, 0 unknown/s);
    expect([opt(`${flags} -o wrong.ll`).status, existsSync(join(cwd, "wrong.ll"))]).toEqual([1, false]);
  });

  write(
    "faulty.js",
    `export const throws = { name: "throws", runOnFunction(fn) {
       fn.args[0].replaceAllUsesWith(fn);
     } };
     export const rejects = { name: "rejects", runOnFunction() { Promise.reject(new Error("too late")); } };
     export const breaks = { name: "breaks", runOnFunction(fn) { fn.blocks[0].terminator.eraseFromParent(); } };`,
  );
  write("empty.ts", "export const answer: number = 42;");
  write("syntax.ts", "export default {\n  name: ;\n}");

  test.each([
    ["faulty.js -passes=throws", /'throws' failed on @f and was rolled back: .* \(at faulty\.js:2:\d+\)\n.*reproducer/],
    ["faulty.js -passes=breaks", /terminator.*-verify-each names the pass\n.*reduce in\.ll /s],
    ["faulty.js -passes=dce,breaks -verify-each", /'breaks' failed on @f.*terminator/],
    ["faulty.js -passes=rejects", /^sandbox-ir: error: too late\n$/],
    ["empty.ts", /cannot load empty\.ts: it exports no pass/],
    ["syntax.ts", /cannot load syntax\.ts: .*syntax\.ts:2:\d+/s],
    ["absent.ts", /cannot read absent\.ts: no such file/],
    ["in.ll", /a plug-in is an ES module/],
  ])("%s fails clearly and writes nothing", (line, message) => {
    const result = opt(`-o out.ll -load-pass-plugin=${line}`);
    expect(result).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(join(cwd, "out.ll"))).toBe(false);
  });
});
