// Whether a loop is certain to end, and to end by one of its branches.

import { type Instruction, type IRFunction, MDNode, MDString, StoreInst } from "sandbox-ir";
import type { Loop, LoopInfo } from "../loops/loops.js";
import { transfersExecution } from "../values/speculation.js";

/** A question about an inner loop may lead here for the loop around it, and must not cost as much as that is long. */
const MAX_BLOCKS = 256;

const functionOf = (loop: Loop): IRFunction => loop.header.parent as IRFunction;

const everyInstruction = (loop: Loop, test: (inst: Instruction) => boolean): boolean =>
  loop.blocks.every((block) => block.instructions.every(test));

function mustProgress(loop: Loop): boolean {
  const says = (property: unknown): boolean => {
    const name = property instanceof MDNode ? property.operands[0] : null;
    return name instanceof MDString && name.value === "llvm.loop.mustprogress";
  };
  if (functionOf(loop).hasFnAttr("mustprogress")) return true;
  return loop.latches.every((latch) => latch.terminator?.getMetadata("llvm.loop")?.operands.some(says));
}

/** Whether it would be undefined behaviour for the loop to run for ever. */
export function mustEnd(loop: Loop): boolean {
  if (functionOf(loop).hasFnAttr("willreturn")) return true;
  const isSilent = (inst: Instruction): boolean =>
    !inst.isAtomic && !inst.isVolatile && (inst instanceof StoreInst || !inst.mayHaveSideEffects);
  return mustProgress(loop) && everyInstruction(loop, isSilent);
}

/** Whether each iteration gets to a backedge or an exit: nothing in it throws, ends the program or runs for ever. */
export function iterationsComplete(loop: Loop, loops: LoopInfo): boolean {
  if (loop.blocks.length > MAX_BLOCKS) return false;
  return !loops.hasIrreducibleCycle && loop.children.every(mustEnd) && everyInstruction(loop, transfersExecution);
}
