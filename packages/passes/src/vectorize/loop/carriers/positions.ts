// Some results depend on which iteration came first or last. Then each lane also keeps the position of
// its choice: the number of that iteration within the vector loop, or -1 before it has chosen.

import { ConstantInt, type IntegerType, type IRBuilder, type Type, type Value } from "sandbox-ir";
import { Expression, type Recurrence } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import { linearVector } from "../rules/linear.js";
import type { VectorStage } from "../stage.js";
import type { VectorStep } from "../step.js";
import { concatenate } from "../vectors.js";

/** Positions have lanes as wide as the values beside them, so that one mask serves both. */
export function positionType({ context, scalarSizeInBits }: Type): IntegerType {
  return scalarSizeInBits === 0 || scalarSizeInBits > 32 ? context.i64 : context.i32;
}

/** The most iterations whose positions stay positive. */
export const mostPositions = (type: IntegerType): number => 2 ** (type.bitWidth - 1) - 1024;

export class Positions {
  /** For each step, the vector in which no lane has chosen. */
  readonly none: readonly Value[];
  private readonly iteration: Recurrence;

  constructor(
    private readonly stage: VectorStage,
    type: IntegerType,
  ) {
    this.none = range(stage.interleave).map(() => ConstantInt.get(widen(type, stage.lanes), -1));
    this.iteration = { start: Expression.constant(type, 0), step: Expression.constant(type, 1) };
  }

  of(step: VectorStep): Value {
    return linearVector(this.iteration, step, "position");
  }

  /** What a value was at a position: the lane of `kept` that stands for it, or `initial` if the position is -1. */
  pick(b: IRBuilder, position: Value, kept: readonly Value[], initial: Value): Value {
    const { main, lanes, interleave } = this.stage;
    const sinceStart = b.sub(position, b.intCast(main.firstIndex, position.type, false));
    const value = b.extractElement(concatenate(b, kept), b.and(sinceStart, lanes * interleave - 1));
    return b.select(b.icmp("slt", position, 0), initial, value);
  }

  /** The same for a linear value, which needs no vector of its own. */
  compute(b: IRBuilder, position: Value, linear: Recurrence, initial: Value): Value {
    return b.select(b.icmp("slt", position, 0), initial, this.stage.main.after(b, linear, position));
  }
}
