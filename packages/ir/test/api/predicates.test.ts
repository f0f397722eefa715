// The algebra is checked against what the predicates compute, on operands that relate in every way.

import { Context, FloatPredicate, IntegerType, IntPredicate, Scalar } from "sandbox-ir";
import { describe, expect, test } from "vitest";

const ctx = new Context();
const INTS = "eq ne ugt uge ult ule sgt sge slt sle".split(" ");
const FLOATS = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(" ");

describe.each([
  ["icmp", IntPredicate, INTS, IntegerType.get(ctx, 2), [0n, 1n, 2n, 3n]],
  ["fcmp", FloatPredicate, FLOATS, ctx.half, [0n, 0x3c00n, 0x7e00n]],
])("%s", (_, algebra, predicates, type, values) => {
  const holds = (predicate, a, b) => Scalar.compare(predicate, type)(a, b) === 1n;
  const pairs = values.flatMap((a) => values.map((b) => [a, b]));

  test.each(predicates)("%s", (p) => {
    for (const [a, b] of pairs) {
      expect(holds(algebra.inverse(p), a, b)).toBe(!holds(p, a, b));
      expect(holds(algebra.swapped(p), b, a)).toBe(holds(p, a, b));
    }
    expect(algebra.isTrueWhenEqual(p)).toBe(values.every((a) => holds(p, a, a)));
    expect(algebra.isFalseWhenEqual(p)).toBe(values.every((a) => !holds(p, a, a)));
    for (const other of predicates) {
      const results = pairs.filter((pair) => holds(p, ...pair)).map((pair) => holds(other, ...pair));
      expect(algebra.implies(p, other), other).toBe(
        results.every(Boolean) ? true : results.some(Boolean) ? null : false,
      );
    }
  });
});

const table = (predicates, name, algebra) => {
  const results = predicates.map((p) => algebra[name](p));
  return (typeof results[0] === "string" ? results : predicates.filter((_, i) => results[i])).join(" ");
};

test.each([
  ["strict", "eq ne ugt ugt ult ult sgt sgt slt slt"],
  ["nonStrict", "eq ne uge uge ule ule sge sge sle sle"],
  ["flipStrictness", "eq ne uge ugt ule ult sge sgt sle slt"],
  ["signed", "eq ne sgt sge slt sle sgt sge slt sle"],
  ["unsigned", "eq ne ugt uge ult ule ugt uge ult ule"],
  ["flipSignedness", "eq ne sgt sge slt sle ugt uge ult ule"],
  ["isStrict", "ugt ult sgt slt"],
  ["isNonStrict", "uge ule sge sle"],
  ["isEquality", "eq ne"],
  ["isSigned", "sgt sge slt sle"],
  ["isUnsigned", "ugt uge ult ule"],
])("IntPredicate.%s", (name, expected) => {
  expect(table(INTS, name, IntPredicate)).toBe(expected);
});

test.each([
  ["ordered", "false oeq ogt oge olt ole one ord false oeq ogt oge olt ole one ord"],
  ["unordered", "uno ueq ugt uge ult ule une true uno ueq ugt uge ult ule une true"],
  ["flipStrictness", "false oeq oge ogt ole olt one ord uno ueq uge ugt ule ult une true"],
  ["isEquality", "oeq one ueq une"],
  ["isOrdered", "oeq ogt oge olt ole one ord"],
  ["isUnordered", "uno ueq ugt uge ult ule une"],
])("FloatPredicate.%s", (name, expected) => {
  expect(table(FLOATS, name, FloatPredicate)).toBe(expected);
});
