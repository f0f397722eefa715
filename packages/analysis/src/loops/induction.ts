// Induction variables and trip counts. They read a few instructions of the live IR, so they need no cache.

import {
  type BasicBlock,
  BinaryOperator,
  BranchInst,
  ConstantInt,
  ICmpInst,
  IntPredicate,
  type PHINode,
  type Value,
} from "sandbox-ir";
import type { Loop } from "./loops.js";

/** An integer phi of the header that is `start + n * step` in iteration n, wrapping. */
export interface InductionVariable {
  readonly phi: PHINode;
  readonly start: Value;
  /** Signed, and never 0. */
  readonly step: bigint;
  /** `phi + step`, which the latches hand back to the phi. */
  readonly next: BinaryOperator;
}

/** The loop goes on while `predicate(testsNext ? induction.next : induction.phi, bound)` holds. */
export interface ExitTest {
  readonly induction: InductionVariable;
  readonly compare: ICmpInst;
  readonly testsNext: boolean;
  readonly predicate: IntPredicate;
  /** It is defined outside the loop. */
  readonly bound: Value;
}

export function inductionVariables(loop: Loop): InductionVariable[] {
  return loop.header.phis.flatMap((phi) => {
    const start = commonIncoming(phi, loop.entering);
    const next = commonIncoming(phi, loop.latches);
    if (start === null || !(next instanceof BinaryOperator)) return [];
    const step = stepOf(next, phi);
    return step === 0n ? [] : [{ phi, start, step, next }];
  });
}

function commonIncoming(phi: PHINode, blocks: readonly BasicBlock[]): Value | null {
  const values = new Set(blocks.map((block) => phi.getIncomingValueForBlock(block)));
  return values.size === 1 ? [...values][0] : null;
}

function stepOf({ opcode, lhs, rhs }: BinaryOperator, phi: PHINode): bigint {
  const amount = lhs === phi ? rhs : rhs === phi && opcode === "add" ? lhs : null;
  if (!(amount instanceof ConstantInt)) return 0n;
  if (opcode === "add") return amount.sextValue;
  return opcode === "sub" ? BigInt.asIntN(amount.bitWidth, -amount.sextValue) : 0n;
}

/** How a block decides to leave the loop, if it compares an induction variable with an invariant in every iteration. */
export function exitTest(loop: Loop, exiting: BasicBlock): ExitTest | null {
  const branch = exiting.terminator;
  const compare = branch instanceof BranchInst ? branch.condition : null;
  if (!(compare instanceof ICmpInst) || !loop.runsEveryIteration(exiting)) return null;
  const [staysIfTrue, staysIfFalse] = exiting.successors.map((block) => loop.contains(block));
  if (staysIfTrue === staysIfFalse) return null;
  const swapped = loop.isInvariant(compare.lhs);
  const [tested, bound] = swapped ? [compare.rhs, compare.lhs] : [compare.lhs, compare.rhs];
  const induction = inductionVariables(loop).find(({ phi, next }) => phi === tested || next === tested);
  if (induction === undefined || !loop.isInvariant(bound)) return null;
  const holds = swapped ? compare.swappedPredicate : compare.predicate;
  const predicate = staysIfTrue ? holds : IntPredicate.inverse(holds);
  return { induction, compare, testsNext: tested === induction.next, predicate, bound };
}

/** How often the header runs each time that the loop is entered and left by a branch. Null if that is not a constant. */
export function tripCount(loop: Loop): bigint | null {
  const counts = loop.exitingBlocks.map((block) => countUntilExit(loop, block));
  return counts.includes(null) ? null : least(counts);
}

/** A bound on `tripCount`, from those exits that are understood. */
export function maxTripCount(loop: Loop): bigint | null {
  return least(loop.exitingBlocks.map((block) => countUntilExit(loop, block)));
}

function least(counts: readonly (bigint | null)[]): bigint | null {
  return counts.reduce((a, b) => (a === null || (b !== null && b < a) ? b : a), null);
}

function countUntilExit(loop: Loop, exiting: BasicBlock): bigint | null {
  const test = exitTest(loop, exiting);
  if (test === null) return null;
  const { induction, predicate, bound } = test;
  const { start, step } = induction;
  if (!(start instanceof ConstantInt && bound instanceof ConstantInt)) return null;
  const first = start.zextValue + (test.testsNext ? step : 0n);
  const steps =
    predicate === "ne"
      ? stepsToReach(bound.zextValue - first, step, bound.bitWidth)
      : stepsToLeave(first, step, rangeWhere(predicate, bound), bound.bitWidth);
  return steps === null ? null : steps + 1n;
}

/** The values, from `low` up to but not including `high`, for which the predicate holds. */
function rangeWhere(predicate: IntPredicate, bound: ConstantInt): [low: bigint, high: bigint] {
  const modulus = 1n << BigInt(bound.bitWidth);
  const [value, min] = IntPredicate.isSigned(predicate) ? [bound.sextValue, -modulus / 2n] : [bound.zextValue, 0n];
  if (predicate === "eq") return [value, value + 1n];
  const orEqual = IntPredicate.isNonStrict(predicate) ? 1n : 0n;
  return IntPredicate.isLess(predicate) ? [min, value + orEqual] : [value + 1n - orEqual, min + modulus];
}

/** Null if the first step out of the range wraps back into it. */
function stepsToLeave(first: bigint, step: bigint, [low, high]: [bigint, bigint], width: number): bigint | null {
  const length = high - low;
  const at = BigInt.asUintN(width, first - low);
  if (at >= length) return 0n;
  const steps = (step > 0n ? (length - 1n - at) / step : at / -step) + 1n;
  return BigInt.asUintN(width, at + steps * step) >= length ? steps : null;
}

/** The least n for which `n * step` is `distance`, modulo 2 to the width. */
function stepsToReach(distance: bigint, step: bigint, width: number): bigint | null {
  const power = step & -step;
  if (distance % power !== 0n) return null;
  const bits = width - (power.toString(2).length - 1);
  const odd = step / power;
  // Each round of Newton's method doubles the number of right bits in the inverse.
  let inverse = 1n;
  for (let right = 1; right < bits; right *= 2) inverse = BigInt.asUintN(bits, inverse * (2n - odd * inverse));
  return BigInt.asUintN(bits, (distance / power) * inverse);
}
