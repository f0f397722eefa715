import type { BasicBlock, Instruction, IRFunction } from "sandbox-ir";
import { isSafeToSpeculate, reversePostOrder } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import {
  conditionalAt,
  eraseUnreachableBlocks,
  flattenConditional,
  foldTerminator,
  mergeSuccessor,
  removeTrivialPhis,
  removeUnreachableBlocks,
} from "../utils/index.js";
import { forwardEdges } from "./simplifycfg/forward.js";
import { mergeTests } from "./simplifycfg/merge-tests.js";
import { sinkCommonStore } from "./simplifycfg/sink-stores.js";

/** An `if` this small is flattened without measuring. Larger ones are for `if-convert`. */
const MAX_SPECULATED = 2;
const MAX_SELECTS = 2;
const COSTLY = ["fdiv", "frem", "call"];

function isCheapToSpeculate(body: readonly Instruction[]): boolean {
  const isCheap = ({ opcode, facts }: Instruction): boolean => !facts.mayTrap && !COSTLY.includes(opcode);
  return body.length <= MAX_SPECULATED && body.every((inst) => isCheap(inst) && isSafeToSpeculate(inst));
}

function flattenIfSmall(head: BasicBlock): boolean {
  const conditional = conditionalAt(head);
  if (conditional === null || conditional.join.phis.length > MAX_SELECTS || !isCheapToSpeculate(conditional.body))
    return false;
  flattenConditional(conditional);
  return true;
}

/** The blocks that an edge leads back to, in a reverse post-order. */
function loopHeadersIn(order: readonly BasicBlock[]): Set<BasicBlock> {
  const seen = new Set<BasicBlock>();
  const headers = new Set<BasicBlock>();
  for (const block of order) {
    if (block.isErased) continue;
    seen.add(block);
    for (const next of block.successors) if (seen.has(next)) headers.add(next);
  }
  return headers;
}

/** One pass over the blocks. Returns whether it changed anything. */
function sweep(fn: IRFunction, pass: PassContext): boolean {
  pass.count("unreachable blocks erased", removeUnreachableBlocks(fn));
  const order = reversePostOrder(fn);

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
      eraseUnreachableBlocks([block]);
      counted("unreachable blocks erased", true);
      continue;
    }
    counted("phis removed", removeTrivialPhis(block.phis));
    let progressed = true;
    while (progressed) {
      progressed =
        counted("terminators folded", foldTerminator(block)) ||
        counted("blocks merged", mergeSuccessor(block)) ||
        counted("branches turned into selects", flattenIfSmall(block)) ||
        counted("tests merged", mergeTests(block, isCheapToSpeculate));
    }
  }
  const headers = loopHeadersIn(order);
  // Backwards, so that an edge moves once, to the end of a chain of empty blocks.
  for (const block of order.toReversed()) {
    if (block.isErased) continue;
    while (!headers.has(block) && sinkCommonStore(block)) counted("stores sunk", true);
    if (block.front?.isTerminator) counted("terminators folded", foldTerminator(block));
    if (
      !counted(
        "blocks bypassed",
        forwardEdges(block, (each) => headers.has(each)),
      )
    )
      continue;
    if (!block.hasPredecessors) eraseUnreachableBlocks([block]);
  }
  return changed;
}

export const simplifyCFG = definePass({
  name: "simplifycfg",
  description: "Fold branches, and merge, bypass and erase blocks",
  runOnFunction(fn, pass) {
    let changed = true;
    while (changed && fn.blocks.length > 1) changed = sweep(fn, pass);
  },
});
