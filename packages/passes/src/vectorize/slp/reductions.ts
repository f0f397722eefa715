import { type BasicBlock, ConstantFP, Instruction, LoadInst, type Value } from "sandbox-ir";
import { floorPowerOfTwo, groupBy } from "../shared/lanes.js";
import { laneOperands, shapeOf } from "../shared/operations.js";
import type { MemoryDependences } from "./dependences.js";
import type { Emitter } from "./emitter.js";
import type { ReductionSeed } from "./seeds.js";
import { commonFlags, createOperation } from "./widen.js";

/** The `llvm.vector.reduce.…` intrinsic for each operation that may be done in any order. */
const REDUCERS = new Map(
  Object.entries({
    ...{ add: "add", mul: "mul", and: "and", or: "or", xor: "xor", fadd: "fadd", fmul: "fmul" },
    ...{ "llvm.smin": "smin", "llvm.smax": "smax", "llvm.umin": "umin", "llvm.umax": "umax" },
    ...{ "llvm.minnum": "fmin", "llvm.maxnum": "fmax", "llvm.minimum": "fminimum", "llvm.maximum": "fmaximum" },
  }),
);

const MIN_LEAVES = 4;
const MAX_LEAVES = 256;
const KEY_DEPTH = 6;

/** The operation of an instruction whose operands may be regrouped. Strict floating point has none. */
function reducibleShape(value: Value): string | null {
  const shape = shapeOf(value);
  if (shape === null || !REDUCERS.has(shape) || value.type.isVector) return null;
  const { flags } = value as Instruction;
  if (shape === "fadd" || shape === "fmul") return flags.includes("reassoc") && flags.includes("nsz") ? shape : null;
  // With a signalling NaN among the operands, the order of `minnum` shows.
  return shape.endsWith("num") && !flags.includes("nnan") ? null : shape;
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
export function likeLeaves(leaves: readonly Value[], dependences: MemoryDependences): Value[][] {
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

  // Regrouping changes the partial results, so wrap flags go and only fast-math flags stay.
  const flags = commonFlags(nodes.map(({ fastMathFlags }) => fastMathFlags));
  const located = (inst: Instruction): Instruction => {
    inst.setDebugLoc(root.debugLoc);
    return inst;
  };
  const combine = (values: readonly Value[]): Value => {
    if (values.length === 1) return values[0];
    const half = values.length >> 1;
    return located(
      createOperation(opcode, [combine(values.slice(0, half)), combine(values.slice(half))], { before: root, flags }),
    );
  };
  const reduced = [...groupBy(vectors, ({ type }) => type).values()].map((alike) => {
    const start = opcode === "fadd" || opcode === "fmul" ? [ConstantFP.get(root.type, opcode === "fadd" ? -0 : 1)] : [];
    return located(
      createOperation(`llvm.vector.reduce.${REDUCERS.get(opcode)}`, [...start, combine(alike)], {
        before: root,
        flags,
      }),
    );
  });
  root.replaceAllUsesWith(combine([...reduced, ...rest]));
  emitter.retire(root);
  return true;
}
