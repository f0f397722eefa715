// Each function here gives the reason why inlining would be wrong or is not understood, or null.

import {
  AllocaInst,
  type AttributeKind,
  CallBase,
  CallInst,
  FuncletPadInst,
  type Instruction,
  type IRFunction,
} from "sandbox-ir";

/** A caller may be recursive, so its frame must not grow without bound. */
const MAX_FRAME_BYTES = 4096;
const BOUND_TO_FRAME =
  /^llvm\.(va_start|localescape|icall\.branch\.funnel|(addressof)?returnaddress|frameaddress|sponentry|eh\.|gcroot|stackprotector|stack(save|restore)|swift\.|coro\.|call\.preallocated|experimental\.(deoptimize|guard|convergence))/;
/** These change what a body means or how it is compiled, so caller and callee must agree on them. */
const MODES =
  /^(sanitize_|ssp|strictfp|safestack|shadowcallstack|null_pointer_is_valid|speculative_load_hardening|noimplicitfloat|noprofile|noredzone|vscale_range|disable_sanitizer_instrumentation|nosanitize_)/;
const HARMLESS_KEYS = ["frame-pointer", "stack-protector-buffer-size", "tune-cpu", "probe-stack"];
const SPECIAL_PARAMETERS: readonly AttributeKind[] = ["inalloca", "preallocated", "swifterror", "swiftasync"];

function instructionObstacle(inst: Instruction): string | null {
  if (inst.opcode === "indirectbr" || inst.opcode === "callbr") return `it uses ${inst.opcode}`;
  if (inst instanceof FuncletPadInst) return "it has funclets";
  if (inst instanceof AllocaInst)
    return inst.isStaticAlloca && inst.allocationSize !== null ? null : "its frame has no fixed size";
  if (!(inst instanceof CallBase)) return null;
  if (inst instanceof CallInst && inst.tailKind === "musttail") return "it has a musttail call";
  const attribute = (["returns_twice", "noduplicate"] as const).find((kind) => inst.hasFnAttr(kind));
  if (attribute !== undefined) return `it has a ${attribute} call`;
  const { name } = inst.calledOperand;
  return BOUND_TO_FRAME.test(name) ? `it calls ${name}` : null;
}

/** What keeps a function from being inlined anywhere. */
export function calleeObstacle(callee: IRFunction): string | null {
  const attribute = (["noinline", "optnone", "naked", "presplitcoroutine", "returns_twice"] as const).find((kind) =>
    callee.hasFnAttr(kind),
  );
  if (attribute !== undefined) return `it is ${attribute}`;
  if (callee.isInterposable) return "the linker may replace it";
  if (callee.isVarArg) return "it is variadic";
  if (callee.prologueData !== null) return "it has prologue data";
  if (callee.blocks.some((block) => block.hasAddressTaken)) return "the address of one of its blocks is taken";
  let frame = 0;
  for (const inst of callee.instructions) {
    const reason = instructionObstacle(inst);
    if (reason !== null) return reason;
    if (inst instanceof AllocaInst) frame += inst.allocationSize ?? 0;
  }
  return frame > MAX_FRAME_BYTES ? `its frame has more than ${MAX_FRAME_BYTES} bytes` : null;
}

function modesOf(fn: IRFunction): string {
  const modes = fn.attributes.fn.filter((attribute) => {
    if (attribute.kind !== "string") return MODES.test(attribute.kind);
    return !HARMLESS_KEYS.includes(attribute.key) && attribute.key !== "min-legal-vector-width";
  });
  return String(modes);
}

/** Without the attribute, a function may need vectors of any width. */
const vectorWidthOf = (fn: IRFunction): number =>
  Number(fn.attributes.fn.getString("min-legal-vector-width") ?? Number.POSITIVE_INFINITY);

/** What keeps a function from being inlined at one call. */
export function siteObstacle(call: CallBase, caller: IRFunction, callee: IRFunction): string | null {
  if (!(call instanceof CallInst)) return `it is called by ${call.opcode}`;
  if (call.hasFnAttr("noinline")) return "the call is noinline";
  if (call.tailKind === "musttail") return "the call is musttail";
  if (call.bundles.length > 0) return "the call has an operand bundle";
  if (call.callingConv !== callee.callingConv) return "the call has another calling convention";
  for (const [i, arg] of callee.args.entries()) {
    const special = SPECIAL_PARAMETERS.find((kind) => call.paramHasAttr(i, kind));
    if (special !== undefined) return `an argument is ${special}`;
    if (!call.paramHasAttr(i, "byval")) continue;
    const { dataLayout } = call;
    const type = arg.attributes.get("byval")?.type;
    const isPlain = type !== undefined && !type.isScalable && dataLayout.getTypeAllocSize(type) <= MAX_FRAME_BYTES;
    if (!isPlain || arg.type !== call.context.ptr || dataLayout.allocaAddressSpace !== 0)
      return "a byval argument cannot be copied";
  }
  if (callee.gc !== null && callee.gc !== caller.gc) return "it has another garbage collector";
  if (callee.personality !== null && (caller.personality ?? callee.personality) !== callee.personality)
    return "it has another personality";
  if (vectorWidthOf(callee) > vectorWidthOf(caller)) return "it needs wider vectors than the caller";
  return modesOf(caller) === modesOf(callee)
    ? null
    : "its target, sanitizer or floating-point attributes differ from the caller's";
}
