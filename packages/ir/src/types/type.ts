import type { Context } from "../context.js";
import { FLOAT_FORMATS, type FloatFormat, type FloatKind } from "./float-format.js";
import { typeText } from "./type-text.js";

export type PrimitiveKind = "void" | "label" | "metadata" | "token" | "x86_amx" | FloatKind;
export type TypeKind =
  PrimitiveKind | "integer" | "byte" | "pointer" | "function" | "array" | "vector" | "struct" | "target";

/** A type. Types are uniqued per context, so `===` compares them. */
export class Type {
  readonly context: Context;
  readonly kind: TypeKind;
  /** A vector's element type, and any other type itself. */
  readonly scalarType: Type;
  /** The layout of a floating-point type, and null for any other. */
  readonly floatFormat: FloatFormat | null;
  /** @internal */
  readonly id: number;
  /** @internal How many levels of unnamed types it has. */
  readonly depth: number;
  /** @internal The printed form, or null if it holds an identified struct, whose name may change. */
  text: string | null = null;
  /** @internal Private to the package. Users get the frozen copy, `subtypes`, which is slower to read. */
  parts: readonly Type[];
  /** @internal */
  frozenParts: readonly Type[] | null = null;

  /** @internal */
  constructor(context: Context, id: number, kind: TypeKind, parts: readonly Type[] = []) {
    this.context = context;
    this.kind = kind;
    this.scalarType = kind === "vector" ? parts[0] : this;
    this.floatFormat = FLOAT_FORMATS[kind as FloatKind] ?? null;
    this.id = id;
    this.depth = parts.reduce((depth, part) => Math.max(depth, part.depth + 1), 0);
    this.parts = [...parts];
  }

  /** The types that this one is made of. */
  get subtypes(): readonly Type[] {
    this.frozenParts ??= Object.freeze([...this.parts]);
    return this.frozenParts;
  }

  get isVoid(): boolean {
    return this.kind === "void";
  }

  get isInteger(): boolean {
    return this.kind === "integer";
  }

  /** Whether it is raw memory, such as `b8`, which LLVM 23 added. */
  get isByte(): boolean {
    return this.kind === "byte";
  }

  get isFloatingPoint(): boolean {
    return this.floatFormat !== null;
  }

  get isPointer(): boolean {
    return this.kind === "pointer";
  }

  get isVector(): boolean {
    return this.kind === "vector";
  }

  get isIntOrIntVector(): boolean {
    return this.scalarType.kind === "integer";
  }

  get isFPOrFPVector(): boolean {
    return this.scalarType.floatFormat !== null;
  }

  get isPtrOrPtrVector(): boolean {
    return this.scalarType.kind === "pointer";
  }

  /** Whether it is a struct or an array. */
  get isAggregate(): boolean {
    return this.kind === "struct" || this.kind === "array";
  }

  /** Whether a value can have this type. */
  get isFirstClass(): boolean {
    return this.kind !== "void" && this.kind !== "function";
  }

  /** Whether a value of this type fits a register. */
  get isSingleValue(): boolean {
    return this.primitiveSizeInBits > 0 || this.isPtrOrPtrVector || this.kind === "target";
  }

  /** Whether it has a size in memory. */
  get isSized(): boolean {
    return this.isSingleValue;
  }

  /** Whether its size is a multiple of `vscale`. */
  get isScalable(): boolean {
    return false;
  }

  /** Whether it is an aggregate with nothing in it. */
  get isEmpty(): boolean {
    return false;
  }

  /** The size of a number or a vector of numbers (per `vscale`), and 0 where a data layout is needed. */
  get primitiveSizeInBits(): number {
    return this.kind === "x86_amx" ? 8192 : (this.floatFormat?.bits ?? 0);
  }

  get scalarSizeInBits(): number {
    return this.scalarType.primitiveSizeInBits;
  }

  /** The bits of precision of a float or its lanes. Null for other types, and for `ppc_fp128`, whose precision varies. */
  get fpMantissaWidth(): number | null {
    const { floatFormat, kind } = this.scalarType;
    if (floatFormat === null || kind === "ppc_fp128") return null;
    return floatFormat.fractionBits + (floatFormat.explicitInteger ? 0 : 1);
  }

  /** Whether the types are the same, or are vectors of one size. */
  canLosslesslyBitCastTo(other: Type): boolean {
    if (this === other) return true;
    const isWide = ({ kind }: Type): boolean => kind === "vector" || kind === "x86_amx";
    const bits = this.primitiveSizeInBits;
    return (
      isWide(this) &&
      isWide(other) &&
      bits > 0 &&
      bits === other.primitiveSizeInBits &&
      this.isScalable === other.isScalable
    );
  }

  /** A vector of the same length with another element type, or that type if this is no vector. */
  withScalarType(scalar: Type): Type {
    return scalar;
  }

  toString(): string {
    return typeText(this);
  }
}
