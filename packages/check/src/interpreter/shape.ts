// How the lanes of a type lie in a value and in memory.

import { type ArrayType, DataLayout, type FloatFormat, type StructType, type Type, type VectorType } from "sandbox-ir";
import { type Lane, type RuntimeValue, unsupported } from "./values.js";

/** The most scalars that one value may have. */
const MAX_LANES = 65536;
/** Past this width, one multiplication could take longer than a whole run. */
const MAX_BITS = 65536;

export interface LaneType {
  readonly type: Type;
  readonly kind: "int" | "float" | "pointer";
  readonly bits: number;
  readonly format: FloatFormat | null;
}

/** Lanes that are stored as one integer: a scalar, or a vector whose lanes are not whole bytes. */
export interface Piece {
  readonly lane: LaneType;
  readonly count: number;
  readonly offset: number;
  readonly size: number;
}

export interface Shape {
  readonly type: Type;
  readonly isScalar: boolean;
  readonly lanes: readonly LaneType[];
  readonly pieces: readonly Piece[];
  /** The bytes that a store writes. */
  readonly size: number;
}

/** The shapes of types under one data layout. */
export class Shapes {
  private readonly known = new Map<Type, Shape>();

  readonly layout: DataLayout;

  constructor(layout: DataLayout) {
    // A run needs every size, so a module without a layout gets LLVM's defaults, stated.
    this.layout = layout.isStated ? layout : new DataLayout("e");
  }

  of(type: Type): Shape {
    let shape = this.known.get(type);
    if (shape === undefined) {
      const pieces: Piece[] = [];
      if (!type.isVoid) this.collect(type, 0, pieces);
      const lanes = pieces.flatMap(({ lane, count }) => new Array<LaneType>(count).fill(lane));
      const isScalar = !type.isVoid && !type.isVector && !type.isAggregate;
      shape = { type, isScalar, lanes, pieces, size: type.isVoid ? 0 : this.layout.getTypeStoreSize(type) };
      this.known.set(type, shape);
    }
    return shape;
  }

  /** The lanes of a type that has been compiled. Any other counts as one. */
  laneCount(type: Type): number {
    return this.known.get(type)?.lanes.length ?? 1;
  }

  /** The type of a scalar, or of a vector's lanes. */
  lane({ scalarType: type }: Type): LaneType {
    const format = type.floatFormat;
    if (!type.isInteger && !type.isPointer && format === null) unsupported(`values of type ${type}`);
    if (!this.layout.isNullZero(type)) unsupported("a null pointer that is not zero");
    const bits = this.layout.getTypeSizeInBits(type);
    if (bits > MAX_BITS) unsupported(`integers of more than ${MAX_BITS} bits`);
    return { type, kind: type.isPointer ? "pointer" : format === null ? "int" : "float", bits, format };
  }

  /** The first lane of the part of an aggregate that `extractvalue` indices pick. */
  firstLane(aggregate: Type, indices: readonly number[]): number {
    let type = aggregate;
    let first = 0;
    for (const index of indices) {
      const parts = type.subtypes;
      if (type.kind === "array") first += index * this.of(parts[0]).lanes.length;
      else for (const part of parts.slice(0, index)) first += this.of(part).lanes.length;
      type = parts[type.kind === "array" ? 0 : index];
    }
    return first;
  }

  private collect(type: Type, offset: number, pieces: Piece[]): void {
    if (type.isScalable) unsupported("scalable vectors");
    if (type.isEmpty) return;
    const { layout } = this;
    const length = type.kind === "array" || type.isVector ? (type as ArrayType | VectorType).numElements : 1;
    if (pieces.length + length > MAX_LANES) unsupported(`values of more than ${MAX_LANES} scalars`);
    if (type.kind === "struct") {
      if (!type.isSized) unsupported(`values of type ${type}`);
      const { offsets } = layout.getStructLayout(type as StructType);
      for (const [i, part] of type.subtypes.entries()) this.collect(part, offset + offsets[i], pieces);
    } else if (type.kind === "array") {
      const [element] = type.subtypes;
      for (let i = 0; i < length; i++) this.collect(element, offset + i * layout.getTypeAllocSize(element), pieces);
    } else {
      const lane = this.lane(type);
      const size = lane.bits / 8;
      if (!Number.isInteger(size)) pieces.push({ lane, count: length, offset, size: Math.ceil(size * length) });
      else for (let i = 0; i < length; i++) pieces.push({ lane, count: 1, offset: offset + i * size, size });
    }
  }
}

export function valueFrom(shape: Shape, lane: (type: LaneType, index: number) => Lane): RuntimeValue {
  return shape.isScalar ? lane(shape.lanes[0], 0) : shape.lanes.map(lane);
}

export const ones = (bits: number): bigint => (1n << BigInt(bits)) - 1n;

const infinityOf = ({ exponentBits, fractionBits }: FloatFormat): bigint => ones(exponentBits) << BigInt(fractionBits);

/** The bits of the sign, of infinity, and of the mark of a quiet NaN. */
export function landmarks(format: FloatFormat): { sign: bigint; infinity: bigint; quiet: bigint } {
  const quiet = 1n << BigInt(format.fractionBits - 1);
  return { sign: 1n << BigInt(format.bits - 1), infinity: infinityOf(format), quiet };
}

/** False for whatever is not a float of at most 64 bits, since nothing computes with the wider ones. */
export function isNaNLane({ format }: LaneType, lane: Lane): boolean {
  if (format === null || format.bits > 64 || typeof lane !== "bigint") return false;
  return BigInt.asUintN(format.bits - 1, lane) > infinityOf(format);
}
