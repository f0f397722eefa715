import { BasicBlock, BranchInst, type Instruction, type IRFunction, PHINode, type Value } from "sandbox-ir";

/** A name for something that is made from a value: the value's name and a suffix, or none if it has none. */
export const nameAfter = ({ name }: Value, suffix: string): string => name && `${name}.${suffix}`;

/** Whether the edges of a terminator can be led through a new block. */
export const hasMovableEdges = ({ opcode }: Instruction): boolean => opcode !== "indirectbr" && opcode !== "callbr";

/**
 * Leads the edges from some predecessors of a block through a new block, which it returns. Phis are split to match.
 * The block may not be an exception pad, and the edges may not come from `indirectbr` or `callbr`.
 */
export function splitPredecessors(block: BasicBlock, predecessors: readonly BasicBlock[], name = ""): BasicBlock {
  const moved = new Set(predecessors);
  const edges = block.predecessors.filter((from) => moved.has(from)).reverse();
  const middle = BasicBlock.create(block.parent as IRFunction, { before: block, name });
  for (const phi of block.phis) {
    const incoming = edges.map((from) => [phi.getIncomingValueForBlock(from) as Value, from] as const);
    const [[first]] = incoming;
    const agree = incoming.every(([value]) => value === first);
    // The first entry is reused, so that the phi's entries keep their order.
    const index = phi.getBasicBlockIndex(edges[0]);
    phi.setIncomingValue(index, agree ? first : PHINode.create(phi.type, incoming, { atEnd: middle }));
    phi.setIncomingBlock(index, middle);
    if (edges.length > 1) phi.removeIncomingValueIf((_, from) => moved.has(from));
  }
  for (const from of moved) from.terminator?.replaceUsesOfWith(block, middle);
  BranchInst.create(block, { atEnd: middle }).setDebugLoc(edges[0].terminator?.debugLoc ?? null);
  return middle;
}
