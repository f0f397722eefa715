// One function of a snapshot as lines, values and edges, and the merge of two such listings.

import { diffArrays } from "diff";
import {
  getChildren,
  getNode,
  renderSnapshot,
  type Snapshot,
  type SnapshotNode,
  type Span,
  type Template,
} from "sandbox-ir/trace";
import type { Edge, Item, Line, Presence } from "../protocol.js";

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

/** A snapshot with its text. */
export class Page {
  readonly text: string;
  readonly functions: readonly SnapshotNode[];
  private readonly spans: readonly Span[];
  private readonly lineAt = new Map<number, number>();
  private readonly refAt = new Map<number, Span>();

  constructor(readonly snapshot: Snapshot) {
    ({ text: this.text, spans: this.spans } = renderSnapshot(snapshot));
    this.spans.forEach((span, index) => {
      if (span.role === "text") this.lineAt.set(span.id, index);
      else this.refAt.set(span.id, span);
    });
    this.functions = getChildren(snapshot, snapshot.root).filter(
      ({ kind, first }) => kind === "function" && first !== null,
    );
  }

  ref(id: number): string {
    const span = this.refAt.get(id);
    const node = getNode(this.snapshot, id);
    if (node?.kind === "constant") return this.spell(node.text);
    const spelling = span === undefined ? "" : this.text.slice(span.from, span.to);
    // A label has no sigil, and an unnamed entry block may not be named anywhere.
    return node?.kind === "block" && !spelling.startsWith("%") ? `%${spelling || "(entry)"}` : spelling;
  }

  spell(template: Template): string {
    return template.map((part) => (typeof part === "number" ? this.ref(part) : part)).join("");
  }

  line({ id, kind }: SnapshotNode): Line | null {
    const index = this.lineAt.get(id);
    if (index === undefined) return null;
    const { spans } = this;
    const { from, to } = spans[index];
    const whole = this.text.slice(from, to);
    // The comment that lists a function's attributes, and the padding before a block's predecessors, only take room.
    const skipped = kind === "function" ? whole.lastIndexOf("\n") + 1 : 0;
    const padding = kind === "block" ? / +(?= ; preds| ; No pred)/.exec(whole) : null;
    const indent = kind === "instruction" ? "  " : kind === "record" ? "    " : "";
    const names: Line["names"][number][] = [];
    for (let i = index + 1; i < spans.length && spans[i].from < to; i++) {
      const span = spans[i];
      const cut = padding !== null && span.from - from > padding.index ? padding[0].length : 0;
      const shift = indent.length - from - skipped - cut;
      names.push({ id: span.id, from: span.from + shift, to: span.to + shift });
    }
    const text =
      padding === null
        ? whole.slice(skipped)
        : whole.slice(0, padding.index) + whole.slice(padding.index + padding[0].length);
    return { id, kind: kind as Line["kind"], text: indent + text, presence: "same", names };
  }

  /** The blocks and instructions of a function, in order. */
  body(fn: number): SnapshotNode[] {
    return getChildren(this.snapshot, fn).flatMap((block) => [block, ...getChildren(this.snapshot, block.id)]);
  }

  listing(id: number | null): Listing {
    const listing: Listing = { lines: new Map(), items: new Map(), uses: new Map(), branches: new Map() };
    const fn = getNode(this.snapshot, id);
    if (fn === null) return listing;
    const addItem = (node: SnapshotNode | null): void => {
      if (node === null || listing.items.has(node.id)) return;
      const { id, kind, opcode, parent } = node;
      listing.items.set(id, {
        id,
        kind,
        opcode,
        parent,
        ref: this.ref(id),
        type: this.spell(node.type),
        presence: "same",
      });
    };
    for (const arg of fn.args) addItem(getNode(this.snapshot, arg));
    for (const node of [fn, ...this.body(fn.id)]) {
      addItem(node);
      const line = this.line(node);
      if (line !== null) listing.lines.set(`${node.id} ${node.parent} ${node.name} ${node.text}`, line);
      if (node.kind !== "instruction") continue;
      const operands = node.operands.map((operand) => getNode(this.snapshot, operand));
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
