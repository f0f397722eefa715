import { type BasicBlock, eraseTogether, type IRFunction, PoisonValue, UnreachableInst } from "sandbox-ir";
import { reversePostOrder } from "#analysis";

/** Erases blocks that cannot run. One whose address is taken stays, with nothing but `unreachable` in it. */
export function eraseUnreachableBlocks(blocks: readonly BasicBlock[]): void {
  if (blocks.length === 0) return;
  const doomed = new Set<BasicBlock | null>(blocks);
  const survivors = new Set(blocks.flatMap((block) => block.successors).filter((block) => !doomed.has(block)));
  for (const block of survivors) {
    for (const phi of block.phis) {
      // Looking one block up is quicker than scanning a large phi.
      if (blocks.length > 1) phi.removeIncomingValueIf((_, from) => doomed.has(from));
      else while (phi.getBasicBlockIndex(blocks[0]) >= 0) phi.removeIncomingValue(blocks[0]);
      if (phi.numIncoming === 0) phi.replaceWith(PoisonValue.get(phi.type));
    }
  }
  const instructions = blocks.flatMap((block) => block.instructions);
  for (const inst of instructions) {
    // Only other unreachable code can still use it.
    const isUsedOutside = inst.users.some((user) => !doomed.has((user as typeof inst).parent));
    if (isUsedOutside) inst.replaceAllUsesWith(PoisonValue.get(inst.type));
  }
  const addressed = blocks.filter((block) => block.hasAddressTaken);
  eraseTogether([...instructions, ...blocks.filter((block) => !block.hasAddressTaken)]);
  for (const block of addressed) UnreachableInst.create(block.context, { atEnd: block });
}

/** Erases every block that the entry does not lead to, and returns their number. */
export function removeUnreachableBlocks(fn: IRFunction): number {
  const order = reversePostOrder(fn);
  if (order.length === fn.blocks.length) return 0;
  const reached = new Set(order);
  const isEmptied = (block: BasicBlock): boolean => block.front?.opcode === "unreachable" && block.hasAddressTaken;
  const dead = fn.blocks.filter((block) => !reached.has(block) && !isEmptied(block));
  eraseUnreachableBlocks(dead);
  return dead.length;
}
