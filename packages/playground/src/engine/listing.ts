// One function of a page as lines, values and edges, and the merge of two such listings.

import { diffArrays } from "diff";
import type { SnapshotNode, Template } from "sandbox-ir/trace";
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

/** What follows a block's label. Unlike the printer's, it has no padding. */
function labelEnd({ prev, predecessors }: SnapshotNode): Template {
  if (prev === null) return [":"];
  if (predecessors.length === 0) return [": ; No predecessors!"];
  return predecessors.flatMap((id, index) => [index === 0 ? ": ; preds = " : ", ", id]);
}

function lineOf(page: Page, node: SnapshotNode): Line | null {
  const { id, kind } = node;
  if (kind === "block" && node.prev === null && node.name === "") return null;
  const names: Line["names"][number][] = [];
  let text = kind === "instruction" ? "  " : kind === "record" ? "    " : "";
  if (kind === "block") {
    text = page.ref(id).slice(1);
    names.push({ id, from: 0, to: text.length });
  }
  for (const part of kind === "block" ? labelEnd(node) : node.text) {
    const from = text.length;
    text += typeof part === "number" ? page.ref(part) : part;
    if (typeof part === "number") names.push({ id: part, from, to: text.length });
  }
  const line: Line = { id, kind: kind as Line["kind"], text, presence: "same", names };
  // The comment that lists a function's attributes only takes room.
  return kind === "function" ? (splitLine(line).at(-1) as Line) : line;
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
  for (const arg of fn.args) addItem(page.node(arg));
  for (const node of [fn, ...page.body(fn.id)]) {
    addItem(node);
    const line = lineOf(page, node);
    if (line !== null) listing.lines.set(`${node.id} ${node.parent} ${node.name} ${node.text}`, line);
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

/** An old line with the present numbers of the values that are still there, since the old ones now mean others. */
function renumbered(line: Line, items: Listing["items"]): Line {
  let text = "";
  let next = 0;
  const names = line.names.map(({ id, from, to }) => {
    const [old, now] = [line.text.slice(from, to), items.get(id)?.ref ?? ""];
    const spelling = /^%\d+$/.test(old) && /^%\d+$/.test(now) ? now : old;
    text += line.text.slice(next, from) + spelling;
    next = to;
    return { id, from: text.length - spelling.length, to: text.length };
  });
  return { ...line, text: text + line.text.slice(next), names };
}

export function mergeLines({ lines: before }: Listing, { lines: after, items }: Listing): Line[] {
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
