// The surroundings of one test run: the caller's memory and the unknown callees, all drawn from an input.

import type { Buffer, Input, InputLane } from "../inputs/input.js";
import { InputMemory } from "../inputs/input-memory.js";
import type { CallSite } from "../interpreter/code.js";
import { attributeConstraints } from "../interpreter/constraints.js";
import type { Contents } from "../interpreter/contents.js";
import type { Foreign, Machine, World } from "../interpreter/machine.js";
import { MemoryObject } from "../interpreter/memory-object.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import { isNaNLane, type LaneType, type Shape, valueFrom } from "../interpreter/shape.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue, Stop, unsupported } from "../interpreter/values.js";
import { attributesOf, type Effects, effectsOf } from "./callee-effects.js";
import { isLibraryName } from "./library-names.js";

/** An object as it was at one moment. */
export interface Image {
  readonly object: MemoryObject;
  readonly contents: Contents;
  /** What it would hold if the run had not written to it. */
  readonly untouched: () => Contents;
}

/** A call that the outside can observe. */
export interface CallEvent {
  readonly callee: Foreign;
  readonly shapes: readonly Shape[];
  readonly args: readonly RuntimeValue[];
  readonly effects: Effects;
  /** The caller's memory that was written and that the callee may read, by key. */
  readonly memory: ReadonlyMap<string, Image>;
  /** For each argument, the local object that the callee may read through it. */
  readonly locals: readonly (Image | null)[];
  readonly printed: number;
}

const MAX_EVENTS = 256;

export function imageOf(object: MemoryObject): Image {
  return { object, contents: object.contents.clone(), untouched: object.initialize };
}

export class TestWorld implements World {
  readonly isTest = true;
  readonly objects = new Map<string, MemoryObject>();
  readonly events: CallEvent[] = [];
  readonly volatiles: string[] = [];
  output = "";
  /** What the run drew from the input, which is all that a counterexample needs to show. */
  memory!: InputMemory;
  readonly usedResults = new Map<string, string>();
  /** Names the last call that overwrote all shared memory. */
  private era = "";
  private readonly escaped: Pointer[] = [];
  private machine!: Machine;

  /** `guide` holds the source's calls, so that a callee behaves alike where the target's attributes differ. */
  constructor(
    private readonly input: Input,
    readonly enters: World["enters"],
    private readonly word: LaneType,
    private readonly guide: readonly CallEvent[],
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
    return new Pointer(object, object.origin + BigInt(value.offset));
  }

  place(symbol: GlobalSymbol): MemoryObject {
    const known = this.objects.get(symbol.key);
    if (known !== undefined) return known;
    const address = this.input.addressOf(symbol);
    if (address + symbol.size >= 2 ** this.word.bits) unsupported(`globals with ${this.word.bits}-bit pointers`);
    const { initializer, isConstant, isOpenEnded } = symbol;
    const arbitrary = this.arbitrary(symbol.key, symbol.ref, 0, isConstant || symbol.isPrivate ? "" : this.era);
    const isInitial = isConstant
      ? !isOpenEnded
      : this.input.flavor.initializes && (symbol.isPrivate || this.era === "");
    const contents =
      initializer !== null && isInitial ? () => initializer.contents(this.machine, isConstant) : arbitrary;
    const object = new MemoryObject("global", symbol.ref, BigInt(address), symbol.size, contents);
    object.symbol = symbol;
    object.writable = !isConstant;
    return this.add(object);
  }

  write(bytes: string, { memory }: Machine): void {
    memory.charge(bytes.length);
    this.output += bytes;
  }

  volatile(access: string, pointer: Pointer, size: number): void {
    if (pointer.object?.isLocal === false) this.volatiles.push(`a volatile ${access} of ${size} byte(s) at ${pointer}`);
  }

  call(callee: Foreign, site: CallSite, args: readonly RuntimeValue[], machine: Machine): RuntimeValue {
    const { doubts } = machine;
    const lists = attributesOf(callee, site);
    const isKnownElsewhere = lists.some(({ fn }) => fn.has("allockind") || fn.has("returns_twice"));
    if (isKnownElsewhere || isLibraryName(callee.symbol?.name ?? ""))
      doubts.note(`${callee.ref}, which is not modelled`);
    if (callee.symbol?.callee?.isDefined) doubts.note(`the body of ${callee.ref}, which was not entered`);
    if (site.hasExtras) doubts.note("operand bundles or metadata arguments");
    const index = this.events.length;
    const guide = this.guide[index];
    const own = effectsOf(callee, site, machine.frame);
    const effects = guide?.callee.key === callee.key && guide.args.length === args.length ? guide.effects : own;
    if (effects.isPure)
      return this.result(
        this.pureKey(callee, site, args),
        `${callee.ref}(${args.flat().join(", ")})`,
        callee,
        site,
        args,
      );

    if (index >= MAX_EVENTS) throw new Stop("out-of-fuel", `the limit of ${MAX_EVENTS} calls`);
    const pointers = args.map((arg) => (arg instanceof Pointer && arg.object?.alive ? arg : null));
    const readable = pointers.map((pointer, i) => (effects.readsArgs[i] ? (pointer?.object ?? null) : null));
    this.events.push({
      callee,
      shapes: site.argShapes,
      args,
      effects,
      memory: this.written((object) => readable.includes(object) || (effects.readsAll && this.isShared(object))),
      locals: readable.map((object) => (object?.isLocal ? imageOf(object) : null)),
      printed: this.output.length,
    });
    if (lists.some(({ fn }) => fn.has("noreturn"))) throw new Stop("exited", `a call of ${callee.ref}`);
    if (this.input.flavor.clobbers) this.clobber(effects, pointers, ` after call ${index + 1}`);
    return this.result(`${index} ${callee.key}`, `call ${index + 1}, of ${callee.ref},`, callee, site, args);
  }

  /** The caller's memory that the run has written. */
  written(include: (object: MemoryObject) => boolean): Map<string, Image> {
    const images = new Map<string, Image>();
    for (const [key, object] of this.objects) {
      if (!object.alive || (object.loaded?.dirtyTo ?? 0) === 0 || !include(object)) continue;
      this.machine.spend(object.contents.bytes.length);
      images.set(key, imageOf(object));
    }
    return images;
  }

  /** Whether a callee can reach it without being given a pointer. */
  private isShared({ symbol, key }: MemoryObject): boolean {
    return symbol === null ? !this.input.buffers.get(key)?.isolated : !symbol.isPrivate;
  }

  private clobber(effects: Effects, pointers: readonly (Pointer | null)[], era: string): void {
    const overwrite = ({ object, address }: Pointer, label: string): void => {
      if (object === null || !object.writable || !object.alive) return;
      const [key, name, zero] = object.isLocal ? [label, label, address] : [object.key, object.name, object.origin];
      object.reset(this.arbitrary(key, name, Number(object.base - zero), era));
    };
    if (effects.writesAll) {
      this.era = era;
      for (const object of this.objects.values()) if (this.isShared(object)) overwrite(new Pointer(object, 0n), "");
      for (const [i, pointer] of this.escaped.entries()) overwrite(pointer, `escaped pointer ${i + 1}`);
    }
    for (const [i, pointer] of pointers.entries()) {
      if (pointer === null) continue;
      if (effects.writesArgs[i]) overwrite(pointer, `argument ${i + 1}`);
      if (effects.capturesArgs[i] && effects.writesArgs[i] && pointer.object?.isLocal) this.escaped.push(pointer);
    }
  }

  /** A pure callee here depends on its arguments alone, which is one of the things that it may do. */
  private pureKey({ key, ref }: Foreign, site: CallSite, args: readonly RuntimeValue[]): string {
    const { doubts } = this.machine;
    const parts = args.flatMap((arg, i) =>
      lanesOf(arg).map((lane, j) => {
        if (typeof lane === "string") doubts.note(`what ${ref} makes of ${lane}`);
        if (isNaNLane(site.argShapes[i].lanes[j], lane)) doubts.sawNaNBits();
        if (typeof lane !== "object") return lane;
        if (lane.object?.isLocal || lane.object?.symbol?.isPrivate) doubts.note(`what ${ref} reads through a pointer`);
        return lane.object?.isLocal ? "local" : lane.address;
      }),
    );
    return `${key}(${parts})`;
  }

  private result(
    key: string,
    label: string,
    callee: Foreign,
    site: CallSite,
    args: readonly RuntimeValue[],
  ): RuntimeValue {
    const lists = attributesOf(callee, site);
    const returned = args.findIndex((_, i) => lists.some((list) => list.param(i).has("returned")));
    if (returned >= 0) return args[returned];
    const shape = site.resultShape;
    if (shape.lanes.length === 0) return [];
    const typedKey = `${key} ${shape.type}`;
    let result = this.input.results.get(typedKey);
    if (result === undefined) {
      const promises = lists.map(({ ret }) => attributeConstraints(ret));
      const isolated = lists.some(({ ret }) => ret.has("noalias"));
      result = { shape, lanes: shape.lanes.map((type) => this.input.decide(type, promises, isolated)) };
      this.input.results.set(typedKey, result);
    }
    this.usedResults.set(typedKey, label);
    const { lanes } = result;
    return valueFrom(shape, (type, i) => this.lane(type, lanes[i]));
  }

  private create(key: string): MemoryObject {
    const global = this.input.globals.get(key);
    if (global !== undefined) return this.place(global.symbol);
    const { address, from, to, writable, isolated } = this.input.buffers.get(key) as Buffer;
    const contents = this.arbitrary(key, key, from, isolated || !writable ? "" : this.era);
    const object = new MemoryObject("buffer", key, BigInt(address + from), to - from, contents);
    object.origin = BigInt(address);
    object.writable = writable;
    return this.add(object);
  }

  private add(object: MemoryObject): MemoryObject {
    this.objects.set(object.key, object);
    // The caller may have taken any address.
    this.machine.memory.expose(object);
    return object;
  }

  /** Contents that come from the input. Their first byte has the offset `shift` there. */
  private arbitrary(key: string, name: string, shift: number, era: string): () => Contents {
    return this.memory.contents({ key, name, shift, era });
  }
}
