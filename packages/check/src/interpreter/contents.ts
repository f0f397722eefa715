// The bytes of one object. Each has a state, and a byte of a stored pointer keeps its provenance.

import type { MemoryObject } from "./memory-object.js";
import type { LaneType, Piece } from "./shape.js";
import { type Lane, Pointer } from "./values.js";

/** Never written: uninitialised, or not yet taken from the `Backing`. */
export const BLANK = 0;
export const DATA = 1;
export const POISON = 2;
export const UNDEF = 3;
/** Part of a float that was a NaN, whose payload may have been another. */
export const NAN = 4;
export const POINTER = 5;

/** Supplies what an object holds at the start, as it is first read. `hint` is the type of the read. */
export type Backing = (into: Contents, at: number, size: number, hint: LaneType | null) => void;

const FIRST_CAPACITY = 16;

export class Contents {
  bytes: Uint8Array;
  states: Uint8Array;
  /** Read only where the state is `POINTER`. */
  provenance: Map<number, MemoryObject | null> | null;
  /** The scalars that were stored, by offset, if the memory keeps types. */
  types: Map<number, Piece> | null = null;
  /** The range that the program has written. */
  dirtyFrom: number;
  dirtyTo: number;

  constructor(
    readonly littleEndian: boolean,
    readonly backing: Backing | null = null,
  ) {
    this.bytes = new Uint8Array(FIRST_CAPACITY);
    this.states = new Uint8Array(FIRST_CAPACITY);
    this.provenance = null;
    this.dirtyFrom = 2 ** 30;
    this.dirtyTo = 0;
  }

  clone(): Contents {
    const copy = new Contents(this.littleEndian, this.backing);
    copy.bytes = this.bytes.slice();
    copy.states = this.states.slice();
    copy.provenance = this.provenance && new Map(this.provenance);
    copy.types = this.types && new Map(this.types);
    copy.dirtyFrom = this.dirtyFrom;
    copy.dirtyTo = this.dirtyTo;
    return copy;
  }

  /** The arrays grow on demand, so an object costs only as much as is touched. */
  reserve(end: number): void {
    if (end <= this.bytes.length) return;
    const { bytes, states } = this;
    this.bytes = new Uint8Array(Math.max(end, 2 * bytes.length));
    this.states = new Uint8Array(this.bytes.length);
    this.bytes.set(bytes);
    this.states.set(states);
  }

  /** Makes a range ready to be read. */
  settle(at: number, size: number, hint: LaneType | null): void {
    this.reserve(at + size);
    if (this.backing === null) return;
    let blank = at;
    while (blank < at + size && this.states[blank] !== BLANK) blank++;
    if (blank < at + size) this.backing(this, at, size, hint);
  }

  noteTypes(at: number, pieces: readonly Piece[]): void {
    this.types ??= new Map();
    for (const piece of pieces) this.types.set(at + piece.offset, piece);
  }

  markDirty(at: number, size: number): void {
    if (at < this.dirtyFrom) this.dirtyFrom = at;
    if (at + size > this.dirtyTo) this.dirtyTo = at + size;
  }

  fill(at: number, size: number, state: number, byte = 0): void {
    this.reserve(at + size);
    this.bytes.fill(byte, at, at + size);
    this.states.fill(state, at, at + size);
  }

  setBytes(at: number, bytes: Uint8Array): void {
    this.fill(at, bytes.length, DATA);
    this.bytes.set(bytes, at);
  }

  readBits(at: number, size: number): bigint {
    const { bytes } = this;
    const step = this.littleEndian ? -1 : 1;
    let from = this.littleEndian ? at + size - 1 : at;
    let bits = 0n;
    // Four bytes at a time, since each bigint is an allocation.
    for (let left = size; left > 0; left -= 4) {
      const count = Math.min(left, 4);
      let word = 0;
      for (let i = 0; i < count; i++, from += step) word = (word << 8) | bytes[from];
      bits = bits === 0n ? BigInt(word >>> 0) : (bits << BigInt(8 * count)) | BigInt(word >>> 0);
    }
    return bits;
  }

  writeBits(at: number, size: number, value: bigint, state: number): void {
    this.reserve(at + size);
    const { bytes, states } = this;
    const step = this.littleEndian ? 1 : -1;
    let to = this.littleEndian ? at : at + size - 1;
    let bits = value;
    for (let left = size; left > 0; left -= 4) {
      let word = Number(left > 4 ? bits & 0xffffffffn : bits);
      if (left > 4) bits >>= 32n;
      for (let i = 0; i < 4 && i < left; i++, to += step, word >>>= 8) {
        bytes[to] = word;
        states[to] = state;
      }
    }
  }

  writeLane(at: number, size: number, lane: Lane, state = DATA): void {
    if (typeof lane === "bigint") this.writeBits(at, size, lane, state);
    else if (typeof lane === "string") this.fill(at, size, lane === "poison" ? POISON : UNDEF);
    else if (lane.object === null) this.writeBits(at, size, lane.address, DATA);
    else {
      this.writeBits(at, size, lane.address, POINTER);
      this.provenance ??= new Map();
      for (let i = 0; i < size; i++) this.provenance.set(at + i, lane.object);
    }
  }

  /** Writes a vector whose lanes are not whole bytes. A byte with a poison bit in it is poison. */
  writePacked(at: number, { lane: { bits }, count, size }: Piece, lanes: readonly Lane[]): void {
    const shift = (i: number): number => bits * (this.littleEndian ? i : count - 1 - i);
    let all = 0n;
    for (const [i, lane] of lanes.entries()) if (typeof lane === "bigint") all |= lane << BigInt(shift(i));
    this.writeBits(at, size, all, lanes.every((lane) => lane === "undef") ? UNDEF : DATA);
    for (const [i, lane] of lanes.entries()) {
      if (lane !== "poison") continue;
      for (let byte = shift(i) >> 3; byte <= (shift(i) + bits - 1) >> 3; byte++)
        this.states[at + (this.littleEndian ? byte : size - 1 - byte)] = POISON;
    }
  }

  /** The set of states in a range, one bit each. */
  statesIn(at: number, size: number): number {
    const { states } = this;
    let seen = 0;
    for (let i = 0; i < size; i++) seen |= 1 << states[at + i];
    return seen;
  }

  /** The pointer in a range. It has provenance only if all its bytes agree on one. */
  readPointer(at: number, size: number): Pointer {
    let object = this.objectAt(at);
    for (let i = 1; i < size && object !== null; i++) if (this.objectAt(at + i) !== object) object = null;
    return new Pointer(object, this.readBits(at, size));
  }

  objectAt(at: number): MemoryObject | null {
    return this.states[at] === POINTER ? (this.provenance?.get(at) ?? null) : null;
  }

  copyByte(source: Contents, from: number, to: number): void {
    this.bytes[to] = source.bytes[from];
    this.states[to] = source.states[from];
    if (source.states[from] !== POINTER) return;
    this.provenance ??= new Map();
    this.provenance.set(to, source.objectAt(from));
  }

  /** The ranges may overlap. */
  copyFrom(source: Contents, from: number, to: number, size: number): void {
    source.settle(from, size, null);
    this.reserve(to + size);
    const states = source.states.slice(from, from + size);
    const objects: [number, MemoryObject | null][] = [];
    for (let i = 0; i < size; i++) {
      if (states[i] === BLANK) states[i] = UNDEF;
      else if (states[i] === POINTER) objects.push([to + i, source.objectAt(from + i)]);
    }
    this.bytes.set(source.bytes.subarray(from, from + size), to);
    this.states.set(states, to);
    for (const [at, object] of objects) {
      this.provenance ??= new Map();
      this.provenance.set(at, object);
    }
  }
}
