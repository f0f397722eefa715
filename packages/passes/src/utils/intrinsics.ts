import { CallInst, type Value } from "sandbox-ir";
import { integerOf } from "./integers.js";

/** The name of the function that a value calls with `call`. It is empty for anything else. */
export function calleeName(value: Value): string {
  return value instanceof CallInst ? (value.calledFunction?.name ?? "") : "";
}

export const isLifetimeMarker = (value: Value): boolean => calleeName(value).startsWith("llvm.lifetime.");

/** Whether a value is a plain `memcpy`, `memmove` or `memset` that is not volatile. */
export function isPlainMemoryCall(value: Value): boolean {
  if (!/^llvm\.mem(cpy|move|set)\.p\d/.test(calleeName(value))) return false;
  const call = value as CallInst;
  return integerOf(call.getOperand(3)) === 0n && call.bundles.length === 0 && call.tailKind !== "musttail";
}
