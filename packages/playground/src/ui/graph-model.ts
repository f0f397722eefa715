// The two graphs of a view, cut down to a size that can be read, and laid out.

import { Graph, layout } from "@dagrejs/dagre";
import type { Edge, Item, View } from "../protocol.js";

export type GraphKind = "def-use" | "cfg";

export interface Box {
  readonly item: Item;
  readonly lines: readonly { readonly id: number; readonly text: string }[];
  readonly width: number;
  readonly height: number;
  x: number;
  y: number;
}

export interface Drawing {
  readonly boxes: readonly Box[];
  readonly arrows: readonly (Edge & { readonly points: readonly { x: number; y: number }[] })[];
  readonly width: number;
  readonly height: number;
}

export interface Subgraph {
  readonly nodes: readonly { readonly item: Item; readonly lines: Box["lines"] }[];
  readonly edges: readonly Edge[];
  readonly total: number;
  /** How many erased nodes are left out. */
  readonly hidden: number;
  /** How many edges between the nodes on show are left out. */
  readonly hiddenEdges: number;
}

export const CHAR_WIDTH = 7.25;
export const LINE_HEIGHT = 16;
const MAX_NODES = 48;
/** Of a larger graph, this many are shown. */
const MAX_NEAR = 24;
const MAX_FAN = 4;
const MAX_EDGES = 120;
const MAX_BLOCK_LINES = 7;
/** More erased nodes than this would bury the live ones. */
const MAX_ERASED = 8;

const cut = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function append<Value>(map: Map<number, Value[]>, key: number, value: Value): void {
  const list = map.get(key);
  if (list === undefined) map.set(key, [value]);
  else list.push(value);
}

/** The nodes nearest to `centre`. A value with many users brings only those next in the text. */
function around(ids: readonly number[], edges: readonly Edge[], centre: number): Set<number> {
  if (ids.length <= MAX_NODES) return new Set(ids);
  const neighbours = new Map<number, number[]>();
  for (const { from, to } of edges) {
    append(neighbours, from, to);
    append(neighbours, to, from);
  }
  const start = ids.includes(centre) ? centre : ids[0];
  const places = new Map(ids.map((id, index) => [id, index]));
  const distance = (id: number): number => Math.abs((places.get(id) ?? 0) - (places.get(start) ?? 0));
  const found = new Set([start]);
  for (const id of found) {
    const nearest = [...new Set(neighbours.get(id))].sort((a, b) => distance(a) - distance(b));
    for (const next of nearest.slice(0, id === start ? MAX_NODES : MAX_FAN)) if (found.size < MAX_NEAR) found.add(next);
  }
  return found;
}

type Caption = Box["lines"][number];

/** A block shows its label and its instructions, or the first few and the last. */
function blockCaptions({ items, lines }: View, shown: ReadonlySet<number>): (block: Item) => Caption[] {
  const bodies = new Map<number, Caption[]>();
  const isErased = (id: number | null): boolean => items.get(id ?? 0)?.presence === "removed";
  for (const { id, kind, text, presence } of lines) {
    const parent = items.get(id)?.parent as number;
    const isShown = presence !== "removed" || (isErased(id) && isErased(parent));
    if (kind === "instruction" && isShown && shown.has(parent))
      append(bodies, parent, { id, text: cut(text.trim(), 30) });
  }
  return ({ id, ref }) => {
    const label = { id, text: cut(ref, 30) };
    const body = bodies.get(id) ?? [];
    if (body.length <= MAX_BLOCK_LINES) return [label, ...body];
    const gap = { id: 0, text: `… ${body.length - MAX_BLOCK_LINES + 1} more` };
    return [label, ...body.slice(0, MAX_BLOCK_LINES - 2), gap, ...body.slice(-1)];
  };
}

/** A value shows its name, its opcode, and the operands that are not nodes: constants and globals. */
function valueCaptions({ items, uses }: View, shown: ReadonlySet<number>): (value: Item) => Caption[] {
  const constants = new Map<number, string[]>();
  for (const { from, to, presence } of uses) {
    const { kind, ref } = items.get(from) as Item;
    const isLocal = kind === "argument" || kind === "instruction" || kind === "block";
    const isShown = presence !== "removed" || items.get(to)?.presence === "removed";
    if (isShown && shown.has(to) && !isLocal) append(constants, to, ref);
  }
  return ({ id, ref, opcode }) => {
    const shortOpcode = opcode.replace("getelementptr", "gep").replace(/element|vector/, "");
    // The poison that a vector is built on only takes room.
    const operands = (constants.get(id) ?? []).filter((text) => !(text === "poison" && /vector|element/.test(opcode)));
    const operation = `${shortOpcode} ${operands.join(", ")}`.trim();
    return [ref, operation].filter(Boolean).map((text) => ({ id, text: cut(text, 18) }));
  };
}

export function subgraphOf(view: View, kind: GraphKind, selected: number | null): Subgraph {
  const { items } = view;
  const kinds = kind === "cfg" ? ["block"] : ["argument", "instruction"];
  const isOfKind = (item: Item): boolean => kinds.includes(item.kind);
  const erased = [...items.values()].filter((item) => isOfKind(item) && item.presence === "removed");
  const hidden = new Set(erased.length > MAX_ERASED ? erased.map(({ id }) => id) : []);
  const isNode = (id: number): boolean => items.has(id) && isOfKind(items.get(id) as Item) && !hidden.has(id);
  const all = (kind === "cfg" ? view.branches : view.uses).filter(({ from, to }) => isNode(from) && isNode(to));
  const linked = new Set(all.flatMap(({ from, to }) => [from, to]));
  const ids = [...items.values()]
    .filter(({ id, ref }) => isNode(id) && (ref !== "" || linked.has(id)))
    .map(({ id }) => id);
  const changed = view.lines.find(
    ({ id, presence, kind }) => presence !== "same" && kind === "instruction" && !hidden.has(id),
  )?.id;
  const focus = [selected, view.target, changed]
    .map((id) => items.get(id ?? 0))
    .find((item) => item && !hidden.has(item.id));
  const shown = around(ids, all, (kind === "cfg" && focus?.kind === "instruction" ? focus.parent : focus?.id) ?? 0);

  const linesOf = kind === "cfg" ? blockCaptions(view, shown) : valueCaptions(view, shown);
  const edges = all.filter(({ from, to }) => shown.has(from) && shown.has(to));
  return {
    nodes: ids
      .filter((id) => shown.has(id))
      .map((id) => items.get(id) as Item)
      .map((item) => ({ item, lines: linesOf(item) })),
    edges: edges.slice(0, MAX_EDGES),
    total: ids.length,
    hidden: hidden.size,
    hiddenEdges: Math.max(0, edges.length - MAX_EDGES),
  };
}

/** What a subgraph leaves out, in words. */
export function omissionsOf({ nodes, total, hidden, hiddenEdges }: Subgraph): string {
  const omissions = [
    nodes.length < total && `${nodes.length} of ${total} shown`,
    hidden > 0 && `${hidden} erased not shown`,
    hiddenEdges > 0 && `${hiddenEdges} edges not shown`,
  ];
  return omissions.filter(Boolean).join(", ");
}

export function draw({ nodes, edges }: Subgraph): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 14, edgesep: 10, ranksep: 30, marginx: 12, marginy: 12 });
  const boxes = nodes.map(({ item, lines }): Box => {
    const width = Math.max(...lines.map(({ text }) => text.length), 2) * CHAR_WIDTH + 16;
    return { item, lines, width, height: lines.length * LINE_HEIGHT + 8, x: 0, y: 0 };
  });
  for (const box of boxes) graph.setNode(`${box.item.id}`, box);
  const arrows = edges.map((edge) => ({ ...edge, points: [] }));
  for (const [index, arrow] of arrows.entries()) graph.setEdge(`${arrow.from}`, `${arrow.to}`, arrow, `${index}`);
  if (boxes.length > 0) layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { boxes, arrows, width, height };
}
