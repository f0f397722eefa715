import type { Node } from "../../core/node.js";
import { convertFloat, FLOAT_FORMATS, type FloatKind, floatBits } from "../../types/float-format.js";
import type { Type } from "../../types/type.js";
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
  if (type.kind !== "integer")
    p.fail(`an integer cannot have type ${type}${type.isFloatingPoint ? `; write ${p.spelling}.0` : ""}`);
  const node = p.graph.constants.int(type, p.big ?? p.number);
  p.advance();
  return node;
}

export function parseFloatingPoint(p: Parser, type: Type): Node {
  const format = type.floatFormat ?? p.fail(`a floating-point number cannot have type ${type}`);
  const text = p.spelling;
  const stated = text[1] === "x" ? HEX_KINDS[text[2]] : undefined;
  if (stated === undefined ? format.bits > 64 : stated !== type.kind) {
    p.fail(`${type} is written like ${floatText(type, floatBits(format, 0))}`);
  }
  const bits = stated === undefined ? narrowed(p, type, text) : statedBits(p, stated, text.slice(3));
  p.advance();
  return p.graph.constants.fp(type, bits);
}

/** A decimal or plain hexadecimal number is a double, and must be exact in a narrower type. */
function narrowed(p: Parser, type: Type, text: string): bigint {
  const { double } = FLOAT_FORMATS;
  const format = FLOAT_FORMATS[type.kind as FloatKind];
  const wide = text[1] === "x" ? BigInt(text) : floatBits(double, Number(text));
  if (wide >> 64n !== 0n) p.fail("this number has more than 64 bits");
  const bits = convertFloat(wide, double, format);
  if (convertFloat(bits, format, double) !== wide)
    p.fail(`${text} is not exact in ${type}; the nearest value is ${floatText(type, bits)}`);
  return bits;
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
