// Cleaning up and measuring only the blocks that an attempt has made, so that it costs the same in any function.

import type { BasicBlock } from "sandbox-ir";
import type { CostModel } from "#analysis";
import { simplifyInstructions } from "./peephole/combine.js";
import { foldTerminator, mergeSuccessor } from "./terminators.js";
import { eraseUnreachableBlocks } from "./unreachable.js";

const MAX_ROUNDS = 4;

/** The pipeline for a pass to run on a whole function once its attempts are over. */
export const CLEAN_UP_PIPELINE = "sroa,early-cse,instcombine,simplifycfg,dce";

/**
 * Simplifies blocks that are entered only through the first of them, and returns those that are left. With
 * `keepEdges` it folds no branch, so a loop stays a loop even if it runs only once.
 */
export function simplifyBlocks(blocks: readonly BasicBlock[], { keepEdges = false } = {}): BasicBlock[] {
  const region = new Set(blocks);
  const prune = (): BasicBlock[] => {
    const reached = new Set([blocks[0]]);
    for (const block of reached) for (const next of block.successors) if (region.has(next)) reached.add(next);
    eraseUnreachableBlocks(blocks.filter((block) => !reached.has(block) && !block.isErased));
    return [...reached];
  };
  let live = prune();
  for (let round = 0, changed = true; changed && round < MAX_ROUNDS; round++) {
    changed = simplifyInstructions(live);
    if (!keepEdges) for (const block of live) changed = foldTerminator(block) || changed;
    for (const block of prune()) {
      while (!block.isErased && mergeSuccessor(block, (next) => region.has(next) && next !== blocks[0])) changed = true;
    }
    live = prune();
  }
  return live;
}

/** The cost of running each block once, which also serves as the size of the code. */
export function costOfBlocks(blocks: readonly BasicBlock[], model: CostModel): number {
  return blocks.reduce((sum, block) => (block.isErased ? sum : sum + model.blockCost(block)), 0);
}

/** The number of instructions in some blocks. */
export const sizeOfBlocks = (blocks: readonly BasicBlock[]): number =>
  blocks.reduce((sum, block) => sum + block.instructions.length, 0);
