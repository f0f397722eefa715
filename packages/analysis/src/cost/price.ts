// The price of one run through a part of a function. The part gets a flow graph and loops of its own,
// so that pricing it takes time in step with the part.

import type { BasicBlock } from "sandbox-ir";
import { DominatorTree } from "../cfg/dominators.js";
import { type FlowGraph, flowGraphFrom } from "../cfg/order.js";
import { frequenciesIn } from "../loops/frequency.js";
import { type Loop, LoopInfo } from "../loops/loops.js";
import { accessOf } from "./accesses.js";
import { foldedCosts } from "./folds.js";
import { iterationOf, type LoopLimit } from "./iteration.js";
import type { Pricing } from "./pricing.js";

/** In the units of `instructionCost`. */
export interface PartPrice {
  /** The sum of the four parts below. */
  readonly total: number;
  /** The code that is in no loop, such as run-time checks and final reductions. */
  readonly setup: number;
  /** The outermost loops, each with the loops inside it, but for remainders. */
  readonly body: number;
  /** The loops that follow one with longer strides, and the blocks after a loop that load or store vectors. */
  readonly remainder: number;
  /** `sizeWeight` for each instruction, however rarely it runs. */
  readonly size: number;
  /** The loops that are expected to run, each after the loops inside it. */
  readonly loops: readonly LoopPrice[];
}

export interface LoopPrice {
  readonly header: BasicBlock;
  readonly tripCount: number;
  /** Of one iteration, without inner loops. */
  readonly cycles: number;
  readonly limit: LoopLimit;
  /** The registers that an iteration lacks. */
  readonly spills: number;
  /** Whether it follows a loop that takes longer strides through memory. */
  readonly isRemainder: boolean;
  /** Of all its runs, with its inner loops. */
  readonly total: number;
}

/** Some blocks with their edges and loops. The graph may also hold blocks outside the part, as dead ends. */
export interface Part {
  readonly blocks: ReadonlySet<BasicBlock>;
  readonly graph: FlowGraph;
  readonly loops: LoopInfo;
  /** The numbers of the blocks at which a run starts. */
  readonly starts: readonly number[];
}

export function partOf(blocks: ReadonlySet<BasicBlock>): Part {
  const successorsOf = (block: BasicBlock): BasicBlock[] => (blocks.has(block) ? block.successors : []);
  const isInside = (block: BasicBlock): boolean => blocks.has(block);
  // A block that is entered both from outside and from inside starts a run only if no other start leads to it.
  const entered = [...blocks].filter((block) => block.isEntryBlock || !block.predecessors.every(isInside));
  const candidates = [...entered.filter((block) => !block.predecessors.some(isInside)), ...entered];
  const { graph, starts } = flowGraphFrom(candidates, successorsOf);
  const dominators = new DominatorTree(graph, starts, graph.successors, graph.predecessors);
  return { blocks, graph, starts, loops: new LoopInfo(graph, dominators) };
}

export function priceOfPart(part: Part, pricing: Pricing): PartPrice {
  const { graph, loops: info } = part;
  const { machine } = pricing;
  const { frequencies, tripCounts } = frequenciesIn(graph, info, part.starts);
  const frequencyOf = (block: BasicBlock): number => frequencies.get(block) ?? 0;
  const ownBlocks = new Map<Loop | null, BasicBlock[]>([null, ...info.loops].map((loop) => [loop, []]));
  for (const block of graph.blocks) if (part.blocks.has(block)) ownBlocks.get(info.loopFor(block))?.push(block);

  const prices = new Map<Loop, LoopPrice>();
  /** The pace of the latest loop within each parent. */
  const paces = new Map<Loop | null, number>();
  for (const loop of info.loops) {
    const runs = frequencyOf(loop.header);
    if (runs === 0) continue;
    const tripCount = tripCounts.get(loop) as number;
    const blocks = ownBlocks.get(loop) as BasicBlock[];
    const shareOf = (block: BasicBlock): number => Math.min(1, frequencyOf(block) / runs);
    const { cycles, limit, spills, pace } = iterationOf({ loop, blocks, tripCount, shareOf }, pricing);
    const own = runs * (cycles + machine.loopEntryCycles / tripCount) * machine.issueWidth;
    const total = loop.children.reduce((sum, child) => sum + (prices.get(child)?.total ?? 0), own);
    const isRemainder = pace > 0 && pace < (paces.get(loop.parent) ?? 0);
    paces.set(loop.parent, pace);
    prices.set(loop, { header: loop.header, tripCount, cycles, limit, spills, isRemainder, total });
  }

  const price = { setup: 0, body: 0, remainder: 0, size: 0 };
  let isPastLoop = false;
  for (const block of graph.blocks.filter((each) => part.blocks.has(each))) {
    if (info.loopFor(block) !== null) isPastLoop = true;
    else {
      const isRemainder = isPastLoop && block.instructions.some((inst) => accessOf(inst)?.type.isVector);
      price[isRemainder ? "remainder" : "setup"] += frequencyOf(block) * straightCost(block, pricing);
    }
  }
  for (const [loop, { isRemainder, total }] of prices)
    if (loop.parent === null) price[isRemainder ? "remainder" : "body"] += total;
  for (const block of part.blocks) price.size += block.instructions.length * pricing.data.sizeWeight;
  return { total: price.setup + price.body + price.remainder + price.size, ...price, loops: [...prices.values()] };
}

function straightCost({ instructions }: BasicBlock, pricing: Pricing): number {
  const folded = foldedCosts(instructions, pricing);
  return instructions.reduce((sum, inst) => sum + (folded.get(inst) ?? pricing.costOf(inst)), 0);
}
