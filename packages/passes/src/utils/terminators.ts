// Terminators that have fewer ways to go than they say.

import {
  type BasicBlock,
  BranchInst,
  CallInst,
  ConstantInt,
  type Instruction,
  InvokeInst,
  LandingPadInst,
  mergeBlockIntoPredecessor,
  removePredecessor,
  replaceTerminator,
  SwitchInst,
  UndefValue,
} from "sandbox-ir";
import { builderBefore } from "./builder.js";
import { eraseWithOperands, isTriviallyDead } from "./dead-code.js";

function jumpTo(terminator: Instruction, target: BasicBlock): true {
  const condition = terminator.getOperand(0) as Instruction;
  const jump = BranchInst.create(target);
  jump.setMetadata("llvm.loop", terminator.getMetadata("llvm.loop"));
  replaceTerminator(terminator, jump);
  if (condition.kind === "instruction" && isTriviallyDead(condition)) eraseWithOperands(condition);
  return true;
}

const isDeadEnd = (block: BasicBlock): boolean => block.front?.opcode === "unreachable";

function foldBranch(branch: BranchInst): boolean {
  const { condition } = branch;
  if (condition === null) return false;
  const [ifTrue, ifFalse] = branch.successors;
  if (condition instanceof ConstantInt) return jumpTo(branch, condition.isOne ? ifTrue : ifFalse);
  if (ifTrue === ifFalse || condition instanceof UndefValue || isDeadEnd(ifTrue)) return jumpTo(branch, ifFalse);
  return isDeadEnd(ifFalse) && jumpTo(branch, ifTrue);
}

function foldSwitch(inst: SwitchInst): boolean {
  const { condition, cases, defaultDest } = inst;
  if (condition instanceof ConstantInt) return jumpTo(inst, cases[inst.findCaseValue(condition)]?.dest ?? defaultDest);
  const distinct = cases.filter(({ dest }) => dest !== defaultDest);
  if (distinct.length === 0 || condition instanceof UndefValue) return jumpTo(inst, defaultDest);
  if (distinct.length > 1) return false;
  const [{ value, dest }] = distinct;
  const branch = BranchInst.createConditional(builderBefore(inst).icmp("eq", condition, value), dest, defaultDest);
  branch.setMetadata("llvm.loop", inst.getMetadata("llvm.loop"));
  replaceTerminator(inst, branch);
  return true;
}

/** Funclets are left alone, because their personalities may also catch faults of the hardware. */
function foldInvoke(invoke: InvokeInst): boolean {
  const { calledOperand, args, functionType, bundles, normalDest, unwindDest, name } = invoke;
  if (!invoke.hasFnAttr("nounwind") || !(unwindDest.firstNonPhi instanceof LandingPadInst)) return false;
  const catchesFaults = /_except_handler|__C_specific/.test(invoke.function?.personality?.name ?? "");
  if (catchesFaults || invoke.calledFunction?.isIntrinsic) return false;
  const b = builderBefore(invoke);
  const call = b.insert(CallInst.create(calledOperand, args, { functionType, bundles, flags: invoke.flags }));
  call.setCallingConv(invoke.callingConv);
  call.setAttributes(invoke.attributes);
  for (const { kind, node } of invoke.metadata)
    if (kind !== "prof" && kind !== "llvm.loop") call.setMetadata(kind, node);
  removePredecessor(unwindDest, invoke.parent as BasicBlock);
  b.br(normalDest);
  invoke.replaceWith(call);
  call.setName(name);
  return true;
}

/** Drops the edges that a block's terminator can never take. Returns whether it changed anything. */
export function foldTerminator({ terminator }: BasicBlock): boolean {
  if (terminator instanceof BranchInst) return foldBranch(terminator);
  if (terminator instanceof SwitchInst) return foldSwitch(terminator);
  return terminator instanceof InvokeInst && foldInvoke(terminator);
}

/** Appends a block's only successor to it, if nothing else leads there and `allows` does not object. */
export function mergeSuccessor({ terminator }: BasicBlock, allows?: (next: BasicBlock) => boolean): boolean {
  if (terminator?.opcode !== "br" || terminator.numOperands !== 1) return false;
  const next = terminator.getOperand(0) as BasicBlock;
  return next.singlePredecessor !== null && (allows?.(next) ?? true) && mergeBlockIntoPredecessor(next);
}
