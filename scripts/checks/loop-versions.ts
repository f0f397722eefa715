// Many versions of the same loops, for the checks of the cost model to rank.

import type { IRFunction, Module } from "sandbox-ir";
import { runOpt } from "sandbox-ir/llvm";

export interface Version {
  readonly name: string;
  readonly text: string;
}

/** Widths and interleave counts. */
const PLANS = ["4x1", "4x2", "4x4", "8x1", "8x2", "8x4", "16x1", "16x2", "32x1", "32x2"];
const PASSES = "-passes=loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,early-cse";

/** What LLVM's vectorizer makes of a module under each plan. A loop that it refuses stays scalar. */
export function forcedVersions(scalar: string): Version[] {
  return PLANS.map((name) => {
    const [width, interleave] = name.split("x");
    const flags = [PASSES, `-force-vector-width=${width}`, `-force-vector-interleave=${interleave}`];
    return { name, text: runOpt(scalar, flags, { onWarning: () => {} }).toString() };
  });
}

export const kernelsOf = (module: Module): IRFunction[] => module.functions.filter((fn) => !fn.isDeclaration);

export const geomean = (numbers: readonly number[]): number =>
  Math.exp(numbers.reduce((sum, x) => sum + Math.log(x), 0) / numbers.length);
