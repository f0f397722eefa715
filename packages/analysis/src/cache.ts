// Equal stamps mean equal IR, so a result is filed under the stamps that it read and is never
// invalidated. A revert restores the stamps, and with them the results from before the attempt.

import type { IRFunction } from "sandbox-ir";

/** What an analysis reads: the blocks and edges, the whole function, or that and all outside function bodies. */
export type AnalysisInput = "cfg" | "body" | "body and module";

interface Entry<Result> {
  readonly stamp: number;
  readonly moduleStamp: number;
  readonly result: Result;
  /** The least number of open checkpoints at which it was asked for. */
  depth: number;
}

/** Returns `compute` with a cache in front. The result must not read the IR later, as it may outlive this state. */
export function defineAnalysis<Result>(
  reads: AnalysisInput,
  compute: (fn: IRFunction) => Result,
): (fn: IRFunction) => Result {
  const cache = new WeakMap<IRFunction, Entry<Result>[]>();
  return (fn) => {
    const stamp = reads === "cfg" ? fn.cfgStamp : fn.bodyStamp;
    const moduleStamp = reads === "body and module" ? (fn.parent?.stamp ?? 0) : 0;
    const { depth } = fn.context.tracker;
    const entries = cache.get(fn) ?? [];
    const hit = entries.find((entry) => entry.stamp === stamp && entry.moduleStamp === moduleStamp);
    if (hit !== undefined && hit === entries[0] && hit.depth <= depth) return hit.result;
    const entry = hit ?? { stamp, moduleStamp, result: compute(fn), depth };
    entry.depth = Math.min(entry.depth, depth);
    cache.set(fn, [entry, ...worthKeeping(entries, entry, depth)]);
    return entry.result;
  };
}

/** The latest entry of each depth up to the present one: those that a revert is likely to bring back. */
function worthKeeping<Result>(entries: Entry<Result>[], latest: Entry<Result>, depth: number): Entry<Result>[] {
  const others = entries.filter((entry) => entry !== latest && entry.depth <= depth);
  return others.filter((entry, i) => others.findIndex((other) => other.depth === entry.depth) === i);
}
