import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";

const sandboxIR = await buildCommand();
const folder = scratchFolder();
const SLOW = 60_000;

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const define = (head, body) => `define ${head} {\n  ${body.replaceAll(" | ", "\n  ")}\n}\n`;

describe("run", () => {
  const run = (input, ...args) => sandboxIR(["run", "-", ...args], { input });

  test("gives main its command line, prints its output and exits with its result", () => {
    const main = define(
      "i32 @main(i32 %n, ptr %v)",
      "%p = getelementptr ptr, ptr %v, i64 1 | %s = load ptr, ptr %p | call i32 @puts(ptr %s) | ret i32 %n",
    );
    expect(run(`declare i32 @puts(ptr)\n${main}`, "größe")).toEqual({ status: 2, stdout: "größe\n", stderr: "" });
  });

  test("connects the standard streams", () => {
    const body = "%c = call i32 @getchar() | %e = load ptr, ptr @stderr | call i32 @fputc(i32 %c, ptr %e) | ret i32 0";
    const declarations = "@stderr = external global ptr\ndeclare i32 @getchar()\ndeclare i32 @fputc(i32, ptr)\n";
    const program = file("echo.ll", declarations + define("i32 @main()", body));
    expect(sandboxIR(["run", program], { input: "xy" })).toEqual({ status: 0, stdout: "", stderr: "x" });
  });

  test("calls another function with constants", () => {
    const input = define(
      "<2 x i8> @f(<2 x i8> %v, i8 %x, float %y)",
      "%w = insertelement <2 x i8> %v, i8 %x, i32 0 | ret <2 x i8> %w",
    );
    const call = (...args) => run(input, "-entry-function=f", ...args);
    expect(call("<i8 1, i8 poison>", "-5", "0.1").stdout).toBe("<2 x i8> <i8 -5, i8 poison>\n");
    expect(call("poison", "300", "0")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("argument 2, '300'"),
    });
    expect(call("poison")).toMatchObject({ status: 2, stderr: expect.stringContaining("takes 3 argument(s)") });
    expect(run(input)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("-entry-function=NAME picks one of @f"),
    });
  });

  test.each([
    ["%q = udiv i32 1, 0 | ret i32 %q", 1, /undefined behaviour: division by zero\n {2}in @main, block %0: %q = udiv/],
    ["%q = call i32 @fork() | ret i32 %q", 3, /unsupported: a call of @fork/],
    ["br label %a | a: br label %a", 3, /out of fuel: reached the limit of 1000 steps/],
  ])("reports how `%s` ends", (body, status, message) => {
    const result = run(`declare i32 @fork()\n${define("i32 @main()", body)}`, "-max-steps=1e3");
    expect(result).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
  });
});

describe("check", () => {
  const doubling = (name, text) => define(`i32 @${name}(i32 %x)`, `%r = ${text} | ret i32 %r`);
  const source = doubling("src", "mul i32 %x, 2");

  test.each([
    ["shl i32 %x, 1", [], "proved", 0],
    ["shl i32 %x, 1", ["-no-proof"], "tested", 0],
    ["shl nuw i32 %x, 1", [], "wrong", 1],
    ["shl i32 undef, 1", ["-no-proof"], "unknown", 3],
  ])(
    "%s %s is %s",
    (text, flags, verdict, status) => {
      const result = sandboxIR(["check", "--json", ...flags], { input: source + doubling("tgt", text) });
      expect([JSON.parse(result.stdout).verdict, result.status]).toEqual([verdict, status]);
    },
    SLOW,
  );

  test("compares the namesakes of two files, and the worst verdict decides", () => {
    const before = file("before.ll", doubling("f", "mul i32 %x, 2") + doubling("g", "mul i32 %x, 2"));
    const after = file("after.ll", doubling("f", "add i32 %x, %x") + doubling("g", "add i32 %x, 2"));
    const { status, stdout } = sandboxIR(["check", "-no-proof", before, after]);
    expect(stdout).toMatch(/^@f: tested on \d+ inputs\n@g: wrong: the result differs\n {2}%x = i32 0\n/);
    expect(status).toBe(1);
  });

  test("names the function that is missing", () => {
    expect(sandboxIR(["check"], { input: source })).toMatchObject({
      status: 4,
      stderr: expect.stringContaining("does not define @tgt"),
    });
  });

  test.each([
    [["check"], "define", 4],
    [["check", "missing.ll"], "", 4],
    [["check"], define("i32 @src()", "%a = add i32 %a, 1 | ret i32 %a"), 4],
    [["opt", "-passes=dce", "-check-each"], "define", 4],
    [["opt", "-passes=dce", "-check-each=true"], "define", 4],
    [["opt", "-passes=dce", "-check-each=0"], "define", 1],
    [["opt", "-passes=dce"], "define", 1],
  ])("no error of %s on `%s` has the status of wrong", (args, input, status) => {
    expect(sandboxIR(args, { input })).toMatchObject({ status, stderr: expect.stringContaining("error:") });
  });

  test("still tests without the solver, and says what to install", () => {
    const home = dirname(dirname(sandboxIR.path));
    cpSync(join(home, "dist"), join(folder, "dist"), { recursive: true });
    copyFileSync(join(home, "package.json"), join(folder, "package.json"));
    cpSync(join(home, "node_modules/commander"), join(folder, "node_modules/commander"), {
      recursive: true,
      dereference: true,
    });
    const input = source + doubling("tgt", "shl i32 %x, 1");
    const { status, stdout } = spawnSync(process.execPath, [join(folder, "dist/cli.cjs"), "check"], {
      input,
      encoding: "utf8",
    });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^tested on .* `npm install z3-solver`/)]);
  });
});

describe("opt -check-each", () => {
  // Each pass, with the function that it breaks and its edit to the instruction `%r`.
  const BROKEN = {
    "kept-nsw": [
      define("i8 @f(i8 %x)", "%a = add i8 %x, 100 | %r = add nsw i8 %a, 100 | ret i8 %r"),
      "r.setOperand(0, fn.args[0]); r.setOperand(1, ConstantInt.get(r.type, -56));",
    ],
    "sdiv-to-ashr": [
      define("i32 @f(i32 %x)", "%r = sdiv i32 %x, 4 | ret i32 %r"),
      'replace(r, BinaryOperator.create("ashr", fn.args[0], ConstantInt.get(r.type, 2), { before: r }));',
    ],
    "swapped-sub": [
      define("i32 @f(i32 %x, i32 %y)", "%r = sub i32 %x, %y | ret i32 %r"),
      "r.setOperand(0, fn.args[1]); r.setOperand(1, fn.args[0]);",
    ],
    "load-over-store": [
      define("i32 @f(ptr %p, ptr %q)", "store i32 7, ptr %q | %r = load i32, ptr %p | ret i32 %r"),
      "r.moveBefore(r.prev);",
    ],
    "hoisted-division": [
      define(
        "i32 @f(i32 %x, i32 %y)",
        "%c = icmp eq i32 %y, 0 | br i1 %c, label %no, label %yes | yes: %r = udiv i32 %x, %y | ret i32 %r | no: ret i32 0",
      ),
      "r.moveBefore(fn.entryBlock.terminator);",
    ],
    "select-to-and": [
      define("i1 @f(i1 %a, i1 %b)", "%r = select i1 %a, i1 %b, i1 false | ret i1 %r"),
      'replace(r, BinaryOperator.create("and", fn.args[0], fn.args[1], { before: r }));',
    ],
    "swapped-lane": [
      define(
        "<4 x i32> @f(<4 x i32> %v)",
        "%r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0> | ret <4 x i32> %r",
      ),
      "r.setMask([3, 1, 2, 0]);",
    ],
  };
  const passes = Object.entries(BROKEN).map(
    ([name, [, edit]]) => `{ name: "${name}", runOnFunction(fn) { const r = fn.getValue("r"); ${edit} } }`,
  );
  const plugin = file(
    "broken.mjs",
    `import { BinaryOperator, ConstantInt } from "sandbox-ir";
     const replace = (old, value) => { old.replaceAllUsesWith(value); old.eraseFromParent(); };
     export default [${passes}];`,
  );
  const opt = (input, ...flags) => sandboxIR(["opt", "-S", `-load-pass-plugin=${plugin}`, ...flags], { input });

  test.each(Object.keys(BROKEN))(
    "catches %s and rolls it back",
    (name) => {
      const [input] = BROKEN[name];
      const { status, stdout, stderr } = opt(input, `-passes=${name}`, "-check-each");
      expect(stderr).toMatch(
        new RegExp(`the pass '${name}' broke @f.*\\n@@[^]*\\n\\+[^]*wrong: [^]*source: [^]*target: `),
      );
      expect(stderr).toContain("check-each: 0 tested, 1 wrong, 0 unknown");
      expect([status, stdout]).toEqual([1, sandboxIR(["opt", "-S"], { input }).stdout]);
    },
    SLOW,
  );

  test("keeps a right change", () => {
    const input = define("i32 @f(i32 %x)", "%r = mul i32 %x, 8 | ret i32 %r");
    const { status, stdout, stderr } = sandboxIR(["opt", "-S", "-passes=instcombine", "-check-each"], { input });
    expect([status, stderr]).toEqual([0, "check-each: 1 tested, 0 wrong, 0 unknown\n"]);
    expect(stdout).toContain("shl i32 %x, 3");
  });
});
