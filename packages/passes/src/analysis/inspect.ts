// Small readers of the IR that several analyses share.

import { CallBase, ConstantInt, type Metadata, type Value, ValueAsMetadata } from "sandbox-ir";

const TYPE_SUFFIXES = /(\.(p\d+|(nx)?v\d+[a-z]\w*|i\d+|b?f\d+|ppcf128))+$/;

/** The intrinsic that a value calls, without `llvm.` and the types: `smax` or `vector.reduce.add`. */
export function intrinsicOf(value: Value): string | null {
  const callee = value instanceof CallBase ? value.calledFunction : null;
  return callee?.isIntrinsic ? callee.name.slice("llvm.".length).replace(TYPE_SUFFIXES, "") : null;
}

/** The unsigned value of a metadata operand that is an integer. */
export function metadataInteger(operand: Metadata | null | undefined): bigint | null {
  return operand instanceof ValueAsMetadata && operand.value instanceof ConstantInt ? operand.value.zextValue : null;
}
