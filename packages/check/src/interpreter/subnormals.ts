// Runs compute as IEEE 754 does, even in a function that may flush subnormal floats to zero. So they record each
// operation that meets one there, and two runs agree only if they did the same such operations.

import { CallBase, CmpInst, type Instruction } from "sandbox-ir";
import type { Op, Scope } from "./code.js";
import { type LaneType, landmarks } from "./shape.js";
import { type Lane, lanesOf } from "./values.js";

const COMPUTING = new Set("fadd fsub fmul fdiv frem fcmp fptrunc fpext fptoui fptosi atomicrmw".split(" "));
const COPYING = /^llvm\.(fabs|copysign|is\.fpclass|masked\..*|vector\.(reverse|splice.*|(de)?interleave.*))$/;

function computesWithFloats(inst: Instruction): boolean {
  if (!inst.operands.some(({ type }) => type.isFPOrFPVector)) return false;
  if (!(inst instanceof CallBase)) return COMPUTING.has(inst.opcode);
  return inst.calledFunction?.isIntrinsic === true && !COPYING.test(inst.facts.name);
}

function isSubnormal({ format }: LaneType, lane: Lane): boolean {
  if (format === null || typeof lane !== "bigint") return false;
  return BigInt.asUintN(format.bits - 1, lane) !== 0n && (lane & landmarks(format).infinity) === 0n;
}

export function recordingSubnormals(op: Op, inst: Instruction, scope: Scope): Op {
  if (!computesWithFloats(inst)) return op;
  const name = `${inst.facts.name}${inst instanceof CmpInst ? ` ${inst.predicate}` : ""}`;
  const floats = [...inst.operands, inst].filter(({ type }) => type.isFPOrFPVector);
  const slots = floats.map((value) => scope.slot(value));
  const types = floats.map(({ type }) => scope.shapes.lane(type));
  return (machine, registers, frame) => {
    op(machine, registers, frame);
    const values = slots.map((slot) => lanesOf(registers[slot]));
    // Lane by lane, so that a vector operation matches the scalar ones that it replaces.
    for (let i = 0; values.some(({ length }) => i < length); i++) {
      const lanes = values.map((value) => value[i % value.length]);
      if (lanes.some((lane, j) => isSubnormal(types[j], lane))) machine.doubts.subnormals.add(`${name} ${lanes}`);
    }
  };
}
