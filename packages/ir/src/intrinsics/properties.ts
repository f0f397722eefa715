import type { Intrinsic } from "./lookup.js";

const ASSOCIATIVE = /^llvm\.[su](max|min)$/;
const COMMUTATIVE =
  /^llvm\.((max|min)(num|imum|imumnum)|[su](max|min|add\.sat|(add|mul)\.with\.overflow|mul\.fix(\.sat)?)|fma|fmuladd)$/;

/** Whether its first two arguments may be swapped. */
export function isCommutativeIntrinsic({ name }: Intrinsic): boolean {
  return COMMUTATIVE.test(name);
}

export function isAssociativeIntrinsic({ name }: Intrinsic): boolean {
  return ASSOCIATIVE.test(name);
}
