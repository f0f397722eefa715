// Turns an `if`, with or without an `else`, into selects.

import { type BasicBlock, BranchInst, eraseTogether, type Instruction, SelectInst, type Value } from "sandbox-ir";
import { dropUndefinedBehavior, isSafeToSpeculate } from "#analysis";
import { builderBefore } from "./builder.js";
import { forgetValue } from "./debug-info.js";

export interface Conditional {
  readonly head: BasicBlock;
  readonly join: BasicBlock;
  /** The one or two blocks between the head and the join. */
  readonly arms: readonly BasicBlock[];
}

/** Where a block goes on to, if it could be an arm. */
function afterArm(block: BasicBlock): BasicBlock | null {
  const branch = block.terminator;
  if (branch?.opcode !== "br" || branch.numOperands !== 1 || branch.getMetadata("llvm.loop") !== null) return null;
  if (block.singlePredecessor === null || block.front?.opcode === "phi" || block.isEHPad) return null;
  return block.hasAddressTaken ? null : branch.successors[0];
}

/** The triangle or diamond that starts at a block. */
export function conditionalAt(head: BasicBlock): Conditional | null {
  const branch = head.terminator;
  if (!(branch instanceof BranchInst) || !branch.isConditional || branch.getMetadata("llvm.loop") !== null) return null;
  const [left, right] = branch.successors;
  const [afterLeft, afterRight] = [afterArm(left), afterArm(right)];
  if (afterLeft === right) return { head, join: right, arms: [left] };
  if (afterRight === left) return { head, join: left, arms: [right] };
  return afterLeft !== null && afterLeft === afterRight ? { head, join: afterLeft, arms: [left, right] } : null;
}

/** The instructions that would run whether or not their arm is taken. */
export const bodyOf = ({ arms }: Conditional): Instruction[] => arms.flatMap((arm) => arm.instructions.slice(0, -1));

/** The first instruction that must not run unless its arm is taken. */
export const obstacleIn = (body: readonly Instruction[]): Instruction | undefined =>
  body.find((inst) => !isSafeToSpeculate(inst));

/** Moves an instruction to where it runs on more paths than it did. */
export function speculate(inst: Instruction, before: Instruction): void {
  inst.moveBefore(before);
  dropUndefinedBehavior(inst);
  // Its line would now seem to run on those paths too. A call needs a location, in case it is inlined.
  if (inst.opcode !== "call") inst.setDebugLoc(null);
}

export function flatten({ head, join, arms }: Conditional): void {
  const branch = head.terminator as BranchInst;
  const sources = branch.successors.map((block) => (block === join ? head : block));
  for (const inst of arms.flatMap((arm) => arm.instructions)) {
    for (const record of inst.debugRecords) {
      if (record.recordKind === "label") continue;
      record.moveTo({ before: branch });
      // Which value the variable has now depends on the condition.
      if (record.recordKind !== "declare") forgetValue(record);
    }
    if (!inst.isTerminator) speculate(inst, branch);
  }

  const b = builderBefore(branch);
  for (const phi of join.phis) {
    const [ifTrue, ifFalse] = sources.map((source) => phi.getIncomingValueForBlock(source) as Value);
    const value =
      ifTrue === ifFalse ? ifTrue : b.select(branch.condition as Value, ifTrue, ifFalse, phi.name && `${phi.name}.sel`);
    if (value instanceof SelectInst && value.next === branch && ifTrue !== ifFalse) {
      for (const kind of ["prof", "unpredictable"]) value.setMetadata(kind, branch.getMetadata(kind));
    }
    if (arms.length === 2) phi.addIncoming(value, head);
    else phi.setIncomingValue(phi.getBasicBlockIndex(head), value);
  }
  b.br(join);
  branch.eraseFromParent();
  eraseTogether(arms);
}
