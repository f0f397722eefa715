// Allocation, and the checks and conversions of every access.

import { noteAccess, type TaggedAccess } from "./alias-tags.js";
import { BLANK, Contents, DATA, NAN, POINTER, POISON, UNDEF } from "./contents.js";
import { type Doubts, INTEGER_POINTER, LOCAL_ADDRESS, UNDEF_USED } from "./doubts.js";
import { MemoryObject, type ObjectKind } from "./memory-object.js";
import { isNaNLane, type LaneType, type Piece, type Shape, valueFrom } from "./shape.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue, Stop, undefinedBehavior, unsupported } from "./values.js";

// Globals and buffers lie below these. All three regions fit 32-bit pointers.
const STACK_START = 0x3000_0000;
const HEAP_START = 0x5000_0000;
/** What an allocation is charged beyond its bytes, so that the limit bounds empty ones too. */
const HEAP_OVERHEAD = 64;
/** About what V8 needs for a slot and its contents. Recursion makes them by the million. */
const STACK_OVERHEAD = 1024;
const overheadOf = (kind: ObjectKind): number => (kind === "stack" ? STACK_OVERHEAD : HEAP_OVERHEAD);
const MALLOC_ALIGNMENT = 16;
const UNWRITTEN = (1 << BLANK) | (1 << UNDEF);

export const alignUp = (address: number, alignment: number): number => Math.ceil(address / alignment) * alignment;

export class Memory {
  /** Where `locate` found the access, in its object's contents. */
  at = 0;
  stackTop = STACK_START;
  /** Gives a stack object no more alignment than it asks for, to expose an access that claims more. */
  minimalAlignment = false;
  keepsTypes = false;
  /** Set in a run that holds accesses to their alias metadata. */
  checksTags: "source" | "target" | null = null;
  /** The alias metadata of the instruction that is running, if it is to be checked. */
  tagged: Omit<TaggedAccess, "writes"> | null = null;
  private heapTop = HEAP_START;
  private used = 0;
  /** Objects whose address became an integer, and so can be found from one. */
  private readonly exposed = new Set<MemoryObject>();
  private readonly blank: () => Contents;

  constructor(
    readonly littleEndian: boolean,
    readonly pointerBits: number,
    private readonly limit: number,
    private readonly doubts: Doubts,
    private readonly clock: { readonly steps: number },
  ) {
    this.blank = () => new Contents(littleEndian);
  }

  charge(bytes: number): void {
    this.used += bytes;
    if (this.used > this.limit) throw new Stop("out-of-fuel", `the limit of ${this.limit} bytes of memory`);
  }

  refund(bytes: number): void {
    this.used -= bytes;
  }

  allocate(kind: "stack" | "heap", name: string, size: number, alignment = MALLOC_ALIGNMENT): Pointer {
    this.charge(size + overheadOf(kind));
    const top = kind === "stack" ? this.stackTop : this.heapTop;
    const base = this.minimalAlignment
      ? alignUp(top, 2 * alignment) + alignment
      : alignUp(top, Math.max(alignment, MALLOC_ALIGNMENT));
    // The gap keeps one object's end from being the next one's start.
    const end = base + size + 1;
    if (end >= 2 ** this.pointerBits) unsupported(`this much memory with ${this.pointerBits}-bit pointers`);
    if (kind === "heap") this.heapTop = end;
    else if (end < HEAP_START) this.stackTop = end;
    else throw new Stop("out-of-fuel", "the limit of the stack's size");
    const object = new MemoryObject(kind, name, BigInt(base), size, this.blank);
    return new Pointer(object, object.base);
  }

  release(object: MemoryObject): void {
    object.alive = false;
    object.isFreed = true;
    object.neededAt = this.clock.steps;
    object.reset(this.blank);
    if (object.isLocal) this.refund(object.size + overheadOf(object.kind));
    if (this.exposed.size > 0) this.exposed.delete(object);
  }

  /** Makes an object uninitialised. */
  forget(object: MemoryObject): void {
    object.reset(this.blank);
  }

  expose(object: MemoryObject | null): void {
    if (object !== null) this.exposed.add(object);
  }

  /** The exposed object at an address without provenance. */
  recover(address: bigint): MemoryObject | null {
    if (address !== 0n) this.doubts.note(INTEGER_POINTER);
    for (const object of this.exposed) if (address >= object.base && address < object.end) return object;
    return null;
  }

  /** Checks an access, and leaves its offset in `at`. */
  locate(pointer: Lane, size: number, alignment: number, writes: boolean): MemoryObject {
    const verb = writes ? "write" : "read";
    if (typeof pointer !== "object") {
      if (pointer === "undef") this.doubts.note(UNDEF_USED);
      undefinedBehavior(`${verb} through a pointer that is ${pointer}`);
    }
    const object = pointer.object ?? this.recover(pointer.address);
    if (object === null) undefinedBehavior(`${verb} through ${pointer}, which points to no object`);
    const at = pointer.object === null ? Number(pointer.address - object.base) : pointer.offset;
    if (!object.alive && (writes || object.isFreed)) undefinedBehavior(`${verb} of ${pointer} outside its lifetime`);
    if (object.isHidden) undefinedBehavior(`a tail call ${verb}s ${pointer}, which is on its caller's stack`);
    if (!(at >= 0 && at + size <= object.size)) {
      if (object.symbol?.isOpenEnded) this.doubts.note(`the size of ${object.name}`);
      undefinedBehavior(`${verb} of ${size} byte(s) at ${pointer} is outside the object of ${object.size} byte(s)`);
    }
    if (((object.lowBits + at) & (alignment - 1)) !== 0)
      undefinedBehavior(`${verb} at ${pointer} is not aligned to ${alignment} bytes`);
    if (writes) {
      if (!object.writable) undefinedBehavior(`write to ${pointer}, which is read-only`);
      object.writtenVia |= pointer.route;
      object.contents.markDirty(at, size);
    } else object.readVia |= pointer.route;
    object.use(at, at + size);
    if (alignment > object.usedAlignment) object.usedAlignment = alignment;
    object.neededAt = this.clock.steps;
    if (this.tagged !== null) noteAccess(object, at, size, { ...this.tagged, writes }, this.doubts);
    this.at = at;
    return object;
  }

  load(pointer: Lane, shape: Shape, alignment: number): RuntimeValue {
    if (shape.size === 0) return [];
    const { contents, alive } = this.locate(pointer, shape.size, alignment, false);
    if (!alive) return valueFrom(shape, () => "poison");
    const { at } = this;
    if (shape.isScalar) return this.readLane(contents, at, shape.size, shape.lanes[0]);
    return shape.pieces.flatMap((piece) =>
      piece.count === 1
        ? [this.readLane(contents, at + piece.offset, piece.size, piece.lane)]
        : this.readPacked(contents, at + piece.offset, piece),
    );
  }

  store(pointer: Lane, shape: Shape, value: RuntimeValue, alignment: number): void {
    if (shape.size === 0) return;
    const { contents } = this.locate(pointer, shape.size, alignment, true);
    if (this.keepsTypes) contents.noteTypes(this.at, shape.pieces);
    if (shape.isScalar) {
      contents.writeLane(this.at, shape.size, value as Lane, isNaNLane(shape.lanes[0], value as Lane) ? NAN : DATA);
      return;
    }
    const lanes = lanesOf(value);
    if (shape.pieces.some(({ count }) => count > 1) && lanes.includes("undef")) this.doubts.note(UNDEF_USED);
    writeValue(contents, this.at, shape, lanes);
  }

  /** The ranges may overlap. */
  copy(to: Lane, from: Lane, size: number): void {
    if (size === 0) return;
    const source = this.locate(from, size, 1, false);
    const { at } = this;
    const { contents } = this.locate(to, size, 1, true);
    if (source.alive) contents.copyFrom(source.contents, at, this.at, size);
    else contents.fill(this.at, size, POISON);
  }

  private readLane(contents: Contents, at: number, size: number, type: LaneType): Lane {
    contents.settle(at, size, type);
    const seen = contents.statesIn(at, size);
    let undefBits = 0n;
    if (seen !== 1 << DATA) {
      if ((seen & (1 << POISON)) !== 0) return "poison";
      if ((seen & ~UNWRITTEN) === 0) return "undef";
      if ((seen & UNWRITTEN) !== 0) undefBits = this.undefBits(contents, at, size);
      if ((seen & (1 << POINTER)) !== 0 && type.kind !== "pointer") this.readsAddress(contents, at, size);
    }
    if (type.kind === "pointer") return contents.readPointer(at, size);
    const read = contents.readBits(at, size);
    const bits = undefBits === 0n ? read : read ^ undefBits;
    if ((seen & (1 << NAN)) !== 0 && !(seen === 1 << NAN && isNaNLane(type, bits))) this.doubts.sawNaNBits();
    if (type.bits === 8 * size) return bits;
    // Only a store of the same type gives such a load a value.
    const value = BigInt.asUintN(type.bits, bits);
    if (value !== bits) this.doubts.note(`the padding bits of an ${type.type} in memory`);
    return value;
  }

  /** The bits to flip in a value of which some bytes are undef. */
  private undefBits(contents: Contents, at: number, size: number): bigint {
    const bit = this.doubts.resolveUndef();
    let bits = 0n;
    for (let i = 0; i < size; i++)
      if ((contents.statesIn(at + i, 1) & UNWRITTEN) !== 0)
        bits |= bit << BigInt(8 * (contents.littleEndian ? i : size - 1 - i));
    return bits;
  }

  private readsAddress(contents: Contents, at: number, size: number): void {
    for (let i = at; i < at + size; i++) {
      const object = contents.objectAt(i);
      if (object?.isLocal) this.doubts.note(LOCAL_ADDRESS);
      this.expose(object);
    }
  }

  private readPacked(contents: Contents, at: number, { lane, count, size }: Piece): Lane[] {
    const whole = this.readLane(contents, at, size, { ...lane, bits: 8 * size });
    // Poison is kept per byte, so it may have spread to lanes that had none.
    if (whole === "poison") this.doubts.note("poison in a stored vector of lanes narrower than a byte");
    return Array.from({ length: count }, (_, i) => {
      const shift = BigInt(lane.bits * (this.littleEndian ? i : count - 1 - i));
      return typeof whole === "bigint" ? BigInt.asUintN(lane.bits, whole >> shift) : whole;
    });
  }
}

export function writeValue(contents: Contents, at: number, shape: Shape, lanes: readonly Lane[]): void {
  if (shape.type.isAggregate) contents.fill(at, shape.size, UNDEF);
  let next = 0;
  for (const piece of shape.pieces) {
    const lane = lanes[next];
    if (piece.count > 1) contents.writePacked(at + piece.offset, piece, lanes.slice(next, next + piece.count));
    else contents.writeLane(at + piece.offset, piece.size, lane, isNaNLane(piece.lane, lane) ? NAN : DATA);
    next += piece.count;
  }
}
