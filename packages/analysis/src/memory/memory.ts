// Memory locations, and the helpers that SandboxIR keeps in `Utils`.

import { type Instruction, MemoryAccessInst, ReturnInst, StoreInst, type Type, type Value } from "sandbox-ir";
import { pointerDifference, underlyingObject } from "./address.js";

export interface MemoryLocation {
  readonly pointer: Value;
  /** In bytes. Null means any part of the object, before or after the pointer. */
  readonly size: number | null;
  /** The instruction whose `!tbaa`, `!alias.scope` and `!noalias` apply. */
  readonly access?: Instruction;
}

/** What a load, a store, a `cmpxchg` or an `atomicrmw` touches. Null for any other instruction. */
export function memoryLocation(access: MemoryAccessInst): MemoryLocation;
export function memoryLocation(access: Instruction): MemoryLocation | null;
export function memoryLocation(access: Instruction): MemoryLocation | null {
  if (!(access instanceof MemoryAccessInst)) return null;
  const type = access.accessType;
  const size = type.isScalable ? null : access.dataLayout.knownStoreSize(type);
  return { pointer: access.pointerOperand, size, access };
}

/** The value that an instruction is about: what a store or a `ret` is given, and otherwise its result. */
export function expectedValue(inst: Instruction): Value | null {
  if (inst instanceof StoreInst) return inst.valueOperand;
  return inst instanceof ReturnInst ? inst.returnValue : inst;
}

/** The type of `expectedValue`, which is `void` for `ret void`. */
export function expectedType(inst: Instruction): Type {
  return (expectedValue(inst) ?? inst).type;
}

/** The size of `expectedType` in bits: 0 if it has none, and the least if it is scalable. */
export function numBits(inst: Instruction): number {
  const type = expectedType(inst);
  return type.isSized ? inst.dataLayout.getTypeSizeInBits(type) : 0;
}

/** The object that an access points into. */
export function memoryBase(access: MemoryAccessInst): Value {
  return underlyingObject(access.pointerOperand);
}

/** The number of bytes from the address of `a` up to that of `b`, if it is a constant. */
export function pointerDiffInBytes(a: MemoryAccessInst, b: MemoryAccessInst): number | null {
  const difference = pointerDifference(a.pointerOperand, b.pointerOperand, a.dataLayout);
  return difference !== null && Number.isSafeInteger(Number(difference)) ? Number(difference) : null;
}

/** Whether the address of `a` is known to be below that of `b`. */
export function atLowerAddress(a: MemoryAccessInst, b: MemoryAccessInst): boolean {
  return (pointerDiffInBytes(a, b) ?? 0) > 0;
}
