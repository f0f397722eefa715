// Seeded values, weighted toward the edges where rewrites go wrong.

import { ConstantFP } from "sandbox-ir";
import { type Hints, NO_HINTS } from "../changes/hints.js";
import { type LaneType, landmarks, ones } from "../interpreter/shape.js";

/**
 * `small` keeps indices in bounds, loops short and float arithmetic exact. `distinct` tells lanes and iterations
 * apart, with positive values that seldom repeat or overflow, and now and then one that a condition may look for.
 */
export const SPREADS = ["small", "distinct", "mixed", "distinct", "edges"] as const;
export type Spread = (typeof SPREADS)[number];

const DISTINCT_VALUES = 2000;

const scratch = new DataView(new ArrayBuffer(8));

/** The usual types do without a constant, which its context would keep. */
export function floatBits({ type }: LaneType, value: number): bigint {
  if (type.kind === "float") {
    scratch.setFloat32(0, value);
    return BigInt(scratch.getUint32(0));
  }
  if (type.kind !== "double") return (ConstantFP.get(type, value) as ConstantFP).bits;
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

export class Random {
  private state: number;
  /** One `distinct` value in so many is special. */
  private readonly rarity: number;

  constructor(
    seed: number,
    stream: number,
    readonly hints: Hints = NO_HINTS,
  ) {
    this.state = Math.imul(seed, 0x9e3779b1) ^ Math.imul(stream + 1, 0x85ebca6b);
    this.rarity = this.pick([2, 6, 40]);
  }

  /** A counter through an integer hash. */
  private next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (mixed ^ (mixed >>> 15)) >>> 0;
  }

  below(bound: number): number {
    return this.next() % bound;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  anySpread(): Spread {
    return this.pick(SPREADS);
  }

  /** A vector width or unroll factor of the code. */
  width(): number {
    return this.hints.widths.length > 0 ? this.pick(this.hints.widths) : 2;
  }

  elementSize(): number {
    return this.pick(this.hints.accessSizes.length > 0 ? this.hints.accessSizes : [1, 4, 8]) || 1;
  }

  /** Some whole vector iterations, perhaps some narrower ones, and a remainder at an edge or anywhere. */
  tripCount(): bigint {
    const width = this.oneIn(2) ? Math.max(2, ...this.hints.widths) : this.width();
    const whole = width * this.pick([0, 1, 1, 1, 2, 2, 3]) + (this.oneIn(3) ? this.width() * (1 + this.below(2)) : 0);
    const remainder = this.oneIn(2) ? this.pick([0, 0, 1, 2, -1]) : this.below(width + 2);
    return BigInt(Math.max(0, whole + remainder));
  }

  /** A distance in elements between two pointers: tiny, or around or within a width. */
  distance(): number {
    if (this.oneIn(2) || this.hints.widths.length === 0) return this.pick([0, 0, 0, 1, 1, -1, 2, 3]);
    const width = this.width();
    return this.pick([1, -1]) * (this.oneIn(2) ? width + this.pick([-1, 0, 1]) : this.below(width + 1));
  }

  bits(count: number): bigint {
    let value = 0n;
    for (let have = 0; have < count; have += 32) value = (value << 32n) | BigInt(this.next());
    return BigInt.asUintN(count, value);
  }

  integer(bits: number, spread: Spread): bigint {
    return BigInt.asUintN(bits, this.anyInteger(bits, spread));
  }

  float(lane: LaneType, spread: Spread): bigint {
    const { type, format } = lane;
    if (format === null || format.bits > 64) return this.bits(lane.bits);
    const near = (value: number): bigint => floatBits(lane, value);
    if (spread === "small") return near(this.below(13) - 4);
    if (spread === "distinct" && !this.oneIn(this.rarity)) return near(1 + this.below(200));
    const literals = this.hints.floats.filter((each) => each.type === type.kind);
    if (literals.length > 0 && this.oneIn(6)) return this.pick(literals).bits;
    if (spread === "distinct") return near(-this.below(200));
    const { sign, infinity, quiet } = landmarks(format);
    const negative = this.oneIn(2) ? sign : 0n;
    switch (this.below(spread === "edges" ? 3 : 7)) {
      case 0:
        return negative | this.pick([0n, 0n, infinity, infinity | quiet]);
      case 1:
        return negative | this.pick([0n, 1n, quiet << 1n, infinity - 1n, infinity | 1n, near(1), near(1) + 1n]);
      case 2:
        return negative | near(this.pick([0.5, 1.5, 2.5, 0.1, 2 ** this.below(65)]));
      case 3:
        return this.bits(format.bits);
      default:
        return negative | near(this.below(2000) / this.pick([1, 7, 16]));
    }
  }

  private anyInteger(bits: number, spread: Spread): bigint {
    if (spread === "small") return BigInt(this.oneIn(3) ? this.below(2) : this.below(9));
    if (spread === "distinct" && !this.oneIn(this.rarity)) return BigInt(1 + this.below(DISTINCT_VALUES));
    const nudge = BigInt(this.pick([0, 0, 1, -1]));
    const { integers } = this.hints;
    const literal = (integers.length > 0 ? this.pick(integers) : BigInt(bits)) + nudge;
    if (spread === "distinct") return this.oneIn(2) ? literal : BigInt(-this.below(DISTINCT_VALUES));
    switch (this.below(spread === "edges" ? 4 : 8)) {
      case 0:
        return this.pick([0n, 1n, -1n]);
      case 1:
        return this.pick([ones(bits - 1), ones(bits - 1) + 1n]) + (this.oneIn(4) ? nudge : 0n);
      case 2:
        return literal;
      case 3:
        return (this.pick([1n, -1n]) << BigInt(this.below(bits))) + nudge;
      case 4:
        return this.bits(bits);
      case 5:
        return this.bits(1 + this.below(bits));
      default:
        return BigInt(this.below(25) - 8);
    }
  }
}
