import type { Node } from "../../core/node.js";
import { decimalParts, hexadecimalParts, roundToFormat } from "../../types/float-digits.js";
import {
  convertFloat,
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  type FloatFormat,
  type FloatKind,
  floatBits,
  QUIET_NAN,
  trailingBits,
} from "../../types/float-format.js";
import type { Type } from "../../types/type.js";
import { ADDITIONS } from "../../versions/additions.js";
import { floatText } from "../float-text.js";
import type { Parser } from "./parser.js";

const HEX_KINDS: Readonly<Record<string, FloatKind>> = {
  H: "half",
  R: "bfloat",
  K: "x86_fp80",
  L: "fp128",
  M: "ppc_fp128",
};

/** As in LLVM, an integer that does not fit its type wraps. */
export function parseInteger(p: Parser, type: Type): Node {
  const { constants } = p.graph;
  let node: Node;
  if (type.kind === "integer") node = constants.int(type, p.big ?? p.number);
  else if (type.kind === "byte") node = constants.byte(type, p.big ?? p.number);
  else p.fail(`an integer cannot have type ${type}${type.isFloatingPoint ? `; write ${p.spelling}.0` : ""}`);
  p.advance();
  return node;
}

export function parseFloatingPoint(p: Parser, type: Type): Node {
  return p.graph.constants.fp(type, parseFloatBits(p, type));
}

export function parseFloatBits(p: Parser, type: Type): bigint {
  const format = type.floatFormat ?? p.fail(`a floating-point number cannot have type ${type}`);
  const text = p.spelling;
  let bits: bigint;
  if (!/[xn]/.test(text)) bits = decimalBits(p, type, format, text);
  else if (text.startsWith("0x") && !text.includes(".")) bits = oldHexBits(p, type, format, text);
  else {
    p.uses(ADDITIONS.floatLiteral);
    if (text[0] === "f") bits = patternBits(p, type, format, text.slice("f0x".length));
    else bits = text.includes("n") ? specialBits(p, type, format, text) : roundedBits(p, type, format, text);
  }
  p.advance();
  return bits;
}

const { double } = FLOAT_FORMATS;

/** LLVM 22 reads a decimal as a double, which must be exact in the type. LLVM 23 rounds it to the type. */
function decimalBits(p: Parser, type: Type, format: FloatFormat, text: string): bigint {
  const value = Number(text);
  const wide = floatBits(double, value);
  const bits = convertFloat(wide, double, format);
  const isExact = format.bits <= 64 && convertFloat(bits, format, double) === wide;
  // Both versions give the same for what LLVM 22 reads, unless the double overflows or underflows.
  if (isExact && (p.requiredVersion !== 23 || (value !== 0 && Number.isFinite(value)))) return bits;
  if (p.requiredVersion === 22) refuseIn22(p, type, format, text, bits);
  p.uses(ADDITIONS.floatLiteral);
  return roundedBits(p, type, format, text);
}

function refuseIn22(p: Parser, type: Type, format: FloatFormat, text: string, nearest: bigint): never {
  if (format.bits > 64) p.fail(`${type} is written like ${floatText(type, floatBits(format, 0), 22)}`);
  return p.fail(`${text} is not exact in ${type}; the nearest value is ${floatText(type, nearest, 22)}`);
}

function roundedBits(p: Parser, type: Type, format: FloatFormat, text: string): bigint {
  const value =
    decimalParts(text) ??
    hexadecimalParts(text) ??
    p.fail("a hexadecimal number with a sign or a point is written like -0x1.8p3");
  const bits = roundToFormat(format, value);
  const rounded = decodeFloat(format, bits);
  if (rounded.kind !== "finite") p.fail(`this number is too large for ${type}; an infinity is written +inf or -inf`);
  if (rounded.significand === 0n && value.significand !== 0n) p.fail(`this number is too small for ${type}`);
  return bits;
}

function patternBits(p: Parser, type: Type, { bits }: FloatFormat, digits: string): bigint {
  if (digits.length * 4 !== bits) p.fail(`the bits of ${type} take ${bits / 4} digits, but here are ${digits.length}`);
  return BigInt(`0x${digits}`);
}

// sign ('inf' | 'qnan' | 'nan(' payload ')' | 'snan(' payload ')')
function specialBits(p: Parser, type: Type, format: FloatFormat, text: string): bigint {
  const negative = text[0] === "-";
  const [name, digits = "0"] = text.slice(1).split(/[()]/);
  if (name === "inf") return encodeFloat(format, { kind: "infinity", negative });
  const room = trailingBits(format) - 1;
  if (BigInt(digits) >> BigInt(room) !== 0n) p.fail(`the payload of a ${type} NaN has at most ${room} bits`);
  const payload = (BigInt(digits) << BigInt(127 - room)) | (name === "snan" ? 0n : QUIET_NAN);
  if (payload === 0n) p.fail("a signalling NaN needs a payload that is not zero");
  return encodeFloat(format, { kind: "nan", negative, payload });
}

/** `0x` and the bits of a double, which must be exact in the type, or a letter for the type and its own bits. */
function oldHexBits(p: Parser, type: Type, format: FloatFormat, text: string): bigint {
  const stated = HEX_KINDS[text[2]];
  if (stated === undefined ? format.bits > 64 : stated !== type.kind)
    p.fail(`${type} is written like ${floatText(type, floatBits(format, 0), 22)}`);
  if (stated !== undefined) return statedBits(p, stated, text.slice(3));
  const wide = BigInt(text);
  if (wide >> 64n !== 0n) p.fail("this number has more than 64 bits");
  const bits = convertFloat(wide, double, format);
  return convertFloat(bits, format, double) === wide ? bits : refuseIn22(p, type, format, text, bits);
}

function statedBits(p: Parser, kind: FloatKind, digits: string): bigint {
  const { bits } = FLOAT_FORMATS[kind];
  const word = (from: number, to?: number): bigint => BigInt(`0x0${digits.slice(from, to)}`);
  if (bits === 16 ? word(0) >> 16n !== 0n : digits.length * 4 > bits) p.fail(`this number has more than ${bits} bits`);
  if (bits === 16) return word(0);
  if (bits === 80) return (word(0, 4) << 64n) | word(4);
  // The low half comes first.
  return digits.length < 16 ? word(0) << 64n : word(0, 16) | (word(16) << 64n);
}
