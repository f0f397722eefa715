import type { IRFunction, Module } from "sandbox-ir";
import type { MachineSample } from "./sample.js";

/** A cost for `search`, `searchAsync` and `runPipeline` that compiles functions. It remembers what it has priced. */
export interface MachineCost {
  /** Copies a function as it is now. Edits and reverts do not affect the copy. */
  sample(fn: IRFunction): MachineSample;
  /** Blocks until all are priced. */
  price(samples: readonly MachineSample[]): number[];
  priceAsync(samples: readonly MachineSample[]): Promise<number[]>;
  /** The present cost of a function, or the sum over those of a module. */
  of(subject: IRFunction | Module): number;
}
