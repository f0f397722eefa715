import { decimalParts, exactParts, type Finite, roundToFormat } from "../types/float-digits.js";
import {
  bitLength,
  convertFloat,
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  type FloatFormat,
  floatValue,
  QUIET_NAN,
  trailingBits,
} from "../types/float-format.js";
import type { Type } from "../types/type.js";
import type { LLVMVersion } from "../versions/version.js";

const DIGITS = 6;
/** The bits that six digits may need. */
const DIGIT_BITS = 20;

const hex = (bits: bigint, width: number): string => bits.toString(16).toUpperCase().padStart(width, "0");

/** A float as LLVM prints it: in decimal if six digits read back exactly, and else as hexadecimal bits. */
export function floatText(type: Type, bits: bigint, version: LLVMVersion): string {
  if (version === 22) return floatTextIn22(type, bits);
  const format = type.floatFormat as FloatFormat;
  return readableText(format, bits) ?? `f0x${hex(bits, format.bits / 4)}`;
}

/** Null unless the text reads back as these very bits, which an unnormal `x86_fp80`, for one, does not. */
function readableText(format: FloatFormat, bits: bigint): string | null {
  const parts = exactParts(format, bits);
  if (parts === null) return null;
  if (parts.kind === "finite") {
    const text = (parts.negative ? "-" : "") + sixDigits(parts.significand, parts.exponent);
    return roundToFormat(format, decimalParts(text) as Finite) === bits ? text : null;
  }
  if (encodeFloat(format, parts) !== bits) return null;
  const sign = parts.negative ? "-" : "+";
  if (parts.kind === "infinity") return `${sign}inf`;
  if (parts.payload === QUIET_NAN) return `${sign}qnan`;
  const payload = (parts.payload & (QUIET_NAN - 1n)) >> BigInt(128 - trailingBits(format));
  return `${sign}${parts.payload < QUIET_NAN ? "snan" : "nan"}(0x${hex(payload, 1)})`;
}

/** Only `float` and `double` may be decimals, and a `float` is written as the double that equals it. */
function floatTextIn22(type: Type, bits: bigint): string {
  switch (type.kind) {
    case "half":
      return `0xH${hex(bits, 4)}`;
    case "bfloat":
      return `0xR${hex(bits, 4)}`;
    case "x86_fp80":
      return `0xK${hex(bits, 20)}`;
    case "fp128":
    case "ppc_fp128":
      return `0x${type.kind === "fp128" ? "L" : "M"}${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
  }
  const format = type.floatFormat as FloatFormat;
  const parts = decodeFloat(format, bits);
  if (parts.kind === "finite") {
    const text = (parts.negative ? "-" : "") + sixDigits(parts.significand, parts.exponent);
    if (Number(text) === floatValue(format, bits)) return text;
  }
  return `0x${hex(convertFloat(bits, format, FLOAT_FORMATS.double), 1)}`;
}

/** LLVM cuts digits off before it rounds, so `toExponential` would disagree with it on values such as 1e-6. */
function sixDigits(significand: bigint, exponent: number): string {
  if (significand === 0n) return "0.000000e+00";
  const zeros = bitLength(significand & -significand) - 1;
  const odd = significand >> BigInt(zeros);
  const twos = exponent + zeros;
  const exact = twos >= 0 ? odd << BigInt(twos) : odd * 5n ** BigInt(-twos);
  const cut = Math.max(0, Math.floor(((bitLength(exact) - DIGIT_BITS) * 59) / 196));
  const digits = `${exact / 10n ** BigInt(cut)}`;
  const rounded = `${Number(digits.slice(0, DIGITS)) + (digits[DIGITS] >= "5" ? 1 : 0)}`;
  const tens = Math.min(twos, 0) + cut + digits.length - 1 + (rounded.length > DIGITS ? 1 : 0);
  const fraction = rounded.slice(1, DIGITS).padEnd(DIGITS, "0");
  return `${rounded[0]}.${fraction}e${tens < 0 ? "-" : "+"}${`${Math.abs(tens)}`.padStart(2, "0")}`;
}
