// Counters, and whatever else grows by an invariant step, get a vector counter of their own. So `trunc(3 * i + 1)`
// costs one addition in its own type, however it was computed.

import type { Value } from "sandbox-ir";
import type { Recurrence } from "#analysis";
import type { VectorStage } from "../stage.js";
import type { VectorStep, WideningRule } from "../step.js";

export const widenLinear: WideningRule = (inst, step) => {
  const linear = step.legal.linear.get(inst);
  return linear === undefined ? null : linearVector(linear, step, inst.name);
};

/** The value of a recurrence in each lane of a step. */
export function linearVector(linear: Recurrence, { stage, b, offset, lanes }: VectorStep, name = ""): Value {
  if (linear.step.constant === 0n) return stage.splat(stage.main.invariant(linear.start));
  if (linear.start.type.isPointer)
    return b.gep(b.context.i8, stage.valueAt(linear, offset), [laneOffsets(linear, stage)]);
  if (stage.shape.tail === "overlapped")
    return b.add(b.splat(stage.valueAt(linear, offset), lanes), laneOffsets(linear, stage));
  const counter = stage.once(linear, () => vectorCounter(linear, stage, name));
  return offset === 0 ? counter : b.add(counter, stepsOf(linear, stage, offset));
}

function stepsOf({ step }: Recurrence, stage: VectorStage, count: number): Value {
  return stage.splat(stage.main.invariant(step.times(count)));
}

function laneOffsets(linear: Recurrence, stage: VectorStage): Value {
  return stage.setup.mul(stage.laneNumbers(linear.step.type), stepsOf(linear, stage, 1));
}

function vectorCounter(linear: Recurrence, stage: VectorStage, name: string): Value {
  const { main, setup } = stage;
  const first = main.after(setup, linear, main.firstIndex);
  const counter = main.carry(setup.add(stage.splat(first), laneOffsets(linear, stage)), name);
  main.setNext(counter, main.body.add(counter, stepsOf(linear, stage, stage.lanes * stage.interleave)));
  return counter;
}
