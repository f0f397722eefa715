// Quick counts that spare a loop some plans, or all: real code is full of legal loops that only move scattered bytes.

import type { BasicBlock } from "sandbox-ir";
import type { CostModel } from "#analysis";
import type { LegalLoop } from "./legality.js";
import type { VectorAccess } from "./memory.js";

/** Records of more fields than this take about as many shuffles as their lanes would take moves. */
const CHEAP_FIELDS = 4;
/** What it costs at least to move a value into a lane or out of it, and to skip a lane that is masked off. */
const LANE_MOVE = 1;
const LANE_BRANCH = 2;

/** Whether the lanes of an access are likely to be loaded or stored one by one. */
export function isScattered(access: VectorAccess, { memory, unconditional }: LegalLoop): boolean {
  const { inst, size, stride, isAlwaysSafe } = access;
  if (stride === 0) return false;
  const fields = size === null || stride === null ? 0 : Math.abs(stride) / size;
  if (fields === 1) return false;
  if (!Number.isInteger(fields) || fields === 0 || fields > CHEAP_FIELDS) return true;
  if (inst.opcode === "load") return !isAlwaysSafe && !unconditional.has(inst.parent as BasicBlock);
  const alike = [...memory.accesses.values()].filter(
    (other) => other.inst.opcode === "store" && other.stride === stride,
  );
  return alike.length < fields;
}

/** False if the scattered accesses alone would cost about as much as a whole scalar iteration. */
export function mayGain(legal: LegalLoop, model: CostModel): boolean {
  const { instructions, linear, memory, unconditional, carriers } = legal;
  let scalar = 0;
  let scattered = 0;
  for (const inst of instructions) {
    const cost = linear.has(inst) || inst.isTerminator ? 0 : model.instructionCost(inst);
    const access = memory.accesses.get(inst);
    scalar += cost;
    if (access === undefined || !isScattered(access, legal)) continue;
    scattered += cost + LANE_MOVE + (unconditional.has(inst.parent as BasicBlock) ? 0 : LANE_BRANCH);
  }
  // A scalar recurrence may wait for its latency, which this count does not see.
  return scattered < (carriers.length > 0 ? 1.5 : 0.9) * scalar;
}

/** The least that an iteration costs if the fields of records are loaded and stored one by one. */
export function leastIfUngrouped({ memory }: LegalLoop, model: CostModel): number {
  const strided = [...memory.accesses.values()].filter(({ size, stride }) => stride && Math.abs(stride) !== size);
  return strided.reduce((sum, { inst }) => sum + model.instructionCost(inst) + LANE_MOVE, 0);
}

/** The least that a lane of a masked stage costs, for the accesses that the target must do with a branch for each lane. */
export function leastIfMasked({ memory }: LegalLoop, model: CostModel): number {
  const { vector } = model.data;
  const byLane = [...memory.accesses.values()].filter(({ inst, size, stride }) => {
    const key = `llvm.masked.${inst.opcode}`;
    return stride && Math.abs(stride) === size && (vector[`${key}.i${8 * size}`] ?? vector[key]) == null;
  });
  return byLane.reduce((sum, { inst }) => sum + model.instructionCost(inst) + LANE_MOVE + LANE_BRANCH, 0);
}
