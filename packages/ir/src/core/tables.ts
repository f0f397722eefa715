// A table is a long constant aggregate. Constants are immutable, so replacing each global in one makes as many
// versions as it has elements. Only the version in use needs edges, and takes them over from the one before it.
// The others are hollow: they say how they differ from another version, and get edges when someone looks.

import type { ChangeKind } from "sandbox-ir/tracker";
import { SET_USE, type UseAnchor } from "./changes.js";
import { attach, detachIfUnused, youngestOf } from "./dependents.js";
import { ATTACHED, DEPENDENT, type Edge, initOperands, type Node, operandsOf } from "./node.js";

/** An aggregate with more elements than this is a table. */
export const MAX_NARROW = 16;

/** Elements by index. */
export type Changes = ReadonlyMap<number, Node>;

export interface TableData {
  /** A sum over the elements, so that it can follow a change. */
  readonly hash: number;
  readonly youngest: Node | null;
  /** What a hollow table holds. */
  recipe: { readonly base: Node; readonly changes: Changes } | null;
}

export interface Revision {
  readonly from: Node;
  readonly to: Node;
  readonly changes: Changes;
}

const tableData = (table: Node): TableData => table.data as TableData;

export function isTable({ kind, data, state }: Node): boolean {
  return kind === "aggregate" && data !== null && (state & DEPENDENT) !== 0;
}

function hashAt(index: number, element: Node): number {
  const mixed = Math.imul(element.id ^ Math.imul(index, 0x85ebca6b), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
}

export function tableDataOf(elements: readonly Node[]): TableData {
  const hash = elements.reduce((sum, element, index) => (sum + hashAt(index, element)) | 0, 0);
  return { hash, youngest: youngestOf(elements), recipe: null };
}

export function changedTableData(base: Node, changes: Changes): TableData {
  let { hash } = tableData(base);
  const before = tableData(base).youngest as Node;
  let mayBeGone = false;
  for (const [index, element] of changes) {
    const old = base.operands[index].value;
    hash = (hash - hashAt(index, old) + hashAt(index, element)) | 0;
    mayBeGone ||= old === before;
  }
  const youngest = youngestOf([before, ...changes.values()]);
  const isUnsure = mayBeGone && youngest === before;
  return { hash, youngest: isUnsure ? youngestOf(changedElements(base, changes)) : youngest, recipe: null };
}

/** The operands of any constant, after some changes. A hollow one stays hollow. */
export function changedElements(constant: Node, changes: Changes): Node[] {
  const steps = [changes];
  let full = constant;
  while (isTable(full)) {
    const { recipe } = tableData(full);
    if (recipe === null) break;
    steps.push(recipe.changes);
    full = recipe.base;
  }
  const elements = operandsOf(full);
  for (const step of steps.reverse()) for (const [index, element] of step) elements[index] = element;
  return elements;
}

export function hasElements(table: Node, elements: readonly Node[]): boolean {
  const own = changedElements(table, new Map());
  return own.length === elements.length && own.every((element, index) => element === elements[index]);
}

function fill(table: Node): Edge[] {
  if (tableData(table).recipe !== null) initOperands(table, changedElements(table, new Map()));
  tableData(table).recipe = null;
  return table.operands;
}

/** The first reading of `operands` fills the table again, so no other code has to know of hollow ones. */
export function makeHollow(table: Node, base: Node, changes: Changes): void {
  tableData(table).recipe = { base, changes };
  table.operands = new Proxy([], {
    get: (_, key) => Reflect.get(fill(table), key),
    has: (_, key) => Reflect.has(fill(table), key),
  });
}

interface Transfer {
  readonly from: Node;
  readonly to: Node;
  /** Where the edges of the elements that differ go, by index and in order. */
  readonly anchors: readonly (readonly [number, UseAnchor])[];
}

/** Exchanges the edges of a table that is attached and of one that is not. */
const TRANSFER: ChangeKind<Revision, Transfer> = {
  swap(_, { from, to, anchors }) {
    const edges = from.operands;
    const differences = new Map(anchors.map(([index]) => [index, edges[index].value]));
    if (tableData(to).recipe === null) {
      from.operands = to.operands;
      for (const edge of from.operands) edge.user = from;
      for (const [index, element] of differences) from.operands[index].value = element;
    } else makeHollow(from, to, differences);
    tableData(to).recipe = null;
    to.operands = edges;
    for (let i = 0; i < edges.length; i++) edges[i].user = to;
    from.state &= ~ATTACHED;
    to.state |= ATTACHED;
    const previous = anchors.map(([index, anchor]) => [index, SET_USE.swap(edges[index], anchor)] as const);
    return { from: to, to: from, anchors: previous.reverse() };
  },
};

/** Call before all the uses of a table go to its revision. */
export function handOver(revision: Revision): void {
  const { from, to, changes } = revision;
  if ((from.state & ATTACHED) === 0 || (to.state & ATTACHED) !== 0 || !isTable(to)) return;
  const replaced = [...changes.keys()].map((index) => from.operands[index].value);
  for (const element of changes.values()) if ((element.state & DEPENDENT) !== 0) attach(element);
  from.graph.tracker.perform(TRANSFER, revision, { from, to, anchors: [...changes] });
  for (const element of replaced) detachIfUnused(element);
}
