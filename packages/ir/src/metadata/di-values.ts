// The values of debug-info fields: their ranges, and the names of enumerations and flags.

import type { DIField } from "./di-schema.js";

const POWERS_OF_TWO = Array.from({ length: 65 }, (_, bits) => 2 ** bits);

/** Numbers are kept as `number` where that is exact, so that equal ones are `===`. */
export function compactNumber(value: bigint | number): bigint | number {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Why a number does not fit a field, or null. */
export function rangeProblem(field: DIField, value: bigint | number): string | null {
  if (field.type === "wide") return null;
  const signed = field.type === "signed" || field.type === "bound";
  const limit = POWERS_OF_TWO[signed ? field.bits - 1 : field.bits];
  const min = signed ? -limit : 0;
  if (value >= min && value < limit) return null;
  return `'${field.name}' must be from ${BigInt(min)} to ${BigInt(limit) - 1n}, but is ${value}`;
}
