// The cycles of one iteration of a loop, without its inner loops: the greatest of its throughput bounds
// and its latency, plus mispredictions.

import { type BasicBlock, BranchInst, CmpInst, type Instruction, PHINode, SwitchInst, type Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { type Machine, PORTS, type Port } from "./cost-data.js";
import { foldedCosts } from "./folds.js";
import { latenciesOf } from "./latency.js";
import { excessOf } from "./pressure.js";
import type { Pricing } from "./pricing.js";
import { countersFor, type Reload, reloadsIn, type Stream, stallsInARow, streamsOf, wastedLines } from "./streams.js";
import { Strides } from "./strides.js";
import { type CostOf, latencyOf, type Usage, usageOf } from "./usage.js";

/** What holds a loop back most: the issue width, a kind of port, or a chain of dependent instructions. */
export type LoopLimit = "issue" | Port | "latency";

export interface Iteration {
  readonly cycles: number;
  readonly limit: LoopLimit;
  readonly spills: number;
  /** The longest constant stride of its accesses, in bytes. */
  readonly pace: number;
}

export interface Body {
  readonly loop: Loop;
  /** Those of the loop that are in no inner loop, in reverse post-order. */
  readonly blocks: readonly BasicBlock[];
  readonly tripCount: number;
  /** How often a block runs in an iteration. */
  shareOf(block: BasicBlock): number;
}

/** No schedule is perfect, so every instruction takes some time, even beside a longer bound. */
const CONTENTION = 0.15;

export function iterationOf(body: Body, pricing: Pricing): Iteration {
  const { loop, blocks, shareOf } = body;
  const { machine, registers } = pricing;
  const insts = blocks.flatMap((block) => block.instructions);
  const strides = new Strides(loop, insts);
  const streams = streamsOf(insts, strides);
  const reloads = streams.map((stream) => reloadsIn(stream, registers.vectorBits / 8));
  const costs = foldedCosts(insts, pricing);
  for (const inst of strides.addressArithmetic()) costs.set(inst, 0);
  for (const inst of insts) if (!costs.has(inst)) costs.set(inst, pricing.costOf(inst));
  const costOf = (inst: Instruction): number => costs.get(inst) ?? pricing.costOf(inst);
  const { used, spills } = workOf(body, insts, streams, costOf, pricing);

  const reloadLatency = ({ load, stalls, isRedundant }: Reload): number => {
    if (isRedundant) return 0;
    return stalls ? machine.stallCycles : latencyOf(load, 1, pricing);
  };
  const { carried, depth } = latenciesOf({
    loop,
    insts,
    reloads: reloads.flat(),
    reloadLatency,
    shareOf,
    latencyOf: (inst) => latencyOf(inst, costOf(inst), pricing),
  });
  const bounds = new Map<LoopLimit, number>([["issue", used.issue / machine.issueWidth]]);
  for (const port of PORTS) bounds.set(port, used[port] / machine.ports[port]);
  // Going round takes a cycle at least.
  bounds.set("branch", Math.max(1, used.branch / machine.ports.branch));
  // Independent iterations overlap only as far as the window reaches.
  const windowed = depth * Math.min(1, used.issue / machine.window);
  const stalled = reloads.reduce((most, each) => Math.max(most, stallsInARow(each)), 0) * machine.stallCycles;
  bounds.set("latency", Math.max(carried / overlap(body, used.issue, machine), windowed, stalled));

  const [limit, bound] = [...bounds].reduce((a, b) => (b[1] > a[1] ? b : a));
  const cycles =
    bound +
    machine.backEdgeCycles +
    (CONTENTION * used.issue) / machine.issueWidth +
    mispredictions(body, strides) * machine.mispredictCycles;
  const pace = streams.reduce((most, { stride }) => Math.max(most, Math.abs(stride) || 0), 0);
  return { cycles, limit, spills, pace };
}

/** What an iteration asks of the issue stage and of each kind of port, with its counters and its spill code. */
function workOf(
  { loop, shareOf }: Body,
  insts: readonly Instruction[],
  streams: readonly Stream[],
  costOf: CostOf,
  pricing: Pricing,
): { used: Required<Usage>; spills: number } {
  const { machine, registers } = pricing;
  const used = { issue: 0, load: 0, store: 0, vector: 0, shuffle: 0, multiply: 0, divide: 0, branch: 0, memory: 0 };
  const use = (usage: Usage, times: number): void => {
    for (const key of Object.keys(usage) as (keyof Usage)[]) used[key] += (usage[key] as number) * times;
  };
  for (const inst of insts) use(usageOf(inst, costOf, pricing), shareOf(inst.parent as BasicBlock));
  used.issue += countersFor(streams);
  for (const stream of streams) used.memory += wastedLines(stream, machine.cacheLineBytes);
  // Spill code around an inner loop is little beside that loop.
  if (loop.children.length > 0) return { used, spills: 0 };

  const vectors = excessOf(loop, insts, registers, { isVector: true, size: machine.vectorRegisters });
  const scalars = excessOf(loop, insts, registers, { isVector: false, size: machine.scalarRegisters });
  const reloaded = vectors.reloaded + scalars.reloaded;
  const spilled = vectors.spilled + scalars.spilled;
  use({ issue: 0.5, load: 1 }, reloaded);
  use({ issue: 2, load: 1, store: 1 }, spilled);
  return { used, spills: reloaded + spilled };
}

/** How many runs of a short inner loop are in flight at once. A run that starts from another's result must wait for it. */
function overlap({ loop, tripCount }: Body, issue: number, { window }: Machine): number {
  const continues = (phi: PHINode): boolean =>
    phi.incomingValues.some((value) => value instanceof PHINode && !loop.contains(value));
  if (loop.parent === null || loop.header.phis.some(continues)) return 1;
  return 1 + window / Math.max(1, tripCount * issue);
}

/** The share of the rarer way of a branch on data that the predictor gets wrong. Real data is far from random. */
const UNPREDICTED = 0.15;

function mispredictions({ loop, blocks, shareOf }: Body, strides: Strides): number {
  const isRegular = (value: Value): boolean =>
    strides.of(value) !== null ||
    (value instanceof CmpInst && value.operands.every((operand) => strides.of(operand) !== null));
  let count = 0;
  for (const block of blocks) {
    const { terminator } = block;
    const condition =
      terminator instanceof BranchInst || terminator instanceof SwitchInst ? terminator.condition : null;
    if (terminator === null || condition === null || isRegular(condition)) continue;
    const weights = terminator.branchWeights ?? block.successors.map(() => 1);
    const staying = block.successors.map((to, index) => (loop.contains(to) ? weights[index] : 0));
    const total = staying.reduce((sum, weight) => sum + weight, 0);
    const likeliest = staying.reduce((most, weight) => Math.max(most, weight), 0);
    if (total > 0) count += shareOf(block) * (1 - likeliest / total) * UNPREDICTED;
  }
  return count;
}
