import { Constant, ConstantInt, type Type, type Value } from "sandbox-ir";

/** The unsigned number that a value is, alone or in every lane. */
export function integerOf(value: Value): bigint | null {
  if (value instanceof ConstantInt) return value.zextValue;
  const lane = value.type.isVector && value instanceof Constant ? value.splatValue : null;
  return lane instanceof ConstantInt ? lane.zextValue : null;
}

/** The bits of an integer, or of one lane. */
export const widthOf = (value: Value): number => value.type.scalarSizeInBits;

/** The number whose lowest `count` bits are set. */
export const lowBits = (count: number): bigint => (1n << BigInt(count)) - 1n;

/** A constant of an integer or vector type, from a number that wraps. */
export function wrapped(type: Type, value: bigint): Constant {
  return ConstantInt.get(type, BigInt.asUintN(type.scalarSizeInBits, value));
}

/** The position of the highest set bit. */
export const log2 = (value: bigint): bigint => BigInt(value.toString(2).length - 1);
