// Reads numbers of any size exactly.

import { bitLength, encodeFloat, type FloatFormat, floatBits } from "../types/float-format.js";
import { fail } from "./checks.js";

export function readInteger(text: string, radix: number): bigint {
  if (!(Number.isInteger(radix) && radix >= 2 && radix <= 36)) fail(`a radix must be from 2 to 36, but is ${radix}`);
  const digits = Array.from(text.replace(/^[+-]/, ""), (digit) => Number.parseInt(digit, radix));
  if (digits.length === 0 || digits.some(Number.isNaN)) fail(`'${text}' is not an integer in base ${radix}`);
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  return text[0] === "-" ? -size : size;
}

/** Beyond this power of ten, every format has overflowed or underflowed. */
const MAX_DECIMAL_EXPONENT = 5000;

/** Rounds a decimal once, to nearest. */
export function readFloat(text: string, format: FloatFormat): bigint {
  if (/^[+-]?inf(inity)?$/i.test(text)) return floatBits(format, text[0] === "-" ? -Infinity : Infinity);
  if (/^nan$/i.test(text)) return floatBits(format, Number.NaN);
  const [, sign, whole, fraction = "", power = "0"] =
    /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (sign === undefined) fail(`'${text}' is not a decimal number`);
  const limit = MAX_DECIMAL_EXPONENT + text.length;
  const tens = Math.max(-limit, Math.min(limit, Number(power) - fraction.length));
  const divisor = 10n ** BigInt(Math.max(-tens, 0));
  const extra = bitLength(divisor) + format.bits;
  const scaled = (BigInt(whole + fraction) * 10n ** BigInt(Math.max(tens, 0))) << BigInt(extra);
  // The lowest bit stands for any remainder, so that a near tie is not taken for a tie.
  const significand = (scaled / divisor) | BigInt(scaled % divisor !== 0n);
  return encodeFloat(format, { kind: "finite", negative: sign === "-", significand, exponent: -extra });
}
