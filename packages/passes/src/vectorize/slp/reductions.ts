import { type BasicBlock, Instruction, LoadInst, type Value } from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import { floorPowerOfTwo, groupBy } from "../shared/lanes.js";
import { Reducer } from "../shared/reductions.js";
import type { MemoryDependences } from "./dependences.js";
import type { Emitter } from "./emitter.js";
import type { ReductionSeed } from "./seeds.js";

const MIN_LEAVES = 4;
const MAX_LEAVES = 256;
const KEY_DEPTH = 6;

/** The operation of a scalar instruction whose operands may be regrouped, and reduced as a vector. */
function reducibleShape(inst: Instruction): string | null {
  return inst.isAssociative && inst.facts.reduction !== null && !inst.type.isVector ? shapeOf(inst) : null;
}

/** The trees of one associative operation in a block. A very large one is cut into several. */
export function findReductions(block: BasicBlock): ReductionSeed[] {
  const inner = new Set<Value>();
  const seeds: ReductionSeed[] = [];
  for (const root of block.instructions.reverse()) {
    const opcode = inner.has(root) ? null : reducibleShape(root);
    if (opcode === null) continue;
    const nodes = [root];
    const leaves: Value[] = [];
    for (const node of nodes) {
      for (const operand of laneOperands(node)) {
        const isInner =
          operand instanceof Instruction &&
          operand.parent === block &&
          operand.hasOneUse &&
          nodes.length < MAX_LEAVES &&
          reducibleShape(operand) === opcode;
        if (isInner) nodes.push(operand);
        else leaves.push(operand);
      }
    }
    for (const node of nodes) inner.add(node);
    if (leaves.length >= MIN_LEAVES) seeds.push({ kind: "reduction", root, opcode, nodes, lanes: leaves.reverse() });
  }
  return seeds.reverse();
}

/** The loads that a value is computed from, as far as a short walk finds them. */
function loadsUnder(value: Value, dependences: MemoryDependences, depth = KEY_DEPTH): LoadInst[] {
  if (value instanceof LoadInst) return dependences.isMergeable(value) ? [value] : [];
  if (depth === 0 || shapeOf(value) === null) return [];
  return laneOperands(value as Instruction)
    .slice(0, 2)
    .flatMap((operand) => loadsUnder(operand, dependences, depth - 1));
}

/** Sorts the leaves into lists of like ones, each in the order of the memory that they come from. */
function likeLeaves(leaves: readonly Value[], dependences: MemoryDependences): Value[][] {
  const described = leaves.map((leaf) => {
    const extents = loadsUnder(leaf, dependences).map((load) => dependences.extentOf(load));
    const streams = [...new Set(extents.map(({ stream }) => stream))].sort();
    const kind = leaf instanceof Instruction ? `${leaf.parent?.id} ${shapeOf(leaf) ?? leaf.opcode} ${streams}` : "";
    return { leaf, kind, offset: extents.reduce((sum, { offset }) => sum + offset, 0) };
  });
  const groups = [...groupBy(described, ({ kind }) => kind)].filter(([kind]) => kind !== "");
  return groups.map(([, group]) => group.sort((a, b) => a.offset - b.offset).map(({ leaf }) => leaf));
}

/** Combines vectors of leaves lane by lane, reduces what results, and adds the leaves that are left over. */
export function emitReduction(emitter: Emitter, seed: ReductionSeed, width: number): boolean {
  const { root, opcode, nodes } = seed;
  const { scheduler, dependences } = emitter.context;
  // The leaves are read afresh, since other seeds may have replaced some.
  const inner = new Set<Value>(nodes);
  const rest = nodes.flatMap(laneOperands).filter((operand) => !inner.has(operand));
  const vectors: Value[] = [];
  for (const group of likeLeaves(rest, dependences)) {
    while (group.length >= Math.min(MIN_LEAVES, width)) {
      const lanes = group.splice(0, Math.min(width, floorPowerOfTwo(group.length)));
      if (!emitter.isWorthwhile(lanes)) continue;
      vectors.push(emitter.vectorize(lanes, root));
      for (const lane of lanes) rest.splice(rest.indexOf(lane), 1);
    }
  }
  if (vectors.length === 0 || !vectors.every((vector) => scheduler.isAvailable(vector, root))) return false;

  const reducer = new Reducer(opcode, nodes, root);
  const byType = groupBy(vectors, ({ type }) => type);
  const reduced = Array.from(byType.values(), (alike) => reducer.reduce(reducer.combine(alike)));
  root.replaceAllUsesWith(reducer.combine([...reduced, ...rest]));
  emitter.retire(root);
  return true;
}
