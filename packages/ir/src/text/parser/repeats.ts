// Nineteen in twenty instructions of a real file repeat an earlier one, but for the values that they name. So the text
// of each instruction that the grammar reads is filed in a trie, with a slot for each name, and a repeat is copied
// from the first. The grammar is deterministic: after the same text it expects the same, a value of the same type.

import { copyInstruction } from "../../core/build.js";
import { CONSTANT, type Node } from "../../core/node.js";
import { callData } from "../../core/payloads.js";
import type { Type } from "../../types/type.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { keyOf, startsLocal } from "./types.js";
import type { Word } from "./words.js";

/** Longer instructions seldom repeat. */
const MAX_OPERANDS = 16;
const MAX_BYTES = 4096;
/** Bounds the memory that a text without repeats takes. */
const MAX_STEPS = 2 ** 16;

/** A value that an instruction names, and where. */
interface Mention {
  readonly value: Node;
  readonly start: number;
  readonly end: number;
}

/** The place in the trie after a piece of text. */
class Step {
  next: Map<Word, Step> | null = null;
  /** The type of the value that is named here. Null if the piece does not end in a value's sigil. */
  slot: Type | null = null;
  /** The instruction that may end here. */
  original: Original | null = null;
}

interface Original {
  readonly node: Node;
  /** The operand that each slot fills. */
  readonly places: readonly number[];
  /** How many bytes of the last piece lie after the instruction. */
  readonly overhang: number;
  /** Whether it ends with the comma before an attachment. */
  readonly hasAttachments: boolean;
}

export class Repeats {
  /** For the text after a result's name, and for whole instructions that have none. */
  private readonly afterName = new Step();
  private readonly nameless = new Step();
  private steps = 0;
  /** Where the instruction that the grammar is reading belongs, and what it has named so far. */
  private reading: { readonly root: Step; readonly from: number; readonly mentions: Mention[] } | null = null;
  /** The values in the slots that `read` has passed. */
  private readonly named = new Array<Node | null>(MAX_OPERANDS).fill(null);

  constructor(private readonly p: Parser) {}

  /** Reads an instruction, up to its first attachment, if it is a repeat. If not, the grammar is to read it. */
  read(hasName: boolean): Node | null {
    const { p, named } = this;
    const { start } = p;
    const root = hasName ? this.afterName : this.nameless;
    const from = hasName ? p.end : start;
    let count = 0;
    let at = from;
    for (let step: Step | undefined = root; step.next !== null; ) {
      const piece = p.pieceAt(at, false);
      if (piece === null) break;
      step = step.next.get(piece);
      if (step === undefined) break;
      at += piece.length;
      const { slot, original } = step;
      if (slot !== null) {
        p.rewind(at - 1);
        const value = (startsLocal(p) ? p.locals : p.globals).use(keyOf(p), slot, p.start);
        if (!fitsSlot(value)) break;
        named[count++] = value;
        at = p.end;
      } else if (original !== null) {
        p.rewind(at - original.overhang);
        if (endsHere(p, original)) return this.copy(original);
      }
    }
    if (p.start !== start) p.rewind(start);
    this.reading = { root, from, mentions: [] };
    return null;
  }

  /** Hears of each value that is named, right after its token. */
  mention(value: Node): Node {
    this.reading?.mentions.push({ value, start: this.p.previousStart, end: this.p.previousEnd });
    return value;
  }

  /** Files the instruction that the grammar has just read. */
  remember(node: Node, hasAttachments: boolean): void {
    const { p, reading } = this;
    this.reading = null;
    if (reading === null || this.steps > MAX_STEPS || p.token === T.END) return;
    if (node.operands.length > MAX_OPERANDS || p.previousEnd - reading.from > MAX_BYTES) return;
    const { mentions } = reading;
    const places = dependsOnFunction(node) ? null : placesOf(mentions, node);
    if (places === null) return;
    let step = reading.root;
    let at = reading.from;
    // The byte after the last token is filed too, since it is what ends that token.
    for (let slots = 0; at <= p.previousEnd; ) {
      const piece = p.pieceAt(at, true) as Word;
      step = this.after(step, piece);
      at += piece.length;
      if (slots < mentions.length && mentions[slots].start === at - 1) {
        step.slot = mentions[slots].value.type;
        at = mentions[slots++].end;
      }
    }
    step.original = { node, places, overhang: at - p.previousEnd, hasAttachments };
  }

  private after(step: Step, piece: Word): Step {
    step.next ??= new Map();
    let next = step.next.get(piece);
    if (next === undefined) {
      next = new Step();
      step.next.set(piece, next);
      this.steps++;
    }
    return next;
  }

  private copy({ node, places }: Original): Node {
    const copy = copyInstruction(node);
    for (let i = 0; i < places.length; i++) copy.operands[places[i]].value = this.named[i] as Node;
    return copy;
  }
}

/** Whether the current token is one with which the grammar would stop where it stopped in the original. */
function endsHere({ token, keyword }: Parser, { hasAttachments }: Original): boolean {
  if (hasAttachments) return token === T.METADATA;
  if (token === T.KEYWORD) return keyword.op !== null || keyword.text === "tail";
  if (token === T.LOCAL_ID || token === T.LOCAL) return true;
  return token === T.LABEL_ID || token === T.LABEL || token === T.HASH || token === T.RBRACE;
}

/** The grammar looks only at a value's type, except that it tells a block from an argument of type `label`. */
function fitsSlot({ kind, type, graph }: Node): boolean {
  return kind !== "argument" || type !== graph.context.label;
}

function dependsOnFunction(node: Node): boolean {
  return node.op.format === "ret" || (node.op.format === "call" && callData(node).tailKind === "musttail");
}

/** The operand that each mention gave. Null unless each gave one of its own, and all other operands are constants. */
function placesOf(mentions: readonly Mention[], { operands }: Node): number[] | null {
  const places = new Array<number>(mentions.length).fill(-1);
  for (let place = 0; place < operands.length; place++) {
    const { value } = operands[place];
    const slot = mentions.findIndex((mention) => mention.value === value);
    if (slot < 0 ? (value.state & CONSTANT) === 0 : places[slot] >= 0 || !fitsSlot(value)) return null;
    if (slot >= 0) places[slot] = place;
  }
  return places.includes(-1) ? null : places;
}
