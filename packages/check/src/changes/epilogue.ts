// Shows that a vector epilogue runs only once. Its trip count is `left / step`, where `left` is what the main vector
// loop left over, or all the work if that loop was skipped. Scalar evolution does not look into the phi that merges these.

import {
  type BasicBlock,
  BranchInst,
  ConstantInt,
  ICmpInst,
  Instruction,
  IntPredicate,
  type IRFunction,
  PHINode,
  type Value,
} from "sandbox-ir";
import { dominatorTree, type Expression, type Loop, scalarEvolution } from "#analysis";

const operandsOf = (value: Value, opcode: string): Value[] =>
  value instanceof Instruction && value.opcode === opcode ? value.operands : [];

/** The comparison that holds on an edge, with its predicate inverted for the false edge. */
function conditionOn(from: BasicBlock, to: BasicBlock): { predicate: IntPredicate; operands: Value[] } | null {
  const { terminator, successors } = from;
  if (
    !(terminator instanceof BranchInst && terminator.condition instanceof ICmpInst) ||
    successors[0] === successors[1]
  )
    return null;
  const { predicate, operands } = terminator.condition;
  return { predicate: successors[0] === to ? predicate : IntPredicate.inverse(predicate), operands };
}

function isBelowOn(from: BasicBlock, to: BasicBlock, value: Expression, bound: bigint): boolean {
  const evolution = scalarEvolution(from.parent as IRFunction);
  if (evolution.range(value, { signed: false, at: from }).max < bound) return true;
  const condition = conditionOn(from, to);
  if (condition?.predicate !== "ult") return false;
  const [tested, limit] = condition.operands;
  return limit instanceof ConstantInt && limit.zextValue <= bound && evolution.of(tested).equals(value);
}

/** Matches a counter that runs from the phi `done` to `total - (total - done) % step`, by `step`. */
export function isSingleEpilogue(loop: Loop): boolean {
  const { header, latch } = loop;
  const condition = latch && conditionOn(latch, header);
  if (condition?.predicate !== "ne") return false;
  const [next, end] = condition.operands;
  const [counter, step] = operandsOf(next, "add");
  const [total, remainder] = operandsOf(end, "sub");
  const [left, divisor] = operandsOf(remainder, "urem");
  const [minuend, done] = operandsOf(left, "sub");
  if (!(step instanceof ConstantInt) || divisor !== step || minuend !== total) return false;
  if (!(counter instanceof PHINode && done instanceof PHINode) || counter.parent !== header) return false;
  const counts = counter.incomingBlocks.every(
    (from, i) => counter.incomingValues[i] === (from === latch ? next : done),
  );
  const merge = done.parent as BasicBlock;
  // `total` must have one value on the edges into the phi and after it.
  const isSettled =
    !(total instanceof Instruction) ||
    dominatorTree(header.parent as IRFunction).properlyDominates(total.parent as BasicBlock, merge);
  if (!counts || !isSettled || loop.contains(merge)) return false;
  const evolution = scalarEvolution(header.parent as IRFunction);
  const leftAfter = (value: Value): Expression => evolution.of(total).minus(evolution.of(value));
  return (
    evolution.isKnown("uge", evolution.of(left), evolution.of(step), loop) &&
    done.incomingBlocks.every((from, i) =>
      isBelowOn(from, merge, leftAfter(done.incomingValues[i]), 2n * step.zextValue),
    )
  );
}
