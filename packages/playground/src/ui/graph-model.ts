// The two graphs of a view, cut down to a size that can be read, and laid out.

import { Graph, layout } from "@dagrejs/dagre";
import type { Edge, Item, View } from "../protocol.js";

export type GraphKind = "def-use" | "cfg";

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box {
  readonly item: Item;
  readonly lines: readonly { readonly id: number; readonly text: string }[];
  readonly width: number;
  readonly height: number;
  readonly x: number;
  readonly y: number;
}

export interface Drawing {
  readonly boxes: readonly Box[];
  readonly arrows: readonly (Edge & { readonly points: readonly Point[] })[];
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
const [MARGIN, EAR_WIDTH] = [12, 20];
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

/** The widest vector that some instructions name, such as `<8 x float>`. */
function widestVector(texts: readonly string[]): string | undefined {
  const types = texts.flatMap((text) => [...text.matchAll(/<(?:vscale x )?(\d+) x (?!i1>)\w+>/g)]);
  return types.sort((a, b) => Number(b[1]) - Number(a[1]))[0]?.[0];
}

const RELATIONS: Record<string, string> = { eq: "=", ne: "≠", lt: "<", le: "≤", gt: ">", ge: "≥" };

/** The comparison that a block branches on, as in `%n ≥ 4`, if the block makes it. */
function testOf(texts: readonly string[]): string | undefined {
  const condition = /br i1 ([^,]+),/.exec(texts.at(-1) ?? "")?.[1];
  const line = texts.find((text) => text.trim().startsWith(`${condition} = icmp `));
  const [, relation, lhs, rhs] = /icmp (?:samesign )?[us]?(\w\w) \S+ (\S+), ([^\s,]+)/.exec(line ?? "") ?? [];
  return relation && `${lhs} ${RELATIONS[relation]} ${rhs}`;
}

/** Around a vectorized loop the shape matters most, so a block shows only its role and its size. */
function roleCaptions({ items, lines }: View): (block: Item) => Caption[] {
  const bodies = new Map<number, string[]>();
  for (const { id, kind, text, presence } of lines)
    if (kind === "instruction" && presence !== "removed") append(bodies, items.get(id)?.parent as number, text);
  return ({ id, ref, role }) => {
    const body = bodies.get(id) ?? [];
    const size = `${body.length} ${body.length === 1 ? "instruction" : "instructions"}`;
    const about = role === "vector body" ? widestVector(body) : role === "check" ? testOf(body) : undefined;
    const head = [role, about].filter(Boolean).join(" ");
    const isLoop = role !== undefined && !role.endsWith("check");
    const texts = role === undefined ? [ref] : isLoop ? [head, size] : [head];
    return texts.map((text) => ({ id, text: cut(text, 30) }));
  };
}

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
  const hasRoles = kind === "cfg" && [...items.values()].some(({ role }) => role !== undefined);
  const hidden = new Set(erased.length > (hasRoles ? 0 : MAX_ERASED) ? erased.map(({ id }) => id) : []);
  const isNode = (id: number): boolean => items.has(id) && isOfKind(items.get(id) as Item) && !hidden.has(id);
  // A loop's plan is easier to read without the edges that it has replaced.
  const branches = view.branches.flatMap((edge): Edge[] =>
    !hasRoles ? [edge] : edge.presence === "removed" ? [] : [{ ...edge, presence: "same" }],
  );
  const all = (kind === "cfg" ? branches : view.uses).filter(({ from, to }) => isNode(from) && isNode(to));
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

  const linesOf =
    kind === "def-use" ? valueCaptions(view, shown) : hasRoles ? roleCaptions(view) : blockCaptions(view, shown);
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

/** An edge from a block to itself, as an ear on its right side. */
function earOf({ x, y, width, height }: Box): Point[] {
  const [side, reach] = [x + width / 2, Math.min(height / 2 - 3, 10)];
  return [
    { x: side, y: y + reach },
    { x: side + EAR_WIDTH, y: y + reach },
    { x: side + EAR_WIDTH, y: y - reach },
    { x: side, y: y - reach },
  ];
}

export function draw({ nodes, edges }: Subgraph): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 14, edgesep: 10, ranksep: nodes.some(({ item }) => item.role) ? 18 : 30 });
  const looped = new Set(edges.flatMap(({ from, to }) => (from === to ? from : [])));
  const sized = nodes.map(({ item, lines }) => {
    const width = Math.max(...lines.map(({ text }) => text.length), 2) * CHAR_WIDTH + 16;
    const height = lines.length * LINE_HEIGHT + 8;
    const place = { width: width + (looped.has(item.id) ? 2 * EAR_WIDTH : 0), height, x: 0, y: 0 };
    graph.setNode(`${item.id}`, place);
    return { item, lines, width, height, place };
  });
  // The layout library misplaces an edge from a node to itself, and leaves edges out of its bounds.
  const routes = edges.map(() => ({ points: [] as Point[] }));
  for (const [index, { from, to }] of edges.entries())
    if (from !== to) graph.setEdge(`${from}`, `${to}`, routes[index], `${index}`);
  if (nodes.length > 0) layout(graph);
  const places = sized.flatMap(({ place: { x, y, width, height } }) => [
    { x: x - width / 2, y: y - height / 2 },
    { x: x + width / 2, y: y + height / 2 },
  ]);
  const all = [{ x: 0, y: 0 }, ...places, ...routes.flatMap(({ points }) => points)];
  const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const shifted = ({ x, y }: Point): Point => ({ x: x - left, y: y - top });
  const boxes = sized.map(({ place, ...box }) => ({ ...box, ...shifted(place) }));
  const arrows = edges.map((edge, index) => {
    const box = edge.from === edge.to ? boxes.find(({ item }) => item.id === edge.from) : undefined;
    if (box !== undefined) return { ...edge, label: "", points: earOf(box) };
    return { ...edge, points: routes[index].points.map(shifted) };
  });
  const labelRoom = edges.some(({ label }) => label === "true") ? 2 * MARGIN : 0;
  return { boxes, arrows, width: Math.max(...xs) - left + MARGIN + labelRoom, height: Math.max(...ys) - top + MARGIN };
}
