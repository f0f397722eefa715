// The conversions of `scanf`, and the numbers of `atoi`, `strtol` and their kin.

import { type FloatFormat, IntegerType } from "sandbox-ir";
import { floatBits } from "#ir";
import type { Machine } from "../machine.js";
import { type Lane, unsupported } from "../values.js";
import { type Arguments, LENGTH_BITS } from "./printf.js";
import { writeString } from "./strings.js";

const MAX_NUMBER = 1024;
const MAX_READ = 2 ** 22;

/** Text that is read as far as it is needed, one character per byte. */
export class Scanner {
  /** How many characters have been taken. */
  taken = 0;
  /** A read has met the end. */
  isAtEnd = false;
  private at = 0;

  /** `more` gives the next part of the text, and nothing at its end. */
  constructor(
    private text: string,
    private readonly more: () => string = () => "",
  ) {}

  /** The character so far ahead, or nothing. */
  peek(ahead = 0): string {
    while (this.at + ahead >= this.text.length && !this.isAtEnd) {
      const part = this.more();
      this.text = this.text.slice(this.at) + part;
      this.at = 0;
      this.isAtEnd = part === "";
    }
    return this.text.charAt(this.at + ahead);
  }

  take(): string {
    const char = this.peek();
    this.at += char.length;
    this.taken += char.length;
    return char;
  }

  putBack(char: string): void {
    this.text = char + this.text.slice(this.at);
    this.at = 0;
    this.taken--;
  }

  /** Takes characters while they pass a test. */
  takeWhile(allowed: RegExp, limit = Infinity): string {
    let text = "";
    while (text.length < limit && allowed.test(this.peek())) {
      if (text.length >= MAX_READ) unsupported(`reading more than ${MAX_READ} bytes at once`);
      text += this.take();
    }
    return text;
  }

  /** Takes what `pattern` matches at the start of the next word. */
  takeMatch(pattern: RegExp, limit = Infinity): string {
    let word = "";
    while (word.length < Math.min(limit, MAX_NUMBER) && /[\w.+-]/.test(this.peek(word.length)))
      word += this.peek(word.length);
    return this.takeWhile(/./, pattern.exec(word)?.[0].length ?? 0);
  }
}

const SPACE = /[ \t-\r]/;
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";

/** A radix of 0 goes by the prefix. Null if no number follows. */
export function scanInteger(scanner: Scanner, radix: number, limit = Infinity): bigint | null {
  scanner.takeWhile(SPACE);
  const hex = "0x[0-9a-f]+";
  const forms = radix === 0 ? `${hex}|0[0-7]*|\\d+` : `${radix === 16 ? `${hex}|` : ""}[${DIGITS.slice(0, radix)}]+`;
  const text = scanner.takeMatch(new RegExp(`^[-+]?(${forms})`, "i"), limit).toLowerCase();
  if (text === "") return null;
  const digits = text.replace(/^[-+]/, "");
  const isHex = radix % 16 === 0 && radix <= 16 && digits.startsWith("0x");
  const base = BigInt(isHex ? 16 : radix || (digits.startsWith("0") ? 8 : 10));
  const value = [...digits.slice(isHex ? 2 : 0)].reduce((sum, digit) => sum * base + BigInt(DIGITS.indexOf(digit)), 0n);
  return text.startsWith("-") ? -value : value;
}

export function scanFloat(scanner: Scanner, limit = Infinity): number | null {
  scanner.takeWhile(SPACE);
  const text = scanner.takeMatch(/^[-+]?(0x|inf(inity)?|nan|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)/i, limit);
  if (/x/i.test(text)) unsupported("reading a hexadecimal float");
  return text === "" ? null : Number(text.replace(/inf.*/i, "Infinity"));
}

const DIRECTIVE = /%(\*?)(\d*)(hh|h|ll|l|j|z|t|L)?(\[\^?\]?[^\]]*\]|.?)|./gs;
const RADIXES: Readonly<Record<string, number>> = { d: 10, u: 10, i: 0, o: 8, x: 16, X: 16 };

/** Returns the number of values assigned, or -1 if the text ended before the first conversion. */
export function scanned(machine: Machine, scanner: Scanner, format: string, args: Arguments): bigint {
  const { memory, program } = machine;
  const { context } = program.module;
  const start = scanner.taken;
  let assigned = 0n;
  for (const [spec, skips, field, length = "", conversion] of format.matchAll(DIRECTIVE)) {
    const width = Number(field) || Infinity;
    const target = (): Lane => args.take("pointer", spec);
    const integerType = IntegerType.get(context, LENGTH_BITS[length] ?? memory.pointerBits);
    const storeInteger = (value: bigint): void =>
      memory.store(target(), program.shapes.of(integerType), BigInt.asUintN(integerType.bitWidth, value), 1);
    if (SPACE.test(spec) && conversion === undefined) {
      scanner.takeWhile(SPACE);
      continue;
    }
    if (conversion === "n") {
      if (skips === "") storeInteger(BigInt(scanner.taken - start));
      continue;
    }
    if (conversion !== undefined && !/^[c[]/.test(conversion)) scanner.takeWhile(SPACE);
    if (scanner.peek() === "") return assigned === 0n ? -1n : assigned;
    if (conversion === undefined || conversion === "%") {
      if (scanner.peek() !== (conversion ?? spec)) break;
      scanner.take();
      continue;
    }
    let store: () => void;
    if (conversion in RADIXES) {
      const value = scanInteger(scanner, RADIXES[conversion], width);
      if (value === null) break;
      store = () => storeInteger(value);
    } else if (/^[aefg]$/i.test(conversion) && length !== "L") {
      const value = scanFloat(scanner, width);
      if (value === null) break;
      const shape = program.shapes.of(length === "l" ? context.double : context.float);
      store = () => memory.store(target(), shape, floatBits(shape.lanes[0].format as FloatFormat, value), 1);
    } else if (/^([cs]|\[.+\])$/s.test(conversion) && length === "") {
      const text =
        conversion === "c" ? scanner.takeWhile(/./s, Number(field) || 1) : scanner.takeWhile(setOf(conversion), width);
      if (text === "") break;
      store = () => writeString(machine, target(), conversion === "c" ? text : `${text}\0`);
    } else unsupported(`${spec} in scanf`);
    if (skips !== "") continue;
    store();
    assigned++;
  }
  return assigned;
}

/** The characters that `%s` or `%[…]` takes. */
function setOf(conversion: string): RegExp {
  if (conversion === "s") return /[^ \t-\r]/;
  const members = conversion.slice(1, -1).replace(/[\\\]]/g, "\\$&");
  // glibc reads a range that runs backwards as three characters.
  return new RegExp(`[${members.replace(/(.)-(.)/gs, (range, from, to) => (from <= to ? range : `${from}\\-${to}`))}]`);
}
