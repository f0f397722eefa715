// Instructions that compute a value from their operands alone.

import {
  BinaryOperator,
  CastInst,
  CmpInst,
  type ExtractValueInst,
  GetElementPtrInst,
  type InsertValueInst,
  type Instruction,
  type IRFunction,
  type ShuffleVectorInst,
} from "sandbox-ir";
import { addressOperation, castOperation } from "./addresses.js";
import { binaryOperation, bitsOf, comparison, negation, type Operation, passingFloat } from "./arithmetic.js";
import type { Op, Scope } from "./code.js";
import { flagsOf } from "./fast-math.js";
import type { Machine } from "./machine.js";
import { type Shapes, valueFrom } from "./shape.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue, unsupported } from "./values.js";

/** Opcodes that, without flags, give neither poison nor undefined behaviour, and choose no branch or address. */
const TOTAL = new Set("ret add sub mul and or xor icmp trunc zext sext bitcast freeze".split(" "));

/** Whether the value of a `freeze` can only change which defined value is returned. */
function isHarmless(freeze: Instruction): boolean {
  const reached = new Set([freeze]);
  const { ret } = (freeze.function as IRFunction).attributes;
  const constraining = ret.filter(({ kind }) => !["noundef", "zeroext", "signext"].includes(kind));
  if (constraining.size > 0) return false;
  for (const inst of reached) {
    if (!TOTAL.has(inst.opcode) || inst.flags.length > 0 || reached.size > 64) return false;
    for (const user of inst.users) reached.add(user as Instruction);
  }
  return true;
}

function selection(inst: Instruction, shapes: Shapes): Operation {
  const poison = valueFrom(shapes.of(inst.type), () => "poison");
  const pick = <Arm>(machine: Machine, condition: Lane, a: Arm, b: Arm, ifPoison: Arm): Arm =>
    condition === "poison" ? ifPoison : bitsOf(machine, condition) === 1n ? a : b;
  const select: Operation = inst.getOperand(0).type.isVector
    ? (machine, conditions, a, b) =>
        lanesOf(conditions).map((condition, i) =>
          pick(machine, condition, (a as Lane[])[i], (b as Lane[])[i], "poison"),
        )
    : (machine, condition, a, b) => pick(machine, condition as Lane, a, b, poison) as RuntimeValue;
  const pass = passingFloat(inst.type, inst.flags, shapes);
  return pass === null ? select : (machine, a, b, c) => pass(machine, select(machine, a, b, c));
}

/** The lane that an index picks, or -1. */
function laneAt(machine: Machine, vector: RuntimeValue, index: RuntimeValue | undefined): number {
  const at = index === "poison" ? -1 : Number(bitsOf(machine, index as Lane));
  return at < lanesOf(vector).length ? at : -1;
}

function operationOf(inst: Instruction, shapes: Shapes): Operation {
  const { type } = inst;
  const flags = flagsOf(inst);
  const shape = shapes.of(type);
  const from = inst.numOperands > 0 ? inst.getOperand(0).type : type;
  if (inst instanceof BinaryOperator) return binaryOperation(inst.opcode, type, flags, shapes);
  if (inst instanceof CmpInst) return comparison(inst.predicate, from, flags, shapes);
  if (inst instanceof CastInst) return castOperation(inst.opcode, from, type, flags, shapes);
  switch (inst.opcode) {
    case "fneg":
      return negation(type, flags, shapes);
    case "select":
      return selection(inst, shapes);
    case "freeze": {
      const harmless = isHarmless(inst);
      return (machine, a) =>
        valueFrom(shape, ({ kind, bits }, i) => {
          const lane = lanesOf(a)[i];
          if (typeof lane !== "string") return lane;
          const chosen = machine.doubts.choose(bits, harmless && machine.frame?.caller === null);
          return kind === "pointer" ? new Pointer(null, chosen) : chosen;
        });
    }
    case "extractelement":
      return (machine, vector, index) => lanesOf(vector)[laneAt(machine, vector, index)] ?? "poison";
    case "insertelement":
      return (machine, vector, element, index) => {
        const at = laneAt(machine, vector, index);
        return at < 0 ? lanesOf(vector).map(() => "poison") : lanesOf(vector).with(at, element as Lane);
      };
    case "shufflevector": {
      const { mask } = inst as ShuffleVectorInst;
      const { length } = shapes.of(from).lanes;
      return (_, a, b) => mask.map((i) => (i < 0 ? "poison" : ((i < length ? a : b) as Lane[])[i % length]));
    }
    case "extractvalue": {
      const first = shapes.firstLane(from, (inst as ExtractValueInst).indices);
      return (_, a) => valueFrom(shape, (_, i) => lanesOf(a)[first + i]);
    }
    case "insertvalue": {
      const first = shapes.firstLane(from, (inst as InsertValueInst).indices);
      return (_, a, b) => {
        const part = lanesOf(b as RuntimeValue);
        return lanesOf(a).map((lane, i) => part[i - first] ?? lane);
      };
    }
    default:
      return unsupported(inst.opcode);
  }
}

export function compileValue(inst: Instruction, scope: Scope): Op {
  if (inst instanceof GetElementPtrInst) {
    const address = addressOperation(inst, scope.shapes);
    const slots = inst.operands.map((operand) => scope.slot(operand));
    const to = scope.slot(inst);
    return (machine, registers) => {
      registers[to] = address(machine, registers, slots);
    };
  }
  const operation = operationOf(inst, scope.shapes);
  const [a, b, c] = inst.operands.map((operand) => scope.slot(operand));
  const to = scope.slot(inst);
  if (b === undefined) {
    return (machine, registers) => {
      registers[to] = operation(machine, registers[a]);
    };
  }
  if (c === undefined) {
    return (machine, registers) => {
      registers[to] = operation(machine, registers[a], registers[b]);
    };
  }
  return (machine, registers) => {
    registers[to] = operation(machine, registers[a], registers[b], registers[c]);
  };
}
