// Reads numbers of any size exactly.

import { decimalParts } from "../types/float-digits.js";
import { encodeFloat, type FloatFormat, floatBits } from "../types/float-format.js";
import { fail } from "./checks.js";

export function readInteger(text: string, radix: number): bigint {
  if (!(Number.isInteger(radix) && radix >= 2 && radix <= 36)) fail(`a radix must be from 2 to 36, but is ${radix}`);
  const digits = Array.from(text.replace(/^[+-]/, ""), (digit) => Number.parseInt(digit, radix));
  if (digits.length === 0 || digits.some(Number.isNaN)) fail(`'${text}' is not an integer in base ${radix}`);
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  return text[0] === "-" ? -size : size;
}

/** Rounds a decimal once, to nearest. */
export function readFloat(text: string, format: FloatFormat): bigint {
  if (/^[+-]?inf(inity)?$/i.test(text)) return floatBits(format, text[0] === "-" ? -Infinity : Infinity);
  if (/^nan$/i.test(text)) return floatBits(format, Number.NaN);
  return encodeFloat(format, decimalParts(text) ?? fail(`'${text}' is not a decimal number`));
}
