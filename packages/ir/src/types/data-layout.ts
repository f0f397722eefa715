import { IRError } from "../errors.js";
import type { IntegerType } from "./derived-types.js";
import { addressSpaceOf, bitWidthOf, elementCount } from "./elements.js";
import { type AlignSpec, type LayoutSpec, type PointerSpec, parseLayout } from "./layout-spec.js";
import type { StructType } from "./struct-type.js";
import type { TargetExtType } from "./target-type.js";
import type { Type } from "./type.js";

/** Where a struct's elements lie, in bytes. */
export interface StructLayout {
  readonly size: number;
  readonly alignment: number;
  readonly offsets: readonly number[];
}

const alignTo = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

/**
 * A target's sizes and alignments. They are in bytes unless named otherwise, and per `vscale` for scalable types.
 *
 * A module that states no layout gets that of whichever target compiles it, so LLVM's defaults are only a guess.
 * A number that goes into the IR, or that makes an edit legal, must come from the `known…` members.
 */
export class DataLayout {
  private readonly spec: LayoutSpec;
  private readonly structs = new WeakMap<Type, { version: number; layout: StructLayout }>();

  /** Reads a `target datalayout` string. The empty one gives LLVM's defaults. */
  constructor(readonly text = "") {
    this.spec = parseLayout(text);
  }

  /** False for the empty layout, where the width of a pointer and the byte order are unknown. */
  get isStated(): boolean {
    return this.text !== "";
  }

  /** The byte order, or null if the layout is not stated. */
  get knownByteOrder(): "little" | "big" | null {
    if (!this.isStated) return null;
    return this.isBigEndian ? "big" : "little";
  }

  get isBigEndian(): boolean {
    return this.spec.bigEndian;
  }

  get stackAlignment(): number | null {
    return this.spec.stackAlignment;
  }

  get programAddressSpace(): number {
    return this.spec.programAddressSpace;
  }

  get allocaAddressSpace(): number {
    return this.spec.allocaAddressSpace;
  }

  get globalsAddressSpace(): number {
    return this.spec.globalsAddressSpace;
  }

  /** Whether the target has registers of this many bits. */
  isLegalInteger(bits: number): boolean {
    return this.spec.nativeWidths.includes(bits);
  }

  isNonIntegralAddressSpace(addressSpace: number): boolean {
    return this.spec.nonIntegral.has(addressSpace);
  }

  /** @internal Whether any address space has the flag `o`. */
  get hasOnesNull(): boolean {
    return this.spec.onesNull.size > 0;
  }

  /** Whether a type's `null`s, if it has any, are all zero bits. The flag `o` of LLVM 23 makes them all ones. */
  isNullZero(type: Type): boolean {
    const { onesNull } = this.spec;
    if (onesNull.size === 0) return true;
    return type.isPointer ? !onesNull.has(addressSpaceOf(type)) : type.parts.every((part) => this.isNullZero(part));
  }

  getPointerSizeInBits(addressSpace = 0): number {
    return this.pointer(addressSpace).bits;
  }

  /** The width in which `getelementptr` computes offsets. */
  getIndexSizeInBits(addressSpace = 0): number {
    return this.pointer(addressSpace).indexBits;
  }

  /** The integer as wide as a pointer, or as one lane of a vector of pointers. */
  getIntPtrType(pointer: Type): IntegerType {
    return pointer.context.graph.types.int(this.getPointerSizeInBits(addressSpaceOf(pointer)));
  }

  getIndexType(pointer: Type): IntegerType {
    return pointer.context.graph.types.int(this.getIndexSizeInBits(addressSpaceOf(pointer)));
  }

  /** The bits that hold a value, without padding. */
  getTypeSizeInBits(type: Type): number {
    switch (type.kind) {
      case "pointer":
        return this.getPointerSizeInBits(addressSpaceOf(type));
      case "array":
        return elementCount(type) * this.getTypeAllocSize(type.parts[0]) * 8;
      case "vector":
        return elementCount(type) * this.getTypeSizeInBits(type.parts[0]);
      case "struct":
        return this.getStructLayout(type as StructType).size * 8;
      case "target":
        return this.getTypeSizeInBits((type as TargetExtType).layoutType);
      default:
        return type.primitiveSizeInBits || unsized(type);
    }
  }

  /** The bytes that a store may overwrite. */
  getTypeStoreSize(type: Type): number {
    return Math.ceil(this.getTypeSizeInBits(type) / 8);
  }

  /** The distance between neighbours in an array. */
  getTypeAllocSize(type: Type): number {
    return alignTo(this.getTypeStoreSize(type), this.getABITypeAlign(type));
  }

  getABITypeAlign(type: Type): number {
    return this.alignment(type, "abi");
  }

  getPrefTypeAlign(type: Type): number {
    return this.alignment(type, "preferred");
  }

  getStructLayout(struct: StructType): StructLayout {
    const version = struct.context.graph.types.bodyVersion;
    const cached = this.structs.get(struct);
    if (cached?.version === version) return cached.layout;
    if (struct.isOpaque) unsized(struct);
    let size = 0;
    let alignment = 1;
    const offsets = struct.elements.map((element) => {
      const required = struct.isPacked ? 1 : this.getABITypeAlign(element);
      const offset = alignTo(size, required);
      size = offset + this.getTypeAllocSize(element);
      alignment = Math.max(alignment, required);
      return offset;
    });
    const layout = Object.freeze({ size: alignTo(size, alignment), alignment, offsets: Object.freeze(offsets) });
    this.structs.set(struct, { version, layout });
    return layout;
  }

  /** `getTypeStoreSize`, or null if the layout is not stated and targets differ on it. */
  knownStoreSize(type: Type): number | null {
    return this.known((layout) => layout.getTypeStoreSize(type));
  }

  /** `getTypeAllocSize`, or null if the layout is not stated and targets differ on it. */
  knownAllocSize(type: Type): number | null {
    return this.known((layout) => layout.getTypeAllocSize(type));
  }

  /** The offset of a struct's field, or null if the layout is not stated and targets differ on it. */
  knownFieldOffset(struct: StructType, field: number): number | null {
    return this.known((layout) => layout.getStructLayout(struct).offsets[field]);
  }

  toString(): string {
    return this.text;
  }

  // Sizes and offsets only grow with alignments and pointer widths, so where the extremes agree, all targets do.
  private known(measure: (layout: DataLayout) => number): number | null {
    if (this.isStated) return measure(this);
    const least = measure(TIGHTEST);
    return least === measure(LOOSEST) ? least : null;
  }

  private pointer(addressSpace: number): PointerSpec {
    return this.spec.pointers.get(addressSpace) ?? (this.spec.pointers.get(0) as PointerSpec);
  }

  private alignment(type: Type, which: keyof AlignSpec): number {
    switch (type.kind) {
      case "pointer":
        return this.pointer(addressSpaceOf(type))[which];
      case "array":
        return this.alignment(type.parts[0], which);
      case "struct":
        if ((type as StructType).isPacked && which === "abi") return 1;
        return Math.max(this.spec.aggregate[which], this.getStructLayout(type as StructType).alignment);
      case "integer":
      case "byte":
        return this.integer(bitWidthOf(type))[which];
      case "target":
        return this.alignment((type as TargetExtType).layoutType, which);
      case "x86_amx":
        return 64;
      default: {
        const stated = this.spec.primitives[type.isVector ? "v" : "f"].get(this.getTypeSizeInBits(type));
        if (stated === undefined && type.isVector && this.spec.elementAligned)
          return this.alignment(type.scalarType, which);
        return stated?.[which] ?? 2 ** Math.ceil(Math.log2(this.getTypeStoreSize(type)));
      }
    }
  }

  /** An integer without a rule of its own follows the next wider one, or else the widest. */
  private integer(bits: number): AlignSpec {
    const rules = this.spec.primitives.i;
    const exact = rules.get(bits);
    if (exact !== undefined) return exact;
    const widths = [...rules.keys()].sort((a, b) => a - b);
    return rules.get(widths.find((width) => width > bits) ?? widths[widths.length - 1]) as AlignSpec;
  }
}

class UnpaddedLayout extends DataLayout {
  override getABITypeAlign(): number {
    return 1;
  }
}

/** No target of LLVM has narrower pointers or less padding. */
const TIGHTEST = new UnpaddedLayout("p:16:8");
/** No target of LLVM aligns a number or a vector more strictly. */
const LOOSEST = new DataLayout("i1:32-i64:64-i128:128-i256:256");

function unsized(type: Type): never {
  throw new IRError(`${type} has no size`);
}
