// The plainest counters, as the instructions that make them up, and the trip counts that are constants.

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
import type { AssumedCount } from "../evolution/exit-count.js";
import { smaller } from "../evolution/intervals.js";
import { commonIncoming } from "../evolution/loop-reader.js";
import { tablesAround } from "../evolution/tables.js";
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
  const tables = tablesAround(loop);
  return headerRuns(tables.exactCount(tables.current(loop), false));
}

/** A bound on `tripCount`, from those exits whose counts are constants. */
export function maxTripCount(loop: Loop): bigint | null {
  const tables = tablesAround(loop);
  const counts = tables.knownCounts(tables.current(loop), false).flatMap((count) => headerRuns(count) ?? []);
  return counts.length === 0 ? null : counts.reduce(smaller);
}

/** A bound on `tripCount` from the intervals of the values in its counts, such as 7 for a trip count of `n & 7`. */
export function quickTripCountBound(loop: Loop): bigint | null {
  const tables = tablesAround(loop);
  const current = tables.current(loop);
  const facts = tables.factsOnEntry(current);
  const bounds = tables.knownCounts(current, false).map(({ count }) => facts.bounds(count.read(false)).max + 1n);
  return bounds.length === 0 ? null : bounds.reduce(smaller);
}

function headerRuns(backedges: AssumedCount | null): bigint | null {
  const count = backedges?.count.unsignedConstant ?? null;
  return count === null ? null : count + 1n;
}
