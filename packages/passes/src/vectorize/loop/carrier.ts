// Header phis other than inductions take values from one iteration to the next. A carrier says how
// the vector loop does that: what it keeps between steps, and how it gets the scalar values back.

import type { IRBuilder, PHINode, StoreInst, Value } from "sandbox-ir";
import type { Loop, PhiRecurrence } from "#analysis";
import type { VectorStage } from "./stage.js";
import type { VectorStep } from "./step.js";

export interface Carrier {
  /** The header phis that it stands for. */
  readonly phis: readonly PHINode[];
  /** Stores of values that the lanes do not really hold, such as a running sum. The vector loop must not need them. */
  readonly stores?: readonly StoreInst[];
  /** Its code ignores the lanes past the loop's end, with `step.whereActive`, so the remainder may be masked. */
  readonly allowsMask?: boolean;
  /** It is right only for so many iterations. Longer runs are left to the scalar loop. */
  readonly maxTripCount?: number;
  /** Called once for each vector loop, with what `phis` hold on entry to it. */
  begin(stage: VectorStage, initial: readonly Value[]): CarrierCode;
}

export interface CarrierCode {
  /** The state before the first step, built with `stage.setup`. The vector loop gets a phi for each value. */
  readonly state: readonly Value[];
  /** Tells a step, through `step.define`, which vectors stand for the phis and for anything else that is special. */
  enter(step: VectorStep, state: readonly Value[]): void;
  /** The state after that step. */
  leave(step: VectorStep, state: readonly Value[]): readonly Value[];
  /** What `phis` hold after the steps that led to `state`. */
  finish(b: IRBuilder, state: readonly Value[]): readonly Value[];
}

/** Makes the carrier of a header phi, or returns null. `recurrence` is what the analysis knows of the phi. */
export type CarrierRule = (phi: PHINode, recurrence: PhiRecurrence | null, loop: Loop) => Carrier | null;
