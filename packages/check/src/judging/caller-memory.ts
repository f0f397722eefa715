// The memory of one test run that the function did not allocate: globals and buffers, drawn from an input.

import type { Buffer, Input, InputLane } from "../inputs/input.js";
import { InputMemory } from "../inputs/input-memory.js";
import type { Contents } from "../interpreter/contents.js";
import type { Machine } from "../interpreter/machine.js";
import { MemoryObject } from "../interpreter/memory-object.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import type { LaneType } from "../interpreter/shape.js";
import { type Lane, Pointer, unsupported } from "../interpreter/values.js";

export class CallerMemory {
  readonly objects = new Map<string, MemoryObject>();
  /** What the run drew from the input, which is all that a counterexample needs to show. */
  memory!: InputMemory;
  /** Name the last events that overwrote all shared memory, and all private variables. */
  protected era = "";
  protected privateEra = "";
  /** The event that last overwrote each object. */
  protected readonly eras = new Map<MemoryObject, string>();
  protected machine!: Machine;

  constructor(
    protected readonly input: Input,
    private readonly word: LaneType,
  ) {}

  attach(machine: Machine): void {
    this.machine = machine;
    this.memory = new InputMemory(this.input, this.word, machine.memory.littleEndian, (type, value) =>
      this.lane(type, value),
    );
  }

  lane(type: LaneType | null, value: InputLane): Lane {
    if (typeof value !== "object")
      return type?.kind === "pointer" && value !== "poison" ? new Pointer(null, value) : value;
    const object = this.objects.get(value.key) ?? this.create(value.key);
    if (type !== null && object.end >> BigInt(type.bits) !== 0n) unsupported(`memory behind ${type.bits}-bit pointers`);
    return new Pointer(object, object.origin + BigInt(value.offset));
  }

  place(symbol: GlobalSymbol): MemoryObject {
    const known = this.objects.get(symbol.key);
    if (known !== undefined) return known;
    const address = this.input.addressOf(symbol);
    if (address + symbol.size >= 2 ** this.word.bits) unsupported(`globals with ${this.word.bits}-bit pointers`);
    const { initializer, isConstant, isOpenEnded, isUnexposed } = symbol;
    const era = isConstant ? "" : isUnexposed ? this.privateEra : this.era;
    const isInitial = isConstant ? !isOpenEnded : this.input.flavor.initializes && era === "";
    const contents =
      initializer !== null && isInitial
        ? () => initializer.contents(this.machine, isConstant)
        : this.arbitrary(symbol.key, symbol.ref, 0, era);
    const object = new MemoryObject("global", symbol.ref, BigInt(address), symbol.size, contents);
    object.symbol = symbol;
    object.writable = !isConstant;
    return this.add(object, era);
  }

  /** Whether only a pointer that is handed out leads to it. */
  protected isConfined({ isLocal, kind, key }: MemoryObject): boolean {
    return isLocal || (kind === "buffer" && this.input.buffers.get(key)?.isolated === true);
  }

  /** Gives an object contents from the input. `label` stands for a local one there. */
  protected overwrite(object: MemoryObject, label: string, era: string): void {
    if (!object.writable || !object.alive) return;
    const key = object.isLocal ? label : object.key;
    object.reset(this.arbitrary(key, object.name, Number(object.base - object.origin), era));
    this.eras.set(object, era);
  }

  private create(key: string): MemoryObject {
    const global = this.input.globals.get(key);
    if (global !== undefined) return this.place(global.symbol);
    const { address, from, to, writable, isolated } = this.input.buffers.get(key) as Buffer;
    const era = isolated || !writable ? "" : this.era;
    const object = new MemoryObject(
      "buffer",
      key,
      BigInt(address + from),
      to - from,
      this.arbitrary(key, key, from, era),
    );
    object.origin = BigInt(address);
    object.writable = writable;
    return this.add(object, era);
  }

  private add(object: MemoryObject, era: string): MemoryObject {
    this.objects.set(object.key, object);
    if (era !== "") this.eras.set(object, era);
    // The caller may have taken any address.
    this.machine.memory.expose(object);
    return object;
  }

  /** Contents that come from the input. Their first byte has the offset `shift` there. */
  private arbitrary(key: string, name: string, shift: number, era: string): () => Contents {
    return this.memory.contents({ key, name, shift, era });
  }
}
