import { type BasicBlock, ExtractElementInst, Instruction, LoadInst, type Value } from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import { floorPowerOfTwo, groupBy } from "../shared/lanes.js";
import { type Combination, combinationOf, Reducer } from "../shared/reductions.js";
import { elementsAt } from "../shared/shuffles.js";
import type { MemoryDependences } from "./dependences.js";
import type { Emitter } from "./emitter.js";
import type { ReductionSeed } from "./seeds.js";

const MIN_LEAVES = 4;
const MAX_LEAVES = 256;
const KEY_DEPTH = 6;

const operandsOf = (node: Instruction): readonly Value[] => (combinationOf(node) as Combination).operands;

/** Whether nothing but one step of a tree uses a value. A step that is written as a `select` also compares it. */
function feedsOnly(value: Value, { compare, operands }: Combination): boolean {
  if (compare === null) return value.hasOneUse;
  return compare.hasOneUse && operands[0] !== operands[1] && !value.hasNUsesOrMore(3);
}

/** The trees of one associative operation in a block. A very large one is cut into several. */
export function findReductions(block: BasicBlock): ReductionSeed[] {
  const inner = new Set<Value>();
  const seeds: ReductionSeed[] = [];
  for (const root of block.instructions.reverse()) {
    const opcode = inner.has(root) || root.type.isVector ? undefined : combinationOf(root)?.name;
    if (opcode === undefined) continue;
    const nodes = [root];
    const leaves: Value[] = [];
    for (const node of nodes) {
      const step = combinationOf(node) as Combination;
      for (const operand of step.operands) {
        const isInner =
          operand instanceof Instruction &&
          operand.parent === block &&
          nodes.length < MAX_LEAVES &&
          feedsOnly(operand, step) &&
          combinationOf(operand)?.name === opcode;
        if (isInner) nodes.push(operand);
        else leaves.push(operand);
      }
    }
    for (const node of nodes) inner.add(node);
    if (leaves.length >= MIN_LEAVES) seeds.push({ kind: "reduction", root, opcode, nodes, lanes: leaves.reverse() });
  }
  return seeds.reverse();
}

/** A place in a stream of addresses, or a lane of the vector with that key. */
interface Origin {
  readonly stream: number | string;
  readonly offset: number;
}

/** The loads and extracts that a value is computed from, as far as a short walk finds them. */
function originsOf(value: Value, dependences: MemoryDependences, depth = KEY_DEPTH): Origin[] {
  if (value instanceof LoadInst) return dependences.isMergeable(value) ? [dependences.extentOf(value)] : [];
  if (value instanceof ExtractElementInst)
    return [{ stream: `vector ${value.vectorOperand.id}`, offset: elementsAt(value)[0].index ?? 0 }];
  if (depth === 0 || shapeOf(value) === null) return [];
  return laneOperands(value as Instruction)
    .slice(0, 2)
    .flatMap((operand) => originsOf(operand, dependences, depth - 1));
}

/** Sorts the leaves into lists of like ones, each in the order of the memory or the vector that they come from. */
function likeLeaves(leaves: readonly Value[], dependences: MemoryDependences): Value[][] {
  const seen = new Map<Value, number>();
  const described = leaves
    .filter((leaf) => leaf instanceof Instruction)
    .map((leaf) => {
      // A leaf that occurs again goes into a later vector, which may then be the same as the first.
      const round = seen.get(leaf) ?? 0;
      seen.set(leaf, round + 1);
      const origins = originsOf(leaf, dependences);
      const streams = [...new Set(origins.map(({ stream }) => stream))].sort();
      const kind = `${leaf.parent?.id} ${shapeOf(leaf) ?? leaf.opcode} ${streams}`;
      return { leaf, kind, round, offset: origins.reduce((sum, { offset }) => sum + offset, 0) };
    });
  return Array.from(groupBy(described, ({ kind }) => kind).values(), (group) =>
    group.sort((a, b) => a.round - b.round || a.offset - b.offset).map(({ leaf }) => leaf),
  );
}

/** Combines vectors of leaves lane by lane, reduces what results, and adds the leaves that are left over. */
export function emitReduction(emitter: Emitter, seed: ReductionSeed, width: number): boolean {
  const { root, opcode, nodes } = seed;
  const { scheduler, dependences } = emitter.context;
  // The leaves are read afresh, since other seeds may have replaced some.
  const inner = new Set<Value>(nodes);
  const rest = nodes.flatMap(operandsOf).filter((operand) => !inner.has(operand));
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

  const reducer = Reducer.replacing(opcode, nodes, root);
  const admit = (value: Value): Value => reducer.admit(value);
  const byType = groupBy(vectors, ({ type }) => type);
  const reduced = Array.from(byType.values(), (alike) => reducer.reduce(reducer.combine(alike.map(admit))));
  root.replaceAllUsesWith(reducer.combine([...reduced, ...rest.map(admit)]));
  emitter.retire(root);
  return true;
}
