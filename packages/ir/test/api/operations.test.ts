import {
  Context,
  Fold,
  gepSteps,
  IRBuilder,
  identityOf,
  operationFacts,
  parseModule,
  parseType,
  toConstant,
} from "sandbox-ir";
import { expect, test } from "vitest";
import { listIntrinsics } from "../../src/intrinsics/lookup.js";

const INTEGERS = "add sub mul udiv sdiv shl lshr ashr and or xor".split(" ");
const INTEGER_INTRINSICS = "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat".split(" ");
const FLOATS = "fadd fsub fmul fdiv llvm.maxnum llvm.minnum llvm.maximum llvm.minimum".split(" ");

/** Computes an operation with the folder, which knows nothing of identities or of regrouping. */
function evaluator(name, typeText) {
  const fn = parseModule("define void @f() {\nret void\n}").getFunction("f");
  const type = parseType(typeText, fn.context);
  const b = new IRBuilder({ atStart: fn.entryBlock });
  const apply = (x, y) => (name.startsWith("llvm.") ? b.intrinsic(name, [x, y]) : Fold.binary(name, x, y));
  return { type, apply };
}

test.each([...INTEGERS, ...INTEGER_INTRINSICS.map((name) => `llvm.${name}`)])("the facts of %s hold in i3", (name) => {
  const { type, apply } = evaluator(name, "i3");
  const values = [0, 1, 2, 3, 4, 5, 6, 7].map((value) => toConstant(type, value));
  const all = (holds) => values.every(holds);
  const facts = operationFacts(name);
  expect(all((x) => apply(x, identityOf(name, type)) === x)).toBe(true);
  expect(all((x) => all((y) => apply(x, y) === apply(y, x)))).toBe(facts.commutative);
  const associative = all((x) => all((y) => all((z) => apply(apply(x, y), z) === apply(x, apply(y, z)))));
  expect(associative).toBe(facts.regroupsWith !== null);
});

test.each(FLOATS)("the identity of %s", (name) => {
  const { type, apply } = evaluator(name, "half");
  for (const flags of [[], ["nnan"], ["nnan", "ninf"]]) {
    const numbers = [0, -0, 1.5, 65504, -65504, ...(flags.includes("ninf") ? [] : [Infinity, -Infinity])];
    const identity = identityOf(name, type, flags);
    for (const x of numbers.map((number) => toConstant(type, number))) expect(apply(x, identity)).toBe(x);
    if (flags.includes("nnan")) expect(identity.isNaN).toBe(false);
    if (flags.includes("ninf")) expect(identity.isInfinity).toBe(false);
  }
});

test("every reduction of LLVM leads to its operation and back", () => {
  const reductions = listIntrinsics().filter(({ name }) => name.startsWith("llvm.vector.reduce."));
  expect(reductions).toHaveLength(15);
  for (const { name, signature } of reductions) {
    const { reducesWith, takesStart } = operationFacts(name);
    expect(operationFacts(reducesWith).reduction).toBe(name);
    expect(takesStart).toBe(signature.split(" ").length === 3);
  }
});

test("names are decoded", () => {
  expect(operationFacts("llvm.abs.v4i32")).toMatchObject({ name: "llvm.abs", laneWise: true, scalarOperands: [1] });
  expect(operationFacts("llvm.memcpy.p0.p0.i64")).toMatchObject({ name: "llvm.memcpy", laneWise: false });
  expect(() => operationFacts("smax")).toThrow("'smax' is neither an opcode nor an intrinsic");
  expect(identityOf("sdiv", new Context().i1)).toBeNull();
});

test.each([
  ["{ i8, [4 x i32] }, ptr %p, i64 %i, i32 1, i64 %i", ["index 20", "field 4", "index 4"]],
  ["<4 x i24>, ptr %p, i64 0, i64 %i", ["index 3"]],
  ["<8 x i4>, ptr %p, i64 0, i64 %i", undefined],
  ["<vscale x 4 x i32>, ptr %p, i64 1", undefined],
  ["<vscale x 4 x i32>, ptr %p, i64 0, i64 %i", ["index 4"]],
])("the steps of getelementptr %s", (text, expected) => {
  const module = parseModule(
    `target datalayout = "e"\ndefine void @f(ptr %p, i64 %i) {\n%a = getelementptr ${text}\nret void\n}`,
  );
  const steps = gepSteps(module.getFunction("f").getValue("a"), module.dataLayout);
  expect(steps?.map(({ kind, bytes }) => `${kind} ${bytes}`)).toEqual(expected);
});
