import { ConstantInt, type Value } from "sandbox-ir";
import { fitsSigned, fitsUnsigned, knownBits } from "#analysis";

/** A shift by more than the narrow width would be poison there. */
function shiftsLessThan(amount: Value, bits: number): boolean {
  if (amount instanceof ConstantInt) return amount.zextValue < bits;
  const { width, zero } = knownBits(amount);
  return BigInt.asUintN(width, ~zero) < bits;
}

/** Whether the low `bits` of an operation's result follow from the low `bits` of its operands, by the same operation. */
export function canNarrow(name: string, operands: readonly Value[], bits: number): boolean {
  const [value, amount] = operands;
  switch (name) {
    case "add":
    case "sub":
    case "mul":
    case "and":
    case "or":
    case "xor":
    case "select":
      return true;
    case "shl":
      return shiftsLessThan(amount, bits);
    case "lshr":
      return shiftsLessThan(amount, bits) && fitsUnsigned(value, bits);
    case "ashr":
      return shiftsLessThan(amount, bits) && fitsSigned(value, bits);
    case "llvm.smin":
    case "llvm.smax":
    case "llvm.abs":
      return operands.every((operand) => fitsSigned(operand, bits));
    case "llvm.umin":
    case "llvm.umax":
      return operands.every((operand) => fitsUnsigned(operand, bits));
    default:
      return false;
  }
}
