// Loads and stores, plain or masked, under one description.

import { CallInst, type Instruction, LoadInst, StoreInst, type Type, type Value } from "sandbox-ir";

export interface Access {
  readonly inst: Instruction;
  readonly isWrite: boolean;
  readonly type: Type;
  /** A vector of pointers, for a gather or a scatter. */
  readonly pointer: Value;
  readonly mask: Value | null;
}

const MASKED_READS = ["llvm.masked.load", "llvm.masked.gather", "llvm.masked.expandload"];
const MASKED_WRITES = ["llvm.masked.store", "llvm.masked.scatter", "llvm.masked.compressstore"];

export function accessOf(inst: Instruction): Access | null {
  if (inst instanceof LoadInst || inst instanceof StoreInst)
    return {
      inst,
      isWrite: inst instanceof StoreInst,
      type: inst.accessType,
      pointer: inst.pointerOperand,
      mask: null,
    };
  if (!(inst instanceof CallInst) || inst.numArgs !== 3) return null;
  const { name } = inst.facts;
  const [first, second, third] = inst.args;
  if (MASKED_READS.includes(name)) return { inst, isWrite: false, type: inst.type, pointer: first, mask: second };
  return MASKED_WRITES.includes(name) ? { inst, isWrite: true, type: first.type, pointer: second, mask: third } : null;
}
