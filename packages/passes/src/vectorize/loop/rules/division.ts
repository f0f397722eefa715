// Vector units seldom divide integers, but they do divide floats. If both operands have fewer bits than the float's
// significand, no quotient rounds up to the next whole number, so truncating it is exact. It cannot trap either.

import { BinaryOperator, Constant, type Value } from "sandbox-ir";
import { fitsSigned, fitsUnsigned } from "#analysis";
import { widen } from "../../shared/lanes.js";
import type { WideningRule } from "../step.js";

const FLOAT_BITS = 23;

export const widenDivision: WideningRule = (inst, step) => {
  // The back end multiplies by the reciprocal of a constant.
  if (!(inst instanceof BinaryOperator) || !inst.isIntDivRem || inst.rhs instanceof Constant) return null;
  const { b, lanes } = step;
  const { float, double, i32 } = b.context;
  const isSigned = inst.opcode === "sdiv" || inst.opcode === "srem";
  const fitIn = (bits: number, fits = isSigned ? fitsSigned : fitsUnsigned): boolean =>
    inst.operands.every((operand) => inst.type.scalarSizeInBits <= bits || fits(operand, bits));
  // A wider type holds the quotient of the least i32 and -1, and an i32 does not.
  const mostBits = isSigned && inst.type.scalarSizeInBits > 32 ? 31 : 32;
  if (!fitIn(mostBits) || step.stage.emission.uses("divide-integers")) return null;

  const integers = widen(i32, lanes);
  const floats = widen(fitIn(FLOAT_BITS) ? float : double, lanes);
  // Signed conversions are the cheaper ones.
  const convertsSigned = isSigned || fitIn(31);
  const isQuotient = inst.opcode === "udiv" || inst.opcode === "sdiv";
  const [given, divisor] = inst.operands.map((operand) => step.vector(operand));
  // A remainder uses the dividend twice, and even that of undef is less than the divisor.
  const dividend = isQuotient ? given : b.freeze(given);
  const toFloat = (vector: Value): Value =>
    b.cast(convertsSigned ? "sitofp" : "uitofp", b.intCast(vector, integers, isSigned), floats);
  const exact = b.cast(convertsSigned ? "fptosi" : "fptoui", b.fdiv(toFloat(dividend), toFloat(divisor)), integers);
  const quotient = b.intCast(exact, dividend.type, isSigned);
  return isQuotient ? quotient : b.sub(dividend, b.mul(quotient, divisor));
};
