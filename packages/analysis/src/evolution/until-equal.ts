// Counts for exits that test whether two values are equal.

import { IntegerType, type Value } from "sandbox-ir";
import { bitLength, trailingZeros } from "../values/bits.js";
import { knownBits } from "../values/known-bits.js";
import type { Atom } from "./atom.js";
import type { ExitProblem } from "./exit-problem.js";
import { Expression, splitByIteration } from "./expression.js";
import { magnitude, modulusOf } from "./intervals.js";
import type { Polynomial } from "./polynomial.js";

export function whileEqual(problem: ExitProblem, lhs: Value, rhs: Value): Expression | null {
  const difference = problem.expression(lhs).minus(problem.expression(rhs)).recurrenceIn(problem.loop);
  // Two values that are equal at first part after one step, unless that may be 0.
  if (difference === null || [difference.start, difference.step].every(({ constant }) => (constant ?? 0n) === 0n))
    return null;
  return difference.start.min(1, false).times(-1).plus(1);
}

export function untilEqual(problem: ExitProblem, lhs: Value, rhs: Value): Expression | null {
  const difference = problem.expression(lhs).minus(problem.expression(rhs));
  const gaps = (): Polynomial[] =>
    [false, true].map((sign) => problem.integer(lhs, sign).minus(problem.integer(rhs, sign)));
  const recurrence = difference.recurrenceIn(problem.loop);
  if (recurrence === null) return untilNarrowCounterIsEqual(problem, gaps());
  if (recurrence.start.constant === 0n) return recurrence.start;
  const step = recurrence.step.constant ?? 0n;
  if (step === 0n) return null;
  const distance = recurrence.start.times(step > 0n ? -1 : 1);
  const stride = magnitude(step);
  if (stride === 1n) return distance;

  // If neither side wraps, the gap closes just once.
  const exact = gaps()
    .map((gap) => splitByIteration(gap, problem.loop))
    .find((split) => split?.factor.constant === step);
  if (exact && exact.rest.commonFactor % stride === 0n && exact.rest.offset % stride === 0n) {
    return distance.with(exact.rest.mapCoefficients((coefficient) => coefficient / -step));
  }
  return exact && problem.isOnlyWayOut ? distance.udiv(stride) : stepsToCover(problem, distance, stride);
}

/** A counter that was extended can reach only the values of its own type. */
function untilNarrowCounterIsEqual(problem: ExitProblem, gaps: readonly Polynomial[]): Expression | null {
  const found = gaps
    .map((gap) => problem.wrappingCounter(gap))
    .find((each) => each?.counter.operands[0].recurrenceIn(problem.loop));
  if (found == null) return null;
  const { counter, sign, rest } = found;
  const [narrow, target, { min, max }] = [counter.operands[0], rest.times(-sign), counter.limits];
  const recurrence = narrow.minus(narrow.with(target)).recurrenceIn(problem.loop);
  const step = recurrence?.step.constant ?? 0n;
  if (recurrence === null || step === 0n) return null;
  const isReached =
    problem.mustBeTaken || (problem.require(target.minus(min)) && problem.require(target.times(-1n).plus(max)));
  return isReached ? stepsToCover(problem, recurrence.start.times(step > 0n ? -1 : 1), magnitude(step)) : null;
}

/** The least n for which `n * stride` is `distance`, modulo 2 to the width. */
function stepsToCover(problem: ExitProblem, distance: Expression, stride: bigint): Expression | null {
  const power = stride & -stride;
  const zeros = bitLength(power) - 1;
  const { type, width } = distance;
  if (!isMultipleOf(distance, power) && !problem.mustBeTaken) {
    if (!problem.question.mayAssume || distance.constant !== null) return null;
    const lhs = distance.cast(IntegerType.get(type.context, zeros));
    problem.assumptions.push({ predicate: "eq", lhs, rhs: Expression.constant(lhs.type, 0), reason: "divisible" });
  }
  if (stride === power) return distance.udiv(power);
  const steps = distance.udiv(power).times(inverseOf(stride / power, width));
  return steps.cast(IntegerType.get(type.context, width - zeros)).cast(type);
}

/** The divisor is a power of two. */
function isMultipleOf({ polynomial }: Expression, divisor: bigint): boolean {
  const factorOf = ({ kind, value }: Atom): bigint =>
    kind === "value" && value?.type.isInteger ? modulusOf(trailingZeros(knownBits(value))) : 1n;
  const factors = polynomial.terms.map(({ atoms, coefficient }) =>
    atoms.reduce((n, atom) => n * factorOf(atom), coefficient),
  );
  return [polynomial.offset, ...factors].every((factor) => factor % divisor === 0n);
}

/** Each round of Newton's method doubles the number of right bits. */
function inverseOf(odd: bigint, width: number): bigint {
  let inverse = 1n;
  for (let right = 1; right < width; right *= 2) inverse = BigInt.asUintN(width, inverse * (2n - odd * inverse));
  return inverse;
}
