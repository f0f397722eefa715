// Accesses whose lanes lie side by side in memory, upwards or downwards, become one vector access.

import { type BasicBlock, type Instruction, LoadInst, type StoreInst, type Value } from "sandbox-ir";
import type { Recurrence } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import type { VectorAccess } from "../memory.js";
import type { VectorStep, WideningRule } from "../step.js";

export const widenConsecutive: WideningRule = (inst, step) => {
  const access = step.legal.memory.accesses.get(inst);
  if (access?.size == null || access.stride === null || Math.abs(access.stride) !== access.size) return null;
  const { b, lanes } = step;
  const descends = access.stride < 0;
  const inMemoryOrder = (vector: Value): Value =>
    descends ? b.shuffleVector(vector, null, range(lanes).reverse()) : vector;
  const twins = twinsOf(access, step);

  return step.together(inst, twins, () => {
    const stored = inst instanceof LoadInst ? null : inMemoryOrder(storedBy(twins as StoreInst[], step));
    const lanesThatRun = maskOfTwins(twins, step);
    const mask = lanesThatRun && inMemoryOrder(lanesThatRun);
    const pointer = step.stage.valueAt(access.address as Recurrence, step.offset + (descends ? lanes - 1 : 0));
    const options = { align: laneAlignment(access), name: inst.name };
    const type = widen(access.type, lanes);
    let result: Instruction;
    if (stored !== null)
      result = mask ? b.maskedStore(stored, pointer, mask, options) : b.store(stored, pointer, options);
    else result = mask ? b.maskedLoad(type, pointer, mask, options) : b.load(type, pointer, options);
    // Other metadata speaks of one iteration, and even a type tag only of the paths on which the access runs.
    if (step.legal.unconditional.has(inst.parent as BasicBlock)) result.setMetadata("tbaa", inst.getMetadata("tbaa"));
    return Array(twins.length).fill(stored === null ? inMemoryOrder(result) : result);
  });
};

/** The alignment that every lane's address has, also one that is masked off. */
export function laneAlignment({ inst, size }: VectorAccess): number {
  return Math.min(inst.alignment, (size as number) & -(size as number));
}

/** An access, and those that do the same at the same address in the other arms of its branch. */
function twinsOf(access: VectorAccess, step: VectorStep): Instruction[] {
  const { inst, type, stride, address } = access;
  const branch = inst.parent?.singlePredecessor;
  if (!branch || step.legal.unconditional.has(inst.parent as BasicBlock)) return [inst];
  const alike = [...step.legal.memory.accesses.values()].filter(
    (other) =>
      other.inst.opcode === inst.opcode &&
      other.inst.parent?.singlePredecessor === branch &&
      other.inst.alignment === inst.alignment &&
      other.type === type &&
      other.stride === stride &&
      other.address?.start.equals((address as Recurrence).start),
  );
  const isOnePerArm = new Set(alike.map((other) => other.inst.parent)).size === alike.length;
  return alike.length > 1 && isOnePerArm && !step.stage.emission.uses("ungrouped")
    ? alike.map((each) => each.inst)
    : [inst];
}

function maskOfTwins(twins: readonly Instruction[], step: VectorStep): Value | null {
  // A mask may be poison past an early exit, so a load that needs none must have none.
  if (twins.length === 1 || step.legal.memory.accesses.get(twins[0])?.isAlwaysSafe) return step.maskFor(twins[0]);
  const branch = twins[0].parent?.singlePredecessor as BasicBlock;
  const coversAllArms = branch.successors.every((arm) => twins.some(({ parent }) => parent === arm));
  return coversAllArms ? step.masks.ofBlock(branch) : step.masks.either(twins.map((twin) => step.maskFor(twin)));
}

function storedBy([first, ...others]: readonly StoreInst[], step: VectorStep): Value {
  let blend = step.vector(first.valueOperand);
  for (const store of others) {
    const mask = step.maskFor(store);
    const value = step.vector(store.valueOperand);
    blend = mask === null ? value : step.b.select(mask, value, blend);
  }
  return blend;
}
