// The comparisons that are known to hold in a block, because the branches that lead to it made them.

import {
  type BasicBlock,
  BranchInst,
  ConstantInt,
  ICmpInst,
  Instruction,
  IntPredicate,
  SwitchInst,
  type Value,
} from "sandbox-ir";
import type { DominatorTree } from "../cfg/dominators.js";
import type { Facts } from "./facts.js";
import { limits } from "./intervals.js";
import type { Polynomial } from "./polynomial.js";
import type { Reader } from "./reader.js";

/** So many dominators are looked at, so many comparisons kept, and so many `and`s and `or`s taken apart. */
const MAX_BLOCKS = 64;
const MAX_GUARDS = 16;
export const MAX_CONDITION_DEPTH = 4;

export interface Comparison {
  readonly predicate: IntPredicate;
  readonly lhs: Value;
  readonly rhs: Value;
  /** Whether it also holds with the other signedness. */
  readonly sameSign: boolean;
}

/** The comparison that holds when `condition` has this outcome. */
export function comparisonOf(condition: Value, outcome: boolean, reader: Reader): Comparison | null {
  if (!(condition instanceof ICmpInst)) return null;
  const { predicate, lhs, rhs } = condition;
  if (lhs.type.isPointer && !reader.isAddress(lhs)) return null;
  const sameSign = condition.hasFlag("samesign");
  return { predicate: outcome ? predicate : IntPredicate.inverse(predicate), lhs, rhs, sameSign };
}

/** The conditions that all have known outcomes exactly when `condition` has this one, if it is made of others. */
export function partsOf(condition: Value, outcome: boolean): [part: Value, outcome: boolean][] | null {
  if (!(condition instanceof Instruction)) return null;
  const [a, b, c] = condition.operands;
  const is = (value: Value, truth: boolean): boolean => value instanceof ConstantInt && value.isZero !== truth;
  const both = (other: Value): [Value, boolean][] => [a, other].map((part) => [part, outcome]);
  switch (condition.opcode) {
    case "xor":
      return is(b, true) ? [[a, !outcome]] : null;
    case "and":
      return outcome ? both(b) : null;
    case "or":
      return outcome ? null : both(b);
    case "select":
      return is(outcome ? c : b, !outcome) ? both(outcome ? b : c) : null;
    default:
      return null;
  }
}

function implied(condition: Value, outcome: boolean, reader: Reader, depth: number): Comparison[] {
  const parts = depth === 0 ? null : partsOf(condition, outcome);
  if (parts !== null) return parts.flatMap(([part, has]) => implied(part, has, reader, depth - 1));
  const comparison = comparisonOf(condition, outcome, reader);
  return comparison === null ? [] : [comparison];
}

function onEdge(from: BasicBlock, to: BasicBlock, reader: Reader): Comparison[] {
  const { terminator, successors } = from;
  if (successors.indexOf(to) !== successors.lastIndexOf(to)) return [];
  if (terminator instanceof BranchInst && terminator.condition !== null) {
    return implied(terminator.condition, successors[0] === to, reader, MAX_CONDITION_DEPTH);
  }
  if (!(terminator instanceof SwitchInst)) return [];
  const rhs = terminator.findCaseDest(to);
  return rhs === null ? [] : [{ predicate: "eq", lhs: terminator.condition, rhs, sameSign: false }];
}

/** The guards on the way from `top`, or from the entry, down to `block`, in that order. */
export function guardsOf(block: BasicBlock, top: BasicBlock | null, tree: DominatorTree, reader: Reader): Comparison[] {
  const guards: Comparison[] = [];
  let current = block;
  for (let steps = 0; steps < MAX_BLOCKS && guards.length < MAX_GUARDS && current !== top; steps++) {
    const above = tree.idom(current);
    if (above === null) break;
    const to = current;
    const isOnlyWayIn =
      above.successors.includes(to) && to.predecessors.every((from) => from === above || tree.dominates(to, from));
    if (isOnlyWayIn) guards.unshift(...onEdge(above, to, reader));
    current = above;
  }
  return guards;
}

/** The unbounded integer that a value stands for, using the flags of either signedness. */
export function integerOf(value: Value, signed: boolean, from: BasicBlock, reader: Reader, facts: Facts): Polynomial {
  const direct = facts.simplify(reader.integer(value, signed, from));
  if (direct.atom?.kind !== "wrapped" || value.type.isPointer) return direct;
  const other = facts.simplify(reader.integer(value, !signed, from));
  // The other reading is within its own limits, so only the side that they do not share needs a proof.
  if (other.atom?.kind === "wrapped") return direct;
  const isAlike = signed ? facts.isAtMost(other, limits(direct.atom.width, true).max) : facts.isNonNegative(other);
  return isAlike ? other : direct;
}

/** The polynomials that a guard shows to be at least 0 in a block, given what is known already. */
export function factsOfGuard(guard: Comparison, block: BasicBlock, reader: Reader, facts: Facts): Polynomial[] {
  const { predicate, lhs, rhs, sameSign } = guard;
  const bothWays = sameSign || IntPredicate.isEquality(predicate);
  return (bothWays ? [false, true] : [IntPredicate.isSigned(predicate)]).flatMap((signed) => {
    const [a, b] = [lhs, rhs].map((side) => integerOf(side, signed, block, reader, facts));
    const [above, below] = [a.minus(b), b.minus(a)];
    if (predicate === "eq") return [above, below];
    if (predicate === "ne") return [above, below].filter((gap) => facts.isNonNegative(gap)).map((gap) => gap.minus(1n));
    return [(IntPredicate.isLess(predicate) ? below : above).minus(IntPredicate.isStrict(predicate) ? 1n : 0n)];
  });
}
