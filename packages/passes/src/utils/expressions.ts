// When two instructions compute the same value.

import {
  CallInst,
  CmpInst,
  ExtractValueInst,
  GetElementPtrInst,
  InsertValueInst,
  type Instruction,
  ShuffleVectorInst,
} from "sandbox-ir";

/** Whether the result follows from the operands alone, or from them and memory for a call that reads it. */
export function isExpression(inst: Instruction): boolean {
  if (inst.type.isVoid || inst.type.kind === "token" || inst.isTerminator || inst.isEHPad) return false;
  if (!(inst instanceof CallInst)) return inst.opcode !== "phi" && inst.opcode !== "alloca" && !inst.mayReadFromMemory;
  if (inst.mayWriteToMemory || inst.isInlineAsm || inst.tailKind === "musttail" || inst.bundles.length > 0)
    return false;
  if (inst.hasFnAttr("convergent") || inst.hasFnAttr("nomerge") || inst.hasFnAttr("strictfp")) return false;
  if (inst.hasRetAttr("noalias") || inst.args.some((_, i) => inst.paramHasAttr(i, "byval"))) return false;
  // A coroutine may be resumed on another thread, where even a call that reads no memory can differ.
  return !inst.function?.hasFnAttr("presplitcoroutine");
}

/** Equal expressions have equal hashes, in whichever order their operands are. */
export function hashExpression(inst: Instruction): number {
  let hash = inst.opcode.length;
  for (let i = inst.numOperands - 1; i >= 0; i--) {
    const mixed = Math.imul(inst.getOperand(i).id, 0x9e3779b1);
    hash = (hash + Math.imul(mixed ^ (mixed >>> 15), i < 2 ? 0x85ebca6b : 2 * i + 1)) | 0;
  }
  const extra = listOf(inst)?.reduce((sum, each) => (Math.imul(sum, 31) + each) | 0, 0) ?? 0;
  return (hash + extra) >>> 2;
}

/** The mask or the indices, which are not operands. */
function listOf(inst: Instruction): readonly number[] | null {
  if (inst instanceof ShuffleVectorInst) return inst.mask;
  return inst instanceof ExtractValueInst || inst instanceof InsertValueInst ? inst.indices : null;
}

/** Whether two instructions do the same to their operands, flags and metadata aside. */
export function areSameOperation(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || a.numOperands !== b.numOperands) return false;
  if (a instanceof CmpInst && b instanceof CmpInst) return a.predicate === b.predicate;
  if (a instanceof GetElementPtrInst && b instanceof GetElementPtrInst)
    return a.sourceElementType === b.sourceElementType;
  if (a instanceof CallInst && b instanceof CallInst) {
    return a.functionType === b.functionType && a.callingConv === b.callingConv && a.attributes.equals(b.attributes);
  }
  return listOf(a)?.join() === listOf(b)?.join();
}

/** Whether two expressions give the same result, flags and metadata aside. */
export function areSameExpression(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || a.numOperands !== b.numOperands) return false;
  if (a.operands.every((operand, i) => operand === b.getOperand(i)) && areSameOperation(a, b)) return true;
  const crossed = a.numOperands === 2 && a.getOperand(0) === b.getOperand(1) && a.getOperand(1) === b.getOperand(0);
  if (a instanceof CmpInst && b instanceof CmpInst) return crossed && a.predicate === b.swappedPredicate;
  return crossed && a.isCommutative;
}

/** The metadata that changes a result. The other kinds speak of the access, which the survivor still makes. */
const RESULT_METADATA = ["range", "nonnull", "align", "fpmath", "nofpclass", "noalias.addrspace"];

/** Leaves `kept` with only those promises about its result that `dropped`, whose users it gets, makes too. */
export function mergePromises(kept: Instruction, dropped: Instruction): void {
  kept.intersectFlags(dropped);
  for (const { kind, node } of kept.metadata) {
    if (RESULT_METADATA.includes(kind) && dropped.getMetadata(kind) !== node) kept.setMetadata(kind, null);
  }
}

/** These only copy bits, or convert an integer. Any other floating-point operation may choose the payload of a NaN. */
const EXACT_ON_FLOATS = new Set([
  ...["load", "phi", "select", "extractelement", "insertelement", "shufflevector", "extractvalue"],
  ...["fneg", "bitcast", "sitofp", "uitofp", "llvm.fabs", "llvm.copysign"],
]);
/** These give an arbitrary value for poison, or for a float that is out of range. */
const ARBITRARY = ["freeze", "llvm.lrint", "llvm.llrint", "llvm.lround", "llvm.llround"];

/** Whether two copies of a lane-wise instruction, a load or a phi are sure to give one value. */
export function isDeterministic(inst: Instruction): boolean {
  const { name } = inst.facts;
  if (ARBITRARY.includes(name) || inst.fastMathFlags.some((flag) => flag !== "nnan" && flag !== "ninf")) return false;
  return !inst.type.isFPOrFPVector || EXACT_ON_FLOATS.has(name);
}
