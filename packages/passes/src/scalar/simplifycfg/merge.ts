import { type BasicBlock, mergeBlockIntoPredecessor } from "sandbox-ir";

/** Appends a block's only successor to it, if nothing else leads there and `allows` does not object. */
export function mergeSuccessor({ terminator }: BasicBlock, allows?: (next: BasicBlock) => boolean): boolean {
  if (terminator?.opcode !== "br" || terminator.numOperands !== 1) return false;
  const next = terminator.getOperand(0) as BasicBlock;
  // A phi gives the number of edges at once, where counting those of a large join for each of them is quadratic.
  const { front } = next;
  const isJoin = front?.opcode === "phi" ? front.numOperands > 2 : next.predecessors.length > 1;
  return !isJoin && (allows?.(next) ?? true) && mergeBlockIntoPredecessor(next);
}
