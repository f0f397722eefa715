import type { ArrayType, IntegerType, PointerType, VectorType } from "./derived-types.js";
import type { Type } from "./type.js";

/** The number of elements of a struct, array or vector (per `vscale`), and 0 for any other type. */
export function elementCount(type: Type): number {
  if (type.kind === "struct") return type.parts.length;
  return type.kind === "array" || type.kind === "vector" ? (type as ArrayType | VectorType).numElements : 0;
}

/** The type of one element of a struct, array or vector. */
export function elementType(type: Type, index: number): Type {
  return type.parts[type.kind === "struct" ? index : 0];
}

/** Whether both are scalars, or both are vectors of one length. */
export function sameShape(a: Type, b: Type): boolean {
  if (a.kind !== "vector" || b.kind !== "vector") return a.kind !== "vector" && b.kind !== "vector";
  return elementCount(a) === elementCount(b) && a.isScalable === b.isScalable;
}

/** The address space of a pointer or a vector of pointers. */
export function addressSpaceOf(type: Type): number {
  return (type.scalarType as PointerType).addressSpace;
}

/** The width of an integer, or of the lanes of a vector of integers. */
export function bitWidthOf(type: Type): number {
  return (type.scalarType as IntegerType).bitWidth;
}
