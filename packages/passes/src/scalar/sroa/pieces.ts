// Where to cut a slot. It is cut at both ends of every access, so that no write covers part of a
// piece. Merging a narrow write into a wide value instead would let its poison spread to the rest.

import { type AllocaInst, ArrayType, CallInst, type DataLayout, IntegerType, StructType, type Type } from "sandbox-ir";
import { constantFromBytes, integerOf } from "../../utils/index.js";
import type { Access } from "./uses.js";

const MAX_FIELDS = 32;
/** How many more accesses than it had a slot may have once it is cut. */
const MAX_GROWTH = 256;

export interface Piece {
  readonly offset: number;
  readonly size: number;
  /** Null for bytes that no load or store touches, which stay in memory. */
  readonly type: Type | null;
  readonly isRead: boolean;
}

/** The bytes that one scalar of a load or a store covers, or those of a memory intrinsic, which have no type. */
interface Span {
  readonly start: number;
  readonly end: number;
  readonly type: Type | null;
  readonly writes: boolean;
  readonly isCopy?: boolean;
}

/** The direct members of a struct or an array, with their offsets. */
export function membersOf(type: Type, layout: DataLayout): [Type, number][] {
  if (type instanceof StructType)
    return type.elements.map((each, i) => [each, layout.getStructLayout(type).offsets[i]]);
  const { elementType, numElements } = type as ArrayType;
  return Array.from({ length: numElements }, (_, i) => [elementType, i * layout.getTypeAllocSize(elementType)]);
}

function scalarsOf(whole: Type, offset: number, layout: DataLayout): [Type, number][] | null {
  const parts: [Type, number][] = [[whole, offset]];
  for (const [type, at] of parts) {
    if (parts.length > MAX_FIELDS || (type instanceof ArrayType && type.numElements > MAX_FIELDS)) return null;
    if (type.isAggregate) for (const [member, inner] of membersOf(type, layout)) parts.push([member, at + inner]);
  }
  return parts.filter(([type]) => !type.isAggregate);
}

/** Whether every bit of a type's bytes is a bit of its value. */
function fillsItsBytes(type: Type, layout: DataLayout): boolean {
  return type.isPtrOrPtrVector || type.primitiveSizeInBits === 8 * layout.getTypeStoreSize(type);
}

/** Whether a type can be taken for plain bits. A pointer is more: it says what may be accessed through it. */
function isBits(type: Type, layout: DataLayout): boolean {
  const isNumber = type.isIntOrIntVector || (type.isFPOrFPVector && type.scalarType.kind !== "ppc_fp128");
  return isNumber && fillsItsBytes(type, layout);
}

/** A type for a piece that loses nothing of any of these. Poison is per lane, so it is the one with the finest lanes. */
function commonType(types: ReadonlySet<Type>, layout: DataLayout): Type | null {
  const [finest, ...others] = [...types].sort((a, b) => a.scalarSizeInBits - b.scalarSizeInBits);
  const fits = (type: Type): boolean => isBits(type, layout) && type.scalarSizeInBits % finest.scalarSizeInBits === 0;
  return others.length === 0 || [finest, ...others].every(fits) ? finest : null;
}

/** The pieces in order, or the reason why the slot must stay whole. */
export function cut(slot: AllocaInst, accesses: readonly Access[]): Piece[] | string {
  const { allocationSize: slotSize, dataLayout: layout } = slot;
  if (slotSize === null || slotSize > 2 ** 31) return "it has no known size of at most 2 GiB";
  if (new Set(accesses.map(({ inst }) => inst)).size < accesses.length) return "it is copied onto itself";
  const spans: Span[] = [];
  for (const { inst, offset, size, writes } of accesses) {
    if (Number.isNaN(offset + size)) return "an access has no constant offset and size";
    if (offset < 0 || offset + size > slotSize) return "an access is out of bounds";
    if (inst instanceof CallInst) {
      spans.push({ start: offset, end: offset + size, type: null, writes, isCopy: inst.getOperand(1).type.isPointer });
      continue;
    }
    const scalars = scalarsOf(inst.accessType, offset, layout);
    if (scalars === null) return `an access has more than ${MAX_FIELDS} fields`;
    for (const [type, start] of scalars)
      spans.push({ start, end: start + layout.getTypeStoreSize(type), type, writes });
  }

  const cuts = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const indexOf = new Map(cuts.map((offset, i) => [offset, i]));
  const drafts = cuts.slice(1).map((end, i) => ({ offset: cuts[i], size: end - cuts[i], users: [] as Span[] }));
  let growth = 0;
  for (const span of spans) {
    const { start, end, type } = span;
    const covered = drafts.slice(indexOf.get(start), indexOf.get(end));
    growth += covered.length - 1;
    if (growth > MAX_GROWTH) return `it would take more than ${MAX_GROWTH} new accesses`;
    const isCut = covered.length !== 1;
    if (type !== null && isCut && (type.isVector || !isBits(type, layout))) return `part of one ${type} is accessed`;
    if (type !== null && isCut && layout.knownByteOrder === null) return `cutting one ${type} needs a data layout`;
    for (const { size, users } of covered) {
      users.push(type !== null && isCut ? { ...span, type: IntegerType.get(type.context, 8 * size) } : span);
    }
  }

  const pieces: Piece[] = [];
  for (const { offset, size, users } of drafts) {
    const types = new Set(users.flatMap((span) => span.type ?? []));
    const copies = users.filter(({ isCopy }) => isCopy);
    const isCopiedBothWays = copies.some(({ writes }) => writes) && copies.some(({ writes }) => !writes);
    const type = types.size === 0 ? null : commonType(types, layout);
    if (type === null && types.size > 0) return `the same bytes are accessed as ${[...types].join(" and ")}`;
    if (type !== null && users.some((span) => span.type === null) && !fillsItsBytes(type, layout))
      return `the bytes of one ${type} are copied`;
    // A copy keeps poison byte by byte, and keeps pointers whole, which a load and a store of a number do not.
    if (type !== null && isCopiedBothWays && size > 1) return `the bytes of one ${type} are copied both in and out`;
    pieces.push({ offset, size, type, isRead: users.some(({ writes }) => !writes) });
  }
  if (pieces.length !== 1) return pieces;
  const [{ size, type }] = pieces;
  if (size !== slotSize && type !== slot.allocatedType) return pieces;
  // The piece is the whole slot. Unless it can then be promoted, cutting would give the same slot for ever.
  if (type === null) return "it is only copied as a whole";
  return accesses.some(({ inst }) => keepsFilling(inst, type, layout))
    ? "what it is filled with is no constant"
    : pieces;
}

/** Whether an access is a `memset` that cannot become a store of a constant. */
function keepsFilling(inst: Access["inst"], type: Type, layout: DataLayout): boolean {
  const byte = inst instanceof CallInst ? inst.getOperand(1) : null;
  return byte?.type.isInteger === true && constantFromBytes(type, () => integerOf(byte), layout) === null;
}
