// Which instructions have a vector form that works lane by lane. The facts themselves are in `inst.facts`.

import { BinaryOperator, CallInst, CmpInst, Instruction, type Value } from "sandbox-ir";
import { elementsOf, isLaneType } from "./lanes.js";

/** The second operand of these is a flag that makes one input poison. Lanes may differ in it. */
export const TAKE_POISON_FLAG = ["llvm.abs", "llvm.ctlz", "llvm.cttz"];

/** The vector unit of 32-bit ARM flushes denormal floats to zero, which its scalar unit does not do. */
function losesDenormalsInVector(inst: Instruction): boolean {
  const computes = inst instanceof BinaryOperator || inst instanceof CmpInst || inst instanceof CallInst;
  if (!computes || inst.getOperand(0).type.kind !== "float" || inst.isFast) return false;
  return /^(arm(?!64)|thumb|xscale)/.test(inst.module?.targetTriple ?? "");
}

/** A key that is equal for instructions that can be lanes of one vector instruction. Null if there is no vector form. */
export function shapeOf(value: Value): string | null {
  if (!(value instanceof Instruction) || !isLaneType(value.type) || losesDenormalsInVector(value)) return null;
  const { name, laneWise, scalarOperands } = value.facts;
  if (value instanceof BinaryOperator || name === "fneg" || name === "freeze") return name;
  // A vector of addresses is of use only to a gather.
  if (name === "getelementptr") return null;
  // A `bitcast` works lane by lane if it keeps their number, which is checked below.
  if (!(laneWise || name === "bitcast") || value.isTerminator) return null;
  if (value instanceof CallInst && (value.bundles.length > 0 || value.hasFnAttr("strictfp"))) return null;
  const types = laneOperands(value).map(({ type }) => type);
  if (!types.every((type) => isLaneType(type) && elementsOf(type) === elementsOf(value.type))) return null;
  // `a < b` and `b > a` are one shape.
  if (value instanceof CmpInst) return `${name} ${types[0]} ${[value.predicate, value.swappedPredicate].sort()[0]}`;
  const shared = TAKE_POISON_FLAG.includes(name) ? [] : scalarOperands.map((index) => value.getOperand(index).id);
  return `${name} ${types} ${shared}`;
}

/** The operands that become vectors. */
export function laneOperands(inst: Instruction): Value[] {
  if (!(inst instanceof CallInst)) return inst.operands;
  const { scalarOperands } = inst.facts;
  return inst.args.filter((_, index) => !scalarOperands.includes(index));
}
