// The values of debug-info fields: their ranges, and the names of enumerations and flags.

import type { DIField } from "./di-schema.js";
import type { Enumeration } from "./dwarf.js";

/** Numbers are kept as `number` where that is exact, so that equal ones are `===`. */
export function compactNumber(value: bigint | number): bigint | number {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Why a number does not fit a field, or null. */
export function rangeProblem(field: DIField, value: bigint | number): string | null {
  if (field.type === "wide") return null;
  const signed = field.type === "signed" || field.type === "bound";
  const limit = 2 ** (signed ? field.bits - 1 : field.bits);
  const min = signed ? -limit : 0;
  if (value >= min && value < limit) return null;
  return `'${field.name}' must be from ${BigInt(min)} to ${BigInt(limit) - 1n}, but is ${value}`;
}

/** The names of the flags in a value, and then the number that is left over, if any. */
export function splitFlags(names: Enumeration, value: number): (string | number)[] {
  const parts: (string | number)[] = [];
  let rest = value;
  for (const [name, bits] of names.entries()) {
    if (bits === 0 || (rest & bits) !== bits) continue;
    parts.push(name);
    rest = (rest & ~bits) >>> 0;
  }
  return rest !== 0 || parts.length === 0 ? [...parts, rest] : parts;
}
