import { type BasicBlock, mergeBlockIntoPredecessor } from "sandbox-ir";

/** Appends a block's only successor to it, if nothing else leads there and `allows` does not object. */
export function mergeSuccessor({ terminator }: BasicBlock, allows?: (next: BasicBlock) => boolean): boolean {
  if (terminator?.opcode !== "br" || terminator.numOperands !== 1) return false;
  const next = terminator.getOperand(0) as BasicBlock;
  return next.singlePredecessor !== null && (allows?.(next) ?? true) && mergeBlockIntoPredecessor(next);
}
