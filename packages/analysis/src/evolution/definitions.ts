import { BinaryOperator, ConstantInt, type Value } from "sandbox-ir";
import { maxValue } from "../values/bits.js";
import { knownBits } from "../values/known-bits.js";
import type { Expression } from "./expression.js";
import { type Interval, modulusOf, wrapped } from "./intervals.js";
import type { Reader } from "./reader.js";

/** A signed division by a positive constant. It stays opaque, so that it is reused rather than expanded anew. */
export interface Quotient {
  readonly dividend: Expression;
  readonly divisor: bigint;
  /** `ashr` rounds down, and `sdiv` towards 0. */
  readonly roundsDown: boolean;
}

const isSignedDivision = (value: Value): value is BinaryOperator =>
  value instanceof BinaryOperator && (value.opcode === "sdiv" || value.opcode === "ashr");

/** What the instruction that defines an opaque value says of it. */
export class Definitions {
  private readonly ranges = new Map<Value, Interval>();

  constructor(private readonly reader: Reader) {}

  rangeOf(value: Value, signed: boolean): Interval | null {
    if (!value.type.isInteger) return null;
    let range = this.ranges.get(value);
    if (range === undefined) {
      const bits = knownBits(value);
      range = { min: bits.one, max: maxValue(bits) };
      this.ranges.set(value, range);
    }
    return wrapped(range, value.type.scalarSizeInBits, signed);
  }

  quotientOf(value: Value): Quotient | null {
    if (!isSignedDivision(value) || !(value.rhs instanceof ConstantInt)) return null;
    const [amount, roundsDown] = [value.rhs.sextValue, value.opcode === "ashr"];
    if (amount <= 0n || (roundsDown && amount >= value.rhs.bitWidth)) return null;
    const dividend = this.reader.expression(value.lhs, value.parent);
    // A chain of quotients would be followed to any depth.
    if (dividend.values.some(isSignedDivision)) return null;
    return { dividend, divisor: roundsDown ? modulusOf(Number(amount)) : amount, roundsDown };
  }
}
