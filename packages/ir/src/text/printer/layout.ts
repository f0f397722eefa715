// Where the lines of a module go, and the syntax around them. The printer, snapshots and the playground
// all lay out their text here. Each supplies the text of single items through a `Sheet`.

import { nameText } from "../escape.js";
import type { Globals, Named, Outline } from "./order.js";

/** The column of the comment that lists a block's predecessors. */
export const COMMENT_COLUMN = 50;

const PADDINGS = Array.from({ length: COMMENT_COLUMN + 1 }, (_, width) => " ".repeat(width));

export interface Sheet<Item> {
  readonly outline: Outline<Item>;
  readonly length: number;
  put(text: string): this;
  /** The blank line between two sections. */
  putGap(): this;
  putRef(item: Item): this;
  /** A block's name or number, without the `%`. */
  putLabel(block: Item): this;
  /** An item's own text, without its children. For a block it calls `putBlockHeader`. */
  putText(item: Item): void;
}

/** The lines that define a module's structs, attribute groups or metadata nodes. */
export interface Definitions<Entry> {
  readonly entries: readonly Entry[];
  putName(entry: Entry): unknown;
  putBody(entry: Entry): unknown;
  /** Hears where the line that has just been written starts. */
  written?(entry: Entry, start: number): void;
}

/** Groups and metadata are asked for once all functions are written, so they may be numbered on the way. */
export interface ModuleParts<Item, Group, Metadata> {
  readonly globals: Globals<Item>;
  comdatOf(global: Item): { readonly name: string; readonly selection: string } | null;
  forEachFunction(write: (fn: Item) => void): void;
  groups(): Definitions<Group>;
  readonly hasNamedMetadata: boolean;
  putNamedMetadata(): void;
  metadata(): Definitions<Metadata>;
}

/** The section that follows a module's head. Unnamed structs come first. */
export function putStructs<Item, Struct extends Named>(w: Sheet<Item>, structs: Definitions<Struct>): void {
  const unnamed = structs.entries.filter(({ name }) => name === "");
  const named = structs.entries.filter(({ name }) => name !== "");
  putDefinitions(w, { ...structs, entries: [...unnamed, ...named] }, "", " = type ", "");
}

/** All that follows the structs. */
export function putSections<Item extends Named, Group, Metadata>(
  w: Sheet<Item>,
  parts: ModuleParts<Item, Group, Metadata>,
): void {
  const { globals } = parts;
  const comdats = new Map<string, string>();
  for (const global of globals.function.concat(globals.variable)) {
    const comdat = parts.comdatOf(global);
    if (comdat !== null) comdats.set(comdat.name, comdat.selection);
  }
  for (const [name, selection] of comdats) w.putGap().put(`$${nameText(name)} = comdat ${selection}\n`);
  for (const section of [globals.variable, globals.alias, globals.ifunc]) {
    if (section.length > 0) w.putGap();
    for (const global of section) {
      w.putText(global);
      w.put("\n");
    }
  }
  parts.forEachFunction((fn) => putFunction(w.putGap(), fn));
  putDefinitions(w, parts.groups(), "attributes ", " = { ", " }");
  if (parts.hasNamedMetadata) w.putGap();
  parts.putNamedMetadata();
  putDefinitions(w, parts.metadata(), "", " = ", "");
}

function putDefinitions<Item, Entry>(
  w: Sheet<Item>,
  { entries, putName, putBody, written }: Definitions<Entry>,
  before: string,
  between: string,
  after: string,
): void {
  if (entries.length > 0) w.putGap();
  for (const entry of entries) {
    const start = w.length;
    w.put(before);
    putName(entry);
    w.put(between);
    putBody(entry);
    w.put(after);
    written?.(entry, start);
    w.put("\n");
  }
}

export function putFunction<Item extends Named>(w: Sheet<Item>, fn: Item): void {
  const { outline } = w;
  w.putText(fn);
  for (let block = outline.first(fn); block !== null; block = outline.next(block)) putBlock(w.put("\n"), block);
  w.put(outline.first(fn) === null ? "\n" : "}\n");
}

export function putBlock<Item extends Named>(w: Sheet<Item>, block: Item): void {
  const { outline, length } = w;
  w.putText(block);
  if (w.length > length) w.put("\n");
  for (let item = outline.first(block); item !== null; item = outline.next(item)) {
    w.put(item.kind === "record" ? "    " : "  ").putText(item);
    w.put("\n");
  }
}

/** A block's label and predecessors. An entry block without a name has neither. */
export function putBlockHeader<Item extends Named>(
  w: Sheet<Item>,
  block: Item,
  isEntry: boolean,
  commentColumn: number,
): void {
  const start = w.length;
  if (!isEntry || block.name !== "") w.putLabel(block).put(":");
  if (isEntry) return;
  const predecessors = w.outline.predecessors(block);
  w.put(PADDINGS[Math.max(1, commentColumn - (w.length - start))]);
  w.put(predecessors.length === 0 ? "; No predecessors!" : "; preds = ");
  for (let i = 0; i < predecessors.length; i++) {
    if (i > 0) w.put(", ");
    w.putRef(predecessors[i]);
  }
}
