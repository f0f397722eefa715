// What `#pragma clang loop` and `#pragma omp simd` ask for, as the front end writes it into a loop's metadata.

import { type Instruction, MDNode, MDString } from "sandbox-ir";
import type { Loop } from "#analysis";
import {
  type LoopWithLatches,
  loopProperty,
  removeLoopProperties,
  type SimpleLoop,
  setLoopProperty,
} from "../../utils/index.js";
import { isVectorCount } from "./options.js";

export interface LoopHints {
  /** True keeps the best legal plan at any cost, and false forbids all. Null leaves it to the cost. */
  readonly enabled: boolean | null;
  readonly lanes: number | null;
  readonly interleave: number | null;
  /** The remainder is to run under a mask. */
  readonly masked: boolean;
}

const VECTORIZED = "llvm.loop.isvectorized";

export function hintsOf(loop: LoopWithLatches): LoopHints {
  const property = (name: string): number | boolean | null => loopProperty(loop, `llvm.loop.${name}`);
  const count = (name: string): number | null => {
    const value = property(name);
    // LLVM ignores other counts too.
    return typeof value === "number" && isVectorCount(value) ? value : null;
  };
  const lanes = count("vectorize.width");
  const asked = property("vectorize.enable");
  let enabled = asked === null ? null : Boolean(asked);
  if (lanes === 1 || (enabled === null && property("disable_nonforced"))) enabled = false;
  return {
    enabled,
    lanes,
    interleave: count("interleave.count"),
    masked: Boolean(property("vectorize.predicate.enable")),
  };
}

/** Whether a vectorizer made this loop, or left it as a remainder. */
export const isVectorized = (loop: LoopWithLatches): boolean => Boolean(loopProperty(loop, VECTORIZED));

/** Whether a loop inside this one has a pragma, or is vectorized already. */
export function hasHintsInside({ children }: Loop): boolean {
  return children.some((child) => {
    const { enabled, lanes, interleave, masked } = hintsOf(child);
    return (enabled ?? lanes ?? interleave) !== null || masked || isVectorized(child) || hasHintsInside(child);
  });
}

/** Keeps every vectorizer off a loop, and drops the hints that have been followed. */
export function markVectorized(loop: LoopWithLatches): void {
  removeLoopProperties(loop, "llvm.loop.vectorize.");
  removeLoopProperties(loop, "llvm.loop.interleave.");
  setLoopProperty(loop, VECTORIZED, 1);
}

/** Whether the program promises that no iteration depends on another through these accesses. */
export function isDeclaredParallel(loop: SimpleLoop, accesses: readonly Instruction[]): boolean {
  const declared = (loop.latch.terminator?.getMetadata("llvm.loop")?.operands ?? []).flatMap((property) => {
    const [name, ...groups] = property instanceof MDNode ? property.operands : [];
    return name instanceof MDString && name.value === "llvm.loop.parallel_accesses" ? groups : [];
  });
  return accesses.every((access) => {
    const group = access.getMetadata("llvm.access.group");
    return group !== null && [group, ...group.operands].some((each) => declared.includes(each));
  });
}
