// One vector loop. Each of its iterations takes `interleave` steps in a row, and each step does the work
// of `lanes` scalar iterations. Steps never overlap, so only `lanes` matters to the dependences.

import type { BasicBlock, IntegerType, IRBuilder, PHINode, Type, Value } from "sandbox-ir";
import type { Expression, Recurrence } from "#analysis";
import type { MainLoop } from "../../utils/index.js";
import { range, widen } from "../shared/lanes.js";
import type { CarrierCode } from "./carrier.js";
import type { LegalLoop } from "./legality.js";
import type { MemoryPlan } from "./memory.js";
import { VectorStep, type WideningRule } from "./step.js";

export interface StageShape {
  readonly lanes: number;
  readonly interleave: number;
  /**
   * How it finishes the loop's work itself: with the lanes past the end `masked` off, or with a last
   * step that is `overlapped` with work already done. Without this, it leaves a remainder.
   */
  readonly tail?: "masked" | "overlapped";
}

/** What all the stages of a plan have in common. */
export interface Emission {
  readonly legal: LegalLoop;
  readonly memory: MemoryPlan;
  readonly rules: readonly WideningRule[];
  /** Whether the plan uses a tactic. A rule asks only where it matters, so the search knows which to try. */
  uses(tactic: string): boolean;
}

/** In the first lane of an iteration, a linear value is `value + distance`. */
interface Anchor {
  readonly value: Value;
  readonly distance: Expression;
}

export class VectorStage {
  readonly lanes: number;
  readonly interleave: number;
  /** Builds before the vector loop, where at least one iteration is sure to follow. */
  readonly setup: IRBuilder;
  /** How many scalar iterations come before this iteration's first lane. */
  readonly index: Value;
  private readonly remembered = new Map<unknown, unknown>();
  private readonly splats = new Map<Value, Value>();
  private readonly anchors = new Map<Recurrence, Anchor>();

  constructor(
    readonly emission: Emission,
    readonly shape: StageShape,
    readonly main: MainLoop,
  ) {
    this.lanes = shape.lanes;
    this.interleave = shape.interleave;
    this.setup = main.setup;
    this.index = shape.tail === "overlapped" ? overlappingIndex(main, emission.legal.count, shape.lanes) : main.index;
  }

  emit(): void {
    const { main, emission } = this;
    const { carriers, earlyExits, instructions, memory } = emission.legal;
    const carried = carriers.map((carrier) => {
      const initial = carrier.phis.map((phi) => main.initialValue(phi));
      const code = carrier.begin(this, initial);
      const phis = code.state.map((value) => main.carry(value, carrier.phis[0].name));
      return { carrier, code, phis, state: phis as readonly Value[] };
    });
    const resumed = (b: IRBuilder, phis: readonly PHINode[], code: CarrierCode, state: readonly Value[]) =>
      code.finish(b, state).map((value, i): [PHINode, Value] => [phis[i], value]);
    const stores = instructions.filter((inst) => inst.opcode === "store" && !memory.overwritten.has(inst));

    const steps = range(this.interleave).map((part) => new VectorStep(this, part));
    for (const step of steps) {
      for (const { code, state } of carried) code.enter(step, state);
      if (step.part === 0 && earlyExits.length > 0) {
        main.bailOut(this.anyLaneExits(steps, earlyExits), (b) =>
          carried.flatMap(({ carrier, code, phis }) => resumed(b, carrier.phis, code, phis)),
        );
      }
      for (const store of stores) step.vector(store);
      for (const each of carried) each.state = each.code.leave(step, each.state);
    }
    for (const { carrier, code, phis, state } of carried) {
      for (const [i, phi] of phis.entries()) main.setNext(phi, state[i]);
      for (const [phi, value] of resumed(main.middle, carrier.phis, code, state)) main.resume(phi, value);
    }
  }

  /** Builds something once for the whole vector loop. */
  once<Result>(key: unknown, build: () => Result): Result {
    if (!this.remembered.has(key)) this.remembered.set(key, build());
    return this.remembered.get(key) as Result;
  }

  /** The vector with an invariant value in every lane. */
  splat(value: Value): Value {
    let vector = this.splats.get(value);
    if (vector === undefined) {
      vector = this.setup.splat(value, this.lanes);
      this.splats.set(value, vector);
    }
    return vector;
  }

  /** The constant `<0, 1, 2, …>`. */
  laneNumbers(type: Type): Value {
    return this.setup.stepVector(widen(type, this.lanes));
  }

  /** A linear value, `ahead` scalar iterations after this iteration's first lane. It has no flags. */
  valueAt(linear: Recurrence, ahead: number): Value {
    const { value, distance } = this.anchors.get(linear) ?? this.anchor(linear);
    return this.plus(value, ahead === 0 ? distance : linear.step.times(ahead).plus(distance));
  }

  /** Values that are a constant apart share one computation. */
  private anchor(linear: Recurrence): Anchor {
    const { start, step } = linear;
    let anchor: Anchor | undefined;
    for (const [other, { value, distance }] of this.anchors) {
      const isAlike = other.start.type === start.type && other.start.base === start.base && other.step.equals(step);
      const apart = isAlike ? start.minus(other.start) : null;
      if (apart?.constant == null) continue;
      anchor = { value, distance: distance.plus(apart) };
      break;
    }
    anchor ??= { value: this.main.after(this.main.body, linear, this.index), distance: step.times(0) };
    this.anchors.set(linear, anchor);
    return anchor;
  }

  private plus(value: Value, distance: Expression): Value {
    if (distance.constant === 0n) return value;
    const b = this.main.body;
    const amount = this.main.invariant(distance);
    return value.type.isPointer ? b.gep(b.context.i8, value, [amount]) : b.add(value, amount);
  }

  private anyLaneExits(steps: readonly VectorStep[], exits: readonly BasicBlock[]): Value {
    const b = this.main.body;
    // The lanes after one that exits may be poison, which must not hide that exit.
    const masks = steps.flatMap((step) => step.speculate(() => exits.flatMap((block) => step.masks.ofExits(block))));
    const any = masks.map((mask) => b.freeze(mask)).reduce((either, mask) => b.or(either, mask));
    return b.reduce("or", any);
  }
}

/** The index of a step that moves back, if it must, until it ends with the last scalar iteration. */
export function overlappingIndex(main: MainLoop, count: Expression, lanes: number): Value {
  const lastStart = count.cast(main.index.type as IntegerType).minus(lanes - 1);
  return main.body.intrinsic("llvm.umin", [main.index, main.invariant(lastStart)]);
}
