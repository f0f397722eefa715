import { DATA } from "../core/changes.js";
import { splatInt } from "../core/constant-pool.js";
import { setField, setFlag, setFlags } from "../core/edits.js";
import { operandsOf } from "../core/node.js";
import { type AtomicData, type AtomicOrdering, atomicData, type GepData, gepData } from "../core/payloads.js";
import { addressSpaceOf } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { checkAlignment, editable, fail, graphOfType, nodeOf, ownType, usable } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { checkedAtomic, setAtomicData } from "./atomic-data.js";
import { isUnordered } from "./effects.js";
import { ALIGN_MASK, alignBits, alignOf, INALLOCA, INBOUNDS, SWIFTERROR, VOLATILE } from "./flags.js";
import { constantOffsetOf } from "./gep-offset.js";
import { Instruction } from "./instruction.js";
import { OPCODES } from "./opcodes.js";
import { type CreateOptions, createInstruction, layoutAt, NOWHERE, operandNodes } from "./position.js";
import { createVoid } from "./terminators.js";
import { gepIndexedType, gepResultType } from "./typing.js";

export interface AllocaOptions extends CreateOptions {
  /** The number of elements; one by default. */
  readonly arraySize?: Value;
  readonly align?: number;
  readonly addressSpace?: number;
}

const sized = (type: Type): Type => (type.isSized ? type : fail(`${type} has no size in memory`));

export class AllocaInst extends Instruction {
  static create(type: Type, options: AllocaOptions = NOWHERE): AllocaInst {
    const graph = graphOfType(type);
    const layout = layoutAt(options);
    const {
      arraySize,
      align = layout.getPrefTypeAlign(sized(type)),
      addressSpace = layout.allocaAddressSpace,
    } = options;
    const count = arraySize === undefined ? graph.constants.int(graph.context.i32, 1) : usable(graph, arraySize);
    return createInstruction(
      OPCODES.alloca,
      graph.types.pointer(addressSpace),
      [count],
      type,
      options,
      alignBits(checkAlignment(align)),
    );
  }

  get allocatedType(): Type {
    return this.node.data as Type;
  }

  get arraySize(): Value {
    return this.getOperand(0);
  }

  get isArrayAllocation(): boolean {
    return splatInt(this.node.operands[0].value) !== 1n;
  }

  get alignment(): number {
    return alignOf(this.node.flags);
  }

  get addressSpace(): number {
    return addressSpaceOf(this.type);
  }

  /** Its size in bytes, or null if that is not a constant or depends on a data layout that is not stated. */
  get allocationSize(): number | null {
    const count = splatInt(this.node.operands[0].value);
    if (count === null || this.allocatedType.isScalable) return null;
    const size = this.dataLayout.knownAllocSize(this.allocatedType);
    return size === null ? null : Number(count) * size;
  }

  /** Whether it has a constant size and is in the entry block, so that it is part of the frame. */
  get isStaticAlloca(): boolean {
    return this.arraySize.kind === "int" && this.parent?.isEntryBlock === true && !this.isUsedWithInAlloca;
  }

  get isUsedWithInAlloca(): boolean {
    return (this.node.flags & INALLOCA) !== 0;
  }

  get isSwiftError(): boolean {
    return (this.node.flags & SWIFTERROR) !== 0;
  }

  setAllocatedType(type: Type): void {
    const node = editable(this.node);
    if (sized(ownType(node.graph, type)) !== node.data) setField(node, DATA, type);
  }

  setAlignment(alignment: number): void {
    setFlags(editable(this.node), ALIGN_MASK, alignBits(checkAlignment(alignment)));
  }

  setUsedWithInAlloca(on: boolean): void {
    setFlag(editable(this.node), INALLOCA, on);
  }

  setSwiftError(on: boolean): void {
    setFlag(editable(this.node), SWIFTERROR, on);
  }
}

export interface AccessOptions extends CreateOptions {
  /** By default, what the data layout gives the type. */
  readonly align?: number;
  readonly volatile?: boolean;
  readonly ordering?: AtomicOrdering;
  readonly syncScope?: string;
}

export function accessFlags({ align, volatile }: AccessOptions, natural: () => number): number {
  return alignBits(checkAlignment(align ?? natural())) | (volatile ? VOLATILE : 0);
}

/** What loads, stores, `cmpxchg` and `atomicrmw` have in common. */
export abstract class MemoryAccessInst extends Instruction {
  get pointerOperand(): Value {
    return this.getOperand(this.node.op.format === "store" ? 1 : 0);
  }

  get pointerAddressSpace(): number {
    return addressSpaceOf(this.pointerOperand.type);
  }

  /** The type of what is read or written. */
  get accessType(): Type {
    const { op, type, operands } = this.node;
    return op.format === "load" ? type : operands[op.format === "store" ? 0 : 1].value.type;
  }

  get alignment(): number {
    return alignOf(this.node.flags);
  }

  /** Null if it is not atomic. */
  get ordering(): AtomicOrdering | null {
    return atomicData(this.node)?.ordering ?? null;
  }

  /** The empty string is the whole system. */
  get syncScope(): string {
    return atomicData(this.node)?.syncScope ?? "";
  }

  get hasAtomicLoad(): boolean {
    return this.isAtomic && this.opcode !== "store";
  }

  get hasAtomicStore(): boolean {
    return this.isAtomic && this.opcode !== "load";
  }

  /** Whether it is neither atomic nor volatile. */
  get isSimple(): boolean {
    return this.node.data === null && !this.isVolatile;
  }

  /** Whether it is not volatile, and at most `unordered`. */
  get isUnordered(): boolean {
    return isUnordered(this.node);
  }

  setAlignment(alignment: number): void {
    setFlags(editable(this.node), ALIGN_MASK, alignBits(checkAlignment(alignment)));
  }

  setVolatile(on: boolean): void {
    setFlag(editable(this.node), VOLATILE, on);
  }

  /** Null makes a load or a store non-atomic. */
  setOrdering(ordering: AtomicOrdering | null): void {
    setAtomicData(this.node, ordering === null ? null : { ordering });
  }

  setSyncScope(syncScope: string): void {
    setAtomicData(this.node, { syncScope });
  }
}

function atomicOf({ ordering, syncScope }: AccessOptions): AtomicData | null {
  return ordering === undefined ? null : checkedAtomic({ ordering, syncScope });
}

export class LoadInst extends MemoryAccessInst {
  static create(type: Type, pointer: Value, options: AccessOptions = NOWHERE): LoadInst {
    const address = usable(graphOfType(type), pointer);
    const flags = accessFlags(options, () => layoutAt(options).getABITypeAlign(sized(type)));
    return createInstruction(OPCODES.load, type, [address], atomicOf(options), options, flags);
  }

  override get opcode(): "load" {
    return "load";
  }
}

export class StoreInst extends MemoryAccessInst {
  static create(value: Value, pointer: Value, options: AccessOptions = NOWHERE): StoreInst {
    const flags = accessFlags(options, () => layoutAt(options).getABITypeAlign(sized(nodeOf(value).type)));
    return createVoid(OPCODES.store, [value, pointer], options, atomicOf(options), flags);
  }

  get valueOperand(): Value {
    return this.getOperand(0);
  }
}

export class GetElementPtrInst extends Instruction {
  static create(
    sourceType: Type,
    pointer: Value,
    indices: readonly Value[],
    options: CreateOptions = NOWHERE,
  ): GetElementPtrInst {
    const graph = graphOfType(sourceType);
    const operands = [usable(graph, pointer), ...operandNodes(graph, indices)];
    const data: GepData = { sourceType, inRange: null };
    return createInstruction(OPCODES.getelementptr, gepResultType(operands), operands, data, options);
  }

  get pointerOperand(): Value {
    return this.getOperand(0);
  }

  get indices(): Value[] {
    return this.operands.slice(1);
  }

  get sourceElementType(): Type {
    return gepData(this.node).sourceType;
  }

  /** The type that the indices lead to. */
  get resultElementType(): Type {
    return gepIndexedType(this.sourceElementType, operandsOf(this.node).slice(2)) as Type;
  }

  get addressSpace(): number {
    return addressSpaceOf(this.type);
  }

  get isInBounds(): boolean {
    return (this.node.flags & INBOUNDS) !== 0;
  }

  get hasAllConstantIndices(): boolean {
    return this.node.operands.every(({ index, value }) => index === 0 || value.kind === "int");
  }

  /** The bytes that it adds to the pointer, signed, or null if that is no known constant. */
  get constantOffset(): bigint | null {
    return constantOffsetOf(this.node, this.dataLayout);
  }

  /** Turning it off also clears the `nusw` that it implied. */
  setIsInBounds(on: boolean): void {
    this.setFlag(on ? "inbounds" : "nusw", on);
  }
}
