import { MAX_INT_BITS } from "../../limits.js";
import { toBinary } from "../bytes.js";
import {
  AT,
  BACKSLASH,
  CLASSES,
  DIGIT,
  DOT,
  ENDS_PIECE,
  ESCAPE,
  HASH_MASK,
  HEX,
  IN_KEYWORD,
  IN_NAME,
  MINUS,
  NEWLINE,
  PERCENT,
  PLUS,
  PUNCTUATION,
  QUOTE,
  RETURN,
  SEMICOLON,
  SLASH,
  SPACE,
  TAB,
  ZERO,
} from "../characters.js";
import { ParseError } from "../diagnostic.js";
import type { SourceText } from "../source-text.js";
import { TRUNCATED } from "./input.js";
import * as T from "./tokens.js";
import { type Keyword, NO_KEYWORD, type Word, WordTable } from "./words.js";

const code = (character: string): number => character.charCodeAt(0);

/** Up to this many digits, integer arithmetic will do. */
const SMALL_DIGITS = 9;
/** Up to this many digits, a `number` is exact. */
const SAFE_DIGITS = 15;
const MAX_DIGITS = Math.ceil(MAX_INT_BITS * Math.log10(2));
const MAX_ID = 2 ** 32 - 1;
const SPECIAL_FLOAT = /^[+-](?:(?:inf|qnan)\b|s?nan\(0x[\da-fA-F]+\))/;
const LONGEST_SPECIAL_FLOAT = 64;
/** A whole function may be on one line. */
const LONGEST_PIECE = 128;

/** Splits bytes into tokens. The current token is in the fields, so reading one allocates nothing. */
export abstract class Lexer {
  protected readonly bytes: Uint8Array;
  /** A typed array's `length` is a call until the code is optimized. */
  private readonly length: number;
  readonly words: WordTable;
  token: number = T.END;
  /** Where the current token starts and ends. */
  start = 0;
  end = 0;
  previousStart = 0;
  previousEnd = 0;
  /** Of a keyword, name, label or string. */
  word: Word;
  /** The meaning of the current token as a keyword. Its text is empty for any other token. */
  keyword: Keyword = NO_KEYWORD;
  /**
   * Of an integer or a numbered name. It is rounded if `big` is set. If it started as a small integer, the first large
   * one would change the parser's shape, and V8 would compile every rule again.
   */
  number = null as unknown as number;
  big: bigint | null = null;

  constructor(readonly source: SourceText) {
    this.bytes = source.bytes;
    this.length = source.bytes.length;
    this.words = new WordTable();
    this.word = this.words.internRange(this.bytes, 0, 0);
  }

  protected abstract classify(word: Word): Keyword;

  fail(message: string, at = this.start): never {
    throw new ParseError(message, this.source.locate(at));
  }

  /** The current token as it is written. */
  get spelling(): string {
    return toBinary(this.bytes.subarray(this.start, this.end));
  }

  get afterComma(): boolean {
    return this.bytes[this.previousStart] === T.COMMA;
  }

  /** The text from an offset to the end of the previous token, as one word. */
  wordSince(start: number): Word {
    return this.words.internRange(this.bytes, start, this.previousEnd);
  }

  /**
   * The text from an offset up to and including the next byte that `ENDS_PIECE`, as one word, if that is near. Unless
   * it `mayBeNew`, a text that has never been a word gives null.
   */
  pieceAt(start: number, mayBeNew: boolean): Word | null {
    const { bytes } = this;
    const end = Math.min(start + LONGEST_PIECE, this.length);
    let hash = 0;
    let at = start;
    while (at < end) {
      const byte = bytes[at++];
      hash = (hash * 33 + byte) & HASH_MASK;
      if ((CLASSES[byte] & ENDS_PIECE) !== 0) break;
    }
    return mayBeNew ? this.words.intern(bytes, start, at, hash) : this.words.find(bytes, start, at, hash);
  }

  /** Goes to the first token from an offset on. The byte before that offset stands for the previous token. */
  rewind(start: number): void {
    this.start = start - 1;
    this.end = start;
    this.advance();
  }

  /** It is one long method, because V8 would compile a copy of a shorter one into every rule of the grammar. */
  advance(): void {
    const { bytes, length } = this;
    this.previousStart = this.start;
    this.previousEnd = this.end;
    this.keyword = NO_KEYWORD;
    for (let at = this.end; at < length; at++) {
      const byte = bytes[at];
      if (byte === SPACE || byte === NEWLINE) continue;
      const kind = CLASSES[byte];
      this.start = at;
      this.end = at + 1;
      if (kind === PUNCTUATION) this.token = byte;
      else if ((kind & DIGIT) !== 0) this.token = this.scanNumber(at);
      else if ((kind & IN_KEYWORD) !== 0) this.token = this.scanKeyword(at);
      else if (byte === PERCENT || byte === AT) {
        const isLocal = byte === PERCENT;
        if (this.is(at + 1, DIGIT)) this.token = this.scanId(at + 1, isLocal ? T.LOCAL_ID : T.GLOBAL_ID);
        else this.token = this.scanName(at + 1, isLocal ? T.LOCAL : T.GLOBAL);
      } else if (byte === T.BANG) this.token = this.scanMetadata(at + 1);
      else if (byte === T.HASH) this.token = this.is(at + 1, DIGIT) ? this.scanId(at + 1, T.GROUP_ID) : T.HASH;
      else if (byte === QUOTE) {
        this.scanQuoted(at);
        this.token = this.peek(this.end) === T.COLON ? this.finishLabel(this.end) : T.STRING;
      } else if (byte === SEMICOLON) {
        while (at < length && bytes[at] !== NEWLINE && bytes[at] !== RETURN) at++;
        continue;
      } else if (byte === SLASH) {
        at = this.blockCommentEnd(at);
        continue;
      } else if (byte === RETURN || byte === TAB || byte === 0) continue;
      else this.token = this.scanRare(byte, at);
      return;
    }
    this.start = Math.min(this.previousEnd, length);
    this.end = length;
    this.token = T.END;
  }

  private scanRare(byte: number, at: number): number {
    const end = this.skip(at, IN_NAME);
    if (end > at && this.peek(end) === T.COLON) return this.label(at, end);
    if (byte === code("$")) return this.scanName(at + 1, T.COMDAT);
    if ((byte === MINUS || byte === PLUS) && this.is(at + 1, DIGIT)) return this.scanNumber(at);
    const special = SPECIAL_FLOAT.exec(toBinary(this.bytes.subarray(at, at + LONGEST_SPECIAL_FLOAT)));
    if (special !== null) {
      this.end = at + special[0].length;
      return T.FLOAT;
    }
    if (byte === code("^") && this.is(at + 1, DIGIT)) return this.scanId(at + 1, T.SUMMARY_ID);
    if (byte === DOT && this.peek(at + 1) === DOT && this.peek(at + 2) === DOT) {
      this.end = at + 3;
      return T.DOTS;
    }
    if (byte === ESCAPE) this.fail("this is a terminal's colour code; save the text without colours");
    const point = new TextDecoder().decode(this.bytes.subarray(at, at + 4)).codePointAt(0) as number;
    const shown =
      byte > SPACE && byte < 0x7f
        ? `'${String.fromCharCode(byte)}'`
        : `U+${point.toString(16).toUpperCase().padStart(4, "0")}`;
    return this.fail(
      `unexpected character ${shown}${byte > 0x7f ? "; outside ASCII, only strings and comments are allowed" : ""}`,
    );
  }

  private peek(at: number): number {
    return at < this.length ? this.bytes[at] : 0;
  }

  private is(at: number, kind: number): boolean {
    return (CLASSES[this.peek(at)] & kind) !== 0;
  }

  private skip(from: number, kind: number): number {
    const { bytes, length } = this;
    let at = from;
    while (at < length && (CLASSES[bytes[at]] & kind) !== 0) at++;
    return at;
  }

  private blockCommentEnd(start: number): number {
    if (this.peek(start + 1) !== T.STAR) this.fail("unexpected character '/'; a comment starts with ';'", start);
    for (let at = start + 3; at < this.length; at++)
      if (this.bytes[at] === SLASH && this.bytes[at - 1] === T.STAR) return at;
    return this.fail("this comment is never closed", start);
  }

  /** Interns the bytes of one class from `start` on, and returns where they end. */
  private scanWord(start: number, kind: number): number {
    const { bytes, length } = this;
    let hash = 0;
    let at = start;
    for (; at < length; at++) {
      const byte = bytes[at];
      if ((CLASSES[byte] & kind) === 0) break;
      hash = (hash * 33 + byte) & HASH_MASK;
    }
    this.word = this.words.intern(bytes, start, at, hash);
    this.end = at;
    return at;
  }

  private scanKeyword(start: number): number {
    const end = this.scanWord(start, IN_KEYWORD);
    const next = this.peek(end);
    if (next === T.COLON) {
      this.end = end + 1;
      return T.LABEL;
    }
    if ((CLASSES[next] & IN_NAME) !== 0) {
      const labelEnd = this.skip(end, IN_NAME);
      if (this.peek(labelEnd) === T.COLON) return this.label(start, labelEnd);
    }
    const { word } = this;
    if (word.keyword === null) {
      if (/^[us]0x[\da-fA-F]+$/.test(word.text)) return this.hexInteger();
      if (/^f0x[\da-fA-F]+$/.test(word.text)) return T.FLOAT;
      word.keyword = this.classify(word);
    }
    this.keyword = word.keyword;
    return T.KEYWORD;
  }

  /** `u0x…`, or `s0x…`, whose highest set bit is its sign. */
  private hexInteger(): number {
    const { text } = this.word;
    const value = BigInt(text.slice(1));
    this.big = text[0] === "s" ? BigInt.asIntN(value.toString(2).length, value) : value;
    this.number = Number(this.big);
    return T.INTEGER;
  }

  private label(start: number, end: number): number {
    this.word = this.words.internRange(this.bytes, start, end);
    return this.finishLabel(end);
  }

  private finishLabel(colon: number): number {
    this.refuseNullBytes();
    this.end = colon + 1;
    return T.LABEL;
  }

  private refuseNullBytes(): void {
    if (this.word.text.includes("\0")) this.fail("a name cannot contain a null byte");
  }

  private scanName(at: number, token: number): number {
    if (this.peek(at) === QUOTE) {
      this.scanQuoted(at);
      this.refuseNullBytes();
    } else if (this.scanWord(at, IN_NAME) === at)
      this.fail(`expected a name after '${String.fromCharCode(this.bytes[at - 1])}'`);
    return token;
  }

  private scanId(from: number, token: number): number {
    this.end = this.scanDigits(from);
    if (this.number > MAX_ID) this.fail(`this number is too large; the limit is ${MAX_ID}`);
    return token;
  }

  private scanDigits(from: number): number {
    const { bytes } = this;
    let value = 0;
    let at = from;
    for (; at < this.length && (CLASSES[bytes[at]] & DIGIT) !== 0; at++) value = (value * 10 + (bytes[at] - ZERO)) | 0;
    this.number = at - from <= SMALL_DIGITS ? value : this.longNumber(from, at);
    return at;
  }

  private longNumber(from: number, end: number): number {
    let value = 0;
    for (let at = from; at < end; at++) value = value * 10 + (this.bytes[at] - ZERO);
    return value;
  }

  private scanMetadata(start: number): number {
    if (this.is(start, DIGIT)) return this.scanId(start, T.METADATA_ID);
    let end = this.scanWord(start, IN_NAME);
    if (this.peek(end) === BACKSLASH) {
      while (this.peek(end) === BACKSLASH) end = this.skip(end + 1, IN_NAME);
      this.word = this.unescaped(start, end);
      this.end = end;
    }
    return end === start ? T.BANG : T.METADATA;
  }

  private scanQuoted(quote: number): void {
    const { bytes } = this;
    let hash = 0;
    let escaped = false;
    let at = quote + 1;
    for (; at < this.length && bytes[at] !== QUOTE; at++) {
      hash = (hash * 33 + bytes[at]) & HASH_MASK;
      if (bytes[at] === BACKSLASH) escaped = true;
    }
    if (at === this.length) this.fail(`this string is never closed; ${TRUNCATED}`);
    this.word = escaped ? this.unescaped(quote + 1, at) : this.words.intern(bytes, quote + 1, at, hash);
    this.end = at + 1;
  }

  /** `\\` is a backslash and `\XX` a byte. Any other backslash stands for itself. */
  private unescaped(start: number, end: number): Word {
    const { bytes } = this;
    const result = new Uint8Array(end - start);
    const digit = (at: number): number => Number.parseInt(String.fromCharCode(bytes[at]), 16);
    let length = 0;
    for (let at = start; at < end; at++) {
      result[length] = bytes[at];
      if (bytes[at] === BACKSLASH && at + 1 < end) {
        if (bytes[at + 1] === BACKSLASH) at++;
        else if (at + 2 < end && this.is(at + 1, HEX) && this.is(at + 2, HEX)) {
          result[length] = digit(at + 1) * 16 + digit(at + 2);
          at += 2;
        }
      }
      length++;
    }
    return this.words.internRange(result, 0, length);
  }

  private scanNumber(start: number): number {
    const sign = this.bytes[start];
    const first = sign === MINUS || sign === PLUS ? start + 1 : start;
    const end = this.scanDigits(first);
    const next = this.peek(end);
    if (next === T.COLON) {
      const token = this.scanId(start, T.LABEL_ID);
      this.end++;
      return token;
    }
    if ((CLASSES[next] & IN_NAME) !== 0) {
      const labelEnd = this.skip(end, IN_NAME);
      if (this.peek(labelEnd) === T.COLON) return this.label(start, labelEnd);
      if (next === DOT) return this.scanFraction(end + 1, DIGIT, "eE");
      if (next === code("x") && this.bytes[first] === ZERO && end === first + 1) return this.scanHexFloat(end + 1);
    }
    if (sign === PLUS) this.fail("an integer cannot start with '+'");
    if (end - first > MAX_DIGITS) this.fail(`this number is too large for the widest integer type, i${MAX_INT_BITS}`);
    this.end = end;
    if (sign === MINUS) this.number = 0 - this.number;
    this.big = end - first > SAFE_DIGITS ? BigInt(this.spelling) : null;
    return T.INTEGER;
  }

  private scanFraction(from: number, digitClass: number, exponentLetters: string): number {
    this.end = this.skip(from, digitClass);
    if (exponentLetters.includes(String.fromCharCode(this.peek(this.end)))) {
      const sign = this.peek(this.end + 1);
      const digits = this.end + (sign === MINUS || sign === PLUS ? 2 : 1);
      if (this.is(digits, DIGIT)) this.end = this.skip(digits, DIGIT);
    }
    return T.FLOAT;
  }

  private scanHexFloat(from: number): number {
    const digits = "KLMHR".includes(String.fromCharCode(this.peek(from))) ? from + 1 : from;
    this.end = this.skip(digits, HEX);
    if (this.end === digits) this.fail("expected hexadecimal digits after '0x'");
    return digits === from && this.peek(this.end) === DOT ? this.scanFraction(this.end + 1, HEX, "pP") : T.FLOAT;
  }
}
