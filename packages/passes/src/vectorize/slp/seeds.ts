// A seed is scalar code whose results belong in one vector, and from which a plan grows upwards.

import {
  type BasicBlock,
  ConstantInt,
  FixedVectorType,
  InsertElementInst,
  InsertValueInst,
  type Instruction,
  type PHINode,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { transfersExecution } from "#analysis";
import { groupBy, isLaneType } from "../shared/lanes.js";
import { combinationOf } from "../shared/reductions.js";
import { consecutiveRuns } from "./accesses.js";
import { insertedFields } from "./aggregates.js";
import type { MemoryDependences } from "./dependences.js";
import { findReductions } from "./reductions.js";

interface SeedBase {
  /** The values that would be lanes. */
  readonly lanes: readonly Value[];
  /** The instructions that a plan replaces. */
  readonly nodes: readonly Instruction[];
}

/** Stores to consecutive addresses, lowest first. */
export interface StoreSeed extends SeedBase {
  readonly kind: "stores";
  readonly nodes: readonly StoreInst[];
}

/** A tree of one associative operation. Its lanes are the leaves. */
export interface ReductionSeed extends SeedBase {
  readonly kind: "reduction";
  readonly root: Instruction;
  readonly opcode: string;
}

/** A chain of `insertelement` that fills a whole vector. */
export interface InsertSeed extends SeedBase {
  readonly kind: "inserts";
  readonly root: InsertElementInst;
}

/** A chain of `insertvalue` that fills an aggregate whose fields all have one type. */
export interface AggregateSeed extends SeedBase {
  readonly kind: "fields";
  readonly root: InsertValueInst;
}

export interface PhiSeed extends SeedBase {
  readonly kind: "phis";
  readonly nodes: readonly PHINode[];
}

export type Seed = StoreSeed | ReductionSeed | InsertSeed | AggregateSeed | PhiSeed;

/** Longer runs are cut, so that the work of one plan is bounded. */
const MAX_LANES = 64;

function pieces<Item>(items: readonly Item[]): Item[][] {
  const all: Item[][] = [];
  for (let i = 0; i + 1 < items.length; i += MAX_LANES) all.push(items.slice(i, i + MAX_LANES));
  return all;
}

export function storeSeed(stores: readonly StoreInst[]): StoreSeed {
  return { kind: "stores", nodes: stores, lanes: stores.map(({ valueOperand }) => valueOperand) };
}

export function findStoreSeeds(block: BasicBlock, dependences: MemoryDependences): StoreSeed[] {
  // No store passes an instruction that may not return, nor another store to its address.
  const batches: StoreInst[][] = [];
  const open = new Map<number, Map<number, StoreInst>>();
  const close = (stream: number): void => {
    batches.push([...(open.get(stream)?.values() ?? [])]);
    open.delete(stream);
  };
  for (const inst of block) {
    if (inst instanceof StoreInst && dependences.isMergeable(inst)) {
      const { stream, offset } = dependences.extentOf(inst);
      if (open.get(stream)?.has(offset)) close(stream);
      open.set(stream, (open.get(stream) ?? new Map()).set(offset, inst));
    } else if (open.size > 0 && (inst.isTerminator || !transfersExecution(inst)))
      for (const stream of open.keys()) close(stream);
  }
  return batches
    .flatMap((batch) => (batch.length < 2 ? [] : consecutiveRuns(batch, dependences)))
    .flatMap(pieces)
    .map(storeSeed);
}

function findInsertSeeds(block: BasicBlock): InsertSeed[] {
  const seeds: InsertSeed[] = [];
  for (const root of block) {
    if (!(root instanceof InsertElementInst && root.type instanceof FixedVectorType)) continue;
    const { numElements } = root.type;
    const endsChain = !(root.hasOneUse && root.users[0] instanceof InsertElementInst);
    if (numElements > MAX_LANES || !isLaneType(root.type) || !endsChain) continue;
    const nodes: InsertElementInst[] = [];
    const lanes = new Map<number, Value>();
    for (let link: Value = root; link instanceof InsertElementInst; link = link.vectorOperand) {
      const { indexOperand: index } = link;
      if (!(index instanceof ConstantInt) || index.zextValue >= numElements || lanes.has(Number(index.zextValue)))
        break;
      lanes.set(Number(index.zextValue), link.elementOperand);
      nodes.push(link);
    }
    if (lanes.size < numElements || numElements < 2) continue;
    seeds.push({ kind: "inserts", root, nodes, lanes: [...lanes].sort(([a], [b]) => a - b).map(([, lane]) => lane) });
  }
  return seeds;
}

function findAggregateSeeds(block: BasicBlock): AggregateSeed[] {
  const seeds: AggregateSeed[] = [];
  const inner = new Set<Instruction>();
  for (const root of block.instructions.reverse()) {
    const chain = root instanceof InsertValueInst && !inner.has(root) ? insertedFields(root) : null;
    if (chain === null) continue;
    seeds.push({ kind: "fields", root: root as InsertValueInst, ...chain });
    for (const node of chain.nodes) inner.add(node);
  }
  return seeds.reverse();
}

function findPhiSeeds(block: BasicBlock): PhiSeed[] {
  const byType = groupBy(
    block.phis.filter(({ type }) => isLaneType(type) && !type.isPtrOrPtrVector),
    ({ type }) => type,
  );
  return [...byType.values()].flatMap(pieces).map((phis) => ({ kind: "phis", nodes: phis, lanes: phis }));
}

/** Finds one kind of seed in a block. */
export type SeedCollector = (block: BasicBlock, dependences: MemoryDependences) => Seed[];

/** Each runs over the whole function, on what the ones before it have left. */
export const SEED_COLLECTORS: readonly SeedCollector[] = [
  (block, dependences) => [
    ...findStoreSeeds(block, dependences),
    ...findInsertSeeds(block),
    ...findAggregateSeeds(block),
  ],
  findReductions,
  findPhiSeeds,
];

/** The seed as it stands now, or null if a plan that was kept has taken part of it. */
export function refreshSeed(seed: Seed): Seed | null {
  if (seed.nodes.some(({ isErased }) => isErased)) return null;
  if (seed.kind === "stores") return storeSeed(seed.nodes);
  if (seed.kind === "reduction" && seed.nodes.some((node) => combinationOf(node)?.name !== seed.opcode)) return null;
  return seed.lanes.some(({ isErased }) => isErased) ? null : seed;
}
