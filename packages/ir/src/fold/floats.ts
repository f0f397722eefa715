// Semantics of half, bfloat, float and double, rounding to nearest.
//
// Arithmetic runs in JavaScript's doubles. For the narrower formats that rounds twice, which gives
// the same result for + - * / and sqrt because a double has over twice their precision.
// A NaN operand comes out quieted, the first one winning; an invalid operation gives the positive quiet NaN.

import { FP_CLASSES } from "../attributes/attribute.js";
import { NINF, NNAN, NNEG } from "../instructions/flags.js";
import type { BinaryOpcode } from "../instructions/opcodes.js";
import { FloatPredicate } from "../instructions/predicates.js";
import {
  convertFloat,
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  type FloatFormat,
  type FloatParts,
  floatBits,
  floatValue,
} from "../types/float-format.js";
import type { Width } from "./integers.js";
import { bit, type ScalarOperation, type TotalOperation } from "./outcome.js";

const scratch = new DataView(new ArrayBuffer(8));

export class Floats {
  readonly sign: bigint;
  readonly infinity: bigint;
  readonly quiet: bigint;

  constructor(readonly format: FloatFormat) {
    this.sign = 1n << BigInt(format.bits - 1);
    this.quiet = 1n << BigInt(format.fractionBits - 1);
    this.infinity = this.sign - (this.quiet << 1n);
  }

  magnitude(bits: bigint): bigint {
    return bits >= this.sign ? bits - this.sign : bits;
  }

  isNaN(bits: bigint): boolean {
    return this.magnitude(bits) > this.infinity;
  }

  /** Its one bit of `llvm.is.fpclass`. */
  classOf(bits: bigint): number {
    const size = this.magnitude(bits);
    const { qnan, snan, inf, zero, sub, norm, ninf, nnorm, nsub, nzero } = FP_CLASSES;
    if (size > this.infinity) return (bits & this.quiet) === 0n ? snan : qnan;
    const negative = ninf | nnorm | nsub | nzero;
    const ofSign = bits >= this.sign ? negative : ~negative;
    if (size === this.infinity) return inf & ofSign;
    if (size === 0n) return zero & ofSign;
    const leastNormal = this.quiet << 1n;
    return (size < leastNormal ? sub : norm) & ofSign;
  }

  /** Whether `nnan` or `ninf` makes it poison. */
  breaks(bits: bigint, flags: number): boolean {
    const size = this.magnitude(bits);
    return size >= this.infinity && (flags & (size === this.infinity ? NINF : NNAN)) !== 0;
  }

  read(bits: bigint): number {
    if (this.format !== FLOAT_FORMATS.float) return floatValue(this.format, bits);
    scratch.setUint32(0, Number(bits));
    return scratch.getFloat32(0);
  }

  /** Rounds a result. If it is a NaN, the operands decide which. */
  write(value: number, a: bigint, b = a): bigint {
    if (Number.isNaN(value)) return (this.isNaN(a) ? a : this.isNaN(b) ? b : this.infinity) | this.quiet;
    if (this.format !== FLOAT_FORMATS.float) return floatBits(this.format, value);
    scratch.setFloat32(0, value);
    return BigInt(scratch.getUint32(0));
  }
}

/** Applies `nnan` and `ninf` to those operands, and the result, that are floats. */
export function withFastMath(
  operation: ScalarOperation,
  flags: number,
  operands: readonly (Floats | null)[],
  result: Floats | null,
): ScalarOperation {
  if ((flags & (NNAN | NINF)) === 0) return operation;
  return (...values) => {
    if (operands.some((floats, i) => floats?.breaks(values[i], flags))) return "poison";
    const value = operation(...values);
    return typeof value === "bigint" && result?.breaks(value, flags) ? "poison" : value;
  };
}

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
  frem: (a, b) => a % b,
};

export function floatBinary(opcode: BinaryOpcode, floats: Floats): TotalOperation {
  const compute = ARITHMETIC[opcode];
  return (a, b) => floats.write(compute(floats.read(a), floats.read(b)), a, b);
}

export function floatCompare(predicate: FloatPredicate, floats: Floats): TotalOperation {
  const holdsWith = (relation: FloatPredicate): bigint => bit(FloatPredicate.implies(relation, predicate) === true);
  const [ifEqual, ifGreater, ifLess, ifUnordered] = (["oeq", "ogt", "olt", "uno"] as const).map(holdsWith);
  return (a, b) => {
    const x = floats.read(a);
    const y = floats.read(b);
    if (x === y) return ifEqual;
    if (x > y) return ifGreater;
    return x < y ? ifLess : ifUnordered;
  };
}

export function floatToFloat(from: Floats, to: Floats): TotalOperation {
  return (a) => (from.isNaN(a) ? convertFloat(a | from.quiet, from.format, to.format) : to.write(from.read(a), 0n));
}

export function floatToInt(from: Floats, to: Width, signed: boolean, saturate: boolean): ScalarOperation {
  return (a) => {
    const value = Math.trunc(from.read(a));
    if (Number.isNaN(value)) return saturate ? 0n : "poison";
    const whole = Number.isFinite(value) ? BigInt(value) : BigInt(Math.sign(value)) << to.size;
    return saturate || to.fits(whole, signed) ? to.clamp(whole, signed) : "poison";
  };
}

function round({ format }: Floats, value: bigint, exponent: number): bigint {
  return encodeFloat(format, {
    kind: "finite",
    negative: value < 0n,
    significand: value < 0n ? -value : value,
    exponent,
  });
}

export function intToFloat(from: Width, to: Floats, signed: boolean, flags: number): ScalarOperation {
  return (a) => {
    const result = round(to, from.read(a, signed), 0);
    return ((flags & NNEG) !== 0 && a >= from.sign) || to.breaks(result, flags) ? "poison" : result;
  };
}

type Finite = FloatParts & { kind: "finite" };
const signedPart = ({ negative, significand }: Finite): bigint => (negative ? -significand : significand);

function fusedMultiplyAdd(floats: Floats): TotalOperation {
  const multiply = floatBinary("fmul", floats);
  const add = floatBinary("fadd", floats);
  return (a, b, c) => {
    const [x, y, z] = [a, b, c].map((bits) => decodeFloat(floats.format, bits));
    // With an infinite, NaN or zero factor the product is exact.
    if (x.kind !== "finite" || y.kind !== "finite" || x.significand * y.significand === 0n) {
      return add(multiply(a, b), c);
    }
    if (z.kind !== "finite") return z.kind === "nan" ? c | floats.quiet : c;
    const exponent = Math.min(x.exponent + y.exponent, z.exponent);
    const product = (signedPart(x) * signedPart(y)) << BigInt(x.exponent + y.exponent - exponent);
    return round(floats, product + (signedPart(z) << BigInt(z.exponent - exponent)), exponent);
  };
}

/** Takes the format of the first operand, and the width of the result or second operand that is an integer. */
type Intrinsic = (floats: Floats, integer: Width) => ScalarOperation;

function unary(compute: (value: number) => number): Intrinsic {
  return (floats) => (a) => floats.write(compute(floats.read(a)), a);
}

function nearest(tiesToEven: boolean): Intrinsic {
  return unary((value) => {
    const size = Math.abs(value);
    const up = Math.round(size);
    return Math.sign(value) * (tiesToEven && up - size === 0.5 && up % 2 === 1 ? up - 1 : up);
  });
}

/** `ignored` is the classes of NaN that count as missing data. -0 is less than +0. */
function extreme(pick: (a: number, b: number) => number, ignored: number): Intrinsic {
  return (floats) => (a, b) => {
    const isIgnored = (bits: bigint): boolean => (floats.classOf(bits) & ignored) !== 0;
    const x = isIgnored(a) ? b : a;
    const y = isIgnored(b) ? x : b;
    return floats.write(pick(floats.read(x), floats.read(y)), x, y);
  };
}

/** Past this, scaling takes every finite value to zero or infinity. */
const MAX_SCALE = 4096;

export const FLOAT_INTRINSICS: Readonly<Record<string, Intrinsic>> = {
  fabs: (floats) => (a) => floats.magnitude(a),
  copysign: (floats) => (a, b) => floats.magnitude(a) | (b & floats.sign),
  sqrt: unary(Math.sqrt),
  floor: unary(Math.floor),
  ceil: unary(Math.ceil),
  trunc: unary(Math.trunc),
  round: nearest(false),
  roundeven: nearest(true),
  rint: nearest(true),
  nearbyint: nearest(true),
  fma: fusedMultiplyAdd,
  fmuladd: fusedMultiplyAdd,
  minimum: extreme(Math.min, 0),
  maximum: extreme(Math.max, 0),
  minnum: extreme(Math.min, FP_CLASSES.qnan),
  maxnum: extreme(Math.max, FP_CLASSES.qnan),
  minimumnum: extreme(Math.min, FP_CLASSES.nan),
  maximumnum: extreme(Math.max, FP_CLASSES.nan),
  "fptosi.sat": (floats, width) => floatToInt(floats, width, true, true),
  "fptoui.sat": (floats, width) => floatToInt(floats, width, false, true),
  "is.fpclass": (floats) => (a, classes) => bit((floats.classOf(a) & Number(classes)) !== 0),
  ldexp: (floats, width) => (a, power) => {
    const parts = decodeFloat(floats.format, a);
    if (parts.kind !== "finite") return parts.kind === "nan" ? a | floats.quiet : a;
    const scale = Math.max(-MAX_SCALE, Math.min(MAX_SCALE, Number(width.read(power, true))));
    return encodeFloat(floats.format, { ...parts, exponent: parts.exponent + scale });
  },
};
