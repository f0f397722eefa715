// Turns one stack slot into SSA values, after Cytron et al.: a phi goes wherever two stores meet and
// the slot is still read. The work follows the slot's live range, not the size of the function.

import {
  AllocaInst,
  type BasicBlock,
  type Instruction,
  type IRFunction,
  LoadInst,
  PHINode,
  PoisonValue,
  StoreInst,
  UndefValue,
  type Value,
} from "sandbox-ir";
import { type DominatorTree, dominatorTree } from "#analysis";
import { describeAfter, takeDeclarations } from "./debug-info.js";
import { isLifetimeMarker } from "./intrinsics.js";
import { removeTrivialPhis } from "./phis.js";

/** The allocas of a function's entry block. */
export function stackSlots(fn: IRFunction): AllocaInst[] {
  return (fn.entryBlock?.instructions ?? []).filter((inst) => inst instanceof AllocaInst);
}

/** Whether a slot is only ever read and written whole, as its own type. */
export function isPromotableSlot(slot: AllocaInst): boolean {
  if (!slot.isStaticAlloca || slot.isArrayAllocation || slot.isSwiftError) return false;
  return slot.users.every((user) => {
    if (!(user instanceof LoadInst || user instanceof StoreInst)) return isLifetimeMarker(user);
    const escapes = user instanceof StoreInst && user.valueOperand === slot;
    return user.isUnordered && user.accessType === slot.allocatedType && !escapes;
  });
}

/** Each block's loads and stores of a slot, in order. */
function accessesByBlock(slot: AllocaInst): Map<BasicBlock, (LoadInst | StoreInst)[]> {
  const accesses = new Map<BasicBlock, (LoadInst | StoreInst)[]>();
  for (const user of slot.users.reverse() as (LoadInst | StoreInst)[]) {
    const block = user.parent as BasicBlock;
    if (!accesses.has(block)) accesses.set(block, []);
    accesses.get(block)?.push(user);
  }
  for (const list of accesses.values()) list.sort((a, b) => (a.comesBefore(b) ? -1 : 1));
  return accesses;
}

/** The blocks that need a phi: where stores meet, and from where a read is reached before a store. */
function joinsOf(
  readers: readonly BasicBlock[],
  writers: ReadonlyMap<BasicBlock, StoreInst>,
  tree: DominatorTree,
): BasicBlock[] {
  const live = new Set(readers);
  for (const block of live) for (const from of block.predecessors) if (!writers.has(from)) live.add(from);
  return tree.iteratedFrontier(writers.keys(), (block) => live.has(block));
}

/** Replaces a promotable slot by SSA values, and its `#dbg_declare`s by `#dbg_value`s. */
export function promoteSlot(slot: AllocaInst): void {
  for (const marker of slot.users.filter(isLifetimeMarker)) (marker as Instruction).eraseFromParent();
  const tree = dominatorTree(slot.function as IRFunction);
  const type = slot.allocatedType;
  const stores: StoreInst[] = [];
  const lastStores = new Map<BasicBlock, StoreInst>();
  /** The loads that no store precedes in their block. */
  const exposed: LoadInst[] = [];
  // In unreachable code a load may feed the very store that it reads.
  const forward = (load: LoadInst, value: Value): void =>
    load.replaceWith(value === load ? PoisonValue.get(type) : value);

  for (const [block, accesses] of accessesByBlock(slot)) {
    let last: StoreInst | null = null;
    for (const access of accesses) {
      if (access instanceof StoreInst) {
        last = access;
        stores.push(access);
      } else if (!tree.contains(block)) forward(access, PoisonValue.get(type));
      else if (last !== null) forward(access, last.valueOperand);
      else exposed.push(access);
    }
    if (last !== null) lastStores.set(block, last);
  }

  const readers = exposed.map((load) => load.parent as BasicBlock);
  const [only] = lastStores.keys();
  const dominated = lastStores.size === 1 && readers.every((block) => tree.properlyDominates(only, block));
  const joins = dominated || readers.length === 0 ? [] : joinsOf(readers, lastStores, tree);
  const phis = joins.map((block) => PHINode.create(type, [], { atStart: block, name: slot.name && `${slot.name}.0` }));

  // A store stands for its value, which may itself be a load that is yet to be replaced.
  const atStart = new Map<BasicBlock, Value>(joins.map((block, i) => [block, phis[i]]));
  const sourceAtStart = (block: BasicBlock): Value => {
    const path: BasicBlock[] = [];
    let source = dominated ? lastStores.get(only) : atStart.get(block);
    for (let at = block; source === undefined; ) {
      path.push(at);
      const above = tree.idom(at);
      source = above === null ? UndefValue.get(type) : (lastStores.get(above) ?? atStart.get(above));
      at = above ?? at;
    }
    for (const passed of path) atStart.set(passed, source);
    return source;
  };
  const heldBy = (source: Value): Value => (source instanceof StoreInst ? source.valueOperand : source);

  for (const load of exposed) forward(load, heldBy(sourceAtStart(load.parent as BasicBlock)));
  for (const [i, phi] of phis.entries()) {
    for (const from of joins[i].predecessors.reverse()) {
      const source = tree.contains(from) ? (lastStores.get(from) ?? sourceAtStart(from)) : PoisonValue.get(type);
      phi.addIncoming(heldBy(source), from);
    }
  }

  for (const declaration of takeDeclarations(slot)) {
    for (const source of [...stores, ...phis]) describeAfter(source, heldBy(source), declaration);
  }
  for (const store of stores) store.eraseFromParent();
  slot.eraseFromParent();
  removeTrivialPhis(phis);
}
