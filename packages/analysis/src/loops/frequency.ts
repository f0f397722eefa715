// How often loops go round and blocks run, as far as can be guessed.

import { type BasicBlock, type IRFunction, MDNode, MDString } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { type FlowGraph, flowGraph } from "../cfg/order.js";
import { metadataInteger } from "../values/inspect.js";
import { quickTripCountBound, tripCount } from "./induction.js";
import { type Loop, type LoopInfo, loopInfo } from "./loops.js";

/** One less than a power of two leaves the longest remainder, so a plan that is bad for short runs loses. */
const ASSUMED_TRIP_COUNT = 511;
/** A loop counts as entered at most so often. That keeps a deep nest finite, and its versions comparable. */
const MAX_ENTRIES = 1e9;
/** The weight of the way that a guard is expected to take, against 1 for its other way. */
const LIKELY_WEIGHT = 2000;

/**
 * How often the header is expected to run each time that the loop is entered: its `llvm.loop.estimated_trip_count`,
 * or else its `tripCount`, or else what its branch weights say or 511, but no more than its exits allow.
 */
export function estimatedTripCount(loop: Loop): number {
  const stated = statedTripCount(loop);
  if (stated !== null) return stated;
  // The loop may be from the graph of a part, which lacks the code that sets its bounds.
  const { header } = loop;
  const whole = header.parent && loopInfo(header.parent).loopFor(header);
  if (whole?.header !== header) return ASSUMED_TRIP_COUNT;
  const exact = tripCount(whole);
  if (exact !== null) return Number(exact);
  return Math.min(profiledTripCount(whole) ?? ASSUMED_TRIP_COUNT, Number(quickTripCountBound(whole) ?? Infinity));
}

function statedTripCount(loop: Loop): number | null {
  for (const property of loop.latches[0].terminator?.getMetadata("llvm.loop")?.operands ?? []) {
    const [name, operand] = property instanceof MDNode ? property.operands : [];
    const count = metadataInteger(operand);
    if (name instanceof MDString && name.value === "llvm.loop.estimated_trip_count" && count !== null)
      return Number(count);
  }
  return null;
}

function profiledTripCount(loop: Loop): number | null {
  for (const block of [loop.latch, loop.header]) {
    const weights = block?.terminator?.branchWeights;
    if (!block || !weights) continue;
    const leaving = sum(block.successors.map((to, index) => (loop.contains(to) ? 0 : weights[index])));
    if (leaving > 0) return Math.round(sum(weights) / leaving);
  }
  return null;
}

/**
 * An estimate of how often each reachable block runs in one call. Branches follow their `!prof` weights. Without
 * those they split evenly, except that a guard enters its loop if that is expected to run.
 * What enters a loop leaves in equal parts by its exits.
 */
export const blockFrequencies: (fn: IRFunction) => ReadonlyMap<BasicBlock, number> = defineAnalysis(
  "body and module",
  (fn) => frequenciesIn(flowGraph(fn), loopInfo(fn), [0]).frequencies,
);

/** The frequencies in a graph whose `starts` run once each, and the trip counts that they rest on. */
export function frequenciesIn(
  graph: FlowGraph,
  loops: LoopInfo,
  starts: readonly number[],
): { frequencies: Map<BasicBlock, number>; tripCounts: Map<Loop, number> } {
  const { blocks, successors } = graph;
  const tripCounts = new Map(loops.loops.map((loop) => [loop, estimatedTripCount(loop)]));
  const leaves = successors.map((row, from) => row.map((to) => outermostLeft(loops, blocks[from], blocks[to])));
  const exits = new Map<Loop, number>();
  for (const loop of leaves.flat()) if (loop !== null) exits.set(loop, (exits.get(loop) ?? 0) + 1);
  const outlook = outlookOf(graph, loops, tripCounts);

  const entries = new Map<Loop, number>();
  const inflow = new Float64Array(blocks.length);
  for (const start of starts) inflow[start] = 1;
  const frequencies = new Map<BasicBlock, number>();
  blocks.forEach((block, node) => {
    const loop = loops.loopFor(block);
    let frequency = inflow[node];
    if (loop?.header === block) {
      entries.set(loop, frequency);
      frequency = Math.min(MAX_ENTRIES, frequency) * (tripCounts.get(loop) as number);
    }
    frequencies.set(block, frequency);

    const leaving = leaves[node].map((left) => (left === null ? 0 : (entries.get(left) ?? 0) / (exits.get(left) ?? 1)));
    const weights = branchWeights(graph, node, outlook).map((weight, i) => (leaves[node][i] === null ? weight : 0));
    const perWeight = Math.max(0, frequency - sum(leaving)) / (sum(weights) || 1);
    successors[node].forEach((to, i) => {
      if (to > node) inflow[to] += leaving[i] + weights[i] * perWeight;
    });
  });
  return { frequencies, tripCounts };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

function outermostLeft(loops: LoopInfo, from: BasicBlock, to: BasicBlock): Loop | null {
  let left: Loop | null = null;
  for (let loop = loops.loopFor(from); loop !== null && !loop.contains(to); loop = loop.parent) left = loop;
  return left;
}

/** What lies ahead of each block, along the edges that are no back edges. */
interface Outlook {
  /** The most loop headers on one path. */
  readonly loops: Int32Array;
  /** Whether it leads straight into a loop that is not expected to run. */
  readonly isIdle: boolean[];
}

function outlookOf({ blocks, successors }: FlowGraph, loops: LoopInfo, tripCounts: ReadonlyMap<Loop, number>): Outlook {
  const ahead = new Int32Array(blocks.length);
  const isIdle = blocks.map(() => false);
  for (let node = blocks.length - 1; node >= 0; node--) {
    const targets = successors[node];
    for (const to of targets) if (to > node) ahead[node] = Math.max(ahead[node], ahead[to]);
    const loop = loops.loopFor(blocks[node]);
    if (loop?.header === blocks[node]) {
      ahead[node]++;
      isIdle[node] = tripCounts.get(loop) === 0;
    } else isIdle[node] = targets.length === 1 && isIdle[targets[0]];
  }
  return { loops: ahead, isIdle };
}

function branchWeights({ blocks, successors, predecessors }: FlowGraph, node: number, outlook: Outlook): number[] {
  const targets = successors[node];
  const stated = blocks[node].terminator?.branchWeights;
  // A weight of 0 would make the code behind it free.
  if (stated?.length === targets.length) return stated.map((weight) => weight || 1);
  if (targets.length !== 2 || targets.some((to) => to <= node)) return targets.map(() => 1);
  const isUnlikely = (to: number, other: number): boolean => {
    if (outlook.isIdle[to] || outlook.isIdle[other]) return !outlook.isIdle[other];
    // A guard's other way only joins up again, past a loop.
    return outlook.loops[to] < outlook.loops[other] && predecessors[to].some((from) => from !== node && from < to);
  };
  const [first, second] = targets;
  return [isUnlikely(second, first) ? LIKELY_WEIGHT : 1, isUnlikely(first, second) ? LIKELY_WEIGHT : 1];
}
