import {
  type DataLayout,
  type Instruction,
  type IRFunction,
  LoadInst,
  MemoryAccessInst,
  StoreInst,
  type Type,
  type Value,
} from "sandbox-ir";
import { type AliasAnalysis, addressOf, aliasAnalysis, transfersExecution } from "#analysis";
import { isLaneType } from "../shared/lanes.js";

export type Access = LoadInst | StoreInst;

/** The bytes that a load or a store touches. */
export interface Extent {
  /** Addresses in one stream differ by constants only. */
  readonly stream: number;
  readonly offset: number;
  readonly size: number;
}

/** Offsets beyond this might wrap around a narrow address space, so they get a stream of their own. */
const offsetLimit = (width: number): bigint => 1n << BigInt(Math.min(width, 50) - 2);

/**
 * The memory dependence graph of a function. Its edges are found when they are asked for, and what
 * it remembers stays true across edits that keep the program's meaning, and across their reverts.
 */
export class MemoryDependences {
  private readonly layout: DataLayout;
  private readonly aliases: AliasAnalysis;
  private readonly streams = new Map<string, number>();
  private readonly extents = new WeakMap<Access, Extent>();
  private readonly apart = new Map<string, boolean>();

  constructor(fn: IRFunction) {
    this.aliases = aliasAnalysis(fn);
    this.layout = (fn.parent as NonNullable<IRFunction["parent"]>).dataLayout;
  }

  /** Whether an access may become a lane: it is neither volatile nor atomic, and its type has a known size and no padding. */
  isMergeable(inst: Value): inst is Access {
    if (!(inst instanceof LoadInst || inst instanceof StoreInst) || !inst.isSimple) return false;
    const type = inst.accessType;
    const isDense = (part: Type): boolean =>
      this.layout.knownAllocSize(part) === this.layout.getTypeSizeInBits(part) / 8;
    return isLaneType(type) && isDense(type.scalarType) && isDense(type);
  }

  extentOf(access: Access): Extent {
    let extent = this.extents.get(access);
    if (extent === undefined) {
      const { base, offset, terms, width } = addressOf(access.pointerOperand, this.layout);
      const limit = offsetLimit(this.layout.isStated ? width : 32);
      const near = -limit < offset && offset < limit;
      const parts = terms.map(({ value, extension, scale }) => `${value.id} ${extension} ${scale}`).sort();
      const key = `${base.id};${parts};${near ? "" : offset}`;
      const stream = this.streams.get(key) ?? this.streams.size;
      this.streams.set(key, stream);
      extent = { stream, offset: near ? Number(offset) : 0, size: this.layout.getTypeStoreSize(access.accessType) };
      this.extents.set(access, extent);
    }
    return extent;
  }

  /** How many lanes lie between the addresses of two accesses, or null if that is not a whole, known number. */
  distance(from: Access, to: Access): number | null {
    const [a, b] = [this.extentOf(from), this.extentOf(to)];
    return a.stream === b.stream && (b.offset - a.offset) % a.size === 0 ? (b.offset - a.offset) / a.size : null;
  }

  /** Whether moving an access past another instruction of its block, down or up, could change what the program does. */
  blocks(other: Instruction, access: Access, direction: "up" | "down"): boolean {
    const writes = access instanceof StoreInst;
    // A load that is put off past an exit is simply not done. Any other move would be seen, or could trap.
    if ((writes || direction === "up") && !transfersExecution(other)) return true;
    if (!other.mayWriteToMemory && !(writes && other.mayReadFromMemory)) return false;
    if (other instanceof MemoryAccessInst && !other.isSimple) return true;
    if ((other instanceof LoadInst || other instanceof StoreInst) && this.hasKnownSize(other)) {
      const [a, b] = [this.extentOf(other), this.extentOf(access)];
      if (a.stream === b.stream) return a.offset < b.offset + b.size && b.offset < a.offset + a.size;
      if (this.inDifferentObjects(other, access)) return false;
    }
    return writes ? this.aliases.modRef(other, access) !== "none" : this.aliases.mayWrite(other, access);
  }

  private hasKnownSize({ accessType }: Access): boolean {
    return !accessType.isScalable && this.layout.knownStoreSize(accessType) !== null;
  }

  /** One answer serves every pair of accesses from the two streams. */
  private inDifferentObjects(a: Access, b: Access): boolean {
    const key = `${this.extentOf(a).stream} ${this.extentOf(b).stream}`;
    let apart = this.apart.get(key);
    if (apart === undefined) {
      apart =
        this.aliases.alias({ pointer: a.pointerOperand, size: null }, { pointer: b.pointerOperand, size: null }) ===
        "no";
      this.apart.set(key, apart);
    }
    return apart;
  }
}
