// Between a float's bits and its exact value in digits, for every format.

import {
  bitLength,
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  type FloatFormat,
  type FloatParts,
  shiftRounded,
} from "./float-format.js";

export type Finite = Extract<FloatParts, { kind: "finite" }>;

/** Beyond these powers of ten and of two, every format has overflowed or underflowed. */
const MAX_TENS = 5000;
const MAX_TWOS = 17000;
/** No format has more bits of precision, with room for the bits that decide rounding. */
const KEPT_BITS = 128;

const clamp = (value: number, limit: number): number => Math.max(-limit, Math.min(limit, value));

/** A number such as `-1.5e3`, with enough bits to round as the exact value would. Null if it is malformed. */
export function decimalParts(text: string): Finite | null {
  const [, sign, whole, fraction = "", power = "0"] =
    /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (sign === undefined) return null;
  const tens = clamp(Number(power) - fraction.length, MAX_TENS + text.length);
  const divisor = 10n ** BigInt(Math.max(-tens, 0));
  const extra = bitLength(divisor) + KEPT_BITS;
  const scaled = (BigInt(whole + fraction) * 10n ** BigInt(Math.max(tens, 0))) << BigInt(extra);
  // The lowest bit stands for any remainder, so that a near tie is not taken for a tie.
  const significand = (scaled / divisor) | BigInt(scaled % divisor !== 0n);
  return { kind: "finite", negative: sign === "-", significand, exponent: -extra };
}

/** A number such as `-0x1.8p3`. Null if it is malformed. */
export function hexadecimalParts(text: string): Finite | null {
  const [, sign, whole, fraction, power] = /^([+-]?)0x([\da-f]+)\.([\da-f]*)p([+-]?\d+)$/i.exec(text) ?? [];
  if (sign === undefined) return null;
  const exponent = clamp(Number(power) - 4 * fraction.length, MAX_TWOS + 4 * text.length);
  return { kind: "finite", negative: sign === "-", significand: BigInt(`0x${whole}${fraction}`), exponent };
}

const { double, ppc_fp128 } = FLOAT_FORMATS;
const PAIR_PRECISION = 106;
const LEAST_DOUBLE_EXPONENT = -1074;

/** Rounds once, to nearest. As in LLVM, `ppc_fp128` is rounded to 106 bits, which are then split into two doubles. */
export function roundToFormat(format: FloatFormat, value: Finite): bigint {
  if (format !== ppc_fp128) return encodeFloat(format, value);
  const right = Math.max(bitLength(value.significand) - PAIR_PRECISION, LEAST_DOUBLE_EXPONENT - value.exponent);
  const rounded = { ...value, significand: shiftRounded(value.significand, right), exponent: value.exponent + right };
  const first = encodeFloat(double, rounded);
  const leading = decodeFloat(double, first);
  if (leading.kind !== "finite") return first;
  return first | (encodeFloat(double, add(rounded, { ...leading, negative: !leading.negative })) << 64n);
}

/** A float taken apart. Unlike `decodeFloat` it counts both halves of a `ppc_fp128`, and is null if one is not finite. */
export function exactParts(format: FloatFormat, bits: bigint): FloatParts | null {
  const parts = decodeFloat(format, bits);
  if (format !== ppc_fp128 || bits >> 64n === 0n) return parts;
  const second = decodeFloat(double, bits >> 64n);
  return parts.kind === "finite" && second.kind === "finite" ? add(parts, second) : null;
}

function add(a: Finite, b: Finite): Finite {
  const exponent = Math.min(a.exponent, b.exponent);
  const [x, y] = [a, b].map(
    (each) => (each.negative ? -each.significand : each.significand) << BigInt(each.exponent - exponent),
  );
  const sum = x + y;
  return { kind: "finite", negative: sum < 0n, significand: sum < 0n ? -sum : sum, exponent };
}
