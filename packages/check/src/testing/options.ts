import { IRError } from "sandbox-ir";
import { checkedCount } from "../interpreter/interpreter.js";

export interface TestOptions {
  /** The same seed gives the same inputs. The default is 1. */
  readonly seed?: number;
  /**
   * The inputs to try from the function's entry. Slow functions get fewer, and changes that are hard to reach get
   * more. If the arguments have no more values than this, all are tried. The default is 1,000.
   */
  readonly inputs?: number;
  /** The most instructions that the source may execute on one input. The default is a million. */
  readonly maxSteps?: number;
  /** Whether a change that few inputs reach is also tested on its own. The default is true. */
  readonly regions?: boolean;
  /** Whether a counterexample is made small, which often takes longer than finding it. The default is true. */
  readonly shrink?: boolean;
}

export function checkedTestOptions({
  seed = 1,
  inputs = 1000,
  maxSteps = 1_000_000,
  regions = true,
  shrink = true,
}: TestOptions): Required<TestOptions> {
  if (!Number.isSafeInteger(seed)) throw new IRError(`seed must be a whole number, but is ${seed}`);
  return {
    seed,
    inputs: checkedCount(inputs, "inputs"),
    maxSteps: checkedCount(maxSteps, "maxSteps"),
    regions,
    shrink,
  };
}
