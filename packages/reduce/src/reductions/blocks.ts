import { type BasicBlock, BranchInst, type Module, mergeBlockIntoPredecessor } from "sandbox-ir";
import { isReachable } from "#analysis";
import { searchFrom } from "../edits/control-flow.js";
import { eraseWithStandIns } from "../edits/stand-ins.js";
import { eachEdit, type Reduction } from "../reduction.js";

const blocksOf = (module: Module): BasicBlock[] => module.functions.flatMap((fn) => fn.blocks);

/** Each goes with the unreachable blocks that lead to it. */
export const unreachableBlocks: Reduction<BasicBlock> = {
  name: "unreachable blocks",
  find: (module) => blocksOf(module).filter((block) => !isReachable(block) && !block.hasAddressTaken),
  apply: (blocks) => eraseWithStandIns([...searchFrom(blocks, (block) => block.predecessors).keys()], "argument"),
};

/** Where a block goes on to, if it ends in a plain branch to another. */
function onlySuccessor(block: BasicBlock | null): BasicBlock | null {
  const branch = block?.terminator;
  return branch instanceof BranchInst && !branch.isConditional && branch.successors[0] !== block
    ? branch.successors[0]
    : null;
}

/** Joins a block to the one before it, or leads its predecessors past it if it only branches. */
export const trivialBlocks = eachEdit("trivial blocks", function* (module) {
  for (const block of blocksOf(module)) {
    if (block.hasAddressTaken) continue;
    if (onlySuccessor(block.singlePredecessor) !== block && bypassTarget(block) === null) continue;
    // Earlier edits of the same step may have changed which of the two applies.
    yield () => {
      if (onlySuccessor(block.singlePredecessor) === block) mergeBlockIntoPredecessor(block);
      else bypass(block);
    };
  }
});

function bypassTarget(block: BasicBlock): BasicBlock | null {
  const target = onlySuccessor(block);
  if (target === null || block.isEntryBlock || block.front !== block.terminator) return null;
  // A phi has one value for each predecessor, however many edges come from it.
  const [phi] = target.phis;
  return phi !== undefined && block.predecessors.some((from) => phi.getBasicBlockIndex(from) >= 0) ? null : target;
}

function bypass(block: BasicBlock): void {
  const target = bypassTarget(block);
  if (target === null) return;
  for (const phi of target.phis) {
    const value = phi.removeIncomingValue(block);
    for (const from of block.predecessors) phi.addIncoming(value, from);
  }
  block.replaceAllUsesWith(target);
  block.eraseFromParent();
}
