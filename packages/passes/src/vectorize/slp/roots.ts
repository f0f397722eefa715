// Emits the vector code for each kind of seed.

import { type BasicBlock, ExtractElementInst, type FixedVectorType, StoreInst } from "sandbox-ir";
import { Refusal } from "../../manager/errors.js";
import { earliest, floorPowerOfTwo } from "../shared/lanes.js";
import { firstPlaceIn } from "../shared/placement.js";
import { inheritMetadata } from "../shared/widen.js";
import { isStoredAs, vectorLike } from "./aggregates.js";
import type { VectorContext } from "./context.js";
import type { Emitter } from "./emitter.js";
import { judgeBundle, type RefusalReason } from "./legality.js";
import { emitReduction } from "./reductions.js";
import type { AggregateSeed, InsertSeed, Seed } from "./seeds.js";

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
  if (!emitEach(seeds, (seed) => emitSeed(emitter, seed, width)))
    throw new Refusal([...emitter.refusals][0] ?? "nothing-to-gain");
}

/** Like `some`, but it goes on after the first success. */
function emitEach<Item>(items: readonly Item[], emit: (item: Item) => boolean): boolean {
  return items.map(emit).includes(true);
}

function emitSeed(emitter: Emitter, seed: Seed, width: number): boolean {
  switch (seed.kind) {
    case "stores":
      return emitEach(chunks(emitter, seed.nodes, width), (stores) => emitStores(emitter, stores));
    case "reduction":
      return emitReduction(emitter, seed, width);
    case "inserts":
      return emitInserts(emitter, seed);
    case "fields":
      return emitAggregate(emitter, seed, width);
    case "phis": {
      const anchor = firstPlaceIn(seed.nodes[0].parent as BasicBlock);
      const bundles = chunks(emitter, seed.nodes, width).filter((phis) => emitter.judge(phis).kind === "phi");
      if (anchor === null) return false;
      for (const phis of bundles) emitter.vectorize(phis, anchor);
      return bundles.length > 0;
    }
  }
}

/** Cuts lanes into vectors. What is left over is cut into powers of two, unless the plan keeps it whole. */
function chunks<Lane>(emitter: Emitter, lanes: readonly Lane[], width: number): Lane[][] {
  const result: Lane[][] = [];
  const rest = [...lanes];
  while (rest.length > 1) {
    const size = rest.length >= width ? width : floorPowerOfTwo(rest.length);
    const keepsTail = size < rest.length && rest.length < width && emitter.uses("whole-tail");
    result.push(rest.splice(0, keepsTail ? rest.length : size));
  }
  return result;
}

/** Stores that cannot all move together are tried again in halves. */
function emitStores(emitter: Emitter, stores: readonly StoreInst[]): boolean {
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
  return emitEach([stores.slice(0, half), stores.slice(half)], (part) => emitStores(emitter, part));
}

function emitInserts(emitter: Emitter, { root, lanes }: InsertSeed): boolean {
  const { kind } = emitter.judge(lanes);
  if (kind === "splat" || kind === "constant" || !emitter.isWorthwhile(lanes)) return false;
  const vector = emitter.vectorize(lanes, root);
  if (!emitter.context.scheduler.isAvailable(vector, root)) return false;
  root.replaceAllUsesWith(vector);
  emitter.retire(root);
  return true;
}

/** An aggregate that is only stored is stored as a vector. Otherwise its fields are extracted from vectors. */
function emitAggregate(emitter: Emitter, { root, lanes }: AggregateSeed, width: number): boolean {
  const [store] = root.users;
  const isStored = root.hasOneUse && store instanceof StoreInst && store.isSimple;
  if (isStored && isStoredAs(root.type, vectorLike(root.type) as FixedVectorType, root.dataLayout)) {
    if (!emitter.isWorthwhile(lanes)) return false;
    const vector = emitter.vectorize(lanes, root);
    if (!emitter.context.scheduler.isAvailable(vector, store)) return false;
    inheritMetadata(StoreInst.create(vector, store.pointerOperand, { before: store, align: store.alignment }), [store]);
    emitter.retire(store);
    return true;
  }
  const bundles = chunks(emitter, lanes, width).filter((bundle) => emitter.judge(bundle).kind === "widen");
  for (const bundle of bundles) emitter.vectorize(bundle, root);
  return bundles.length > 0;
}
