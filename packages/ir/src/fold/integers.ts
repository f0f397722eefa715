// Integer semantics. Each function settles width and flags once, and returns the operation.

import { DISJOINT, EXACT, NNEG, NSW, NUW, SAMESIGN } from "../instructions/flags.js";
import type { BinaryOpcode } from "../instructions/opcodes.js";
import { IntPredicate } from "../instructions/predicates.js";
import { bitLength } from "../types/float-format.js";
import { bit, type ScalarOperation, type ScalarResult, type TotalOperation } from "./outcome.js";

export class Width {
  readonly size: bigint;
  readonly ones: bigint;
  readonly sign: bigint;

  constructor(readonly bits: number) {
    this.size = BigInt(bits);
    this.sign = 1n << (this.size - 1n);
    this.ones = (this.sign << 1n) - 1n;
  }

  /** Reads bits as a number. */
  read(value: bigint, signed: boolean): bigint {
    return signed && value >= this.sign ? value - this.ones - 1n : value;
  }

  fits(value: bigint, signed: boolean): boolean {
    return signed ? value >= -this.sign && value < this.sign : value >= 0n && value <= this.ones;
  }

  /** The bits of the nearest number that fits. */
  clamp(value: bigint, signed: boolean): bigint {
    if (this.fits(value, signed)) return value & this.ones;
    if (value < 0n) return signed ? this.sign : 0n;
    return signed ? this.sign - 1n : this.ones;
  }
}

const UNBOUNDED: Readonly<Record<string, TotalOperation>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, b) => a << b,
};

function wrapping(name: string, width: Width, flags: number): ScalarOperation {
  const exact = UNBOUNDED[name];
  const { ones, size } = width;
  const isShift = name === "shl";
  return (a, b) => {
    if (isShift && b >= size) return "poison";
    const result = exact(a, b);
    if ((flags & NUW) !== 0 && !width.fits(result, false)) return "poison";
    if ((flags & NSW) !== 0 && !width.fits(exact(width.read(a, true), width.read(b, !isShift)), true)) return "poison";
    return result & ones;
  };
}

function dividing(name: string, width: Width, flags: number): ScalarOperation {
  const signed = name === "sdiv" || name === "srem";
  const isRemainder = name.endsWith("rem");
  return (a, b) => {
    if (b === 0n || (signed && a === width.sign && b === width.ones)) return "ub";
    const x = width.read(a, signed);
    const y = width.read(b, signed);
    if ((flags & EXACT) !== 0 && x % y !== 0n) return "poison";
    return (isRemainder ? x % y : x / y) & width.ones;
  };
}

export function integerBinary(opcode: BinaryOpcode, width: Width, flags: number): ScalarOperation {
  switch (opcode) {
    case "and":
      return (a, b) => a & b;
    case "or":
      return (a, b) => ((flags & DISJOINT) !== 0 && (a & b) !== 0n ? "poison" : a | b);
    case "xor":
      return (a, b) => a ^ b;
    case "lshr":
    case "ashr":
      return (a, b) => {
        if (b >= width.size || ((flags & EXACT) !== 0 && (a >> b) << b !== a)) return "poison";
        return (width.read(a, opcode === "ashr") >> b) & width.ones;
      };
    default:
      return opcode in UNBOUNDED ? wrapping(opcode, width, flags) : dividing(opcode, width, flags);
  }
}

export function integerCast(opcode: "trunc" | "zext" | "sext", from: Width, to: Width, flags: number): ScalarOperation {
  if (opcode === "sext") return (a) => from.read(a, true) & to.ones;
  if (opcode === "zext") return (a) => ((flags & NNEG) !== 0 && a >= from.sign ? "poison" : a);
  return (a) => {
    if ((flags & NUW) !== 0 && !to.fits(a, false)) return "poison";
    return (flags & NSW) !== 0 && !to.fits(from.read(a, true), true) ? "poison" : a & to.ones;
  };
}

export function integerCompare(predicate: IntPredicate, width: Width, flags: number): ScalarOperation {
  // Flipping the sign bit turns signed order into unsigned order.
  const bias = IntPredicate.isSigned(predicate) ? width.sign : 0n;
  const ifEqual = bit(IntPredicate.isTrueWhenEqual(predicate));
  const ifLess = bit(predicate === "ne" || IntPredicate.isLess(predicate));
  const ifGreater = bit(predicate === "ne" || IntPredicate.isGreater(predicate));
  return (a, b) => {
    if ((flags & SAMESIGN) !== 0 && (a ^ b) >= width.sign) return "poison";
    return a === b ? ifEqual : (a ^ bias) < (b ^ bias) ? ifLess : ifGreater;
  };
}

export function withOverflow(
  opcode: string,
  signed: boolean,
  width: Width,
): (a: bigint, b: bigint) => [bigint, bigint] {
  const exact = UNBOUNDED[opcode];
  return (a, b) => {
    const result = exact(width.read(a, signed), width.read(b, signed));
    return [result & width.ones, bit(!width.fits(result, signed))];
  };
}

/** Takes the width of the operands, and that of the result. */
type Intrinsic = (width: Width, result: Width) => ScalarOperation;

function saturating(name: string, signed: boolean): Intrinsic {
  const isShift = name === "shl";
  return (width) => (a, b) =>
    isShift && b >= width.size
      ? "poison"
      : width.clamp(UNBOUNDED[name](width.read(a, signed), width.read(b, signed && !isShift)), signed);
}

function extreme(greatest: boolean, signed: boolean): Intrinsic {
  return (width) => (a, b) => {
    const isAbove = width.read(a, signed) > width.read(b, signed);
    return isAbove === greatest ? a : b;
  };
}

function threeWay(signed: boolean): Intrinsic {
  return (width, result) => (a, b) => (a === b ? 0n : width.read(a, signed) > width.read(b, signed) ? 1n : result.ones);
}

function counting(count: (value: bigint, bits: number) => number): Intrinsic {
  return (width) =>
    (a, zeroIsPoison): ScalarResult =>
      a !== 0n ? BigInt(count(a, width.bits)) : zeroIsPoison === 1n ? "poison" : width.size;
}

const digits = (value: bigint, radix: number, count: number): string => value.toString(radix).padStart(count, "0");

export const INTEGER_INTRINSICS: Readonly<Record<string, Intrinsic>> = {
  abs: (width) => (a, minIsPoison) =>
    a === width.sign && minIsPoison === 1n ? "poison" : a < width.sign ? a : -a & width.ones,
  smax: extreme(true, true),
  smin: extreme(false, true),
  umax: extreme(true, false),
  umin: extreme(false, false),
  scmp: threeWay(true),
  ucmp: threeWay(false),
  ctpop: () => (a) => BigInt(a.toString(2).replaceAll("0", "").length),
  ctlz: counting((a, bits) => bits - bitLength(a)),
  cttz: counting((a) => bitLength(a & -a) - 1),
  bswap: (width) => (a) => BigInt(`0x${(digits(a, 16, width.bits / 4).match(/../g) ?? ["0"]).reverse().join("")}`),
  bitreverse: (width) => (a) => BigInt(`0b${[...digits(a, 2, width.bits)].reverse().join("")}`),
  fshl:
    ({ size, ones }) =>
    (a, b, amount) =>
      (((a << size) | b) >> (size - (amount % size))) & ones,
  fshr:
    ({ size, ones }) =>
    (a, b, amount) =>
      (((a << size) | b) >> (amount % size)) & ones,
  "sadd.sat": saturating("add", true),
  "uadd.sat": saturating("add", false),
  "ssub.sat": saturating("sub", true),
  "usub.sat": saturating("sub", false),
  "sshl.sat": saturating("shl", true),
  "ushl.sat": saturating("shl", false),
};
