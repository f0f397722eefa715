// What `check` and `opt -check-each` say and return when they cannot decide.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";

const sandboxIR = await buildCommand();
const folder = scratchFolder();
const SLOW = 180_000;

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const define = (head, body) => `define ${head} {\n  ${body.replaceAll(" | ", "\n  ")}\n}\n`;

test(
  "check reports an exported function that is gone or private, but not a private one that is gone",
  () => {
    const returning = (...heads) => heads.map((head) => define(`${head}()`, "ret i8 1")).join("");
    const before = file("before.ll", returning("i8 @kept", "i8 @hidden", "i8 @gone", "internal i8 @helper"));
    const after = file("after.ll", returning("i8 @kept", "internal i8 @hidden"));
    const { status, stdout } = sandboxIR(["check", "-no-proof", before, after]);
    expect(stdout.trimEnd().split("\n")).toEqual([
      "@kept: tested on 1 input (exhaustive)",
      "@hidden: unknown: it is exported, and the second file makes it private",
      "@gone: unknown: it is exported, and the second file does not define it",
    ]);
    expect([status, sandboxIR(["check", "-no-proof", "-allow-unknown", before, after]).status]).toEqual([3, 0]);
  },
  SLOW,
);

test(
  "check reports exported data that is gone or changed",
  () => {
    const f = define("i8 @f()", "ret i8 1");
    const before = file("data.ll", `@same = global i8 0\n@gone = global i8 0\n@changed = global i8 0\n${f}`);
    const after = file("less.ll", `@same = global i8 0\n@changed = global i8 1\n${f}`);
    const { status, stdout } = sandboxIR(["check", "-no-proof", before, after]);
    expect([status, stdout.match(/^@\w+: \w+/gm)]).toEqual([3, ["@f: tested", "@gone: unknown", "@changed: unknown"]]);
  },
  SLOW,
);

const plugin = file(
  "swap.mjs",
  `export default { name: "swap", runOnFunction(fn) {
     const r = fn.getValue("r"), [a, b] = r.operands;
     r.setOperand(0, b);
     r.setOperand(1, a);
   } };`,
);
const swap = (input, ...flags) =>
  sandboxIR(["opt", "-S", `-load-pass-plugin=${plugin}`, "-passes=swap", "-check-each", ...flags], { input });

test(
  "-check-each names an undecided function, writes its output, and exits with 3 unless that is allowed",
  () => {
    const input = define("x86_fp80 @f(x86_fp80 %x, x86_fp80 %y)", "%r = fadd x86_fp80 %x, %y | ret x86_fp80 %r");
    const output = join(folder, "undecided.ll");
    const { status, stderr } = swap(input, "-o", output, "-no-proof");
    expect(stderr).toMatch(/^sandbox-ir: the pass 'swap' changed @f: unknown: not modelled: fadd on x86_fp80\n/);
    expect([status, readFileSync(output, "utf8")]).toEqual([3, expect.stringContaining("fadd x86_fp80 %y, %x")]);
    const allowed = swap(input, "-allow-unknown", "-no-proof", "-json");
    expect([allowed.status, JSON.parse(allowed.stderr).changes]).toMatchObject([
      0,
      [{ pass: "swap", name: "f", verdict: "unknown", unreached: ["%0 in the source", "%0 in the target"] }],
    ]);
  },
  SLOW,
);

test(
  "-check-each takes -inputs",
  () => {
    const input = define("i32 @f(i32 %x, i32 %y)", "%r = add i32 %x, %y | ret i32 %r");
    const [{ inputs }] = JSON.parse(swap(input, "-inputs=40", "-seed=7", "-json").stderr).changes;
    expect(inputs).toBeGreaterThan(20);
    expect(inputs).toBeLessThan(50);
  },
  SLOW,
);

test(
  "-check-each asks the solver about what tests left open",
  () => {
    const hidden = define(
      "i32 @f(i32 %key, i32 %x)",
      `%a = mul i32 %key, 40503 | %b = xor i32 %a, %key | %c = mul i32 %b, 40503 | %hit = icmp eq i32 %c, 123456788
     br i1 %hit, label %deep, label %out | deep: %r = sub i32 %x, 1 | ret i32 %r | out: ret i32 0`,
    );
    const output = join(folder, "wrong.ll");
    expect(swap(hidden, "-no-proof").status).toBe(3);
    const { status, stderr } = swap(hidden, "-o", output);
    expect(stderr).toContain("the pass 'swap' broke @f\n");
    expect([status, existsSync(output)]).toEqual([1, false]);
  },
  SLOW,
);
