// Finds the one operation, or the pair, that computes every lane of a bundle. Lanes that differ may
// be rewritten to match: a shift as a multiplication, a value as itself plus zero.

import {
  type BinaryOpcode,
  BinaryOperator,
  CallInst,
  CastInst,
  CmpInst,
  Constant,
  ConstantFP,
  ConstantInt,
  Instruction,
  type IRFlag,
  SelectInst,
  type Value,
} from "sandbox-ir";
import { intrinsicOf } from "#analysis";
import { allSame, elementsOf, groupBy, isLaneType } from "./lanes.js";

/** One lane's part in an operation. */
export interface Step {
  /** The lane's own opcode, or the one that it is rewritten to. */
  readonly opcode: string;
  readonly operands: readonly Value[];
  /** Null if the lane is passed through unchanged. */
  readonly source: Instruction | null;
  /** The flags that it may keep. Null means any, as for an identity. */
  readonly flags: readonly IRFlag[] | null;
  readonly commutes: boolean;
}

export interface Operation {
  /** `alternate` computes two opcodes and blends them. `partial` leaves some lanes as they are. */
  readonly form: "same" | "alternate" | "partial";
  readonly steps: readonly Step[];
}

const COMMUTATIVE_INTRINSICS = [
  "smin",
  "smax",
  "umin",
  "umax",
  "sadd.sat",
  "uadd.sat",
  "minnum",
  "maxnum",
  "minimum",
  "maximum",
  "fma",
  "fmuladd",
];
/** The second argument of these is a flag, which stays scalar. */
export const FLAGGED_INTRINSICS = ["abs", "ctlz", "cttz"];
const LANEWISE_INTRINSICS = new Set([
  ...COMMUTATIVE_INTRINSICS,
  ...FLAGGED_INTRINSICS,
  ...["ssub.sat", "usub.sat", "fshl", "fshr", "bswap", "bitreverse", "ctpop", "sqrt", "fabs", "copysign"],
  ...["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"],
]);

export const mayTrap = (opcode: string): boolean => /^[us](div|rem)$/.test(opcode);

/** These only copy bits, or convert an integer. Any other floating-point operation may choose the payload of a NaN. */
const EXACT_ON_FLOATS = ["load", "phi", "select", "fneg", "bitcast", "sitofp", "uitofp", "fabs", "copysign"];

/** Whether an instruction's operands fix its result. If they do not, two copies of it may give different values. */
export function isDeterministic(inst: Instruction): boolean {
  if (inst.opcode === "freeze" || inst.fastMathFlags.some((flag) => flag !== "nnan" && flag !== "ninf")) return false;
  return !inst.type.isFPOrFPVector || EXACT_ON_FLOATS.includes(intrinsicOf(inst) ?? inst.opcode);
}

/** The vector unit of 32-bit ARM flushes denormal floats to zero, which its scalar unit does not do. */
function losesDenormalsInVector(inst: Instruction): boolean {
  const computes = inst instanceof BinaryOperator || inst instanceof CmpInst || inst instanceof CallInst;
  if (!computes || inst.getOperand(0).type.kind !== "float" || inst.isFast) return false;
  return /^(arm(?!64)|thumb|xscale)/.test(inst.module?.targetTriple ?? "");
}

/** What an instruction does, such that equal answers can share a vector. Null if it has no vector form. */
export function shapeOf(value: Value): string | null {
  if (!(value instanceof Instruction) || !isLaneType(value.type) || losesDenormalsInVector(value)) return null;
  if (value instanceof BinaryOperator || value.opcode === "fneg") return value.opcode;
  if (value instanceof CallInst) {
    const name = intrinsicOf(value) ?? "";
    return LANEWISE_INTRINSICS.has(name) && value.bundles.length === 0 && !value.hasFnAttr("strictfp")
      ? `llvm.${name}`
      : null;
  }
  if (!(value instanceof CastInst || value instanceof CmpInst || value instanceof SelectInst)) return null;
  const { type } = value.getOperand(0);
  if (!isLaneType(type) || elementsOf(type) !== elementsOf(value.type)) return null;
  const predicate = value instanceof CmpInst ? [value.predicate, value.swappedPredicate].sort()[0] : "";
  return `${value.opcode} ${type} ${predicate}`;
}

/** The operands that become vectors. */
export function laneOperands(inst: Instruction): Value[] {
  if (!(inst instanceof CallInst)) return inst.operands;
  return FLAGGED_INTRINSICS.includes(intrinsicOf(inst) ?? "") ? [inst.getOperand(0)] : inst.args;
}

function stepOf(inst: Instruction, leader = inst): Step {
  const name = inst instanceof CallInst ? intrinsicOf(inst) : null;
  const operands = laneOperands(inst);
  const mirrored = inst instanceof CmpInst && inst.predicate !== (leader as CmpInst).predicate;
  return {
    opcode: name === null ? inst.opcode : `llvm.${name}`,
    operands: mirrored ? operands.reverse() : operands,
    source: inst,
    flags: inst.flags,
    commutes: name === null ? inst.isCommutative : COMMUTATIVE_INTRINSICS.includes(name),
  };
}

/** With `rewrite`, lanes may take a form that they were not written in. */
export function matchOperation(lanes: readonly Value[], rewrite: boolean): Operation | null {
  const [first] = lanes;
  if (shapeOf(first) !== null && allSame(lanes, shapeOf)) {
    return { form: "same", steps: lanes.map((lane) => stepOf(lane as Instruction, first as Instruction)) };
  }
  const binary = lanes.every(
    (lane): lane is BinaryOperator => lane instanceof BinaryOperator && shapeOf(lane) !== null && !mayTrap(lane.opcode),
  );
  const opcodes = binary ? [...new Set(lanes.map(({ opcode }) => opcode))].sort().join() : "";
  const alternate: Operation | null =
    binary && opcodes.split(",").length === 2 ? { form: "alternate", steps: lanes.map((lane) => stepOf(lane)) } : null;
  if (!rewrite || opcodes === "fadd,fsub") return alternate;
  const rewritten = partialNegation(lanes) ?? rewriteLanes(lanes);
  // Two opcodes are exact, so they beat a rewriting that merely passes some lanes through.
  return alternate !== null && rewritten?.form !== "same" && (opcodes === "add,sub" || rewritten === null)
    ? alternate
    : rewritten;
}

function passedThrough(opcode: string, operands: readonly Value[]): Step {
  // In `i1`, 1 is -1, whose square overflows.
  const flags = opcode === "mul" && operands[0].type.scalarSizeInBits === 1 ? [] : null;
  return { opcode, operands, source: null, flags, commutes: false };
}

function partialNegation(lanes: readonly Value[]): Operation | null {
  const isNegation = (lane: Value): lane is Instruction => lane instanceof Instruction && lane.opcode === "fneg";
  if (!lanes.some(isNegation)) return null;
  return {
    form: "partial",
    steps: lanes.map((lane) => (isNegation(lane) ? stepOf(lane) : passedThrough("fneg", [lane]))),
  };
}

/** The right operand that leaves the left one as it is. */
function identityOf(opcode: BinaryOpcode, { type }: Value): Constant | null {
  // No float is an exact identity, since arithmetic may change a NaN's bits. Those lanes are blended back.
  if (type.isFPOrFPVector) return opcode === "frem" ? null : ConstantFP.get(type, 1);
  if (mayTrap(opcode)) return null;
  return opcode === "and" ? Constant.getAllOnesValue(type) : ConstantInt.get(type, opcode === "mul" ? 1 : 0);
}

/** A lane written with another opcode, if it can be. Its flags do not carry over. */
function expressAs(opcode: BinaryOpcode, lane: Value): Step | null {
  if (!(lane instanceof BinaryOperator) || shapeOf(lane) === null) return null;
  if (lane.opcode === opcode) return stepOf(lane);
  const { lhs, rhs, type } = lane;
  let right: Value | null = opcode === "add" && lane.isDisjoint ? rhs : null;
  if (rhs instanceof ConstantInt) {
    const bits = rhs.bitWidth;
    if (opcode === "mul" && lane.opcode === "shl" && rhs.zextValue < bits)
      right = ConstantInt.get(type, 1n << rhs.zextValue);
    if (opcode === "add" && lane.opcode === "sub") right = ConstantInt.get(type, BigInt.asUintN(bits, -rhs.zextValue));
  }
  return right && { opcode, operands: [lhs, right], source: lane, flags: [], commutes: true };
}

function rewriteLanes(lanes: readonly Value[]): Operation | null {
  const present = groupBy(
    lanes.filter((lane): lane is BinaryOperator => lane instanceof BinaryOperator && shapeOf(lane) !== null),
    ({ opcode }) => opcode,
  );
  let best: { score: number; operation: Operation } | null = null;
  for (const opcode of present.keys()) {
    const identity = identityOf(opcode, lanes[0]);
    if (identity === null) continue;
    const steps = lanes.map((lane) => expressAs(opcode, lane) ?? passedThrough(opcode, [lane, identity]));
    const real = steps.filter(({ source }) => source !== null);
    // With constants on the right, the lanes that are passed through cost nothing.
    const free = real.every(({ operands }) => operands[1] instanceof Constant);
    if (!free && real.length * 2 < lanes.length) continue;
    // The outermost operation is the one whose operands look like the lanes that lack it.
    const others = new Set(steps.map(({ source, operands }) => (source === null ? shapeOf(operands[0]) : null)));
    const outermost = real.some(({ operands }) => shapeOf(operands[0]) !== null && others.has(shapeOf(operands[0])));
    const score =
      real.length + lanes.length * (4 * Number(real.length === lanes.length) + 2 * Number(free) + Number(outermost));
    if (best === null || score > best.score)
      best = { score, operation: { form: real.length === lanes.length ? "same" : "partial", steps } };
  }
  return best?.operation ?? null;
}
