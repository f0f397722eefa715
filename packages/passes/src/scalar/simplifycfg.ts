import type { BasicBlock, IRFunction } from "sandbox-ir";
import { reversePostOrder } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { bodyOf, conditionalAt, flatten, obstacleIn } from "../utils/flatten.js";
import { removeTrivialPhis } from "../utils/phis.js";
import { eraseUnreachable, pruneFunction } from "../utils/unreachable.js";
import { forwardEdges } from "./simplifycfg/forward.js";
import { mergeSuccessor } from "./simplifycfg/merge.js";
import { foldTerminator } from "./simplifycfg/terminators.js";

/** An `if` this small is flattened without measuring. Larger ones are for `if-convert`. */
const MAX_SPECULATED = 2;
const MAX_SELECTS = 2;
const COSTLY = /div|rem|call/;

function flattenIfSmall(head: BasicBlock): boolean {
  const conditional = conditionalAt(head);
  if (conditional === null || conditional.join.phis.length > MAX_SELECTS) return false;
  const body = bodyOf(conditional);
  if (body.length > MAX_SPECULATED || body.some(({ opcode }) => COSTLY.test(opcode)) || obstacleIn(body)) return false;
  flatten(conditional);
  return true;
}

/** Whether an edge leads back to a block. Few blocks are ever asked about, so it is worked out on demand. */
function loopHeadersIn(order: readonly BasicBlock[]): (block: BasicBlock) => boolean {
  let position: Map<BasicBlock, number> | null = null;
  const answers = new Map<BasicBlock, boolean>();
  return (block) => {
    position ??= new Map(order.map((each, i) => [each, i]));
    const placeOf = (each: BasicBlock): number => position?.get(each) ?? -1;
    const answer = answers.get(block) ?? block.predecessors.some((from) => placeOf(from) >= placeOf(block));
    answers.set(block, answer);
    return answer;
  };
}

/** One pass over the blocks. Returns whether it changed anything. */
function sweep(fn: IRFunction, pass: PassContext): boolean {
  pass.count("unreachable blocks erased", pruneFunction(fn));
  const order = reversePostOrder(fn);
  const isLoopHeader = loopHeadersIn(order);

  let changed = false;
  const counted = (statistic: string, done: boolean): boolean => {
    if (done) pass.count(statistic);
    changed ||= done;
    return done;
  };
  for (const block of order) {
    if (block.isErased) continue;
    // What has just lost its last edge is erased at once, so that one sweep follows a chain of constants.
    if (!block.isEntryBlock && !block.hasPredecessors) {
      eraseUnreachable([block]);
      counted("unreachable blocks erased", true);
      continue;
    }
    counted("phis removed", removeTrivialPhis(block.phis));
    while (
      counted("terminators folded", foldTerminator(block)) ||
      counted("blocks merged", mergeSuccessor(block)) ||
      counted("branches turned into selects", flattenIfSmall(block))
    );
  }
  // Backwards, so that an edge moves once, to the end of a chain of empty blocks.
  for (const block of order.toReversed()) {
    if (block.isErased) continue;
    if (block.front?.isTerminator) counted("terminators folded", foldTerminator(block));
    if (!counted("blocks bypassed", forwardEdges(block, isLoopHeader))) continue;
    if (!block.hasPredecessors) eraseUnreachable([block]);
  }
  return changed;
}

export const simplifyCFG = definePass({
  name: "simplifycfg",
  description: "Fold branches, and merge, bypass and erase blocks",
  runOnFunction(fn, pass) {
    while (fn.blocks.length > 1 && sweep(fn, pass));
  },
});
