import type { TaggedAccess } from "./alias-tags.js";
import type { Contents } from "./contents.js";
import type { GlobalSymbol } from "./program.js";

/** A `buffer` is memory that the caller of a tested function owns. */
export type ObjectKind = "stack" | "heap" | "global" | "buffer";

/** One allocation. */
export class MemoryObject {
  readonly end: bigint;
  /** The low 32 bits of `base`, for alignment checks without a bigint. */
  readonly lowBits: number;
  /** The address that the object's name stands for. A buffer reaches below it. */
  origin: bigint;
  alive = true;
  writable = true;
  symbol: GlobalSymbol | null = null;
  /** The range that was accessed, or had to be in bounds. */
  usedFrom = 2 ** 30;
  usedTo = -1;
  /** The largest alignment that an access claimed. */
  usedAlignment = 1;
  /** The last step at which it had to be alive. */
  neededAt = -1;
  /** The function's caller or attributes promise that nothing frees it before the function ends. */
  isPinned = false;
  /** The routes of the pointers through which it was accessed. */
  readVia = 0;
  writtenVia = 0;
  /** The accesses with alias metadata to each byte, in a run that checks them. */
  accesses: Map<number, readonly TaggedAccess[]> | null = null;
  /** It has been deallocated, which is more than the end of a lifetime. */
  isFreed = false;
  /** It is a slot of a function that is making a tail call. */
  isHidden = false;
  private held: Contents | null = null;

  constructor(
    readonly kind: ObjectKind,
    readonly name: string,
    readonly base: bigint,
    readonly size: number,
    public initialize: () => Contents,
  ) {
    this.end = base + BigInt(size);
    this.origin = base;
    this.lowBits = Number(BigInt.asIntN(32, base));
  }

  /** Made on first use, so that globals that point at each other need no order. */
  get contents(): Contents {
    this.held ??= this.initialize();
    return this.held;
  }

  /** Equal for the objects of two runs that stand for each other, unless they are local. */
  get key(): string {
    return this.symbol?.key ?? this.name;
  }

  /** Whether the function under test made it, so that its address means nothing to another run. */
  get isLocal(): boolean {
    return this.kind === "stack" || this.kind === "heap";
  }

  /** The contents, unless nothing has looked at them since they were last reset. */
  get loaded(): Contents | null {
    return this.held;
  }

  reset(initialize = this.initialize): void {
    this.initialize = initialize;
    this.held = null;
    this.accesses = null;
  }

  use(from: number, to: number): void {
    if (from < this.usedFrom) this.usedFrom = from;
    if (to > this.usedTo) this.usedTo = to;
  }
}
