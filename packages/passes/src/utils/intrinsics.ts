import { CallInst, type Value } from "sandbox-ir";
import { integerOf } from "./integers.js";

/** The intrinsic that a value calls with `call`, named without its types, or null. */
export function calledIntrinsic(value: Value): string | null {
  return value instanceof CallInst ? value.intrinsicID : null;
}

/** Whether a value is a call of `llvm.lifetime.start` or `llvm.lifetime.end`. */
export function isLifetimeMarker(value: Value): boolean {
  const id = calledIntrinsic(value);
  return id === "llvm.lifetime.start" || id === "llvm.lifetime.end";
}

/** Whether a value is a plain `memcpy`, `memmove` or `memset` that is not volatile. */
export function isPlainMemoryCall(value: Value): boolean {
  const id = calledIntrinsic(value);
  if (id !== "llvm.memcpy" && id !== "llvm.memmove" && id !== "llvm.memset") return false;
  const call = value as CallInst;
  return integerOf(call.getOperand(3)) === 0n && call.bundles.length === 0 && call.tailKind !== "musttail";
}
