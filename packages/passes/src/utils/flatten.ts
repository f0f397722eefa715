// Turns an `if`, with or without an `else`, into selects.

import { type BasicBlock, BranchInst, eraseTogether, type Instruction, SelectInst, type Value } from "sandbox-ir";
import { dropUndefinedBehavior } from "#analysis";
import { builderBefore } from "./builder.js";
import { killDebugValue } from "./debug-info.js";

/** A triangle or a diamond of blocks. */
export interface Conditional {
  readonly head: BasicBlock;
  readonly join: BasicBlock;
  /** The one or two blocks between the head and the join. */
  readonly arms: readonly BasicBlock[];
  /** The instructions of the arms, which would run on both paths. */
  readonly body: readonly Instruction[];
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
  const through = (arms: BasicBlock[], join: BasicBlock): Conditional => {
    return { head, join, arms, body: arms.flatMap((arm) => arm.instructions.slice(0, -1)) };
  };
  if (afterLeft === right) return through([left], right);
  if (afterRight === left) return through([right], left);
  return afterLeft !== null && afterLeft === afterRight ? through([left, right], afterLeft) : null;
}

/** Moves an instruction to where it runs on more paths than it did. */
export function hoist(inst: Instruction, before: Instruction): void {
  inst.moveBefore(before);
  dropUndefinedBehavior(inst);
  // Its line would now seem to run on those paths too. A call needs a location, in case it is inlined.
  if (inst.opcode !== "call") inst.setDebugLoc(null);
}

/** Moves all of a block but its terminator to where it runs on more paths. The variables that it sets become unknown. */
export function hoistBlock(block: BasicBlock, before: Instruction): void {
  for (const inst of block.instructions) {
    for (const record of inst.debugRecords) {
      if (record.recordKind === "label") continue;
      record.moveTo({ before });
      if (record.recordKind !== "declare") killDebugValue(record);
    }
    if (!inst.isTerminator) hoist(inst, before);
  }
}

/** Moves the arms into the head, and turns the phis of the join into selects. The body must be safe to speculate. */
export function flattenConditional({ head, join, arms }: Conditional): void {
  const branch = head.terminator as BranchInst;
  const sources = branch.successors.map((block) => (block === join ? head : block));
  for (const arm of arms) hoistBlock(arm, branch);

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
