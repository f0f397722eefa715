// Two branches in a row that share a destination, as in `a && b`, become one branch on both conditions.

import { type BasicBlock, BranchInst, eraseTogether, type Instruction, type Value } from "sandbox-ir";
import { builderBefore, hoistBlock } from "../../utils/index.js";

/** Weights and loop ids would have to be merged too. */
function plainTestOf({ terminator }: BasicBlock): BranchInst | null {
  if (!(terminator instanceof BranchInst) || !terminator.isConditional) return null;
  const [ifTrue, ifFalse] = terminator.successors;
  return ifTrue !== ifFalse && terminator.metadata.every(({ kind }) => kind === "dbg") ? terminator : null;
}

/** Merges a block's test with the next one, if `mayHoist` accepts what lies between. Returns whether it did. */
export function mergeTests(head: BasicBlock, mayHoist: (body: readonly Instruction[]) => boolean): boolean {
  const first = plainTestOf(head);
  if (first === null) return false;
  const { successors } = first;
  for (let side = 0; side < 2; side++) {
    const next = successors[side];
    const second = next.singlePredecessor === head && next !== head ? plainTestOf(next) : null;
    const shared = successors[1 - side];
    if (second === null || !second.successors.includes(shared)) continue;
    const agree = shared.phis.every((phi) => phi.getIncomingValueForBlock(head) === phi.getIncomingValueForBlock(next));
    if (!agree || next.hasAddressTaken) continue;
    const body = next.instructions.slice(0, -1);
    if (!mayHoist(body)) continue;

    hoistBlock(next, first);
    // A select, unlike `and` and `or`, ignores poison in a second test that would not have run.
    const b = builderBefore(first);
    const sharedIfTrue = second.successors[0] === shared;
    const [outer, inner] = [first.condition as Value, second.condition as Value];
    const both = side === 0 ? b.select(outer, inner, sharedIfTrue) : b.select(outer, sharedIfTrue, inner);
    const [ifTrue, ifFalse] = second.successors;
    b.condBr(both, ifTrue, ifFalse);
    for (const phi of (sharedIfTrue ? ifFalse : ifTrue).phis) phi.replaceIncomingBlockWith(next, head);
    first.eraseFromParent();
    eraseTogether([next]);
    return true;
  }
  return false;
}
