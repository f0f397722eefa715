// The order in which a proof visits blocks, with each loop repeated. The bounds are only guesses: the query asks whether
// any input runs past them.

import type { BasicBlock, IRFunction } from "sandbox-ir";
import { type Loop, loopInfo, maxTripCount, reversePostOrder, scalarEvolution } from "#analysis";
import { unsupported } from "../interpreter/values.js";

/** The most times that a proof runs the header of one loop. */
const MAX_TRIP_COUNT = 32;
const MAX_VISITS = 5000;

export type LoopBounds = ReadonlyMap<Loop, number>;

/** A block to encode, or the end of a loop's last iteration. */
export type Visit = { readonly block: BasicBlock } | { readonly lastOf: Loop };

function smallBound(loop: Loop): number | null {
  const backedges = scalarEvolution(loop.header.parent as IRFunction).maxBackedgeTakenCount(loop);
  const bounds = [maxTripCount(loop), backedges === null ? null : backedges + 1n].flatMap((each) => each ?? []);
  const least = Math.min(...bounds.map(Number));
  return least <= MAX_TRIP_COUNT ? least : null;
}

/** A loop of the target without a bound of its own, such as a remainder loop, gets the largest of the source's. */
export function loopBounds(source: IRFunction, target: IRFunction): LoopBounds {
  const refuse = (): never => unsupported(`loops that are not known to end within ${MAX_TRIP_COUNT} iterations`);
  const bounds = new Map(loopInfo(source).loops.map((loop) => [loop, smallBound(loop) ?? refuse()]));
  const largest = Math.max(0, ...bounds.values());
  for (const loop of loopInfo(target).loops) bounds.set(loop, smallBound(loop) ?? (largest || refuse()));
  return bounds;
}

/** Each visit comes after all those that can lead to it. */
export function unrolled(fn: IRFunction, bounds: LoopBounds): Visit[] {
  const info = loopInfo(fn);
  const order = reversePostOrder(fn);
  if (info.hasIrreducibleCycle) unsupported("irreducible loops");
  const visits: Visit[] = [];
  const visitBody = (around: Loop | null): void => {
    for (const block of order) {
      const loop = info.loopFor(block);
      if (loop === around) visits.push({ block });
      else if (loop?.header === block && loop.parent === around) {
        for (let i = 0; i < (bounds.get(loop) ?? 0); i++) visitBody(loop);
        visits.push({ lastOf: loop });
      }
      if (around !== null && visits.length > MAX_VISITS) unsupported("loops of this size");
    }
  };
  visitBody(null);
  return visits;
}
