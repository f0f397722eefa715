// Turns one stack slot into SSA values, after Cytron et al.: a phi goes wherever two stores meet and
// the slot is still read. The work follows the slot's accesses and phis, not the blocks through which it lives.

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
import { type DominatorTree, dominatorTree, isReachable } from "#analysis";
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

/** Each block's loads and stores of a slot, in order. Its lifetime markers are erased. */
function accessesByBlock(slot: AllocaInst): Map<BasicBlock, (LoadInst | StoreInst)[]> {
  const accesses = new Map<BasicBlock, (LoadInst | StoreInst)[]>();
  for (const user of slot.users.reverse() as Instruction[]) {
    const block = user.parent as BasicBlock;
    if (!(user instanceof LoadInst || user instanceof StoreInst)) user.eraseFromParent();
    else if (accesses.has(block)) accesses.get(block)?.push(user);
    else accesses.set(block, [user]);
  }
  for (const list of accesses.values()) if (list.length > 1) list.sort((a, b) => (a.comesBefore(b) ? -1 : 1));
  return accesses;
}

type Writers = ReadonlyMap<BasicBlock, StoreInst>;

interface Flow {
  /** The blocks that need a phi: where stores meet, and from where a read is reached before a store. */
  readonly joins: readonly BasicBlock[];
  /** The nearest writer or join that properly dominates a block. */
  readonly sourceAbove: (block: BasicBlock) => BasicBlock | null;
  /** Whether some way to a read passes no store. */
  readonly readsUnset: boolean;
}

/** Follows each read back to its stores, through those meetings of stores that `mayJoin` allows. */
function flowTo(
  readers: readonly BasicBlock[],
  writers: Writers,
  tree: DominatorTree,
  mayJoin?: (block: BasicBlock) => boolean,
): Flow {
  const meetings = new Set(tree.iteratedFrontier(writers.keys(), mayJoin));
  const sourceAbove = tree.nearestAmong([...writers.keys(), ...meetings]);
  const readAtStart = new Set(readers);
  let readsUnset = false;
  for (const block of readAtStart) {
    for (const from of meetings.has(block) ? block.predecessors : [sourceAbove(block)]) {
      if (from === null) readsUnset = true;
      else if (!writers.has(from) && tree.contains(from)) readAtStart.add(from);
    }
  }
  return { joins: [...meetings].filter((block) => readAtStart.has(block)), sourceAbove, readsUnset };
}

function flowOf(readers: readonly BasicBlock[], writers: Writers, tree: DominatorTree): Flow {
  const [only = null] = writers.keys();
  const isBelow = (block: BasicBlock): boolean => only === null || tree.properlyDominates(only, block);
  if ((writers.size <= 1 || readers.length === 0) && readers.every(isBelow))
    return { joins: [], sourceAbove: () => only, readsUnset: only === null };

  // Most slots are set anew within the part of the function that uses them, so no phi outside that part is read.
  const blocks = [...writers.keys(), ...readers].filter((block) => tree.contains(block));
  const highest = blocks.reduce((a, b) => (tree.level(b) < tree.level(a) ? b : a));
  const top = blocks.reduce((a, b) => tree.nearestCommonDominator(a, b) as BasicBlock, highest);
  const within = flowTo(readers, writers, tree, (block) => tree.properlyDominates(top, block));
  return within.readsUnset ? flowTo(readers, writers, tree) : within;
}

/** In unreachable code a load may feed the very store that it reads. */
function forward(load: LoadInst, value: Value): void {
  load.replaceWith(value === load ? PoisonValue.get(load.type) : value);
}

/** A store stands for its value, which may itself be a load that is yet to be replaced. */
const heldBy = (source: Value): Value => (source instanceof StoreInst ? source.valueOperand : source);

/** Replaces the loads that no store precedes in their block, and returns the phis that this takes. */
function forwardAcrossBlocks(slot: AllocaInst, loads: readonly LoadInst[], lastStores: Writers): PHINode[] {
  const tree = dominatorTree(slot.function as IRFunction);
  const type = slot.allocatedType;
  const readers = loads.map((load) => load.parent as BasicBlock);
  const { joins, sourceAbove } = flowOf(readers, lastStores, tree);
  const phis = joins.map((block) => PHINode.create(type, [], { atStart: block, name: slot.name && `${slot.name}.0` }));

  const atStart = new Map<BasicBlock, Value>(joins.map((block, i) => [block, phis[i]]));
  const sourceAtStart = (block: BasicBlock): Value => {
    const phi = atStart.get(block);
    const above = phi === undefined ? sourceAbove(block) : null;
    return phi ?? (above && (lastStores.get(above) ?? atStart.get(above))) ?? UndefValue.get(type);
  };

  for (const load of loads) forward(load, heldBy(sourceAtStart(load.parent as BasicBlock)));
  for (const [i, phi] of phis.entries()) {
    for (const from of joins[i].predecessors.reverse()) {
      const source = tree.contains(from) ? (lastStores.get(from) ?? sourceAtStart(from)) : PoisonValue.get(type);
      phi.addIncoming(heldBy(source), from);
    }
  }
  return phis;
}

/** Replaces a promotable slot by SSA values, and its `#dbg_declare`s by `#dbg_value`s. */
export function promoteSlot(slot: AllocaInst): void {
  const stores: StoreInst[] = [];
  const lastStores = new Map<BasicBlock, StoreInst>();
  const exposed: LoadInst[] = [];
  accessesByBlock(slot).forEach((accesses, block) => {
    const runs = block.isEntryBlock || isReachable(block);
    let last: StoreInst | null = null;
    for (const access of accesses) {
      if (access instanceof StoreInst) {
        last = access;
        stores.push(access);
      } else if (!runs) forward(access, PoisonValue.get(access.type));
      else if (last !== null) forward(access, last.valueOperand);
      else exposed.push(access);
    }
    if (last !== null) lastStores.set(block, last);
  });

  const phis = exposed.length === 0 ? [] : forwardAcrossBlocks(slot, exposed, lastStores);
  for (const declaration of takeDeclarations(slot)) {
    for (const source of [...stores, ...phis]) describeAfter(source, heldBy(source), declaration);
  }
  for (const store of stores) store.eraseFromParent();
  slot.eraseFromParent();
  removeTrivialPhis(phis);
}
