// The inputs that a pair of functions is tested on.

import { attributeConstraints } from "../interpreter/constraints.js";
import type { Subject } from "../judging/subject.js";
import { type Flavor, Input, type InputLane, PLAIN } from "./input.js";
import { Random } from "./random.js";

export function randomInput(source: Subject, target: Subject, seed: number, index: number): Input {
  const random = new Random(seed, index, index % 2 === 0 ? source.code.literals : target.code.literals);
  const spread = (["small", "mixed", "edges"] as const)[index % 3];
  const flavor: Flavor = {
    spread,
    hasPoison: index % 7 === 5,
    overlaps: index % 2 === 1,
    initializes: index === 0 || random.oneIn(3),
    clobbers: index > 0 && random.oneIn(2),
    frozen: random.oneIn(2) ? 0n : random.integer(64, "mixed"),
  };
  const input = new Input(flavor, random);
  // Placed first, so that arguments can point at them.
  for (const global of source.code.references) {
    const symbol = source.program.symbol(global);
    if (!symbol.isConstant) input.addressOf(symbol);
  }
  const earlier = new Map<object, InputLane[]>();
  input.args = source.code.parameters.map(({ shape, attributes }) =>
    shape.lanes.map((type) => {
      const isolated = attributes.has("noalias") || attributes.has("byval");
      if (isolated && type.bits >= 32) return input.newBuffer(true, !attributes.has("readonly"));
      const promises = attributeConstraints(attributes);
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

/** Equal for inputs that hold the same. */
export function fingerprint({ args, cells, results, flavor, globals }: Input): string {
  const lane = (value: InputLane): string => (typeof value === "object" ? `${value.key}+${value.offset}` : `${value}`);
  const memory = [...cells].map(([origin, bytes]) => [
    origin,
    [...new Set(bytes.values())].map((cell) => `${cell.offset}=${lane(cell.value)}`),
  ]);
  const initializes = flavor.initializes && [...globals.values()].some(({ symbol }) => !symbol.isConstant);
  return `${args.flat().map(lane)};${memory};${[...results.values()].map(({ lanes }) => lanes.map(lane))};${initializes}`;
}
