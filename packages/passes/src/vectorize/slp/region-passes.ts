// The Sandbox Vectorizer's pipeline, one plan per seed, from the same stages that the search uses:
// seed-collection<tr-save,bottom-up-vec,pack-reuse,tr-accept-or-revert>

import { InsertElementInst, type Instruction, type IRFunction, StoreInst } from "sandbox-ir";
import * as z from "zod/mini";
import { dominates } from "#analysis";
import { Refusal } from "../../manager/errors.js";
import { definePass, type PassContext } from "../../manager/pass.js";
import { Region } from "../../manager/region.js";
import { floorPowerOfTwo, keyOf } from "../shared/lanes.js";
import { VectorContext } from "./context.js";
import { MemoryDependences } from "./dependences.js";
import { Emitter } from "./emitter.js";
import { groupOf } from "./groups.js";
import { objectionTo } from "./legality.js";
import { emitSeeds } from "./roots.js";
import { findStoreSeeds, storeSeed } from "./seeds.js";

export const seedCollection = definePass({
  name: "seed-collection",
  description: "Runs its passes on a region for each slice of consecutive stores, widest first",
  nested: "region",
  options: z.strictObject({ width: z.optional(z.int().check(z.gte(16), z.lte(4096))) }),
  runOnFunction(fn, pass) {
    const objection = objectionTo(fn);
    if (objection !== null) return pass.remark(objection);
    const dependences = new MemoryDependences(fn);
    for (const { nodes: stores } of fn.blocks.flatMap((block) => findStoreSeeds(block, dependences))) {
      const fit = (pass.options.width ?? pass.costModel.vectorBits) / (8 * dependences.extentOf(stores[0]).size);
      for (let width = floorPowerOfTwo(Math.min(fit, stores.length)); width >= 2; width /= 2) {
        for (let start = 0; start + width <= stores.length; start++) {
          const slice = stores.slice(start, start + width);
          if (!slice.some(({ isErased }) => isErased)) runOnSlice(fn, slice, pass);
        }
      }
    }
  },
});

/** The slice is handed over as the region's auxiliary list. If the stores are all still there, nothing is kept. */
function runOnSlice(fn: IRFunction, stores: readonly StoreInst[], pass: PassContext<unknown>): void {
  const region = new Region(fn, [], pass.costModel);
  try {
    fn.context.transaction((tx) => {
      region.setAux(stores);
      if (!pass.runNested(region)) return tx.revert();
      region.setAux([]);
      for (const store of stores) if (!store.isErased) store.setMetadata("sandboxvec", null);
      region.writeMetadata();
    });
  } finally {
    region.close();
  }
}

export const bottomUpVec = definePass({
  name: "bottom-up-vec",
  description: "Vectorizes the stores in a region's auxiliary list, whatever it costs",
  runOnRegion({ aux, function: fn }, pass) {
    const objection = objectionTo(fn);
    if (objection !== null) return pass.remark(objection);
    const context = new VectorContext(fn, true);
    const { dependences, scheduler } = context;
    const stores = aux.filter((inst): inst is StoreInst => inst instanceof StoreInst && dependences.isMergeable(inst));
    const [first] = stores;
    const isSeed = (store: StoreInst, lane: number): boolean =>
      store.parent === first.parent &&
      store.accessType === first.accessType &&
      dependences.distance(first, store) === lane;
    if (
      stores.length < Math.max(2, aux.length) ||
      !stores.every(isSeed) ||
      first.parent === null ||
      !scheduler.isReachable(first.parent)
    ) {
      return pass.remark("not vectorized: the auxiliary list is not a run of consecutive stores", aux[0]);
    }
    const { seeds, scope } = groupOf([storeSeed(stores)]);
    try {
      fn.context.transaction(() => {
        const emitter = new Emitter(context, scope);
        emitSeeds(emitter, seeds, stores.length);
        emitter.finish();
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      pass.remark(`not vectorized: ${error.reason}`, first);
    }
  },
});

/** Twins are sought among a scalar's users, which would be quadratic for one that is used everywhere. */
const MAX_USERS = 256;

export const packReuse = definePass({
  name: "pack-reuse",
  description: "Replaces a region's packs with equal ones that the function has already",
  runOnRegion(region) {
    // Each link of a chain that is replaced makes the next one equal to its twin.
    for (const insert of region) {
      if (!(insert instanceof InsertElementInst) || insert.isErased) continue;
      if (insert.elementOperand.hasNUsesOrMore(MAX_USERS + 1)) continue;
      const isTwin = (other: unknown): other is Instruction =>
        other instanceof InsertElementInst &&
        other !== insert &&
        other.function === region.function &&
        keyOf(other.operands) === keyOf(insert.operands) &&
        dominates(other, insert);
      const twin = insert.elementOperand.users.find(isTwin);
      if (twin === undefined) continue;
      insert.replaceAllUsesWith(twin);
      insert.eraseFromParent();
    }
  },
});
