// Emits the vector code for each kind of seed.

import { type BasicBlock, ExtractElementInst, type Instruction, type StoreInst } from "sandbox-ir";
import { earliest, floorPowerOfTwo, Refusal, type RefusalReason } from "../shared/lanes.js";
import type { VectorContext } from "./context.js";
import type { Emitter } from "./emitter.js";
import { judgeBundle } from "./legality.js";
import { emitReduction } from "./reductions.js";
import { firstPlaceIn } from "./scheduler.js";
import type { InsertSeed, Seed } from "./seeds.js";

/** Why no two neighbouring lanes of a seed go together, or null if some do. It is far cheaper than a plan. */
export function obstacleTo(seed: Seed, { dependences, scheduler, force }: VectorContext): RefusalReason | null {
  if (seed.kind === "reduction") return null;
  let reason: RefusalReason | null = null;
  for (let lane = 0; lane + 1 < seed.lanes.length; lane++) {
    const pair = seed.lanes.slice(lane, lane + 2);
    const verdict = pair.every((value) => value instanceof ExtractElementInst) ? null : judgeBundle(pair, dependences);
    if (verdict?.kind === "pack" && !force) reason ??= verdict.reason;
    else if (seed.kind === "stores" && scheduler.windowFor(seed.nodes.slice(lane, lane + 2)) === null)
      reason = "memory-dependence";
    else return null;
  }
  return reason;
}

/** Vectorizes what it can of the seeds, `width` lanes at a time. Throws a `Refusal` if that is nothing. */
export function emitSeeds(emitter: Emitter, seeds: readonly Seed[], width: number): void {
  const emitted = seeds.map((seed) => emitSeed(emitter, seed, width));
  if (!emitted.includes(true)) throw new Refusal([...emitter.refusals][0] ?? "nothing-to-gain");
}

function emitSeed(emitter: Emitter, seed: Seed, width: number): boolean {
  switch (seed.kind) {
    case "stores":
      return chunks(emitter, seed.nodes, width)
        .map((stores) => emitStores(emitter, stores))
        .includes(true);
    case "reduction":
      return emitReduction(emitter, seed, width);
    case "inserts":
      return emitInserts(emitter, seed);
    case "phis": {
      const anchor = firstPlaceIn(seed.nodes[0].parent as BasicBlock);
      const bundles = chunks(emitter, seed.nodes, width).filter((phis) => emitter.judge(phis).kind === "phi");
      return anchor !== null && bundles.map((phis) => emitter.vectorize(phis, anchor)).length > 0;
    }
  }
}

/** Cuts lanes into vectors. What is left over is cut into powers of two, unless the plan keeps it whole. */
function chunks<Lane>(emitter: Emitter, lanes: readonly Lane[], width: number): Lane[][] {
  const result: Lane[][] = [];
  for (let start = 0; lanes.length - start > 1; start += result[result.length - 1].length) {
    const left = lanes.length - start;
    const size =
      left >= width
        ? width
        : floorPowerOfTwo(left) === left || emitter.uses("whole-tail")
          ? left
          : floorPowerOfTwo(left);
    result.push(lanes.slice(start, start + size));
  }
  return result;
}

/** Stores that cannot all move together are tried again in halves. */
export function emitStores(emitter: Emitter, stores: readonly StoreInst[]): boolean {
  const { scheduler, merger } = emitter.context;
  const lanes = stores.map(({ valueOperand }) => valueOperand);
  if (stores.length < 2 || !emitter.isWorthwhile(lanes)) return false;
  const window = scheduler.windowFor(stores);
  if (window !== null && merger.store(stores, emitter.vectorize(lanes, earliest(stores))) !== null) {
    // The scalars go at once, so that later bundles are scheduled against what is really there.
    for (const store of stores) emitter.retire(store);
    return true;
  }
  emitter.refusals.add("memory-dependence");
  const half = floorPowerOfTwo(stores.length - 1);
  return [stores.slice(0, half), stores.slice(half)].map((part) => emitStores(emitter, part)).includes(true);
}

function emitInserts(emitter: Emitter, { root, lanes }: InsertSeed): boolean {
  const { kind } = emitter.judge(lanes);
  if (kind === "splat" || kind === "constant" || !emitter.isWorthwhile(lanes)) return false;
  const vector = emitter.vectorize(lanes, root);
  if (!emitter.context.scheduler.isAvailable(vector, root as Instruction)) return false;
  root.replaceAllUsesWith(vector);
  emitter.retire(root);
  return true;
}
