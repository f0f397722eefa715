import {
  AllocaInst,
  Argument,
  type AttributeKind,
  type AttributeSet,
  BinaryOperator,
  CallBase,
  CallInst,
  CastInst,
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
import { addressOf } from "../memory/address.js";
import { memoryLocation } from "../memory/memory.js";
import { objectSize } from "../memory/objects.js";

const HARMLESS: ReadonlySet<Opcode> = new Set<Opcode>([
  ...(["fneg", "icmp", "fcmp", "select", "freeze", "getelementptr"] as const),
  ...(["extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue"] as const),
]);
/** A sanitizer would report an access that the program never made. */
const SANITIZERS: readonly AttributeKind[] = ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"];
/** Breaking these is undefined behaviour, where breaking `nonnull` or `range` only gives poison. */
const BINDING_ATTRIBUTES: readonly AttributeKind[] = ["noundef", "dereferenceable", "dereferenceable_or_null"];
const HARMLESS_METADATA = ["dbg", "annotation", "range", "nonnull", "align", "fpmath", "prof"];

/**
 * Whether an instruction can run, with any values of its operands, where it would not have. Whoever
 * moves it must call `dropUndefinedBehavior`, and for a load, see that nothing on the way writes its memory.
 */
export function isSafeToSpeculate(inst: Instruction): boolean {
  if (inst instanceof BinaryOperator) return !/^[su](div|rem)$/.test(inst.opcode) || cannotTrap(inst);
  if (inst instanceof LoadInst) {
    const fn = inst.function;
    const { pointer, size } = memoryLocation(inst);
    if (fn === null || size === null || !inst.isUnordered || SANITIZERS.some((kind) => fn.hasFnAttr(kind)))
      return false;
    return isDereferenceable(pointer, size, inst.alignment, fn);
  }
  if (inst instanceof CallInst) {
    const callee = inst.calledFunction;
    if (!callee?.hasFnAttr("speculatable") || inst.hasFnAttr("convergent") || inst.bundles.length > 0) return false;
    const binds = (set: AttributeSet): boolean => BINDING_ATTRIBUTES.some((kind) => set.has(kind));
    if (binds(callee.attributes.ret) || callee.args.some((arg) => binds(arg.attributes))) return false;
    return !inst.mayHaveSideEffects && inst.tailKind !== "musttail" && inst.callingConv === callee.callingConv;
  }
  return inst instanceof CastInst || HARMLESS.has(inst.opcode);
}

/** Only a constant divisor will do: known bits say nothing about poison, and dividing by it is undefined. */
function cannotTrap({ opcode, rhs }: BinaryOperator): boolean {
  const splat = rhs instanceof Constant && rhs.type.isVector ? rhs.splatValue : rhs;
  const lanes = splat === null && rhs instanceof ConstantVector ? rhs.elements : [splat];
  return lanes.every((lane) => lane instanceof ConstantInt && !lane.isZero && !(opcode[0] === "s" && lane.isMinusOne));
}

/** Drops the metadata and call attributes that may hold only on the paths where the instruction used to run. */
export function dropUndefinedBehavior(inst: Instruction): void {
  for (const { kind } of inst.metadata) if (!HARMLESS_METADATA.includes(kind)) inst.setMetadata(kind, null);
  if (!(inst instanceof CallBase)) return;
  let attributes = inst.attributes.withRet(inst.attributes.ret.without(...BINDING_ATTRIBUTES));
  for (let i = 0; i < inst.numArgs; i++) {
    attributes = attributes.withParam(i, attributes.param(i).without(...BINDING_ATTRIBUTES));
  }
  if (!attributes.equals(inst.attributes)) inst.setAttributes(attributes);
}

/** Whether `size` bytes at a pointer can be read, with that alignment, wherever in `fn` the pointer is available. */
export function isDereferenceable(pointer: Value, size: number, alignment: number, fn: IRFunction): boolean {
  const layout = fn.parent?.dataLayout;
  if (layout === undefined) return false;
  const { base, offset, terms } = addressOf(pointer, layout);
  const extent = extentOf(base, layout);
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

function extentOf(base: Value, layout: DataLayout): { size: number; alignment: number } | null {
  if (base instanceof Argument) {
    const { attributes } = base;
    const copy = attributes.get("byval")?.type;
    const alignment = attributes.get("align")?.value ?? 1;
    if (copy !== undefined) return copy.isScalable ? null : { size: layout.getTypeStoreSize(copy), alignment };
    const bytes = attributes.get("dereferenceable")?.bytes;
    return bytes === undefined || mayBeFreed(base) ? null : { size: Number(bytes), alignment };
  }
  if (base instanceof AllocaInst) {
    const size = base.isStaticAlloca && !base.isSwiftError ? base.allocationSize : null;
    return size === null ? null : { size, alignment: base.alignment };
  }
  if (!(base instanceof GlobalVariable) || base.linkage === "extern_weak" || !base.valueType.isSized) return null;
  const size = objectSize(base, layout) ?? layout.getTypeStoreSize(base.valueType);
  return { size, alignment: base.alignment ?? layout.getABITypeAlign(base.valueType) };
}

/** `dereferenceable` is taken to speak of the function's start only, which is the weaker of its two readings. */
function mayBeFreed({ parent }: Argument): boolean {
  const effects = parent.attributes.fn.get("memory")?.effects;
  const readsOnly = effects !== undefined && Object.values(effects).every((effect) => !effect.includes("write"));
  return !readsOnly && !(parent.hasFnAttr("nofree") && parent.hasFnAttr("nosync"));
}

/** Whether control always goes on from an instruction, to the next one or to a successor. */
export function transfersExecution(inst: Instruction): boolean {
  return inst.opcode !== "ret" && inst.opcode !== "unreachable" && !inst.mayThrow && inst.willReturn;
}
