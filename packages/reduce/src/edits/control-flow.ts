import {
  type BasicBlock,
  BranchInst,
  type Instruction,
  InvokeInst,
  type IRFunction,
  ReturnInst,
  replaceTerminator,
  type Type,
} from "sandbox-ir";
import { isReachable } from "#analysis";
import { copyCall } from "./calls.js";
import { eraseWithStandIns } from "./stand-ins.js";
import { zeroOf } from "./zero.js";

/** A breadth-first search. It maps each block that it finds, in order, to the one that led to it. */
export function searchFrom(
  roots: readonly BasicBlock[],
  neighbours: (block: BasicBlock) => readonly BasicBlock[],
): Map<BasicBlock, BasicBlock | null> {
  const found = new Map<BasicBlock, BasicBlock | null>(roots.map((root) => [root, null]));
  for (const block of found.keys()) for (const next of neighbours(block)) if (!found.has(next)) found.set(next, block);
  return found;
}

/** Runs an edit of terminators, and erases the blocks that it cuts off. Blocks that were unreachable before stay. */
export function rewire(functions: Iterable<IRFunction | null>, edit: () => void): void {
  const roots = [...new Set(functions as Iterable<IRFunction>)].map((fn) =>
    fn.blocks.filter((block) => block.isEntryBlock || block.hasAddressTaken || !isReachable(block)),
  );
  edit();
  const cutOff = roots.flatMap((blocks) => {
    const reached = searchFrom(blocks, (block) => block.successors);
    return (blocks[0].parent as IRFunction).blocks.filter((block) => !reached.has(block));
  });
  eraseWithStandIns(cutOff, "argument");
}

/** The successors for which `jumpTo` can drop the others. */
export function choicesOf(terminator: Instruction): BasicBlock[] {
  if (terminator instanceof InvokeInst) return [terminator.normalDest];
  if (terminator instanceof BranchInst) return terminator.isConditional ? terminator.successors : [];
  const isPlain = ["switch", "indirectbr", "callbr"].includes(terminator.opcode) && !terminator.hasUses;
  return isPlain ? terminator.successors : [];
}

/** Makes a terminator a plain branch. An `invoke` leaves a call. */
export function jumpTo(terminator: Instruction, target: BasicBlock): void {
  if (terminator instanceof InvokeInst) {
    const call = copyCall(terminator, { asCall: true });
    call.insertBefore(terminator);
    const { name } = terminator;
    if (!call.type.isVoid) terminator.replaceAllUsesWith(call);
    replaceTerminator(terminator, BranchInst.create(target));
    call.setName(name);
  } else replaceTerminator(terminator, BranchInst.create(target));
}

export function returnZero(type: Type): ReturnInst {
  return type.isVoid ? ReturnInst.createVoid(type.context) : ReturnInst.create(zeroOf(type));
}
