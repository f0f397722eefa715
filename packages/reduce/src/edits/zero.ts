import { Constant, PoisonValue, TargetExtType, type Type } from "sandbox-ir";

/** Zero, or `poison` for the few types that have none. */
export function zeroOf(type: Type): Constant {
  return type instanceof TargetExtType && !type.hasZeroInit ? PoisonValue.get(type) : Constant.getNullValue(type);
}
