// One test input. Only the arguments are chosen in advance. Memory, and what unknown functions return,
// are decided when a run first asks, in the type that it asks for, and every later run gets the same
// answer. That is how code that follows pointers through structs meets valid data.

import type { Constraints } from "../interpreter/constraints.js";
import { alignUp } from "../interpreter/memory.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import type { LaneType, Shape } from "../interpreter/shape.js";
import type { Random, Spread } from "./random.js";

/** A place in a buffer or global. */
export interface Reference {
  readonly key: string;
  readonly offset: number;
}

/** A pointer without provenance is its address. */
export type InputLane = bigint | "poison" | Reference;

/** Memory of the caller. It spans the offsets `from` to `to` around `address`. */
export interface Buffer {
  readonly address: number;
  readonly from: number;
  readonly to: number;
  readonly writable: boolean;
  /** Only one pointer leads to it. */
  readonly isolated: boolean;
  /** False if it is far larger than a run needs, so that its size says nothing. */
  readonly isTight?: boolean;
}

export interface Cell {
  readonly offset: number;
  readonly size: number;
  /** Null for plain bytes. */
  readonly type: LaneType | null;
  readonly value: InputLane;
}

export interface Flavor {
  readonly spread: Spread;
  readonly hasPoison: boolean;
  /** Pointers may share a buffer. */
  readonly overlaps: boolean;
  /** Mutable globals start from their initializers, not from arbitrary contents. */
  readonly initializes: boolean;
  /** Unknown callees write all that they may. */
  readonly clobbers: boolean;
  /** The bits that the target's `freeze` picks. */
  readonly frozen: bigint;
  /** Buffers are large enough for a very long loop, and all that it reads is random. */
  readonly isLong: boolean;
}

export const PLAIN: Flavor = {
  spread: "small",
  hasPoison: false,
  overlaps: false,
  initializes: false,
  clobbers: false,
  frozen: 0n,
  isLong: false,
};

const BUFFER_FROM = -256;
const BUFFER_TO = 65536;
const LONG_BUFFER_TO = 2 ** 22;
/** Later pointers are null, so that a walk down a list ends. */
const MAX_BUFFERS = 128;
const FIRST_ADDRESS = 0x10_0000;
const PAGE = 4096;
/** Past this many decisions, everything is zero. */
const MAX_DECISIONS = 4096;

export class Input {
  args: (readonly InputLane[])[] = [];
  buffers = new Map<string, Buffer>();
  globals = new Map<string, { readonly address: number; readonly symbol: GlobalSymbol }>();
  /** For each origin of contents, the cell over each byte that is decided. */
  cells = new Map<string, Map<number, Cell>>();
  results = new Map<string, { readonly shape: Shape; readonly lanes: readonly InputLane[] }>();
  decisions = 0;
  private top = FIRST_ADDRESS;

  /** Without `random`, whatever is undecided is zero. */
  constructor(
    public flavor: Flavor,
    private random: Random | null,
  ) {}

  /** A copy that decides nothing more. */
  closed(flavor = this.flavor): Input {
    return this.copy(flavor, null);
  }

  /** A copy that draws what is undecided from `random`. */
  reopened(random: Random): Input {
    return this.copy(this.flavor, random);
  }

  private copy(flavor: Flavor, random: Random | null): Input {
    const copy = new Input(flavor, random);
    copy.args = [...this.args];
    copy.buffers = new Map(this.buffers);
    copy.globals = new Map(this.globals);
    copy.cells = new Map([...this.cells].map(([origin, cells]) => [origin, new Map(cells)]));
    copy.results = new Map(this.results);
    copy.top = this.top;
    return copy;
  }

  /** Keeps later allocations above an address. */
  occupy(end: number): void {
    this.top = Math.max(this.top, end + 1);
  }

  addressOf(symbol: GlobalSymbol): number {
    let placed = this.globals.get(symbol.key);
    if (placed === undefined) {
      placed = { address: alignUp(this.top, Math.max(symbol.alignment, 64)), symbol };
      this.occupy(placed.address + symbol.size);
      this.globals.set(symbol.key, placed);
    }
    return placed.address;
  }

  newBuffer(isolated: boolean, writable = true): Reference {
    const key = `buffer${this.buffers.size + 1}`;
    const to = this.flavor.isLong ? LONG_BUFFER_TO : BUFFER_TO;
    // A pointer that overlaps another may lie a whole vector iteration before it.
    const from = this.flavor.overlaps && !isolated ? 4 * BUFFER_FROM : BUFFER_FROM;
    const address = alignUp(this.top - from, PAGE);
    this.occupy(address + to);
    this.buffers.set(key, { address, from, to, writable, isolated, isTight: false });
    return { key, offset: 0 };
  }

  /** The address that a pointer of this input has. */
  addressAt(pointer: InputLane): bigint | null {
    if (typeof pointer !== "object") return pointer === "poison" ? null : pointer;
    const { address } = this.buffers.get(pointer.key) ?? (this.globals.get(pointer.key) as { address: number });
    return BigInt(address + pointer.offset);
  }

  /** A pointer to replace `old`, at an aligned address next to `wanted` if there is memory, and elsewhere if not. */
  pointerNear(old: InputLane, wanted: bigint | null): InputLane {
    const random = this.random as Random;
    if (wanted === 0n) return 0n;
    const own = typeof old === "object" ? this.buffers.get(old.key) : undefined;
    const step = random.elementSize();
    const address = step * (random.oneIn(2) ? Math.floor : Math.ceil)(Number(wanted ?? 0n) / step);
    for (const [key, buffer] of this.buffers) {
      const offset = address - buffer.address;
      if (offset < buffer.from || offset > buffer.to || (buffer !== own && (buffer.isolated || own?.isolated)))
        continue;
      if (buffer !== own) this.flavor = { ...this.flavor, overlaps: true };
      return { key, offset };
    }
    return own?.isolated ? old : this.decidePointer(random, [], false);
  }

  /** Renames the places in a buffer, so that what was at the offset `by` is at 0. */
  rebase(key: string, by: number): void {
    const buffer = this.buffers.get(key) as Buffer;
    this.buffers.set(key, { ...buffer, address: buffer.address + by, from: buffer.from - by, to: buffer.to - by });
    const renamed = (lane: InputLane): InputLane =>
      typeof lane === "object" && lane.key === key ? { key, offset: lane.offset - by } : lane;
    this.args = this.args.map((lanes) => lanes.map(renamed));
    const cells = new Set(this.cells.get(key)?.values());
    this.cells.delete(key);
    for (const cell of cells) this.setCell(key, { ...cell, offset: cell.offset - by, value: renamed(cell.value) });
  }

  setCell(origin: string, cell: Cell): void {
    const cells = this.cells.get(origin) ?? new Map<number, Cell>();
    for (let i = 0; i < cell.size; i++) cells.set(cell.offset + i, cell);
    this.cells.set(origin, cells);
  }

  /** Leaves undecided again all memory but its pointers. */
  forgetData(): void {
    for (const cells of this.cells.values())
      for (const [offset, { type }] of cells) if (type?.kind !== "pointer") cells.delete(offset);
  }

  /** A value that mostly keeps the promises made about it. */
  decide(type: LaneType, promises: readonly Constraints[] = [], isolated = false): InputLane {
    if (++this.decisions > MAX_DECISIONS && !this.flavor.isLong) this.random = null;
    const { random, flavor } = this;
    if (random === null) return 0n;
    if (flavor.hasPoison && !promises.some(({ noundef }) => noundef) && random.oneIn(4)) return "poison";
    if (type.kind === "float") return random.float(type, flavor.spread);
    if (type.kind === "pointer") {
      const isPromised = promises.some((each) => each.nonnull || each.dereferenceable > 0);
      const mayBeNull = !isPromised && (flavor.spread === "mixed" || flavor.spread === "edges");
      const isNull = type.bits < 32 || this.buffers.size >= MAX_BUFFERS || (mayBeNull && random.oneIn(8));
      return isNull ? 0n : this.decidePointer(random, promises, isolated);
    }
    const value = random.integer(type.bits, flavor.spread);
    const ranges = promises.find((each) => each.ranges !== null)?.ranges;
    if (!ranges || (flavor.hasPoison && random.oneIn(2))) return value;
    const [from, to] = random.pick(ranges);
    return BigInt.asUintN(type.bits, from + (value % (BigInt.asUintN(type.bits, to - from) || 1n)));
  }

  /** The cell over a byte that a read of `size` bytes at `start` meets. */
  cellAt(origin: string, offset: number, start: number, size: number, hint: LaneType | null, word: LaneType): Cell {
    const cells = this.cells.get(origin);
    const known = cells?.get(offset);
    if (known !== undefined) return known;
    const isFree = (length: number): boolean => {
      for (let i = 1; i < length; i++) if (cells?.has(offset + i)) return false;
      return offset + length <= start + size;
    };
    const wordSize = word.bits / 8;
    let cell: Cell;
    if (hint !== null && offset === start && isFree(size))
      cell = { offset, size, type: hint, value: this.decide(hint) };
    // Bytes that are copied may be read as anything later.
    else if (size > 1 && offset % wordSize === 0 && isFree(wordSize)) {
      const type = this.random?.oneIn(3) ? word : null;
      cell = { offset, size: wordSize, type, value: this.decide(type ?? { ...word, kind: "int" }) };
    } else cell = { offset, size: 1, type: null, value: this.decide({ ...word, kind: "int", bits: 8 }) };
    this.setCell(origin, cell);
    return cell;
  }

  private decidePointer(random: Random, promises: readonly Constraints[], isolated: boolean): Reference {
    // Some programs keep a header before the pointer, and free the block by that header's address.
    const header = isolated || !random.oneIn(6) || promises.some(({ align }) => align > 8) ? 0 : random.pick([8, 16]);
    if (isolated || !this.flavor.overlaps || random.oneIn(4)) return { ...this.newBuffer(isolated), offset: header };
    const buffers = [...this.buffers].filter(([, buffer]) => !buffer.isolated).map(([key]) => key);
    const variables = [...this.globals].filter(([, { symbol }]) => !symbol.isConstant && !symbol.isUnexposed);
    if (variables.length > 0 && !this.flavor.initializes && random.oneIn(buffers.length + 1))
      return { key: random.pick(variables)[0], offset: 0 };
    if (buffers.length === 0) return this.newBuffer(false);
    const step = Math.max(random.elementSize(), ...promises.map(({ align }) => align));
    return { key: random.pick(buffers), offset: step * random.distance() };
  }
}
