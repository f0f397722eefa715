// Code that the analyses show never to run, which no test needs to reach.

import {
  type BasicBlock,
  BranchInst,
  ICmpInst,
  IntPredicate,
  type IRFunction,
  SwitchInst,
  type Value,
} from "sandbox-ir";
import { knownBits, loopInfo, scalarEvolution } from "#analysis";

function mayEqual(value: Value, number: bigint): boolean {
  const { zero, one } = knownBits(value);
  return (number & zero) === 0n && (number & one) === one;
}

function mayBe(condition: Value, truth: boolean, block: BasicBlock): boolean {
  if (!mayEqual(condition, BigInt(truth))) return false;
  if (!(condition instanceof ICmpInst) || !condition.getOperand(0).type.isInteger) return true;
  const evolution = scalarEvolution(block.parent as IRFunction);
  const [lhs, rhs] = condition.operands.map((operand) => evolution.of(operand));
  const opposite = truth ? IntPredicate.inverse(condition.predicate) : condition.predicate;
  return !evolution.isKnown(opposite, lhs, rhs, block);
}

function possibleSuccessors(block: BasicBlock): BasicBlock[] {
  const { terminator, successors } = block;
  if (terminator instanceof BranchInst && terminator.condition !== null) {
    const { condition } = terminator;
    return successors.filter((_, i) => mayBe(condition, i === 0, block));
  }
  if (!(terminator instanceof SwitchInst)) return successors;
  const { condition, cases, defaultDest } = terminator;
  const { width, zero, one } = knownBits(condition);
  const possible = cases.filter(({ value }) => mayEqual(condition, value.zextValue));
  const knownCount = [...(zero | one).toString(2)].filter((digit) => digit === "1").length;
  const taken = new Set(possible.map(({ dest }) => dest));
  if (possible.length < 2 ** (width - knownCount)) taken.add(defaultDest);
  return [...taken];
}

/** The blocks that may run, each with the successors that it may go on to. */
export function feasibleEdges(fn: IRFunction): Map<BasicBlock, BasicBlock[]> {
  const entry = fn.entryBlock as BasicBlock;
  const edges = new Map([[entry, possibleSuccessors(entry)]]);
  for (const successors of edges.values())
    for (const to of successors) if (!edges.has(to)) edges.set(to, possibleSuccessors(to));
  for (const loop of loopInfo(fn).loops) {
    if (scalarEvolution(fn).maxBackedgeTakenCount(loop) !== 0n) continue;
    for (const latch of loop.latches.filter((block) => edges.has(block)))
      edges.set(
        latch,
        (edges.get(latch) as BasicBlock[]).filter((to) => to !== loop.header),
      );
  }
  return edges;
}
