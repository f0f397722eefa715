import { type Context, IntegerType, type IntPredicate } from "sandbox-ir";
import { bitLength } from "../values/bits.js";
import { Expression } from "./expression.js";
import type { Facts } from "./facts.js";
import { divideDown, larger, magnitude } from "./intervals.js";
import type { Polynomial } from "./polynomial.js";

/** A comparison that is known to hold, or that an answer needs and `expandConditions` can test. */
export interface Condition {
  readonly predicate: IntPredicate;
  readonly lhs: Expression;
  readonly rhs: Expression;
  readonly reason: "guard" | "no-wrap" | "unit-stride" | "divisible" | "no-overlap" | "distance";
}

/** Such as `%stride eq 1 (unit-stride)`. */
export function formatCondition({ predicate, lhs, rhs, reason }: Condition): string {
  return `${lhs} ${predicate} ${rhs} (${reason})`;
}

export function distinctConditions(conditions: readonly Condition[]): Condition[] {
  return [...new Map(conditions.map((each) => [`${each.lhs.key} ${each.predicate} ${each.rhs.key}`, each])).values()];
}

/** That an unbounded integer is at least 0, tested in a type so wide that nothing overflows where the facts hold. */
export function nonNegativeCondition(polynomial: Polynomial, facts: Facts, context: Context): Condition {
  const factor = larger(polynomial.commonFactor, 1n);
  const lhs = polynomial.minus(polynomial.offset).mapCoefficients((coefficient) => -coefficient / factor);
  const rhs = divideDown(polynomial.offset, factor);
  const { min, max } = facts.bounds(lhs);
  const signed = min < 0n || rhs < 0n;
  const bits = bitLength([min < 0n ? ~min : min, max, rhs].map(magnitude).reduce(larger)) + Number(signed);
  const type = IntegerType.get(context, 64 * Math.max(1, Math.ceil(bits / 64)));
  const predicate = signed ? "sle" : "ule";
  return { predicate, lhs: Expression.from(type, lhs), rhs: Expression.constant(type, rhs), reason: "no-wrap" };
}
