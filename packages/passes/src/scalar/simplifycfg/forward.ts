// Sends edges past a block that does nothing but pass control on.

import { type BasicBlock, BranchInst, ConstantInt, type Instruction, PHINode, type Use, type Value } from "sandbox-ir";
import { killVariablesSetIn, removeTrivialPhis } from "../../utils/index.js";

/** Whether a block has only phis and a branch, and the phis serve nothing but the branch and its edges. */
function isEmptyButForPhis(block: BasicBlock): boolean {
  const branch = block.firstNonPhi;
  if (!(branch instanceof BranchInst) || block.isEntryBlock || branch.getMetadata("llvm.loop") !== null) return false;
  const isOnEdge = ({ user, operandNo }: Use): boolean =>
    user instanceof PHINode && user.parent !== block && user.getOperand(operandNo + 1) === block;
  return block.phis.every((phi) => phi.uses.every((use) => use.user === branch || isOnEdge(use)));
}

/** Makes the edges from `from` to `block` lead to its successor `to`, unless a phi there would need two values. */
function bypass(from: BasicBlock, block: BasicBlock, to: BasicBlock): boolean {
  const terminator = from.terminator as Instruction;
  if (to === block || (terminator.opcode !== "br" && terminator.opcode !== "switch")) return false;
  const { phis } = to;
  // A large switch has many more operands than the block has uses.
  const edges = terminator.numOperands <= 3 ? terminator.operandUses : block.uses;
  const values = phis.map((phi) => {
    const value = phi.getIncomingValueForBlock(block) as Value;
    return value instanceof PHINode && value.parent === block ? (value.getIncomingValueForBlock(from) as Value) : value;
  });
  if (phis.some((phi, i) => (phi.getIncomingValueForBlock(from) ?? values[i]) !== values[i])) return false;
  // A block that is about to be erased gives up its entries, as removing them would move all that follow.
  const isDoomed =
    block.singlePredecessor !== null && block.front === block.terminator && block.successors.length === 1;
  for (const edge of edges.filter(({ user, value }) => user === terminator && value === block)) {
    edge.set(to);
    for (const [i, phi] of phis.entries()) {
      if (isDoomed) phi.setIncomingBlock(phi.getBasicBlockIndex(block), from);
      else phi.addIncoming(values[i], from);
    }
    for (const phi of block.phis) phi.removeIncomingValue(from);
  }
  return true;
}

/**
 * Lets each predecessor of an empty block go straight to where the block would send it: its only
 * successor, or the one that a constant in its phi picks. Loops keep their one way in and one way round.
 * The caller must erase the block if it is left without predecessors.
 */
export function forwardEdges(block: BasicBlock, isLoopHeader: (block: BasicBlock) => boolean): boolean {
  if (!isEmptyButForPhis(block) || block.hasAddressTaken || isLoopHeader(block)) return false;
  const { condition, successors } = block.terminator as BranchInst;
  const { predecessors } = block;
  const choice = condition instanceof PHINode && condition.parent === block ? condition : null;
  if (condition !== null && choice === null) return false;
  if (predecessors.length > 1 && successors.some(isLoopHeader)) return false;

  const reached = new Set<BasicBlock>();
  for (const from of new Set(predecessors)) {
    const known = choice?.getIncomingValueForBlock(from);
    if (known !== undefined && !(known instanceof ConstantInt)) continue;
    const to = successors[known?.isZero ? 1 : 0];
    // The latch of an inner loop would become the outer one's too, and lend it its metadata.
    if (from.terminator?.getMetadata("llvm.loop") && isLoopHeader(to)) continue;
    if (bypass(from, block, to)) reached.add(to);
  }
  for (const to of reached) killVariablesSetIn([block], to.firstInsertionPoint as Instruction);
  if (reached.size > 0) removeTrivialPhis(block.phis);
  return reached.size > 0;
}
