// The latency of a loop, found by running its dataflow for a few iterations with unlimited resources.

import { type BasicBlock, type Instruction, PHINode, type Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import type { Reload } from "./streams.js";

export interface Latencies {
  /** The cycles that each iteration adds to the longest chain through phis and memory. */
  readonly carried: number;
  /** The cycles from the start of one iteration to its last result. */
  readonly depth: number;
}

export interface Dataflow {
  readonly loop: Loop;
  /** Those of the loop that are in no inner loop, each after its operands. */
  readonly insts: readonly Instruction[];
  readonly reloads: readonly Reload[];
  latencyOf(inst: Instruction): number;
  reloadLatency(reload: Reload): number;
  /** How often a block runs in an iteration. */
  shareOf(block: BasicBlock): number;
}

/** An instruction's result, in this iteration or an earlier one. */
interface Input {
  readonly from: number;
  readonly iterationsAgo: number;
  readonly latency: number;
  /** For a phi, how likely this input is. Branches are predicted, so a phi waits only for the input that it takes. */
  readonly share: number;
}

interface Step {
  readonly isPhi: boolean;
  /** When its result is ready if it waits for nothing. */
  readonly earliest: number;
  readonly inputs: Input[];
}

/** So many iterations let the chains settle, and as many again are measured. */
const MEASURED = 6;

export function latenciesOf(flow: Dataflow): Latencies {
  const steps = stepsOf(flow);
  const count = steps.length;
  // A chain through memory grows only once in as many iterations as it spans.
  const half = flow.reloads.reduce((most, { iterations }) => Math.max(most, 2 * iterations), MEASURED);
  const last = 2 * half;
  /** When each result is ready, one iteration after another. */
  const ready = new Float64Array((last + 1) * count);
  for (let iteration = 0; iteration <= last; iteration++) {
    for (let index = 0; index < count; index++) {
      const { isPhi, earliest, inputs } = steps[index];
      let time = earliest;
      for (const { from, iterationsAgo, latency, share } of inputs) {
        if (iterationsAgo > iteration) continue;
        const arrival = ready[(iteration - iterationsAgo) * count + from] + latency;
        time = isPhi ? time + share * arrival : Math.max(time, arrival);
      }
      ready[iteration * count + index] = time;
    }
  }
  let carried = 0;
  let depth = 0;
  for (let index = 0; index < count; index++) {
    carried = Math.max(carried, (ready[last * count + index] - ready[half * count + index]) / half);
    depth = Math.max(depth, ready[index]);
  }
  return { carried, depth };
}

function stepsOf({ loop, insts, reloads, latencyOf, reloadLatency, shareOf }: Dataflow): Step[] {
  const numbers = new Map<Value, number>(insts.map((inst, index) => [inst, index]));
  const steps = insts.map((inst): Step => {
    const inputs: Input[] = [];
    const waitFor = (value: Value, iterationsAgo: number, latency: number, share: number): void => {
      const from = numbers.get(value);
      if (from !== undefined) inputs.push({ from, iterationsAgo, latency, share });
    };
    if (!(inst instanceof PHINode)) {
      const latency = latencyOf(inst);
      for (const operand of inst.operands) waitFor(operand, 0, latency, 1);
      return { isPhi: false, earliest: latency, inputs };
    }
    const shares = inst.incomingBlocks.map((block) => (loop.contains(block) ? shareOf(block) : 0));
    const total = shares.reduce((sum, share) => sum + share, 0) || 1;
    const iterationsAgo = inst.parent === loop.header ? 1 : 0;
    for (const [i, share] of shares.entries()) waitFor(inst.getIncomingValue(i), iterationsAgo, 0, share / total);
    return { isPhi: true, earliest: 0, inputs };
  });
  for (const reload of reloads) {
    const [load, from] = [numbers.get(reload.load) as number, numbers.get(reload.store) as number];
    steps[load].inputs.push({ from, iterationsAgo: reload.iterations, latency: reloadLatency(reload), share: 1 });
  }
  return steps;
}
