// Whatever has no vector form is done once for each lane. Accesses may also become a gather or a
// scatter, and must if some lanes are masked off.

import {
  type BasicBlock,
  BinaryOperator,
  CastInst,
  GetElementPtrInst,
  type Instruction,
  LoadInst,
  PoisonValue,
  type StoreInst,
  type Value,
} from "sandbox-ir";
import { dropUndefinedBehavior, isSafeToSpeculate } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import type { VectorAccess } from "../memory.js";
import type { VectorStep, WideningRule } from "../step.js";
import { hoisted } from "./uniform.js";

export const widenScattered: WideningRule = (inst, step) => {
  const access = step.legal.memory.accesses.get(inst);
  if (access === undefined) return null;
  const { b, lanes } = step;
  const options = { align: access.inst.alignment, name: inst.name };
  const stored = inst instanceof LoadInst ? null : step.vector((inst as StoreInst).valueOperand);
  const mask = step.maskFor(inst);
  if (mask !== null || step.stage.emission.uses("gather")) {
    const pointers = addressesOf(access, step);
    if (stored === null) return b.gather(widen(access.type, lanes), pointers, mask ?? true, options);
    return b.scatter(stored, pointers, mask ?? true, options);
  }
  const pointers = range(lanes).map((lane) => addressOf(access, lane, step));
  if (stored === null)
    return pack(
      pointers.map((pointer) => b.load(access.type, pointer, options)),
      step,
    );
  return pointers.map((pointer, lane) => b.store(b.extractElement(stored, lane), pointer, options))[0];
};

export const replicate: WideningRule = (inst, step) => {
  if (inst.mayReadFromMemory || step.maskFor(inst) !== null) return null;
  const copies = range(step.lanes).map((lane) => copyForLane(inst, lane, step));
  return pack(copies, step);
};

function pack(scalars: readonly Value[], { b }: VectorStep): Value {
  const empty: Value = PoisonValue.get(widen(scalars[0].type, scalars.length));
  return scalars.reduce((vector, scalar, lane) => b.insertElement(vector, scalar, lane), empty);
}

/** A linear address is computed afresh, because the original may be poison where the access does not run. */
function addressOf({ inst, address }: VectorAccess, lane: number, step: VectorStep): Value {
  return address ? step.stage.valueAt(address, step.offset + lane) : laneOf(inst.pointerOperand, lane, step);
}

function addressesOf({ inst, address }: VectorAccess, step: VectorStep): Value {
  if (address === null) return step.vector(inst.pointerOperand);
  const { stage, b } = step;
  const offsets = stage.setup.mul(
    stage.laneNumbers(address.step.type),
    stage.splat(stage.main.invariant(address.step)),
  );
  return b.gep(b.context.i8, stage.valueAt(address, step.offset), [offsets]);
}

/** One lane's value as a scalar. Taking it out of a vector is slower than a little scalar arithmetic. */
function laneOf(value: Value, lane: number, step: VectorStep): Value {
  const uniform = hoisted(value, step.stage);
  if (uniform !== null) return uniform;
  const inst = value as Instruction;
  const linear = step.legal.linear.get(inst);
  if (linear !== undefined) return step.stage.valueAt(linear, step.offset + lane);
  const access = reloadable(inst, step);
  if (access !== null) return step.b.load(inst.type, addressOf(access, lane, step), { align: access.inst.alignment });
  const isAddressing = inst instanceof GetElementPtrInst || inst.opcode === "zext" || inst.opcode === "sext";
  return isAddressing || isCheapByLane(inst, step, 3)
    ? copyForLane(inst, lane, step)
    : step.b.extractElement(step.vector(inst), lane);
}

function copyForLane(inst: Instruction, lane: number, step: VectorStep): Value {
  const operands = inst.operands.map((operand) => laneOf(operand, lane, step));
  const copy = inst.clone();
  for (const [i, operand] of operands.entries()) copy.setOperand(i, operand);
  dropUndefinedBehavior(copy);
  return step.b.insert(copy);
}

/** A load that gives the same value wherever in the step it is repeated. */
function reloadable(inst: Instruction, { legal, stage, masks }: VectorStep): VectorAccess | null {
  const access = legal.memory.accesses.get(inst);
  const alwaysRuns = legal.unconditional.has(inst.parent as BasicBlock) && legal.earlyExits.length === 0;
  return access?.address && alwaysRuns && masks.active === null && !stage.emission.memory.dependent.has(inst)
    ? access
    : null;
}

/** Whether at most `depth` integer operations lead from a reloadable value to this one. */
function isCheapByLane(inst: Instruction, step: VectorStep, depth: number): boolean {
  if (reloadable(inst, step) !== null) return true;
  const isArithmetic = inst instanceof BinaryOperator || inst instanceof CastInst;
  if (depth === 0 || !isArithmetic || !inst.getOperand(0).type.isInteger || !isSafeToSpeculate(inst)) return false;
  const varying = inst.operands.filter((operand) => !step.legal.loop.isInvariant(operand));
  return varying.length === 1 && isCheapByLane(varying[0] as Instruction, step, depth - 1);
}
