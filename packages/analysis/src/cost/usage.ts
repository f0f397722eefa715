// What an instruction takes from the processor: issue slots, turns on its ports, and cycles until its result is ready.

import {
  BinaryOperator,
  BranchInst,
  CastInst,
  CmpInst,
  Constant,
  type Instruction,
  LoadInst,
  SwitchInst,
} from "sandbox-ir";
import { type Access, accessOf } from "./accesses.js";
import type { Port } from "./cost-data.js";
import type { Pricing } from "./pricing.js";
import { inVectorRegister, lanesOf } from "./registers.js";

/** In the units of `instructionCost`. */
export type Usage = Partial<Record<"issue" | Port, number>>;

/** An instruction's cost, after any folding. */
export type CostOf = (inst: Instruction) => number;

const LANE_MOVES = ["shufflevector", "insertelement", "extractelement"];
const RESIZING_CASTS = ["zext", "sext", "trunc", "fpext", "fptrunc"];
const DIVISIONS = ["udiv", "sdiv", "urem", "srem", "fdiv", "llvm.sqrt"];
/** In vector registers, these share the multiplier's ports. */
const MULTIPLIER_WORK = "mul fmul llvm.fma llvm.fmuladd shl lshr ashr sitofp uitofp fptosi fptoui".split(" ");
/** The tables count a shuffle that crosses a register's halves twice, since fewer ports take it. It issues once. */
const SHUFFLE_ISSUE = 0.7;
/** The issue slots of an integer division. */
const DIVISION_ISSUE = 4;

export function usageOf(inst: Instruction, costOf: CostOf, pricing: Pricing): Usage {
  const cost = costOf(inst);
  if (inst.isTerminator) return branchUsage(inst);
  const access = accessOf(inst);
  if (access !== null) return accessUsage(access, costOf, pricing);
  const { name } = inst.facts;
  if (cost === 0) return {};
  if (usesDivider(inst)) return divisionUsage(inst, cost, pricing);
  if (LANE_MOVES.includes(name) || (inst.type.isVector && RESIZING_CASTS.includes(name)))
    return { issue: cost * SHUFFLE_ISSUE, vector: cost * SHUFFLE_ISSUE, shuffle: cost };
  if (inVectorRegister(inst.type) || (inst.numOperands > 0 && inVectorRegister(inst.getOperand(0).type)))
    return { issue: cost, vector: cost, multiply: MULTIPLIER_WORK.includes(name) ? cost : 0 };
  // A comparison fuses with the branch on it. Of the multiplier's ports, one takes scalars.
  if (inst instanceof CmpInst && inst.hasOneUse && inst.users[0] instanceof BranchInst) return {};
  return { issue: cost, multiply: name === "mul" && !(inst.getOperand(1) instanceof Constant) ? 2 * cost : 0 };
}

/** Division by a constant becomes a multiplication. */
function usesDivider(inst: Instruction): boolean {
  const byConstant = inst instanceof BinaryOperator && inst.isIntDivRem && inst.rhs instanceof Constant;
  return DIVISIONS.includes(inst.facts.name) && !byConstant;
}

function divisionUsage(inst: Instruction, cost: number, pricing: Pricing): Usage {
  const { type } = inst;
  const { name } = inst.facts;
  const issue = type.isFPOrFPVector ? 1 : DIVISION_ISSUE;
  if (type.isVector && pricing.vectorEntry(name, null, type) !== null)
    return { issue: issue * pricing.registers.count(type), divide: cost };
  const divide = lanesOf(type) * pricing.plain(name, null, pricing.registers.nameOf(type));
  const moves = Math.max(0, cost - divide);
  return { issue: issue * lanesOf(type) + moves, shuffle: moves, divide };
}

function branchUsage(terminator: Instruction): Usage {
  if (terminator instanceof SwitchInst) {
    const tests = Math.log2(terminator.numCases + 1);
    return { issue: tests, branch: tests };
  }
  // The layout of blocks saves about half of the jumps.
  return terminator.numOperands > 1 ? { issue: 1, branch: 1 } : { issue: 0.5, branch: 0.5 };
}

function accessUsage(access: Access, costOf: CostOf, pricing: Pricing): Usage {
  const { inst, isWrite, type, mask } = access;
  const cost = costOf(inst);
  const isByLane = mask !== null && pricing.vectorEntry(inst.facts.name, null, type) === null;
  const turns = isByLane || access.pointer.type.isVector ? lanesOf(type) : pricing.registers.count(type);
  const port = isWrite ? { store: turns } : { load: turns };
  const rest = Math.max(0, cost - turns);
  if (isByLane)
    return { ...port, issue: cost, shuffle: Math.min(rest, 3 * turns), branch: mask instanceof Constant ? 0 : turns };
  if (mask !== null) return { ...port, issue: cost, vector: rest / 2 };
  if (!(inst instanceof LoadInst) || !inst.hasOneUse) return { ...port, issue: cost };
  // An extension loads for itself, a register at a time. Arithmetic may take an operand from memory.
  const [user] = inst.users;
  if (user instanceof CastInst && type.isVector && costOf(user) > 0)
    return { load: Math.max(turns, pricing.registers.count(user.type)) };
  return { ...port, issue: user instanceof BinaryOperator || user instanceof CmpInst ? cost - turns / 2 : cost };
}

/** In cycles. An operation that the model does not list is taken to be a chain of simple ones. */
export function latencyOf(inst: Instruction, cost: number, pricing: Pricing): number {
  if (cost === 0 || inst.isTerminator) return 0;
  const { registers } = pricing;
  const { name, reducesWith, takesStart } = inst.facts;
  const listed = (operation: string, variant: string | null): number | null =>
    pricing.latency.lookUp(operation, variant, registers.nameOf(inst.type));
  const access = accessOf(inst);
  if (access !== null) return access.isWrite ? 0 : (listed("load", inst.type.isVector ? "vector" : null) ?? 1);
  if (reducesWith !== null) {
    const lanes = lanesOf(inst.getOperand(takesStart ? 1 : 0).type);
    const step = listed(reducesWith, null) ?? 1;
    const inOrder = takesStart && !inst.hasFlag("reassoc");
    return inOrder ? lanes * step : Math.log2(lanes) * (step + (listed("shufflevector", null) ?? 1));
  }
  const byConstant = inst instanceof BinaryOperator && inst.rhs instanceof Constant;
  const perRegister = cost / registers.count(registers.heldAs(inst));
  if (DIVISIONS.includes(name) && !usesDivider(inst)) return perRegister;
  if (inst.type.isVector) return listed(name, "vector") ?? Math.ceil(perRegister * 0.7);
  return listed(name, byConstant ? "const" : null) ?? Math.ceil(perRegister);
}
