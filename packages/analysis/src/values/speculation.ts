import {
  AllocaInst,
  Argument,
  type AttributeKind,
  AttributeSet,
  BinaryOperator,
  CallBase,
  CallInst,
  Constant,
  ConstantInt,
  ConstantVector,
  type DataLayout,
  GlobalVariable,
  type Instruction,
  type IRFunction,
  LoadInst,
  type Opcode,
  type Value,
} from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { addressOf } from "../memory/address.js";
import { memoryLocation } from "../memory/memory.js";
import { objectSize } from "../memory/objects.js";

/** Beside the operations that work lane by lane, these only rearrange their operands. */
const REARRANGING: readonly Opcode[] = [
  "bitcast",
  "extractelement",
  "insertelement",
  "shufflevector",
  "extractvalue",
  "insertvalue",
];
/** A sanitizer would report an access that the program never made. */
const SANITIZERS: readonly AttributeKind[] = ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"];
/** Breaking these is undefined behaviour, where breaking `nonnull` or `range` only gives poison. */
const BINDING_ATTRIBUTES: readonly AttributeKind[] = ["noundef", "dereferenceable", "dereferenceable_or_null"];
/** A call does nothing and risks nothing for these: they say how a value is passed, or give poison when broken. */
const HARMLESS_ATTRIBUTES: readonly AttributeKind[] = [
  ...(["zeroext", "signext", "noext", "inreg", "immarg", "elementtype"] as const),
  ...(["nonnull", "align", "range", "nofpclass"] as const),
];
/** Promises about the callee's own conduct. Those that it declares hold at every call. */
const CONDUCT_ATTRIBUTES: readonly AttributeKind[] = ["captures", "nofree", "readnone", "readonly", "returned"];
/** What a call may say of itself without promising anything that could hold on some paths only. */
const CALL_HINTS: readonly AttributeKind[] = [
  "alwaysinline",
  "noinline",
  "cold",
  "hot",
  "builtin",
  "nobuiltin",
  "nomerge",
];
const HARMLESS_METADATA = ["dbg", "annotation", "range", "nonnull", "align", "fpmath", "prof"];

/**
 * Whether an instruction can run, with any values of its operands, where it would not have. Whoever moves
 * it must call `dropUndefinedBehavior`, and if it reads memory, see that nothing on the way writes that.
 */
export function isSafeToSpeculate(inst: Instruction): boolean {
  if (inst instanceof LoadInst) return isSafeLoad(inst);
  if (inst instanceof CallInst) return isSafeCall(inst);
  if (inst instanceof BinaryOperator && inst.isIntDivRem) return cannotTrap(inst);
  return inst.facts.laneWise || REARRANGING.includes(inst.opcode);
}

function isSafeLoad(load: LoadInst): boolean {
  const fn = load.function;
  const { pointer, size } = memoryLocation(load);
  if (fn === null || size === null || !load.isUnordered) return false;
  return !isSanitized(load) && isDereferenceable(pointer, size, load.alignment, fn);
}

export const isSanitized = (inst: Instruction): boolean => SANITIZERS.some((kind) => inst.function?.hasFnAttr(kind));

/** `speculatable` speaks of the callee's body. It does not cover getting there, as by copying a `byval` argument. */
function isSafeCall(call: CallInst): boolean {
  const callee = call.calledFunction;
  if (!callee?.hasFnAttr("speculatable") || callee.linkage === "extern_weak") return false;
  if (call.callingConv !== callee.callingConv || call.tailKind === "musttail" || call.bundles.length > 0) return false;
  if (call.mayHaveSideEffects || call.hasFnAttr("convergent") || call.hasFnAttr("returns_twice")) return false;
  const [own, declared] = [call.attributes, callee.attributes];
  const ownAreSafe = (set: AttributeSet, ofCallee: AttributeSet): boolean =>
    addsOnly(set.without(...BINDING_ATTRIBUTES), ofCallee, HARMLESS_ATTRIBUTES);
  const declaredAreSafe = (set: AttributeSet): boolean =>
    addsOnly(set.without(...CONDUCT_ATTRIBUTES), AttributeSet.EMPTY, HARMLESS_ATTRIBUTES);
  return (
    [declared.ret, ...declared.params].every(declaredAreSafe) &&
    addsOnly(own.fn, declared.fn, CALL_HINTS) &&
    ownAreSafe(own.ret, declared.ret) &&
    own.params.every((set, index) => ownAreSafe(set, declared.param(index)))
  );
}

/** Whether each attribute of `set` is also in `base`, is of one of these kinds, or is a target's string. */
function addsOnly(set: AttributeSet, base: AttributeSet, kinds: readonly AttributeKind[]): boolean {
  return [...set].every((each) => each.kind === "string" || kinds.includes(each.kind) || base.with(each).equals(base));
}

/** Only a constant divisor will do: known bits say nothing about poison, and dividing by it is undefined. */
function cannotTrap({ opcode, rhs }: BinaryOperator): boolean {
  const splat = rhs instanceof Constant && rhs.type.isVector ? rhs.splatValue : rhs;
  const lanes = splat === null && rhs instanceof ConstantVector ? rhs.elements : [splat];
  const isSigned = opcode === "sdiv" || opcode === "srem";
  return lanes.every((lane) => lane instanceof ConstantInt && !lane.isZero && !(isSigned && lane.isMinusOne));
}

/** Drops the metadata and call attributes that may hold only on the paths where the instruction used to run. */
export function dropUndefinedBehavior(inst: Instruction): void {
  for (const { kind } of inst.metadata) if (!HARMLESS_METADATA.includes(kind)) inst.setMetadata(kind, null);
  if (!(inst instanceof CallBase)) return;
  let attributes = inst.attributes.without("ret", ...BINDING_ATTRIBUTES);
  for (let i = 0; i < inst.numArgs; i++) attributes = attributes.without(i, ...BINDING_ATTRIBUTES);
  if (!attributes.equals(inst.attributes)) inst.setAttributes(attributes);
}

/** Whether `size` bytes at a pointer can be read, with that alignment, wherever in `fn` the pointer is available. */
export function isDereferenceable(pointer: Value, size: number, alignment: number, fn: IRFunction): boolean {
  const layout = fn.parent?.dataLayout;
  if (layout === undefined) return false;
  const { base, offset, terms } = addressOf(pointer, layout);
  const extent = readableExtent(base, layout);
  if (extent === null || terms.length > 0 || !staysInside(pointer, base, extent.size, layout)) return false;
  return offset + BigInt(size) <= extent.size && alignment <= extent.alignment && offset % BigInt(alignment) === 0n;
}

/** An `inbounds` step outside the object is poison even if a later one comes back, and so may be a variable index. */
function staysInside(pointer: Value, base: Value, size: number, layout: DataLayout): boolean {
  for (let step = pointer as Instruction; step !== base; step = step.getOperand(0) as Instruction) {
    const indices = step.operands.slice(1);
    const { offset } = addressOf(step, layout);
    const small = (index: Value): boolean =>
      index instanceof ConstantInt && index.sextValue >= 0n && index.sextValue <= size;
    if (offset < 0n || offset > size || !indices.every(small)) return false;
  }
  return true;
}

interface Extent {
  readonly size: number;
  readonly alignment: number;
}

/** How much can be read at a pointer, anywhere in the function, and how the pointer is aligned. */
export function readableExtent(base: Value, layout: DataLayout): Extent | null {
  const extent = (size: number | null, alignment: number): Extent | null =>
    size === null ? null : { size, alignment };
  if (base instanceof Argument) {
    const { attributes } = base;
    const copy = attributes.get("byval")?.type;
    const alignment = attributes.get("align")?.value ?? 1;
    if (copy !== undefined) return extent(copy.isScalable ? null : layout.knownStoreSize(copy), alignment);
    const bytes = attributes.get("dereferenceable")?.bytes;
    return bytes === undefined || mayBeFreed(base) ? null : { size: Number(bytes), alignment };
  }
  if (base instanceof AllocaInst)
    return extent(base.isStaticAlloca && !base.isSwiftError ? base.allocationSize : null, base.alignment);
  if (!(base instanceof GlobalVariable) || base.linkage === "extern_weak" || !base.valueType.isSized) return null;
  const alignment = base.alignment ?? (layout.isStated ? layout.getABITypeAlign(base.valueType) : 1);
  return extent(objectSize(base, layout) ?? layout.knownStoreSize(base.valueType), alignment);
}

/** Whether a function's body may free memory, or let another thread know that it can. */
const mayCauseFreeing = defineAnalysis("body and module", (fn) =>
  fn.instructions.some((inst) => {
    if (!(inst instanceof CallBase)) return inst.isAtomic || inst.isVolatile;
    return !inst.hasFnAttr("nofree") || !inst.hasFnAttr("nosync");
  }),
);

/** `dereferenceable` is taken to speak of the function's start only, which is the weaker of its two readings. */
function mayBeFreed({ parent }: Argument): boolean {
  const effects = parent.attributes.fn.get("memory")?.effects;
  const readsOnly = effects !== undefined && Object.values(effects).every((effect) => !effect.includes("write"));
  return !readsOnly && !(parent.hasFnAttr("nofree") && parent.hasFnAttr("nosync")) && mayCauseFreeing(parent);
}

/** Whether control always goes on from an instruction, to the next one or to a successor. */
export function transfersExecution(inst: Instruction): boolean {
  return inst.opcode !== "ret" && inst.opcode !== "unreachable" && !inst.mayThrow && inst.willReturn;
}
