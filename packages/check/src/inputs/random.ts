// Seeded values, weighted toward the edges where rewrites go wrong.

import { ConstantFP } from "sandbox-ir";
import { type LaneType, landmarks, ones } from "../interpreter/shape.js";

/** `small` keeps indices in bounds, loops short and float arithmetic exact. */
export type Spread = "small" | "mixed" | "edges";

export class Random {
  private state: number;

  constructor(
    seed: number,
    stream: number,
    private readonly literals: readonly bigint[] = [],
  ) {
    this.state = Math.imul(seed, 0x9e3779b1) ^ Math.imul(stream + 1, 0x85ebca6b);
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
    const near = (value: number): bigint => (ConstantFP.get(type, value) as ConstantFP).bits;
    if (spread === "small") return near(this.below(13) - 4);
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
    const nudge = BigInt(this.pick([0, 0, 1, -1]));
    switch (this.below(spread === "edges" ? 4 : 8)) {
      case 0:
        return this.pick([0n, 1n, -1n]);
      case 1:
        return this.pick([ones(bits - 1), ones(bits - 1) + 1n]) + (this.oneIn(4) ? nudge : 0n);
      case 2:
        return (this.literals.length > 0 ? this.pick(this.literals) : BigInt(bits)) + nudge;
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
