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

interface Input {
  readonly from: number;
  readonly iterationsAgo: number;
  readonly latency: number;
  /** For a phi, how likely this input is. Branches are predicted, so a phi waits only for the input that it takes. */
  readonly share: number;
}

/** The first half lets the chains settle, and the second is measured. */
const ITERATIONS = 12;

export function latenciesOf(flow: Dataflow): Latencies {
  const { insts } = flow;
  const inputs = inputsOf(flow);
  const isPhi = insts.map((inst) => inst instanceof PHINode);
  const ready: Float64Array[] = [];
  for (let iteration = 0; iteration <= ITERATIONS; iteration++) {
    const times = new Float64Array(insts.length);
    ready.push(times);
    for (let index = 0; index < insts.length; index++) {
      for (const { from, iterationsAgo, latency, share } of inputs[index]) {
        const time = (from < 0 || iterationsAgo > iteration ? 0 : ready[iteration - iterationsAgo][from]) + latency;
        times[index] = isPhi[index] ? times[index] + share * time : Math.max(times[index], time);
      }
    }
  }
  const half = ITERATIONS / 2;
  return {
    carried: ready[ITERATIONS].reduce((most, time, index) => Math.max(most, time - ready[half][index]), 0) / half,
    depth: ready[0].reduce((most, time) => Math.max(most, time), 0),
  };
}

function inputsOf({ loop, insts, reloads, latencyOf, reloadLatency, shareOf }: Dataflow): Input[][] {
  const numbers = new Map<Value, number>(insts.map((inst, index) => [inst, index]));
  const numberOf = (value: Value): number => numbers.get(value) ?? -1;
  const inputs = insts.map((inst): Input[] => {
    if (!(inst instanceof PHINode)) {
      const latency = latencyOf(inst);
      return inst.operands.map((operand) => ({ from: numberOf(operand), iterationsAgo: 0, latency, share: 1 }));
    }
    const blocks = inst.incomingBlocks;
    const shares = blocks.map((block) => (loop.contains(block) ? shareOf(block) : 0));
    const total = shares.reduce((sum, share) => sum + share, 0) || 1;
    const iterationsAgo = inst.parent === loop.header ? 1 : 0;
    return inst.incomingValues.map((value, i) => ({
      from: numberOf(value),
      iterationsAgo,
      latency: 0,
      share: shares[i] / total,
    }));
  });
  for (const reload of reloads) {
    const input = {
      from: numberOf(reload.store),
      iterationsAgo: reload.iterations,
      latency: reloadLatency(reload),
      share: 1,
    };
    inputs[numberOf(reload.load)].push(input);
  }
  return inputs;
}
