import {
  AllocaInst,
  Argument,
  CallBase,
  Constant,
  ConstantInt,
  type DataLayout,
  GlobalValue,
  GlobalVariable,
  Instruction,
  IRError,
  type IRFunction,
  MemoryAccessInst,
  type MemoryLocationKind,
  type ModRef,
  type Module,
  type Value,
} from "sandbox-ir";
import { mayRepeat } from "../loops/loops.js";
import { intrinsicOf } from "../values/inspect.js";
import { type Address, addressOf, subtract, underlyingObject } from "./address.js";
import { scopesAreDisjoint, typesAreDisjoint } from "./alias-metadata.js";
import { type MemoryLocation, memoryLocation } from "./memory.js";
import { isIdentifiedObject, isLocalObject, mayEscape, objectSize, underlyingObjects } from "./objects.js";

/** `must` means the very same bytes, and `partial` that some but not all are the same. */
export type AliasResult = "no" | "may" | "partial" | "must";

export interface AliasOptions {
  /** The two may run in different iterations of a loop, where one instruction has different values. */
  readonly acrossIterations?: boolean;
}

type Located = MemoryLocation | MemoryAccessInst;

const READ = 1;
const WRITE = 2;
const MOD_REFS: readonly ModRef[] = ["none", "read", "write", "readwrite"];
/** The bits after which an address may wrap, on a target that the module does not state. */
const NARROWEST_INDEX = 16;
const SIZED_BY_THIRD_ARGUMENT = /^mem(cpy|move|set)(\.inline)?$/;

const locate = (what: Located): MemoryLocation => (what instanceof MemoryAccessInst ? memoryLocation(what) : what);

/** Answers from the live IR with a bounded amount of work, so one object serves across any edits. */
export class AliasAnalysis {
  /** @internal */
  constructor(private readonly module: Module) {}

  alias(first: Located, second: Located, { acrossIterations = false }: AliasOptions = {}): AliasResult {
    const [a, b] = [locate(first), locate(second)];
    if (a.size === 0 || b.size === 0) return "no";
    const layout = this.module.dataLayout;
    // An overlap that can be seen counts for more than metadata that denies it.
    const seen = compareAddresses(a, b, acrossIterations, layout);
    if (seen !== "may") return seen;
    const apart = inDistinctObjects(a, b, layout) || this.declaredApart(a.access, b.access, acrossIterations);
    return apart ? "no" : "may";
  }

  /** What an instruction may do to a location. Ordered atomics and fences count as writing everything. */
  modRef(inst: Instruction, where: Located, options: AliasOptions = {}): ModRef {
    return MOD_REFS[this.effect(inst, locate(where), options)];
  }

  mayRead(inst: Instruction, where: Located, options: AliasOptions = {}): boolean {
    return (this.effect(inst, locate(where), options) & READ) !== 0;
  }

  mayWrite(inst: Instruction, where: Located, options: AliasOptions = {}): boolean {
    return inst.mayWriteToMemory && (this.effect(inst, locate(where), options) & WRITE) !== 0;
  }

  private effect(inst: Instruction, location: MemoryLocation, options: AliasOptions): number {
    let effect = (inst.mayReadFromMemory ? READ : 0) | (inst.mayWriteToMemory ? WRITE : 0);
    if (inst instanceof CallBase) effect = this.callEffect(inst, effect, location, options);
    else if (inst instanceof MemoryAccessInst) {
      const ordered = inst.ordering !== null && inst.ordering !== "unordered";
      if (!ordered && this.alias(inst, location, options) === "no") return 0;
    }
    if ((effect & WRITE) === 0) return effect;
    const constant = underlyingObjects(location.pointer)?.every((o) => o instanceof GlobalVariable && o.isConstant);
    return constant ? effect & READ : effect;
  }

  private callEffect(call: CallBase, atMost: number, location: MemoryLocation, options: AliasOptions): number {
    if (atMost === 0) return 0;
    const { args } = call;
    const name = intrinsicOf(call);
    if (name === "assume" || name === "experimental.noalias.scope.decl") return 0;
    if (call.bundles.length > 0 || call.hasFnAttr("returns_twice")) return atMost | READ;
    if (this.declaredApart(call, location.access, options.acrossIterations ?? false)) return 0;

    const isPrivate = (object: Value): boolean =>
      object !== call &&
      !mayEscape(object) &&
      (name !== "stackrestore" || (object instanceof AllocaInst && object.isStaticAlloca));
    let effect = declaredEffect(call, "other") | declaredEffect(call, "errnomem");
    const objects = underlyingObjects(location.pointer);
    if (objects === null || objects.includes(call)) effect = atMost;
    else if (effect !== 0 && objects.every(isPrivate)) effect = 0;

    const length = name !== null && SIZED_BY_THIRD_ARGUMENT.test(name) ? args[2] : null;
    const size = length instanceof ConstantInt ? Number(length.zextValue) : null;
    const throughArguments = declaredEffect(call, "argmem");
    args.forEach((pointer, index) => {
      if (!pointer.type.isPtrOrPtrVector) return;
      const possible = effectOfPassing(call, index) ?? throughArguments & parameterEffect(call, index);
      if ((possible & ~effect) === 0) return;
      if (pointer.type.isVector || this.alias({ pointer, size }, location, options) !== "no") effect |= possible;
    });
    return effect;
  }

  private declaredApart(a: Instruction | undefined, b: Instruction | undefined, acrossIterations: boolean): boolean {
    if (a === undefined || b === undefined) return false;
    if (typesAreDisjoint(a, b) && !a.function?.hasFnAttr("sanitize_type")) return true;
    if (!scopesAreDisjoint(a, b)) return false;
    // A scope that is declared in a loop holds within one iteration only.
    if (!this.module.getFunction("llvm.experimental.noalias.scope.decl")?.hasUses) return true;
    return !acrossIterations && a.parent === b.parent;
  }
}

export function aliasAnalysis(fn: IRFunction): AliasAnalysis {
  if (fn.parent === null) throw new IRError(`cannot analyse ${fn.ref}: it is in no module`);
  return new AliasAnalysis(fn.parent);
}

function compareAddresses(
  a: MemoryLocation,
  b: MemoryLocation,
  acrossIterations: boolean,
  layout: DataLayout,
): AliasResult {
  if (a.size === null || b.size === null || underlyingObject(a.pointer) !== underlyingObject(b.pointer)) return "may";
  const isSame = (value: Value): boolean =>
    !(acrossIterations && value instanceof Instruction && (value.parent === null || mayRepeat(value.parent)));
  const [from, to] = [addressOf(a.pointer, layout), addressOf(b.pointer, layout)];
  if (from.base !== to.base || !isSame(from.base)) return "may";
  return compareRanges(subtract(to, from, isSame), BigInt(a.size), BigInt(b.size), layout);
}

/** Compares `sizeA` bytes at 0 with `sizeB` bytes at a distance. */
function compareRanges(distance: Address, sizeA: bigint, sizeB: bigint, layout: DataLayout): AliasResult {
  const { offset, terms, width } = distance;
  const areApart = (bits: number): boolean => {
    // Only a power of two survives wrapping, so the distance is known modulo the largest that divides all scales.
    const multiples = terms.reduce((all, { scale }) => all | scale, 1n << BigInt(bits));
    const period = multiples & -multiples;
    const gap = offset & (period - 1n);
    return gap >= sizeA && period - gap >= sizeB;
  };
  if (areApart(layout.isStated ? width : NARROWEST_INDEX)) return "no";
  if (terms.length > 0 || areApart(width)) return "may";
  return offset === 0n && sizeA === sizeB ? "must" : "partial";
}

function inDistinctObjects(a: MemoryLocation, b: MemoryLocation, layout: DataLayout): boolean {
  const [ofA, ofB] = [underlyingObjects(a.pointer), underlyingObjects(b.pointer)];
  if (ofA === null || ofB === null) return false;
  const tooSmall = (object: Value, { size }: MemoryLocation): boolean =>
    size !== null && (objectSize(object, layout) ?? size) < size;
  return ofA.every((x) =>
    ofB.every((y) => x !== y && (cannotReach(x, y) || cannotReach(y, x) || tooSmall(x, b) || tooSmall(y, a))),
  );
}

/** Whether `pointer`, which is not derived from `object` by offsets, cannot lead to it in another way. */
function cannotReach(pointer: Value, object: Value): boolean {
  if (isIdentifiedObject(pointer)) return isIdentifiedObject(object);
  if (!isLocalObject(object)) return false;
  if (pointer instanceof Argument || pointer instanceof GlobalValue) return true;
  const fromElsewhere =
    pointer instanceof Constant ||
    pointer instanceof CallBase ||
    (pointer instanceof Instruction && ["load", "inttoptr"].includes(pointer.opcode));
  return fromElsewhere && !mayEscape(object);
}

function declaredEffect(call: CallBase, where: MemoryLocationKind): number {
  let effect = READ | WRITE;
  for (const attributes of [call.attributes, call.calledFunction?.attributes]) {
    effect &= MOD_REFS.indexOf(attributes?.fn.get("memory")?.effects[where] ?? "readwrite");
  }
  return effect;
}

/** What the call itself does to an argument that is passed in memory, whatever the callee promises. Null for any other. */
function effectOfPassing(call: CallBase, index: number): number | null {
  if (call.paramHasAttr(index, "byval")) return READ;
  return call.paramHasAttr(index, "inalloca") || call.paramHasAttr(index, "preallocated") ? READ | WRITE : null;
}

function parameterEffect(call: CallBase, index: number): number {
  if (call.paramHasAttr(index, "readnone")) return 0;
  return (call.paramHasAttr(index, "writeonly") ? 0 : READ) | (call.paramHasAttr(index, "readonly") ? 0 : WRITE);
}
