// Solves the test of one exit for the first iteration in which it leaves the loop. If another exit is taken first,
// the count is at least the number of backedges taken by then, so the least of all the counts is the loop's.

import {
  type BasicBlock,
  BranchInst,
  ConstantInt,
  IntegerType,
  IntPredicate,
  SwitchInst,
  type Value,
} from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { bitLength, trailingZeros } from "../values/bits.js";
import { knownBits } from "../values/known-bits.js";
import { Atom } from "./atom.js";
import { type Condition, nonNegativeCondition } from "./conditions.js";
import { Expression, splitByIteration } from "./expression.js";
import type { Facts } from "./facts.js";
import { type Comparison, comparisonOf, MAX_CONDITION_DEPTH, partsOf } from "./guards.js";
import { type Interval, isPowerOfTwo, limits, magnitude, modulusOf } from "./intervals.js";
import { Polynomial } from "./polynomial.js";
import { iterationsComplete, mustEnd } from "./progress.js";
import type { Reader, Surroundings } from "./reader.js";

/** A number of backedges, which is right if the assumptions hold when the loop is entered. */
export interface AssumedCount {
  readonly count: Expression;
  readonly assumptions: readonly Condition[];
}

export interface Question {
  readonly loop: Loop;
  readonly exiting: BasicBlock;
  readonly around: Surroundings;
  readonly reader: Reader;
  /** What holds on entry to the loop. */
  readonly facts: Facts;
  readonly mayAssume: boolean;
}

/** A count for each of the reasons to leave from a block, and null for one that is not understood. */
export function exitCounts(question: Question): (AssumedCount | null)[] {
  const { loop, exiting, reader } = question;
  const { terminator, successors } = exiting;
  const leaves = (block: BasicBlock): boolean => !loop.contains(block) && block.firstNonPhi?.opcode !== "unreachable";
  const solve = (stay: Comparison | null, isWholeTest: boolean): AssumedCount | null =>
    stay !== null && loop.runsEveryIteration(exiting) ? new Solver(question, isWholeTest).solve(stay) : null;
  const whileIs = (condition: Value, outcome: boolean, depth: number): (AssumedCount | null)[] => {
    if (condition instanceof ConstantInt) {
      if (condition.isZero !== outcome) return [];
      return [
        loop.runsEveryIteration(exiting) ? { count: Expression.constant(condition.type, 0), assumptions: [] } : null,
      ];
    }
    const parts = depth === MAX_CONDITION_DEPTH ? null : partsOf(condition, outcome);
    if (parts !== null) return parts.flatMap(([part, has]) => whileIs(part, has, depth + 1));
    return [solve(comparisonOf(condition, outcome, reader), depth === 0)];
  };

  if (terminator instanceof BranchInst && terminator.condition !== null) {
    return whileIs(terminator.condition, loop.contains(successors[0]), 0);
  }
  if (!(terminator instanceof SwitchInst) || leaves(terminator.defaultDest)) return [null];
  const cases = terminator.cases.filter(({ dest }) => leaves(dest));
  if (cases.length > MAX_CONDITION_DEPTH) return [null];
  const lhs = terminator.condition;
  return cases.map(({ value }) => solve({ predicate: "ne", lhs, rhs: value, sameSign: false }, cases.length === 1));
}

/** The unbounded integer that a value stands for, using the flags of either signedness. */
export function integerOf(value: Value, signed: boolean, from: BasicBlock, reader: Reader, facts: Facts): Polynomial {
  const direct = facts.simplify(reader.integer(value, signed, from));
  if (direct.atom?.kind !== "wrapped" || value.type.isPointer) return direct;
  const other = facts.simplify(reader.integer(value, !signed, from));
  // The other reading is within its own limits, so only the side that they do not share needs a proof.
  const margin = signed ? other.times(-1n).plus(limits(direct.atom.width, true).max) : other;
  return other.atom?.kind !== "wrapped" && facts.isNonNegative(margin) ? other : direct;
}

/** `rest + sign * counter`, where only the counter varies, and may wrap. */
interface WrappingCounter {
  readonly counter: Atom;
  readonly sign: bigint;
  readonly rest: Polynomial;
}

class Solver {
  private readonly loop: Loop;
  private facts: Facts;
  private assumptions: Condition[] = [];

  constructor(
    private readonly question: Question,
    private readonly isWholeTest: boolean,
  ) {
    this.loop = question.loop;
    this.facts = question.facts;
  }

  /** The loop goes on while the comparison holds. */
  solve({ predicate, lhs, rhs, sameSign }: Comparison): AssumedCount | null {
    let count: Expression | null;
    if (predicate === "ne") count = this.untilEqual(lhs, rhs);
    else if (predicate === "eq") count = this.whileEqual(lhs, rhs);
    else {
      const [low, high] = IntPredicate.isLess(predicate) ? [lhs, rhs] : [rhs, lhs];
      const [signed, isStrict] = [IntPredicate.isSigned(predicate), IntPredicate.isStrict(predicate)];
      count = this.whileBelow(low, high, signed, isStrict);
      if (count === null && sameSign) count = this.whileBelow(low, high, !signed, isStrict);
    }
    return count && { count: this.facts.simplifyExpression(count), assumptions: this.assumptions };
  }

  /** Whether the loop can end in no other way than by this test. */
  private get isOnlyWayOut(): boolean {
    const { loop, around } = this.question;
    return this.isWholeTest && loop.exitingBlocks.length === 1 && iterationsComplete(loop, around.loops);
  }

  private get mustBeTaken(): boolean {
    return this.isOnlyWayOut && mustEnd(this.loop);
  }

  private expression(value: Value): Expression {
    return this.facts.simplifyExpression(this.question.reader.expression(value, this.question.exiting));
  }

  private integer(value: Value, signed: boolean): Polynomial {
    return integerOf(value, signed, this.question.exiting, this.question.reader, this.facts);
  }

  /** Proves that a polynomial is at least 0, or else assumes it if that is allowed. */
  private require(polynomial: Polynomial): boolean {
    if (this.facts.isNonNegative(polynomial)) return true;
    if (!this.question.mayAssume || this.facts.bounds(polynomial).max < 0n) return false;
    this.assumptions.push(nonNegativeCondition(polynomial, this.loop.header.context));
    this.facts = this.facts.with(polynomial);
    return true;
  }

  private wrappingCounter(polynomial: Polynomial): WrappingCounter | null {
    const [counter, another] = polynomial.atoms.filter((atom) => !atom.isInvariantIn(this.loop));
    const split = counter?.kind === "wrapped" && another === undefined ? polynomial.split(counter) : null;
    const sign = split?.factor.constant ?? 0n;
    return split !== null && magnitude(sign) === 1n ? { counter, sign, rest: split.rest } : null;
  }

  private whileEqual(lhs: Value, rhs: Value): Expression | null {
    const difference = this.expression(lhs).minus(this.expression(rhs)).recurrenceIn(this.loop);
    if (difference === null || (difference.step.constant ?? 0n) === 0n) return null;
    return difference.start.min(1, false).times(-1).plus(1);
  }

  private untilEqual(lhs: Value, rhs: Value): Expression | null {
    const difference = this.expression(lhs).minus(this.expression(rhs));
    const gaps = (): Polynomial[] =>
      [false, true].map((sign) => this.integer(lhs, sign).minus(this.integer(rhs, sign)));
    const recurrence = difference.recurrenceIn(this.loop);
    if (recurrence === null) return this.untilNarrowCounterIsEqual(gaps());
    const step = recurrence.step.constant ?? 0n;
    if (step === 0n) return null;
    const distance = recurrence.start.times(step > 0n ? -1 : 1);
    const stride = magnitude(step);
    if (stride === 1n) return distance;

    // If neither side wraps, the gap closes just once.
    const exact = gaps()
      .map((gap) => splitByIteration(gap, this.loop))
      .find((split) => split?.factor.constant === step);
    if (exact && exact.rest.commonFactor % stride === 0n && exact.rest.offset % stride === 0n) {
      return distance.with(exact.rest.mapCoefficients((coefficient) => coefficient / -step));
    }
    return exact && this.isOnlyWayOut ? distance.udiv(stride) : this.stepsToCover(distance, stride);
  }

  /** A counter that was extended can reach only the values of its own type. */
  private untilNarrowCounterIsEqual(gaps: readonly Polynomial[]): Expression | null {
    const found = gaps
      .map((gap) => this.wrappingCounter(gap))
      .find((each) => each?.counter.operands[0].recurrenceIn(this.loop));
    if (found == null) return null;
    const { counter, sign, rest } = found;
    const [narrow, target, { min, max }] = [counter.operands[0], rest.times(-sign), counter.limits];
    const recurrence = narrow.minus(narrow.with(target)).recurrenceIn(this.loop);
    const step = recurrence?.step.constant ?? 0n;
    if (recurrence === null || step === 0n) return null;
    const isReached =
      this.mustBeTaken || (this.require(target.minus(min)) && this.require(target.times(-1n).plus(max)));
    return isReached ? this.stepsToCover(recurrence.start.times(step > 0n ? -1 : 1), magnitude(step)) : null;
  }

  /** The least n for which `n * stride` is `distance`, modulo 2 to the width. */
  private stepsToCover(distance: Expression, stride: bigint): Expression | null {
    const power = stride & -stride;
    const zeros = bitLength(power) - 1;
    const { type, width } = distance;
    if (!isMultipleOf(distance, power) && !this.mustBeTaken) {
      if (!this.question.mayAssume || distance.constant !== null) return null;
      const lhs = distance.cast(IntegerType.get(type.context, zeros));
      this.assumptions.push({ predicate: "eq", lhs, rhs: Expression.constant(lhs.type, 0), reason: "divisible" });
    }
    if (stride === power) return distance.udiv(power);
    const steps = distance.udiv(power).times(inverseOf(stride / power, width));
    return steps.cast(IntegerType.get(type.context, width - zeros)).cast(type);
  }

  private whileBelow(lowValue: Value, highValue: Value, signed: boolean, isStrict: boolean): Expression | null {
    [this.facts, this.assumptions] = [this.question.facts, []];
    let [low, high] = [this.integer(lowValue, signed), this.integer(highValue, signed).plus(isStrict ? 0n : 1n)];
    const wrapping = this.wrappingCounter(high.minus(low).minus(1n));
    if (wrapping !== null) {
      const unwrapped = this.untilItLeaves(wrapping);
      if (unwrapped === null) return null;
      [low, high] = [low, high].map((side) => side.substitute(wrapping.counter, unwrapped));
    }
    const [from, to] = [splitByIteration(low, this.loop), splitByIteration(high, this.loop)];
    if (from === null || to === null) return null;
    const stride = from.factor.minus(to.factor);
    const { integerType } = this.expression(lowValue);
    if (
      stride.constant === 0n ||
      !this.facts.isNonNegative(stride.times(-1n).plus(modulusOf(integerType.bitWidth) - 1n))
    )
      return null;

    // A stride of 0 would loop for ever, and a negative one would overflow into poison.
    const isAnyStride = !this.facts.isNonNegative(stride.minus(1n)) && this.mustBeTaken;
    if (!isAnyStride && !this.require(stride.minus(1n))) return null;

    const range = limits(integerType.bitWidth, signed);
    const shift = isStrict
      ? 0n
      : this.shiftForInclusiveBound(from.rest, to.rest, range, to.factor.constant === 0n, from.factor.constant === 0n);
    const type = shift === null ? IntegerType.get(integerType.context, 2 * integerType.bitWidth) : integerType;
    const [start, end, divisor] = [from.rest.plus(shift ?? 0n), to.rest.plus(shift ?? 0n), stride].map((each) =>
      Expression.from(type, each),
    );
    const roundedUp = to.rest.minus(from.rest).plus(stride).minus(1n);
    const isPlain =
      stride.constant === 1n
        ? this.facts.isNonNegative(roundedUp)
        : this.facts.fits(roundedUp, limits(type.bitWidth, false));
    if (isPlain && !isAnyStride) return start.with(roundedUp).udiv(divisor);
    const distance = end.max(start, signed || shift === null).minus(start);
    const first = distance.min(1, false);
    return distance.minus(first).udiv(divisor).plus(first);
  }

  /** What to add to `start` and `end` so that both fit their type, where `end` is one past an inclusive bound. */
  private shiftForInclusiveBound(
    start: Polynomial,
    end: Polynomial,
    range: Interval,
    endIsFixed: boolean,
    startIsFixed: boolean,
  ): bigint | null {
    if (this.facts.isNonNegative(end.times(-1n).plus(range.max))) return 0n;
    if (this.facts.isNonNegative(start.minus(range.min + 1n))) return -1n;
    // With the bound at the limit of its type, the counter would overflow before the test failed.
    if (!this.isOnlyWayOut) return null;
    if (endIsFixed) return 0n;
    return startIsFixed ? -1n : null;
  }

  /** The counter as an unbounded integer, if the test `rest + sign * counter >= 0` fails before the counter wraps. */
  private untilItLeaves({ counter, sign, rest }: WrappingCounter): Polynomial | null {
    const recurrence = counter.operands[0].recurrenceIn(this.loop);
    if (recurrence === null) return null;
    const step = this.facts.read(recurrence.step, true);
    const stride = step.times(-sign);
    if (!this.require(stride.minus(1n))) return null;
    const room = rest
      .plus(stride)
      .times(-1n)
      .plus(sign < 0n ? counter.limits.max : -counter.limits.min);
    // With a stride that is a power of two, a counter that wraps once comes round to the same values for ever.
    const cannotWrap = this.facts.isNonNegative(room) || (isPowerOfTwo(stride.constant ?? 0n) && this.mustBeTaken);
    if (!cannotWrap && !this.require(room)) return null;
    return this.facts.read(recurrence.start, counter.signed).plus(step.times(Polynomial.of(Atom.iteration(this.loop))));
  }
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
