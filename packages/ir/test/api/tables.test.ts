// Long constant aggregates share their edges between versions. None of that may show.

import fc from "fast-check";
import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { edit, expectValid, load, observe } from "./support.js";

const LENGTH = 20;
const GLOBALS = 6;
const list = (element) => Array.from({ length: LENGTH }, (_, i) => element(i)).join(", ");
const POINTERS = `[${LENGTH} x ptr]`;
const pointers = (shift) => `${POINTERS} [${list((i) => `ptr @g${(i + shift) % 3}`)}]`;
const TEXT = `
  @flat = global ${pointers(0)}
  @twin = global ${pointers(0)}
  @wrapped = global { i32, ${POINTERS} } { i32 1, ${pointers(1)} }
  @nested = global [${LENGTH} x ${POINTERS}] [${list(pointers)}]
  @pairs = global [${LENGTH} x { ptr, i32 }] [${list((i) => `{ ptr, i32 } { ptr @g${i % 4}, i32 ${i} }`)}]
  ${Array.from({ length: GLOBALS }, (_, i) => `@g${i} = global i32 0`).join("\n")}
  !named = !{!0}
  !0 = !{${pointers(2)}}`;

/** Each global's number of uses, which a fresh parse gives without any sharing. */
const useCounts = (module) => module.globalVariables.map((global) => global.numUses);

test("versions of a table stay immutable and unique, through any replacements and reverts", () => {
  const global = fc.nat(GLOBALS - 1);
  const action = fc.oneof(
    { weight: 4, arbitrary: fc.record({ from: global, to: fc.nat(GLOBALS + 1) }) },
    fc.constantFrom("save", "revert", "stash", "keep", "restore"),
  );
  fc.assert(
    fc.property(fc.array(action, { minLength: 8, maxLength: 24 }), (actions) => {
      const { module, ctx, v } = load(TEXT);
      const owners = ["@flat", "@wrapped", "@nested", "@pairs"].map(v);
      const kept = [];
      const saved = [];
      for (const step of actions) {
        if (step === "save") {
          saved.push(observe(module));
          ctx.save();
        } else if (step === "keep") kept.push(owners.map(({ initializer }) => [initializer, `${initializer}`]));
        else if (step === "restore") kept[0]?.forEach(([constant], i) => void owners[i].setInitializer(constant));
        else if (typeof step === "string") {
          if (saved.length === 0) continue;
          const after = observe(module);
          const stash = ctx.stash();
          expect(observe(module)).toEqual(saved.pop());
          if (step === "revert") continue;
          ctx.apply(stash);
          expect(observe(module)).toEqual(after);
        } else {
          const over = `getelementptr (i8, ptr @g${step.from}, i64 4)`;
          const spelling = step.to < GLOBALS ? `@g${step.to}` : step.to === GLOBALS ? "null" : over;
          const expected = ir.printModule(module).replaceAll(`ptr @g${step.from}`, `ptr ${spelling}`);
          v(`@g${step.from}`).replaceAllUsesWith(ir.parseConstant(`ptr ${spelling}`, module));
          const reference = ir.parseModule(expected);
          expect(`${module.globalVariables}`).toBe(`${reference.globalVariables}`);
          expect(useCounts(module)).toEqual(useCounts(reference));
        }
      }
      for (const [constant, text] of kept.flat()) {
        expect(ir.parseConstant(text, module)).toBe(constant);
        expect(`${constant}`).toBe(text);
        expect(constant.operandUses.every(({ user }) => user === constant)).toBe(true);
      }
      expectValid(module);
    }),
    { seed: 21, numRuns: 15 },
  );
});

test("an old version of a table is refused once its global is erased", () => {
  const { module, v } = load(TEXT);
  const old = v("@flat").initializer;
  edit(module, () => ir.replaceGlobal(v("@g0"), v("@g5")));
  expect(v("@g5").users).toContain(v("@flat").initializer);
  expect(() => v("@flat").setInitializer(old)).toThrow(/erased/);
});

test.each([
  ["first", ["@x", "@y"]],
  ["last", ["@y", "@x"]],
])("a table that is replaced stays a user if another, defined %s, turns into it", (_, names) => {
  const step = (pointer) => `getelementptr (i8, ptr ${pointer}, i64 4)`;
  const wrapped = (...heads) => `{ ${POINTERS} } { ${POINTERS} [${list((i) => `ptr ${heads[i] ?? "@b"}`)}] }`;
  const tables = { "@x": wrapped(step(step("@a")), step("@a")), "@y": wrapped(step("@a"), "@a") };
  const definitions = names.map((name) => `${name} = global ${tables[name]}`);
  const { module, v } = load(["@a = global i8 0", "@b = global i8 0", ...definitions].join("\n"));
  const second = v("@y").initializer;
  edit(module, () => ir.parseConstant(`ptr ${step("@a")}`, module).replaceAllUsesWith(v("@a")));
  expect(v("@x").initializer).toBe(second);
  expect(useCounts(module)).toEqual(useCounts(ir.parseModule(ir.printModule(module))));
  ir.replaceGlobal(v("@b"), v("@a"));
  expectValid(module);
});

test("a replacement that is made from the global does not copy the table either", () => {
  const { module, v } = load(TEXT);
  const use = v("@flat").initializer.getOperandUse(1);
  edit(module, () => v("@g0").replaceAllUsesWith(ir.parseConstant("ptr getelementptr (i8, ptr @g0, i64 4)", module)));
  expect(v("@flat").initializer.getOperandUse(1)).toBe(use);
  expect(useCounts(module)).toEqual(useCounts(ir.parseModule(ir.printModule(module))));
});
