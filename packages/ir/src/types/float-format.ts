export type FloatKind = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

/** The layout of a floating-point type. `ppc_fp128` is a pair of doubles, and is described by the leading one. */
export interface FloatFormat {
  readonly bits: number;
  readonly exponentBits: number;
  /** The stored bits below the exponent. */
  readonly fractionBits: number;
  /** Whether the fraction's top bit is the integer bit, which the other formats imply. */
  readonly explicitInteger: boolean;
}

export const FLOAT_FORMATS: Readonly<Record<FloatKind, FloatFormat>> = {
  half: { bits: 16, exponentBits: 5, fractionBits: 10, explicitInteger: false },
  bfloat: { bits: 16, exponentBits: 8, fractionBits: 7, explicitInteger: false },
  float: { bits: 32, exponentBits: 8, fractionBits: 23, explicitInteger: false },
  double: { bits: 64, exponentBits: 11, fractionBits: 52, explicitInteger: false },
  x86_fp80: { bits: 80, exponentBits: 15, fractionBits: 64, explicitInteger: true },
  fp128: { bits: 128, exponentBits: 15, fractionBits: 112, explicitInteger: false },
  ppc_fp128: { bits: 128, exponentBits: 11, fractionBits: 52, explicitInteger: false },
};

/** A float taken apart. A finite one is ±significand × 2^exponent; a NaN's payload is left-aligned in 128 bits. */
export type FloatParts =
  | { readonly kind: "finite"; readonly negative: boolean; readonly significand: bigint; readonly exponent: number }
  | { readonly kind: "infinity"; readonly negative: boolean }
  | { readonly kind: "nan"; readonly negative: boolean; readonly payload: bigint };

/** The payload bit that makes a NaN quiet. */
export const QUIET_NAN = 1n << 127n;

const ones = (count: number): bigint => (1n << BigInt(count)) - 1n;
export const trailingBits = (format: FloatFormat): number => format.fractionBits - (format.explicitInteger ? 1 : 0);
const bias = (format: FloatFormat): number => 2 ** (format.exponentBits - 1) - 1;

export function bitLength(value: bigint): number {
  if (value === 0n) return 0;
  const hex = value.toString(16);
  return hex.length * 4 - (Math.clz32(Number.parseInt(hex[0], 16)) - 28);
}

export function decodeFloat(format: FloatFormat, bits: bigint): FloatParts {
  const { exponentBits, fractionBits } = format;
  const trailing = trailingBits(format);
  const negative = ((bits >> BigInt(exponentBits + fractionBits)) & 1n) === 1n;
  const biased = Number((bits >> BigInt(fractionBits)) & ones(exponentBits));
  if (biased === 2 ** exponentBits - 1) {
    const payload = (bits & ones(trailing)) << BigInt(128 - trailing);
    return payload === 0n ? { kind: "infinity", negative } : { kind: "nan", negative, payload };
  }
  const implied = biased === 0 || format.explicitInteger ? 0n : 1n << BigInt(trailing);
  const exponent = Math.max(biased, 1) - bias(format) - trailing;
  return { kind: "finite", negative, significand: (bits & ones(fractionBits)) | implied, exponent };
}

/** Rounds to nearest, ties to even. */
export function encodeFloat(format: FloatFormat, parts: FloatParts): bigint {
  const { exponentBits, fractionBits } = format;
  const trailing = trailingBits(format);
  const pack = (biased: number, significand: bigint): bigint =>
    (BigInt(parts.negative) << BigInt(exponentBits + fractionBits)) |
    (BigInt(biased) << BigInt(fractionBits)) |
    (significand & ones(fractionBits));
  const special = 2 ** exponentBits - 1;
  const integerBit = 1n << BigInt(trailing);
  if (parts.kind === "infinity") return pack(special, integerBit);
  if (parts.kind === "nan")
    return pack(special, integerBit | (parts.payload >> BigInt(128 - trailing) || integerBit >> 1n));
  if (parts.significand === 0n) return pack(0, 0n);

  let biased = Math.max(parts.exponent + bitLength(parts.significand) - 1 + bias(format), 1);
  let significand = shiftRounded(parts.significand, biased - bias(format) - trailing - parts.exponent);
  if (significand === integerBit << 1n) {
    significand = integerBit;
    biased++;
  }
  if (biased >= special) return pack(special, integerBit);
  return pack(significand < integerBit ? 0 : biased, significand);
}

/** Shifts right, to nearest and ties to even. */
export function shiftRounded(value: bigint, right: number): bigint {
  if (right <= 0) return value << BigInt(-right);
  const kept = value >> BigInt(right);
  const lost = value & ones(right);
  const half = 1n << BigInt(right - 1);
  return lost > half || (lost === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}

export function convertFloat(bits: bigint, from: FloatFormat, to: FloatFormat): bigint {
  return from === to ? bits : encodeFloat(to, decodeFloat(from, bits));
}

const scratch = new DataView(new ArrayBuffer(8));

/** The bits of the float nearest to a number. */
export function floatBits(format: FloatFormat, value: number): bigint {
  if (Number.isNaN(value)) return encodeFloat(format, { kind: "nan", negative: false, payload: QUIET_NAN });
  scratch.setFloat64(0, value);
  return convertFloat(scratch.getBigUint64(0), FLOAT_FORMATS.double, format);
}

/** The number nearest to a float. It is exact up to `double`. */
export function floatValue(format: FloatFormat, bits: bigint): number {
  scratch.setBigUint64(0, convertFloat(bits, format, FLOAT_FORMATS.double));
  return scratch.getFloat64(0);
}
