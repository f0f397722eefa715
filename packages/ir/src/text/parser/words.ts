// Every keyword, name and string of a text is interned straight from its bytes. A repeated word
// costs no allocation, and what it stands for is a field on it rather than an entry in a map.

import type { AttributeInfo } from "../../attributes/attribute.js";
import type { Node } from "../../core/node.js";
import type { Comdat, Draft } from "../../core/payloads.js";
import type { OpcodeInfo } from "../../instructions/opcodes.js";
import type { Type } from "../../types/type.js";
import { decodeText } from "../bytes.js";
import { HASH_MASK } from "../characters.js";

/** What a word means as a keyword. */
export interface Keyword {
  readonly text: string;
  readonly type: Type | null;
  readonly op: OpcodeInfo | null;
  /** The bits of an instruction flag, or 0. */
  readonly flag: number;
  readonly attribute: AttributeInfo | null;
  readonly callingConv: number | null;
}

export const NO_KEYWORD: Keyword = { text: "", type: null, op: null, flag: 0, attribute: null, callingConv: null };

export class Word {
  private decoded: string | null = null;
  private interned: string | null = null;
  keyword: Keyword | null = null;
  /** What `%word` is in the function that is being parsed. */
  local: Node | null = null;
  global: Node | null = null;
  comdat: Draft<Comdat> | null = null;
  /** What a parser made of these bytes before, such as an attribute set. */
  memo: unknown = null;

  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly length: number,
    readonly hash: number,
  ) {}

  get content(): Uint8Array {
    return this.bytes.subarray(this.start, this.start + this.length);
  }

  get text(): string {
    this.decoded ??= decodeText(this.content);
    return this.decoded;
  }

  /** The text as a property key, which V8 interns, so that it compares with a literal by address. */
  get symbol(): string {
    this.interned ??= Object.keys({ [this.text]: 0 })[0];
    return this.interned;
  }
}

/** Names that differ in their last digit must not crowd into neighbouring slots. */
const scattered = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 7;

export class WordTable {
  private slots: (Word | null)[] = new Array(1024).fill(null);
  private size = 0;

  internRange(bytes: Uint8Array, start: number, end: number): Word {
    let hash = 0;
    for (let i = start; i < end; i++) hash = (hash * 33 + bytes[i]) & HASH_MASK;
    return this.intern(bytes, start, end, hash);
  }

  intern(bytes: Uint8Array, start: number, end: number, hash: number): Word {
    const slot = this.slotOf(bytes, start, end, hash);
    return this.slots[slot] ?? this.add(slot, new Word(bytes, start, end - start, scattered(hash)));
  }

  /** Like `intern`, but only for a word that is known. */
  find(bytes: Uint8Array, start: number, end: number, hash: number): Word | null {
    return this.slots[this.slotOf(bytes, start, end, hash)];
  }

  private slotOf(bytes: Uint8Array, start: number, end: number, plainHash: number): number {
    const { slots } = this;
    const hash = scattered(plainHash);
    const mask = slots.length - 1;
    const length = end - start;
    let slot = hash & mask;
    for (let word = slots[slot]; word !== null; word = slots[slot]) {
      if (word.hash === hash && word.length === length && this.holds(word, bytes, start)) break;
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private holds({ bytes: known, start: from, length }: Word, bytes: Uint8Array, start: number): boolean {
    let i = 0;
    while (i < length && bytes[start + i] === known[from + i]) i++;
    return i === length;
  }

  private add(slot: number, word: Word): Word {
    this.slots[slot] = word;
    if (++this.size * 2 > this.slots.length) this.grow();
    return word;
  }

  private grow(): void {
    const slots: (Word | null)[] = new Array(this.slots.length * 4).fill(null);
    const mask = slots.length - 1;
    for (const word of this.slots) {
      if (word === null) continue;
      let slot = word.hash & mask;
      while (slots[slot] !== null) slot = (slot + 1) & mask;
      slots[slot] = word;
    }
    this.slots = slots;
  }
}
