// Which instructions have a vector form that works lane by lane. The facts themselves are in `inst.facts`.

import { BinaryOperator, CallInst, CastInst, CmpInst, Instruction, SelectInst, type Value } from "sandbox-ir";
import { elementsOf, isLaneType } from "./lanes.js";

const INTRINSICS = new Set(
  [
    "smin smax umin umax abs sadd.sat uadd.sat ssub.sat usub.sat ctlz cttz ctpop fshl fshr bswap bitreverse",
    "minnum maxnum minimum maximum fma fmuladd sqrt fabs copysign floor ceil trunc rint nearbyint round roundeven",
  ].flatMap((names) => names.split(" ").map((name) => `llvm.${name}`)),
);

/** These only copy bits, or convert an integer. Any other floating-point operation may choose the payload of a NaN. */
const EXACT_ON_FLOATS = ["load", "phi", "select", "fneg", "bitcast", "sitofp", "uitofp", "llvm.fabs", "llvm.copysign"];

/** Whether an instruction's operands fix its result. If they do not, two copies of it may give different values. */
export function isDeterministic(inst: Instruction): boolean {
  if (inst.opcode === "freeze" || inst.fastMathFlags.some((flag) => flag !== "nnan" && flag !== "ninf")) return false;
  return !inst.type.isFPOrFPVector || EXACT_ON_FLOATS.includes(inst.facts.name);
}

/** The vector unit of 32-bit ARM flushes denormal floats to zero, which its scalar unit does not do. */
function losesDenormalsInVector(inst: Instruction): boolean {
  const computes = inst instanceof BinaryOperator || inst instanceof CmpInst || inst instanceof CallInst;
  if (!computes || inst.getOperand(0).type.kind !== "float" || inst.isFast) return false;
  return /^(arm(?!64)|thumb|xscale)/.test(inst.module?.targetTriple ?? "");
}

/** A key that is equal for instructions that can be lanes of one vector instruction. Null if there is no vector form. */
export function shapeOf(value: Value): string | null {
  if (!(value instanceof Instruction) || !isLaneType(value.type) || losesDenormalsInVector(value)) return null;
  if (value instanceof BinaryOperator || value.opcode === "fneg") return value.opcode;
  if (value instanceof CallInst) {
    const { name } = value.facts;
    return INTRINSICS.has(name) && value.bundles.length === 0 && !value.hasFnAttr("strictfp") ? name : null;
  }
  if (!(value instanceof CastInst || value instanceof CmpInst || value instanceof SelectInst)) return null;
  const { type } = value.getOperand(0);
  if (!isLaneType(type) || elementsOf(type) !== elementsOf(value.type)) return null;
  // `a < b` and `b > a` are one shape.
  const predicate = value instanceof CmpInst ? [value.predicate, value.swappedPredicate].sort()[0] : "";
  return `${value.opcode} ${type} ${predicate}`;
}

/** The operands that become vectors. */
export function laneOperands(inst: Instruction): Value[] {
  if (!(inst instanceof CallInst)) return inst.operands;
  const { scalarOperands } = inst.facts;
  return inst.args.filter((_, index) => !scalarOperands.includes(index));
}
