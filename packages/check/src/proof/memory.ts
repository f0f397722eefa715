// One side's memory, as the list of the bytes that it may have stored, each under its condition.

import type { IRFlag, IRFunction } from "sandbox-ir";
import type { IndexStep } from "../interpreter/addresses.js";
import type { Shape } from "../interpreter/shape.js";
import { unsupported } from "../interpreter/values.js";
import { mayAccess } from "../judging/callee-effects.js";
import { overflows } from "./integers.js";
import type { Region, Regions } from "./regions.js";
import { bv, FALSE, type Side, type Symbolic, type SymbolicValue, type Term, type Terms, TRUE } from "./terms.js";

interface StoredByte {
  readonly when: Term;
  readonly address: Term;
  readonly byte: Symbolic;
}

interface Access {
  readonly when: Term;
  readonly pointer: Symbolic;
  readonly size: number;
  readonly writes: boolean;
}

/** The regions that are not local share one space of addresses. */
export const SHARED = -1;
/** The provenance of a pointer that memory holds on entry. `memcpy` keeps it, and an integer load loses it. */
const STORED_POINTER = -1;

export class SymbolicMemory {
  private readonly t: Terms;
  private readonly stores = new Map<number, StoredByte[]>();
  private readonly accesses: Access[] = [];

  /** `reached` gives the condition under which the current instruction runs. */
  constructor(
    private readonly side: Side,
    private readonly regions: Regions,
    private readonly fn: IRFunction,
    private readonly isBigEndian: boolean,
    private readonly reached: () => Term,
  ) {
    this.t = side.terms;
  }

  get hasSharedStores(): boolean {
    return this.stores.has(SHARED);
  }

  /** What undef stands for: zero is one of its values, and poison is worse than all of them. */
  undef(bits: number): Symbolic {
    return { bits: bv(0, bits), poison: this.side.isSource ? FALSE : TRUE, undef: TRUE };
  }

  byteAt(space: number, address: Term): Symbolic {
    const { t } = this;
    const initial =
      space === SHARED
        ? {
            bits: t.op("memory", address),
            poison: t.op("poisoned", address),
            regions: new Map([[STORED_POINTER, t.op("points", address)]]),
          }
        : this.undef(8);
    return (this.stores.get(space) ?? []).reduce<Symbolic>(
      (earlier, store) => t.select(t.and(store.when, t.eq(store.address, address)), store.byte, earlier),
      initial,
    );
  }

  read(pointer: Symbolic, size: number, alignment: number): Symbolic[] {
    this.check(pointer, size, alignment, false);
    const spaces = this.spacesOf(pointer);
    return Array.from({ length: size }, (_, i) =>
      spaces.reduce<Symbolic>(
        (other, [space, when], index) =>
          this.t.select(index === 0 ? TRUE : when, this.byteAt(space, this.plus(pointer, i)), other),
        this.undef(8),
      ),
    );
  }

  write(pointer: Symbolic, bytes: readonly Symbolic[], alignment: number): void {
    this.check(pointer, bytes.length, alignment, true);
    for (const [space, holds] of this.spacesOf(pointer)) {
      const when = this.t.and(this.reached(), holds);
      const stores = this.stores.get(space) ?? [];
      for (const [i, byte] of bytes.entries()) stores.push({ when, address: this.plus(pointer, i), byte });
      this.stores.set(space, stores);
    }
  }

  load(pointer: Symbolic, shape: Shape, alignment: number): SymbolicValue {
    const { t } = this;
    const bytes = this.read(pointer, shape.size, alignment);
    return shape.pieces.flatMap(({ lane, count, offset, size }) => {
      if (lane.kind === "pointer") unsupported("pointers in memory");
      const part = bytes.slice(offset, offset + size);
      const whole = t.concat((this.isBigEndian ? part : part.toReversed()).map(({ bits }) => bits));
      const spare = 8 * size - count * lane.bits;
      // Only a store of the same type defines such a load, and that leaves the spare bits zero.
      const isStray =
        spare === 0 || this.side.isSource ? FALSE : t.ne(t.extract(whole, count * lane.bits, spare), bv(0, spare));
      const poison = t.or(isStray, ...part.map((byte) => byte.poison));
      if (count > 1 && this.side.isSource) unsupported("loads of vectors whose lanes are not whole bytes");
      return Array.from({ length: count }, (_, i) => ({
        bits: t.extract(whole, lane.bits * (this.isBigEndian ? count - 1 - i : i), lane.bits),
        poison,
      }));
    });
  }

  store(pointer: Symbolic, shape: Shape, value: SymbolicValue, alignment: number): void {
    const { t } = this;
    const bytes = new Array<Symbolic>(shape.size).fill(this.undef(8));
    let next = 0;
    for (const { lane, count, offset, size } of shape.pieces) {
      if (lane.kind === "pointer") unsupported("pointers in memory");
      const lanes = value.slice(next, next + count);
      const lowFirst = this.isBigEndian ? lanes.toReversed() : lanes;
      const whole = t.resize(t.concat(lowFirst.toReversed().map(({ bits }) => bits)), count * lane.bits, 8 * size);
      for (let i = 0; i < size; i++) {
        const inside = lowFirst.slice(Math.floor((8 * i) / lane.bits), Math.ceil((8 * i + 8) / lane.bits));
        bytes[offset + (this.isBigEndian ? size - 1 - i : i)] = {
          bits: t.extract(whole, 8 * i, 8),
          poison: t.or(...inside.map(({ poison }) => poison)),
        };
      }
      next += count;
    }
    this.write(pointer, bytes, alignment);
  }

  overlap(a: Symbolic, aSize: number, b: Symbolic, bSize: number): Term {
    const { t, regions } = this;
    const spaces = new Map(this.spacesOf(b));
    const together = t.or(...this.spacesOf(a).map(([space, when]) => t.and(when, spaces.get(space) ?? FALSE)));
    const startsIn = (x: Symbolic, y: Symbolic, size: number): Term =>
      t.op("bvult", t.op("bvsub", x.bits, y.bits), bv(size, regions.bits));
    return t.and(together, t.or(startsIn(a, b, bSize), startsIn(b, a, aSize)));
  }

  address(
    base: Symbolic,
    steps: readonly IndexStep[],
    operands: readonly Symbolic[],
    flags: readonly IRFlag[],
  ): Symbolic {
    const { t, regions } = this;
    const { bits } = regions;
    const [inbounds, nuw] = [flags.includes("inbounds"), flags.includes("nuw")];
    const signed = inbounds || flags.includes("nusw");
    if (!inbounds && (signed || nuw) && regions.mayBeLocal(base)) unsupported("whether the address of an alloca wraps");
    const zero = bv(0, bits);
    const poison = operands.map((lane) => lane.poison);
    let [address, total, moves, inside] = [base.bits, zero, FALSE, TRUE];
    const isInside = (at: Term): Term => regions.holds(base, (region) => regions.contains(region, at));
    const forbiddenWraps = [...(signed ? [true] : []), ...(nuw ? [false] : [])];
    for (const { kind, operandNo, bits: width, bytes } of steps) {
      const given = operands[operandNo].bits;
      const index = t.resize(given, width, bits, true);
      const offset = kind === "index" ? t.op("bvmul", index, bv(bytes, bits)) : bv(bytes, bits);
      for (const isSigned of forbiddenWraps) {
        if (kind === "index" && width > bits) poison.push(t.ne(t.resize(index, bits, width, isSigned), given));
        if (kind === "index" && bytes > 1n) poison.push(this.scalingOverflows(index, bytes, isSigned));
        poison.push(overflows(t, "add", isSigned ? total : address, offset, bits, isSigned));
      }
      const next = t.op("bvadd", address, offset);
      if (signed)
        poison.push(t.ite(t.isSet(offset, bits - 1), t.op("bvugt", next, address), t.op("bvult", next, address)));
      moves = t.or(moves, t.ne(offset, zero));
      if (inbounds) inside = t.and(inside, isInside(address), isInside(next));
      [address, total] = [next, t.op("bvadd", total, offset)];
    }
    return { bits: address, regions: base.regions, poison: t.or(...poison, t.and(moves, t.not(inside))) };
  }

  /** As a comparison with constants, which is far cheaper than a product of twice the width. */
  private scalingOverflows(index: Term, stride: bigint, signed: boolean): Term {
    const { t } = this;
    const { bits } = this.regions;
    const limit = 1n << BigInt(signed ? bits - 1 : bits);
    const isHigh = t.op(signed ? "bvsgt" : "bvugt", index, bv((limit - 1n) / stride, bits));
    return signed ? t.or(isHigh, t.op("bvslt", index, bv(-limit / stride, bits))) : isHigh;
  }

  private plus({ bits }: Symbolic, offset: number): Term {
    return offset === 0 ? bits : this.t.op("bvadd", bits, bv(offset, this.regions.bits));
  }

  private spacesOf({ regions }: Symbolic): [number, Term][] {
    const spaces = new Map<number, Term>();
    for (const [id, when] of regions ?? []) {
      const space = this.regions.all[id].kind === "local" ? id : SHARED;
      spaces.set(space, this.t.or(spaces.get(space) ?? FALSE, when));
    }
    return [...spaces];
  }

  private permits({ kind, index = 0, symbol }: Region, writes: boolean): boolean {
    // A function may read back what it wrote, whatever its attributes say, so a source's read is taken as allowed.
    if (kind === "local" || (!writes && (this.side.isSource || symbol?.isConstant))) return true;
    const access = writes ? "write" : "read";
    if (kind === "global") return mayAccess(this.fn.attributes.fn, "other", access);
    const { attributes } = this.fn.args[index];
    return (
      mayAccess(this.fn.attributes.fn, "argmem", access) &&
      !attributes.has("readnone") &&
      !attributes.has(writes ? "readonly" : "writeonly")
    );
  }

  private check(pointer: Symbolic, size: number, alignment: number, writes: boolean): void {
    if (size === 0) return;
    const { t, regions, side } = this;
    const isValid = regions.holds(pointer, (region) =>
      this.permits(region, writes)
        ? t.and(region.alive, regions.contains(region, pointer.bits, size), writes ? region.writable : TRUE)
        : FALSE,
    );
    side.undefinedIf(t.or(pointer.poison, t.not(isValid), t.not(regions.isAligned(pointer.bits, alignment))));
    const isolated = regions.all.flatMap(({ index }, id) =>
      index !== undefined && this.fn.args[index].hasAttr("noalias") ? [id] : [],
    );
    for (const other of this.accesses) {
      if (!writes && !other.writes) continue;
      const apart = isolated.map((id) =>
        t.ne(pointer.regions?.get(id) ?? FALSE, other.pointer.regions?.get(id) ?? FALSE),
      );
      if (t.or(...apart) !== FALSE)
        side.undefinedIf(t.and(other.when, t.or(...apart), this.overlap(pointer, size, other.pointer, other.size)));
    }
    if (isolated.length > 0) this.accesses.push({ when: this.reached(), pointer, size, writes });
  }
}
