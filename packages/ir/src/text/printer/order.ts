// How LLVM refers to things, and the orders in which it hands out numbers and finds structs. All of it is written
// for any representation of a module, so that the printer and snapshots share them.

import type { GlobalKind } from "../../core/node.js";
import { nameText } from "../escape.js";

/** A live node, or a snapshot's. */
export interface Named {
  readonly kind: string;
  readonly name: string;
}

export const isLocal = (kind: string): boolean => kind === "instruction" || kind === "argument" || kind === "block";

/** What a name or a number starts with. A snapshot's kinds include those that the live graph has no nodes for. */
export function sigilOf(kind: string): string {
  if (isLocal(kind) || kind === "type") return "%";
  if (kind === "metadata") return "!";
  return kind === "attributes" ? "#" : "@";
}

/** How an item that has no name is referred to. It has no number if it is outside what is being printed. */
export function numberedRef(kind: string, slot: number | undefined): string {
  if (slot !== undefined) return sigilOf(kind) + slot;
  return isLocal(kind) ? "<badref>" : `${sigilOf(kind)}<badref>`;
}

export const namedRef = ({ kind, name }: Named): string => sigilOf(kind) + nameText(name);

/** How to walk a representation. */
export interface Outline<Item> {
  first(parent: Item): Item | null;
  next(item: Item): Item | null;
  args(fn: Item): readonly Item[];
  predecessors(block: Item): readonly Item[];
  hasResult(item: Item): boolean;
}

export type Globals<Item> = Readonly<Record<GlobalKind, readonly Item[]>>;

export function globalsByKind<Item extends Named>(children: readonly Item[]): Globals<Item> {
  const globals: Record<GlobalKind, Item[]> = { variable: [], alias: [], ifunc: [], function: [] };
  for (const child of children) globals[child.kind as GlobalKind]?.push(child);
  return globals;
}

export function allGlobals<Item>(globals: Globals<Item>): Item[] {
  return [...globals.variable, ...globals.alias, ...globals.ifunc, ...globals.function];
}

/** The number of each item that has no name. */
export function numberUnnamed<Item extends Named>(items: readonly Item[]): Map<Item, number> {
  return new Map(items.filter(({ name }) => name === "").map((item, slot) => [item, slot]));
}

/** Gives `assign` the `%N` of each unnamed argument, block and instruction. */
export function orderLocals<Item extends Named>(
  outline: Outline<Item>,
  fn: Item,
  assign: (local: Item, slot: number) => void,
): void {
  let slot = 0;
  for (const arg of outline.args(fn)) if (arg.name === "") assign(arg, slot++);
  for (let block = outline.first(fn); block !== null; block = outline.next(block)) {
    if (block.name === "") assign(block, slot++);
    for (let item = outline.first(block); item !== null; item = outline.next(item)) {
      if (item.name === "" && outline.hasResult(item)) assign(item, slot++);
    }
  }
}

/** Numbers the metadata nodes and attribute groups that it is shown, as it first sees them. */
export interface Numberer<Item> {
  addAttachments(global: Item): void;
  addGroup(global: Item): void;
  addNamedMetadata(): void;
  /** All that an instruction or a debug record holds. */
  addInstruction(item: Item): void;
}

/** What is numbered before the first function's turn. */
export function numberOutsideFunctions<Item>(globals: Globals<Item>, numberer: Numberer<Item>): void {
  for (const variable of globals.variable) {
    numberer.addAttachments(variable);
    numberer.addGroup(variable);
  }
  for (const ifunc of globals.ifunc) numberer.addAttachments(ifunc);
  numberer.addNamedMetadata();
  for (const fn of globals.function) numberer.addGroup(fn);
}

export function numberFunction<Item>(outline: Outline<Item>, fn: Item, numberer: Numberer<Item>): void {
  numberer.addAttachments(fn);
  for (let block = outline.first(fn); block !== null; block = outline.next(block)) {
    for (let item = outline.first(block); item !== null; item = outline.next(item)) numberer.addInstruction(item);
  }
}

/** Collects the identified structs in what it is shown. */
export interface StructSearch<Item> {
  /** A global without its attachments and its body. */
  global(global: Item): void;
  instruction(item: Item): void;
  namedMetadata(): void;
  attachments(global: Item): void;
}

export function searchForStructs<Item extends Named>(
  outline: Outline<Item>,
  globals: Globals<Item>,
  search: StructSearch<Item>,
  afterFunction?: (fn: Item) => void,
): void {
  const all = allGlobals(globals);
  for (const global of all) {
    search.global(global);
    if (global.kind !== "function") continue;
    for (let block = outline.first(global); block !== null; block = outline.next(block))
      searchBlock(outline, block, search);
    afterFunction?.(global);
  }
  search.namedMetadata();
  for (const global of all) search.attachments(global);
}

/** LLVM looks at an instruction before the debug records that stand ahead of it. */
function searchBlock<Item extends Named>(outline: Outline<Item>, block: Item, search: StructSearch<Item>): void {
  let record = outline.first(block);
  for (let item = record; item !== null; item = outline.next(item)) {
    if (item.kind === "record" && outline.next(item) !== null) continue;
    search.instruction(item);
    for (; record !== null && record !== item; record = outline.next(record)) search.instruction(record);
    record = outline.next(item);
  }
}

/** Visits metadata depth first. `enter` gives the operands to go on to, and none for a node that it has seen. */
export function walkMetadata<Item>(root: Item, enter: (item: Item) => readonly Item[]): void {
  const stack = [root];
  while (stack.length > 0) {
    const operands = enter(stack.pop() as Item);
    for (let i = operands.length - 1; i >= 0; i--) if (operands[i] !== null) stack.push(operands[i]);
  }
}

/** The types in `root` that are not yet `seen`. LLVM marks a type when it first meets it, and lists it later. */
export function newTypesIn<Item>(root: Item, partsOf: (type: Item) => readonly Item[], seen: Set<unknown>): Item[] {
  const found: Item[] = [];
  const stack: Item[] = [];
  const meet = (type: Item): void => {
    if (!seen.has(type)) stack.push(type);
    seen.add(type);
  };
  meet(root);
  for (let type = stack.pop(); type !== undefined; type = stack.pop()) {
    found.push(type);
    partsOf(type).toReversed().forEach(meet);
  }
  return found;
}
