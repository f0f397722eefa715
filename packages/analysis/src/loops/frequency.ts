import { type BasicBlock, type IRFunction, MDNode, MDString } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { flowGraph } from "../cfg/order.js";
import { metadataInteger } from "../values/inspect.js";
import { maxTripCount } from "./induction.js";
import { type Loop, type LoopInfo, loopInfo } from "./loops.js";

const ASSUMED_TRIP_COUNT = 32;
/** Keeps sums of costs precise enough to show a change outside the hottest loop. */
const MAX_FREQUENCY = 1e9;

/** Its `maxTripCount`, or else its `llvm.loop.estimated_trip_count`, or else 32. */
export function estimatedTripCount(loop: Loop): number {
  return Number(maxTripCount(loop) ?? statedTripCount(loop) ?? ASSUMED_TRIP_COUNT);
}

function statedTripCount(loop: Loop): bigint | null {
  for (const property of loop.latch?.terminator?.getMetadata("llvm.loop")?.operands ?? []) {
    const [name, count] = property instanceof MDNode ? property.operands : [];
    if (name instanceof MDString && name.value === "llvm.loop.estimated_trip_count")
      return metadataInteger(count) || null;
  }
  return null;
}

/**
 * An estimate of how often each reachable block runs in one call. Branches follow their `!prof`
 * weights or split evenly, and what enters a loop leaves it in equal parts by its exits.
 */
export const blockFrequencies: (fn: IRFunction) => ReadonlyMap<BasicBlock, number> = defineAnalysis(
  "body and module",
  (fn) => {
    const { blocks, successors } = flowGraph(fn);
    const loops = loopInfo(fn);
    const leaves = successors.map((row, from) => row.map((to) => outermostLeft(loops, blocks[from], blocks[to])));
    const exits = new Map<Loop, number>();
    for (const loop of leaves.flat()) if (loop !== null) exits.set(loop, (exits.get(loop) ?? 0) + 1);

    const entries = new Map<Loop, number>();
    const inflow = blocks.map((_, node): number => (node === 0 ? 1 : 0));
    const frequencies = new Map<BasicBlock, number>();
    blocks.forEach((block, node) => {
      const loop = loops.loopFor(block);
      let frequency = inflow[node];
      if (loop?.header === block) {
        entries.set(loop, frequency);
        frequency = Math.min(MAX_FREQUENCY, frequency * estimatedTripCount(loop) || 0);
      }
      frequencies.set(block, frequency);

      const leaving = leaves[node].map((left) =>
        left === null ? 0 : (entries.get(left) ?? 0) / (exits.get(left) ?? 1),
      );
      const weights = branchWeights(block, leaving.length).map((weight, i) => (leaves[node][i] === null ? weight : 0));
      const perWeight = Math.max(0, frequency - sum(leaving)) / (sum(weights) || 1);
      successors[node].forEach((to, i) => {
        if (to > node) inflow[to] += leaving[i] + weights[i] * perWeight;
      });
    });
    return frequencies;
  },
);

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

function outermostLeft(loops: LoopInfo, from: BasicBlock, to: BasicBlock): Loop | null {
  let left: Loop | null = null;
  for (let loop = loops.loopFor(from); loop !== null && !loop.contains(to); loop = loop.parent) left = loop;
  return left;
}

function branchWeights(block: BasicBlock, count: number): number[] {
  const stated = block.terminator?.branchWeights;
  // A weight of 0 would make the code behind it free.
  return stated?.length === count ? stated.map((weight) => weight || 1) : new Array(count).fill(1);
}
