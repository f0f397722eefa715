// Small readers of the IR that several analyses share.

import { CallBase, ConstantInt, type Metadata, type Value, ValueAsMetadata } from "sandbox-ir";

/** The intrinsic that a value calls, without `llvm.` and the types: `smax` or `vector.reduce.add`. */
export function intrinsicOf(value: Value): string | null {
  return value instanceof CallBase ? (value.intrinsicID?.slice("llvm.".length) ?? null) : null;
}

/** The unsigned value of a metadata operand that is an integer. */
export function metadataInteger(operand: Metadata | null | undefined): bigint | null {
  return operand instanceof ValueAsMetadata && operand.value instanceof ConstantInt ? operand.value.zextValue : null;
}
