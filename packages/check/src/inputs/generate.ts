// The inputs that a pair of functions is tested on.

import type { Parameter } from "../interpreter/code.js";
import { attributeConstraints, type Constraints } from "../interpreter/constraints.js";
import type { LaneType } from "../interpreter/shape.js";
import type { Run } from "../judging/run.js";
import type { Subject } from "../judging/subject.js";
import { type Flavor, Input, type InputLane, PLAIN } from "./input.js";
import { Random, type Spread } from "./random.js";

export interface Recipe {
  readonly spread: Spread;
  /** The first input is the plainest, so that a counterexample is plain if it can be. */
  readonly isFirst?: boolean;
  /** For one long run: the value of each argument that bounds a loop. */
  readonly tripCount?: bigint;
}

/** An input that owes nothing to earlier runs. */
export function freshInput(source: Subject, random: Random, { spread, isFirst = false, tripCount }: Recipe): Input {
  const isLong = tripCount !== undefined;
  const isPlain = isFirst || isLong;
  const flavor: Flavor = {
    spread,
    hasPoison: !isPlain && random.oneIn(7),
    overlaps: !isPlain && random.oneIn(2),
    initializes: isPlain || random.oneIn(3),
    clobbers: !isPlain && random.oneIn(2),
    frozen: random.oneIn(2) ? 0n : random.integer(64, "mixed"),
    isLong,
  };
  const input = new Input(flavor, random);
  // Placed first, so that arguments can point at them.
  for (const global of source.code.references) {
    const symbol = source.program.symbol(global);
    if (!symbol.isConstant) input.addressOf(symbol);
  }
  const earlier = new Map<object, InputLane[]>();
  let rangeStart: InputLane | null = null;
  /** Pointers that bound a loop lie in one buffer, a trip count apart. Either may be the lower one. */
  const rangeEnd = (type: LaneType, promises: Constraints): InputLane => {
    if (rangeStart === null || typeof rangeStart !== "object") {
      rangeStart = input.decide(type, [promises]);
      return rangeStart;
    }
    input.flavor = { ...input.flavor, overlaps: true };
    const bytes = random.elementSize() * Number(tripCount ?? random.tripCount());
    return { key: rangeStart.key, offset: rangeStart.offset + (!isLong && random.oneIn(3) ? -bytes : bytes) };
  };
  input.args = source.code.parameters.map(({ shape, attributes }, index) =>
    shape.lanes.map((type) => {
      const isolated = attributes.has("noalias") || attributes.has("byval");
      if (isolated && type.bits >= 32) return input.newBuffer(true, !attributes.has("readonly"));
      const promises = attributeConstraints(attributes);
      const isCount = random.hints.countArguments.includes(index) && promises.ranges === null;
      const isChosen = isCount && (isLong || (!isFirst && !random.oneIn(6)));
      if (isChosen && type.kind === "int") return BigInt.asUintN(type.bits, tripCount ?? random.tripCount());
      if (isChosen && type.kind === "pointer") return rangeEnd(type, promises);
      const others = earlier.get(type.type) ?? [];
      // Equal operands are an edge that independent values would hardly hit.
      const repeats = type.kind !== "pointer" && promises.ranges === null && others.length > 0 && random.oneIn(8);
      const lane = repeats ? random.pick(others) : input.decide(type, [promises]);
      others.push(lane);
      earlier.set(type.type, others);
      return lane;
    }),
  );
  input.decisions = 0;
  return input;
}

const MAX_POISONED = 6;

/** Each argument as poison in turn, with the other integers 0 and then 1. Poison often matters only on such short paths. */
export function* poisonedInputs(source: Subject, random: Random): Generator<Input> {
  const { parameters } = source.code;
  const candidates = parameters.filter(({ attributes }) => !attributes.has("noundef"));
  for (const poisoned of candidates.slice(0, MAX_POISONED)) {
    for (const others of [0n, 1n]) {
      const input = freshInput(source, random, { spread: "small", isFirst: true });
      input.args = parameters.map((parameter, i) =>
        parameter.shape.lanes.map(({ kind }, lane) => {
          if (parameter === poisoned) return "poison";
          return kind === "int" ? others : input.args[i][lane];
        }),
      );
      yield input;
    }
  }
}

/** How many values the arguments have, poison included. Infinite if one is a pointer. */
export function inputCount({ code }: Subject): number {
  return code.parameters
    .flatMap(({ shape }) => shape.lanes)
    .reduce((count, { kind, bits }) => (kind === "pointer" ? Number.POSITIVE_INFINITY : count * (2 ** bits + 1)), 1);
}

export function enumeratedInput({ code }: Subject, seed: number, index: number): Input {
  const input = new Input(PLAIN, new Random(seed, index));
  let rest = index;
  input.args = code.parameters.map(({ shape }) =>
    shape.lanes.map(({ bits }) => {
      const digit = rest % (2 ** bits + 1);
      rest = Math.floor(rest / (2 ** bits + 1));
      return digit === 2 ** bits ? "poison" : BigInt(digit);
    }),
  );
  return input;
}

/** The largest magnitude among the integer arguments, which hints at how long a run takes. */
export function magnitude({ args }: Input, parameters: readonly Parameter[]): number {
  const sizes = parameters.flatMap(({ shape }, i) =>
    shape.lanes.map(({ kind, bits }, lane) => {
      const value = args[i][lane];
      return kind === "int" && typeof value === "bigint" ? Math.abs(Number(BigInt.asIntN(bits, value))) : 0;
    }),
  );
  return Math.max(0, ...sizes);
}

/** A hash of what a run read of its input. */
export function fingerprint({ args, results, flavor, globals }: Input, { world }: Run): number {
  // Two independent halves, since thousands of inputs would collide in 32 bits.
  let [low, high] = [0, 0];
  const mix = (word: number): void => {
    low = Math.imul(low ^ (low >>> 15) ^ word, 0x21f0aaad) + 1;
    high = Math.imul(high ^ (high >>> 13) ^ word, 0x735a2d97) + 1;
  };
  const add = (lane: InputLane): void => {
    if (lane === "poison") mix(0x5eed5eed);
    else if (typeof lane === "object") for (const char of `${lane.key}+${lane.offset}`) mix(char.charCodeAt(0));
    else {
      for (let rest = lane; rest > 0n; rest >>= 32n) mix(Number(rest & 0xffffffffn));
      mix(0);
    }
  };
  for (const lane of args.flat()) add(lane);
  for (const { value } of world.memory.usedCells.keys()) add(value);
  for (const key of world.usedResults.keys()) for (const lane of results.get(key)?.lanes ?? []) add(lane);
  mix(Number(flavor.initializes && [...globals.values()].some(({ symbol }) => !symbol.isConstant)));
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Whether the target took some buffer to be larger, more aligned or more writable than the source did. */
export function needsMore(source: Run, target: Run): boolean {
  for (const [key, theirs] of target.world.objects) {
    if (theirs.kind !== "buffer" || theirs.usedTo < 0) continue;
    const ours = source.world.objects.get(key);
    if (ours === undefined || theirs.usedFrom < ours.usedFrom || theirs.usedTo > ours.usedTo) return true;
    if (theirs.usedAlignment > ours.usedAlignment || (theirs.writtenVia !== 0 && ours.writtenVia === 0)) return true;
  }
  return false;
}

/** The input with buffers no larger, more aligned or more writable than a run of the source needed. */
export function tightened(input: Input, { world, subject }: Run, skew: number): Input {
  const tight = input.closed();
  const promised = subject.code.parameters.some(
    ({ attributes }) => attributes.has("writable") || attributes.has("sret"),
  );
  const mayBeWritten = promised || (world.events.length > 0 && input.flavor.clobbers);
  for (const [key, buffer] of input.buffers) {
    const object = world.objects.get(key);
    if (object === undefined) continue;
    const isUsed = object.usedTo >= 0;
    tight.buffers.set(key, {
      ...buffer,
      address: buffer.address + skew,
      from: isUsed ? Math.min(0, buffer.from + object.usedFrom) : 0,
      to: isUsed ? Math.max(0, buffer.from + object.usedTo) : 0,
      writable: buffer.writable && (object.writtenVia !== 0 || mayBeWritten),
      isTight: true,
    });
  }
  return tight;
}
