import { type BasicBlock, CallBase, InlineAsm, Instruction } from "sandbox-ir";
import { salvageDebugValues } from "./debug-info.js";
import { integerOf } from "./integers.js";
import { calledIntrinsic, isLifetimeMarker } from "./intrinsics.js";

/** Whether an instruction is there for its result alone. */
export function wouldBeTriviallyDead(inst: Instruction): boolean {
  if (inst.isTerminator || inst.isEHPad) return false;
  if (!(inst instanceof CallBase)) return !inst.mayHaveSideEffects;
  const callee = inst.calledOperand;
  if (callee instanceof InlineAsm && callee.hasSideEffects) return false;
  if (isLifetimeMarker(inst)) return inst.getOperand(0).kind === "poison";
  if (calledIntrinsic(inst) === "llvm.assume") return integerOf(inst.getOperand(0)) === 1n && inst.bundles.length === 0;
  return !inst.mayHaveSideEffects;
}

/** Whether an instruction has neither users nor an effect. */
export const isTriviallyDead = (inst: Instruction): boolean => !inst.hasUses && wouldBeTriviallyDead(inst);

/** Erases an instruction that has no users, and whatever was only there to feed it. */
export function eraseWithOperands(root: Instruction): void {
  const doomed = [root];
  for (const inst of doomed) {
    if (inst.isErased) continue;
    const { operands } = inst;
    salvageDebugValues(inst);
    inst.eraseFromParent();
    for (const operand of operands)
      if (operand instanceof Instruction && isTriviallyDead(operand)) doomed.push(operand);
  }
}

/** Erases the trivially dead instructions of some blocks, and whatever only they used. */
export function eraseDeadCodeIn(blocks: readonly BasicBlock[]): void {
  for (const inst of blocks.flatMap((block) => block.instructions))
    if (!inst.isErased && isTriviallyDead(inst)) eraseWithOperands(inst);
}
