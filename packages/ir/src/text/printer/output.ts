import { decodeText, encodeText } from "../bytes.js";
import { IN_BARE_NAME, isDigit, ZERO } from "../characters.js";
import { nameText } from "../escape.js";

const encoder = new TextEncoder();
/** Past this length, a call of the encoder is faster than a loop. */
const LONG_TEXT = 100;

/** Collects text as bytes. Joining strings would leave a tree of small pieces for the garbage collector. */
export class Output {
  private bytes: Uint8Array;
  length = 0;

  /** A generous capacity is cheap, since the system only commits the pages that are written. */
  constructor(private capacity = 256) {
    this.bytes = new Uint8Array(capacity);
  }

  /** All that was written. */
  get content(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** The text must be ASCII, as all of the syntax is. */
  put(text: string): this {
    const count = text.length;
    const at = this.length;
    if (at + count > this.capacity) this.grow(count);
    const { bytes } = this;
    if (count > LONG_TEXT) encoder.encodeInto(text, bytes.subarray(at));
    else for (let i = 0; i < count; i++) bytes[at + i] = text.charCodeAt(i);
    this.length = at + count;
    return this;
  }

  /** A space and a word, or nothing for null. */
  putWord(word: string | null): this {
    return word === null ? this : this.put(" ").put(word);
  }

  putComma(isNeeded: boolean): this {
    return isNeeded ? this.put(", ") : this;
  }

  /** Any text, for comments. */
  putUnicode(text: string): this {
    const encoded = encodeText(text);
    this.grow(encoded.length);
    this.bytes.set(encoded, this.length);
    this.length += encoded.length;
    return this;
  }

  /** A whole number from 0 to 2^31 - 1. */
  putCount(count: number): this {
    let end = this.length + 1;
    for (let rest = count; rest > 9; rest = (rest / 10) | 0) end++;
    if (end > this.capacity) this.grow(end - this.length);
    const { bytes, length } = this;
    for (let at = end - 1, rest = count; at >= length; at--, rest = (rest / 10) | 0) bytes[at] = ZERO + (rest % 10);
    this.length = end;
    return this;
  }

  /** A name as it follows `%`, `@` or `$`. Most are plainly bare, which shows while they are copied. */
  putName(name: string): this {
    const count = name.length;
    const at = this.length;
    if (at + count > this.capacity) this.grow(count);
    const { bytes } = this;
    for (let i = 0; i < count; i++) {
      const code = name.charCodeAt(i);
      if (code > 0x7f || IN_BARE_NAME[code] === 0) return this.put(nameText(name));
      bytes[at + i] = code;
    }
    if (count === 0 || isDigit(bytes[at])) return this.put(nameText(name));
    this.length = at + count;
    return this;
  }

  /** Moves what was written from `start` on to the front. */
  moveToFront(start: number): void {
    const moved = this.bytes.slice(start, this.length);
    this.bytes.copyWithin(moved.length, 0, start).set(moved);
  }

  /** What `write` would add, as a string. */
  textOf(write: () => unknown): string {
    const start = this.length;
    write();
    const text = decodeText(this.bytes.subarray(start, this.length));
    this.length = start;
    return text;
  }

  private grow(more: number): void {
    if (this.length + more <= this.capacity) return;
    const { content } = this;
    this.capacity = 2 * (this.length + more);
    this.bytes = new Uint8Array(this.capacity);
    this.bytes.set(content);
  }
}
