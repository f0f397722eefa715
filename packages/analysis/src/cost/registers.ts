// How types are laid into a target's registers.

import { BinaryOperator, CmpInst, ShuffleVectorInst, type Type, type Value, VectorType } from "sandbox-ir";

const MASK_DEPTH = 4;
/** A name that is built anew must be hashed anew for each look-up. */
const INTEGER_NAMES = new Map([8, 16, 32, 64].map((bits) => [bits, `i${bits}`]));

export const powerOfTwoAbove = (n: number): number => (n <= 1 ? 1 : 2 ** (32 - Math.clz32(n - 1)));
export const lanesOf = (type: Type): number => (type instanceof VectorType ? type.numElements : 1);
export const isMask = (type: Type): boolean => type.isVector && type.scalarSizeInBits === 1;
export const inVectorRegister = (type: Type): boolean => type.isVector || type.isFPOrFPVector;

export class Registers {
  constructor(
    readonly scalarBits: number,
    readonly vectorBits: number,
  ) {}

  /** The width that a scalar or a lane has in a register. */
  bitsOf({ scalarType }: Type): number {
    return scalarType.isPointer ? this.scalarBits : Math.max(8, powerOfTwoAbove(scalarType.scalarSizeInBits));
  }

  /** The element type, as the keys of a cost table spell it. */
  nameOf(type: Type): string {
    return type.isFPOrFPVector
      ? type.scalarType.kind
      : (INTEGER_NAMES.get(this.bitsOf(type)) ?? `i${this.bitsOf(type)}`);
  }

  lanesIn(bits: number, type: Type): number {
    return Math.max(1, bits / this.bitsOf(type));
  }

  /** How many registers a value of this type takes. */
  count(type: Type): number {
    if (!type.isVector) return type.isInteger ? Math.ceil(type.scalarSizeInBits / this.scalarBits) : 1;
    return Math.ceil(lanesOf(type) / this.lanesIn(this.vectorBits, type));
  }

  /** The type in which a value is held. A mask has lanes as wide as those that were compared to make it. */
  heldAs(value: Value): Type {
    return (isMask(value.type) ? this.comparedType(value, MASK_DEPTH) : null) ?? value.type;
  }

  private comparedType(mask: Value, depth: number): Type | null {
    if (mask instanceof CmpInst) return mask.lhs.type;
    if (depth === 0) return null;
    if (mask instanceof BinaryOperator)
      return this.comparedType(mask.lhs, depth - 1) ?? this.comparedType(mask.rhs, depth - 1);
    const source = mask instanceof ShuffleVectorInst ? this.comparedType(mask.getOperand(0), depth - 1) : null;
    return source && mask.type.withScalarType(source.scalarType);
  }
}
