// Counts for exits that test whether one value is below another.

import { IntegerType, type Value } from "sandbox-ir";
import { Atom } from "./atom.js";
import type { ExitProblem, WrappingCounter } from "./exit-problem.js";
import { Expression, splitByIteration } from "./expression.js";
import { type Interval, isPowerOfTwo, limits, modulusOf } from "./intervals.js";
import { Polynomial, type Split } from "./polynomial.js";

/** The loop goes on while `low < high`, or `low <= high` if it is not strict. */
export interface Ordering {
  readonly low: Value;
  readonly high: Value;
  readonly signed: boolean;
  readonly isStrict: boolean;
}

export function whileBelow(problem: ExitProblem, ordering: Ordering): Expression | null {
  return withConstants(problem, ordering) ?? withVariables(problem, ordering);
}

/** With constants alone, the count is known even if the counter wraps on its way out. */
function withConstants(problem: ExitProblem, { low, high, signed, isStrict }: Ordering): Expression | null {
  const [lhs, rhs] = [problem.expression(low), problem.expression(high)];
  const [moving, fixed] = rhs.constant === null ? [rhs, lhs] : [lhs, rhs];
  const recurrence = moving.recurrenceIn(problem.loop);
  const [first, step, limit] = [recurrence?.start.constant, recurrence?.step.constant, fixed.read(signed).constant];
  if (first == null || step == null || limit === null) return null;
  const { min, max } = limits(lhs.width, signed);
  const margin = isStrict ? 1n : 0n;
  const steps = stepsToLeave(
    first,
    step,
    moving === lhs ? { min, max: limit - margin } : { min: limit + margin, max },
    lhs.width,
  );
  return steps === null ? null : Expression.constant(lhs.integerType, steps);
}

/** Null if it never moves, or if its first step out of the range wraps back into it. */
function stepsToLeave(first: bigint, step: bigint, { min, max }: Interval, width: number): bigint | null {
  const at = BigInt.asUintN(width, first - min);
  if (at > max - min) return 0n;
  if (step === 0n) return null;
  const steps = (step > 0n ? (max - min - at) / step : at / -step) + 1n;
  return BigInt.asUintN(width, at + steps * step) > max - min ? steps : null;
}

function withVariables(problem: ExitProblem, ordering: Ordering): Expression | null {
  const { signed, isStrict } = ordering;
  let sides = [problem.integer(ordering.low, signed), problem.integer(ordering.high, signed).plus(isStrict ? 0n : 1n)];
  const wrapping = problem.wrappingCounter(sides[1].minus(sides[0]).minus(1n));
  if (wrapping !== null) {
    const unwrapped = untilItLeaves(problem, wrapping);
    if (unwrapped === null) return null;
    sides = sides.map((side) => side.substitute(wrapping.counter, unwrapped));
  }
  const [low, high] = sides.map((side) => splitByIteration(side, problem.loop));
  if (low === null || high === null) return null;

  const own = problem.expression(ordering.low).integerType;
  const stride = low.factor.minus(high.factor);
  if (stride.constant === 0n || !problem.facts.isAtMost(stride, modulusOf(own.bitWidth) - 1n)) return null;
  // A stride of 0 would loop for ever, and a negative one would overflow into poison.
  const isAnyStride = !problem.facts.isAtLeast(stride, 1n) && problem.mustBeTaken;
  if (!isAnyStride && !problem.require(stride.minus(1n))) return null;

  const shift = isStrict ? 0n : shiftToFit(problem, low, high, limits(own.bitWidth, signed));
  const type = shift === null ? IntegerType.get(own.context, 2 * own.bitWidth) : own;
  const divisor = Expression.from(type, stride);
  const roundedUp = high.rest.minus(low.rest).plus(stride).minus(1n);
  const fits = stride.constant === 1n || problem.facts.isAtMost(roundedUp, modulusOf(type.bitWidth) - 1n);
  if (!isAnyStride && fits && problem.facts.isNonNegative(roundedUp)) return divisor.with(roundedUp).udiv(divisor);

  // The test may fail at once, and rounding up must not overflow.
  const [start, end] = [low, high].map(({ rest }) => Expression.from(type, rest.plus(shift ?? 0n)));
  const distance = end.max(start, signed || shift === null).minus(start);
  const first = distance.min(1, false);
  return distance.minus(first).udiv(divisor).plus(first);
}

/** What to add to the starts of both sides so that they fit their type, where `high` is one past an inclusive bound. */
function shiftToFit(problem: ExitProblem, low: Split, high: Split, { min, max }: Interval): bigint | null {
  if (problem.facts.isAtMost(high.rest, max)) return 0n;
  if (problem.facts.isAtLeast(low.rest, min + 1n)) return -1n;
  // With the bound at the limit of its type, the counter would overflow before the test failed.
  if (!problem.isOnlyWayOut) return null;
  if (high.factor.constant === 0n) return 0n;
  return low.factor.constant === 0n ? -1n : null;
}

/** The counter as an unbounded integer, if the test `rest + sign * counter >= 0` fails before the counter wraps. */
function untilItLeaves(problem: ExitProblem, { counter, sign, rest }: WrappingCounter): Polynomial | null {
  const recurrence = counter.operands[0].recurrenceIn(problem.loop);
  if (recurrence === null) return null;
  const step = problem.facts.read(recurrence.step, true);
  const stride = step.times(-sign);
  if (!problem.require(stride.minus(1n))) return null;
  const edge = Polynomial.constant(sign < 0n ? counter.limits.max : -counter.limits.min);
  const room = edge.minus(rest).minus(stride);
  // With a stride that is a power of two, a counter that wraps once comes round to the same values for ever.
  const cannotWrap = problem.facts.isNonNegative(room) || (isPowerOfTwo(stride.constant ?? 0n) && problem.mustBeTaken);
  if (!cannotWrap && !problem.require(room)) return null;
  const moved = step.times(Polynomial.of(Atom.iteration(problem.loop)));
  return problem.facts.read(recurrence.start, counter.signed).plus(moved);
}
