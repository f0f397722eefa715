// Each `…Obstacle` gives the reason why inlining would be wrong or is not understood, or null.

import {
  AllocaInst,
  type AttributeKind,
  CallBase,
  CallInst,
  FuncletPadInst,
  type Instruction,
  type IRFunction,
  type Module,
  type Type,
} from "sandbox-ir";
import { integerOf, stackSlots } from "../../utils/index.js";
import { attributeConflict, attributeThatNeedsACall } from "./attributes.js";

/** The starts of the names of intrinsics that speak of the frame in which they are called. */
const BOUND_TO_FRAME = `va_start localescape icall.branch.funnel returnaddress addressofreturnaddress frameaddress
  sponentry eh. gcroot stackprotector stacksave stackrestore swift. coro. call.preallocated
  experimental.deoptimize experimental.guard experimental.convergence`.split(/\s+/);
const SPECIAL_PARAMETERS: readonly AttributeKind[] = ["inalloca", "preallocated", "swifterror", "swiftasync"];

function instructionObstacle(inst: Instruction, callee: IRFunction): string | null {
  if (inst.opcode === "indirectbr" || inst.opcode === "callbr") return `it uses ${inst.opcode}`;
  if (inst instanceof FuncletPadInst) return "it has funclets";
  if (inst instanceof AllocaInst)
    return inst.isStaticAlloca && !inst.allocatedType.isScalable ? null : "its frame has no fixed size";
  if (!(inst instanceof CallBase)) return null;
  if (inst instanceof CallInst && inst.tailKind === "musttail") return "it has a musttail call";
  const attribute = (["returns_twice", "noduplicate"] as const).find((kind) => inst.hasFnAttr(kind));
  if (attribute !== undefined) return `it has a ${attribute} call`;
  // The caller may use convergence tokens, and then each of its convergent calls needs one.
  if (inst.hasFnAttr("convergent") && !callee.hasFnAttr("convergent")) return "it hides a convergent call";
  const id = inst.intrinsicID;
  return BOUND_TO_FRAME.some((start) => id?.startsWith(`llvm.${start}`)) ? `it calls ${id}` : null;
}

/** What keeps a function from being inlined anywhere. */
export function calleeObstacle(callee: IRFunction): string | null {
  const attribute = attributeThatNeedsACall(callee);
  if (attribute !== null) return `it is ${attribute}`;
  if (callee.isInterposable) return "the linker may replace it";
  if (callee.isVarArg) return "it is variadic";
  if (callee.prologueData !== null) return "it has prologue data";
  if (callee.blocks.some((block) => block.hasAddressTaken)) return "the address of one of its blocks is taken";
  for (const inst of callee.instructions) {
    const reason = instructionObstacle(inst, callee);
    if (reason !== null) return reason;
  }
  return null;
}

/** An estimate of the bytes that a copy of a function adds to its caller's frame. */
export function frameSizeOf(callee: IRFunction): number {
  const { dataLayout } = callee.parent as Module;
  let bytes = 0;
  for (const slot of stackSlots(callee)) {
    const size = dataLayout.getTypeAllocSize(slot.allocatedType) * Number(integerOf(slot.getOperand(0)));
    bytes += Math.max(size, slot.alignment);
  }
  for (const { attributes } of callee.args) {
    const copied = attributes.get("byval")?.type;
    if (copied !== undefined) bytes += dataLayout.getTypeAllocSize(copied);
  }
  return bytes;
}

function argumentObstacle(call: CallInst, callee: IRFunction): string | null {
  const { dataLayout } = call;
  for (const [i, arg] of callee.args.entries()) {
    const special = SPECIAL_PARAMETERS.find((kind) => call.paramHasAttr(i, kind));
    if (special !== undefined) return `an argument is ${special}`;
    if (!call.paramHasAttr(i, "byval")) continue;
    const type = arg.attributes.get("byval")?.type;
    if (type === undefined || type.isScalable || arg.type !== call.context.ptr || dataLayout.allocaAddressSpace !== 0)
      return "a byval argument cannot be copied";
    if (dataLayout.knownAllocSize(type) === null) return "the size of a byval argument needs a data layout";
  }
  return null;
}

/** The type of a function's `landingpad`s and `resume`s, which must all have the same. */
function exceptionTypeOf(fn: IRFunction): Type | null {
  for (const { firstNonPhi, terminator } of fn.blocks) {
    if (firstNonPhi?.opcode === "landingpad") return firstNonPhi.type;
    if (terminator?.opcode === "resume") return terminator.getOperand(0).type;
  }
  return null;
}

function exceptionObstacle(caller: IRFunction, callee: IRFunction): string | null {
  if (callee.personality === null || caller.personality === null) return null;
  if (callee.personality !== caller.personality) return "it has another personality";
  const theirs = exceptionTypeOf(callee);
  if (theirs === null) return null;
  return (exceptionTypeOf(caller) ?? theirs) === theirs ? null : "its exceptions have another type";
}

/** What keeps a function from being inlined at one call. */
export function siteObstacle(call: CallBase, caller: IRFunction, callee: IRFunction): string | null {
  if (!(call instanceof CallInst)) return `it is called by ${call.opcode}`;
  // Splitting moves a coroutine's slots and values into its frame, which the callee may free and then outlive.
  if (caller.hasFnAttr("presplitcoroutine")) return "the caller is a coroutine that is not split yet";
  if (call.hasFnAttr("noinline")) return "the call is noinline";
  if (call.tailKind === "musttail") return "the call is musttail";
  if (call.bundles.length > 0) return "the call has an operand bundle";
  if (call.callingConv !== callee.callingConv) return "the call has another calling convention";
  if (callee.gc !== null && callee.gc !== caller.gc) return "it has another garbage collector";
  return argumentObstacle(call, callee) ?? exceptionObstacle(caller, callee) ?? attributeConflict(caller, callee);
}
