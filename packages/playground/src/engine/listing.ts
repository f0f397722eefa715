// One function of a page as lines, values and edges, and the merge of two such listings.

import { diffArrays } from "diff";
import type { SnapshotNode } from "sandbox-ir/trace";
import { putFunction, SnapshotSheet } from "#ir";
import type { Edge, Item, Line, Presence } from "../protocol.js";
import type { Page } from "./page.js";

/** Past this many moved lines, all that might have moved are shown as removed and added. */
const MAX_MOVES = 1000;

/** A key is equal in two snapshots if the thing is the same, however values are numbered. */
type Keyed<Thing> = Map<string, Thing>;

export interface Listing {
  readonly lines: Keyed<Line>;
  readonly items: Map<number, Item>;
  readonly uses: Keyed<Edge>;
  readonly branches: Keyed<Edge>;
}

/** The printer's text of a function and of all that is in it, without the padding before comments. */
function linesOf(page: Page, fn: SnapshotNode): Line[] {
  const sheet = new SnapshotSheet(page.names, 0);
  putFunction(sheet, fn);
  const { text, spans } = sheet;
  const lines: Line[] = [];
  let names: Line["names"][number][] = [];
  let start = 0;
  for (const { id, role, from, to } of spans) {
    if (role === "name") names.push({ id, from: from - start, to: to - start });
    else {
      // A line includes its indentation.
      start = text.lastIndexOf("\n", from) + 1;
      names = [];
      lines.push({
        id,
        kind: page.node(id)?.kind as Line["kind"],
        text: text.slice(start, to),
        presence: "same",
        names,
      });
    }
  }
  // The comments above a function only take room.
  return lines.with(0, splitLine(lines[0]).at(-1) as Line);
}

export function listingOf(page: Page, id: number | null): Listing {
  const listing: Listing = { lines: new Map(), items: new Map(), uses: new Map(), branches: new Map() };
  const fn = page.node(id);
  if (fn === null) return listing;
  const addItem = (node: SnapshotNode | null): void => {
    if (node === null || listing.items.has(node.id)) return;
    const { id, kind, opcode, parent } = node;
    listing.items.set(id, {
      id,
      kind,
      opcode,
      parent,
      ref: page.ref(id),
      type: page.spell(node.type),
      presence: "same",
    });
  };
  for (const line of linesOf(page, fn)) {
    const { parent, name, text } = page.node(line.id) as SnapshotNode;
    listing.lines.set(`${line.id} ${parent} ${name} ${text}`, line);
  }
  for (const arg of fn.args) addItem(page.node(arg));
  for (const node of [fn, ...page.body(fn.id)]) {
    addItem(node);
    if (node.kind !== "instruction") continue;
    const operands = node.operands.map((operand) => page.node(operand));
    const targets = node.opcode === "phi" ? [] : operands.filter((operand) => operand?.kind === "block");
    operands.forEach((operand, index) => {
      if (operand === null) return;
      addItem(operand);
      listing.uses.set(`${operand.id} ${node.id} ${index}`, {
        from: operand.id,
        to: node.id,
        label: `${index}`,
        presence: "same",
      });
    });
    // The text has the successors in their order, which the operands need not.
    const named = node.text.filter((part) => targets.some((target) => target?.id === part)) as number[];
    const isFork = node.opcode === "br" && new Set(named).size === 2;
    named.forEach((to, index) => {
      const label = isFork ? ["true", "false"][index] : "";
      listing.branches.set(`${node.parent} ${to} ${label}`, {
        from: node.parent as number,
        to,
        label,
        presence: "same",
      });
    });
  }
  return listing;
}

/** All of `after`, and what only `before` has. */
export function mergeSets<Key, Thing extends { readonly presence: Presence }>(
  before: Map<Key, Thing>,
  after: Map<Key, Thing>,
): Thing[] {
  const kept = Array.from(after, ([key, thing]) => (before.has(key) ? thing : { ...thing, presence: "added" }));
  return [...kept, ...[...before].flatMap(([key, thing]) => (after.has(key) ? [] : { ...thing, presence: "removed" }))];
}

/** A `switch`, an `invoke` and a `landingpad` take several lines of text. */
function splitLine(line: Line): Line[] {
  if (!line.text.includes("\n")) return [line];
  let next = 0;
  return line.text.split("\n").map((text) => {
    const start = next;
    next += text.length + 1;
    const names = line.names.filter(({ from }) => from >= start && from < next);
    return { ...line, text, names: names.map(({ id, from, to }) => ({ id, from: from - start, to: to - start })) };
  });
}

const isNumbered = (ref: string): boolean => /^%\d+$/.test(ref);

/** The values of both sides. An erased value whose number now names a live one is spelled as in `%16.old`. */
export function mergeItems(before: Listing, after: Listing): Map<number, Item> {
  const taken = new Set(Array.from(after.items.values(), ({ ref }) => ref));
  const hasClash = ({ presence, ref }: Item): boolean => presence === "removed" && isNumbered(ref) && taken.has(ref);
  const items = mergeSets(before.items, after.items);
  return new Map(items.map((item) => [item.id, hasClash(item) ? { ...item, ref: `${item.ref}.old` } : item]));
}

/** Spells a removed line's numbered values as the rest of the diff does. Their old numbers may name other values. */
function renumbered(line: Line, items: ReadonlyMap<number, Item>): Line {
  let text = "";
  let next = 0;
  const names = line.names.map(({ id, from, to }) => {
    const [old, now] = [line.text.slice(from, to), items.get(id)?.ref || null];
    // A label has no `%`.
    const sigil = /^\d+$/.test(old) ? "%" : "";
    // A value that has been given a name since must still show that it had none.
    const present = now === null || /^%\d/.test(now) ? now : `${sigil}${old}.old`;
    const spelling = present !== null && isNumbered(sigil + old) ? present.slice(sigil.length) : old;
    text += line.text.slice(next, from) + spelling;
    next = to;
    return { id, from: text.length - spelling.length, to: text.length };
  });
  return { ...line, text: text + line.text.slice(next), names };
}

export function mergeLines(
  { lines: before }: Listing,
  { lines: after }: Listing,
  items: ReadonlyMap<number, Item>,
): Line[] {
  // Keys are unique, so only the lines that both sides have need a search.
  const shared = (side: Keyed<Line>, other: Keyed<Line>): string[] => [...side.keys()].filter((key) => other.has(key));
  const parts = diffArrays(shared(before, after), shared(after, before), { maxEditLength: MAX_MOVES }) ?? [];
  const fixed = new Set(parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)));
  const old = [...before];
  const lines: Line[] = [];
  let next = 0;
  const takeRemoved = (): void => {
    for (; next < old.length && !fixed.has(old[next][0]); next++)
      lines.push({ ...renumbered(old[next][1], items), presence: "removed" });
  };
  takeRemoved();
  for (const [key, line] of after) {
    lines.push(fixed.has(key) ? line : { ...line, presence: "added" });
    if (!fixed.has(key)) continue;
    next++;
    takeRemoved();
  }
  return lines.flatMap(splitLine);
}
