// The only code that writes links. Nothing here is logged: edits reach it through changes.ts, and
// the parser through build.ts.

import { type Edge, NO_USE_LIST, type Node, WEAK } from "./node.js";

/** Puts an edge on its value's use list, after another use or at the head. */
export function linkUse(edge: Edge, after: Edge | null): void {
  if (after === null) linkUseFirst(edge, edge.value);
  else linkUseAfter(edge, after);
}

/** `value` is the edge's. */
export function linkUseFirst(edge: Edge, value: Node): void {
  edge.prevUse = null;
  if ((value.state & NO_USE_LIST) !== 0) {
    edge.nextUse = null;
    return;
  }
  let next: Edge | null;
  if ((edge.user.state & WEAK) === 0) {
    next = value.firstUse;
    value.firstUse = edge;
  } else {
    next = value.firstWeakUse;
    value.firstWeakUse = edge;
  }
  edge.nextUse = next;
  if (next !== null) next.prevUse = edge;
}

export function linkUseAfter(edge: Edge, after: Edge): void {
  const next = after.nextUse;
  edge.prevUse = after;
  edge.nextUse = next;
  after.nextUse = edge;
  if (next !== null) next.prevUse = edge;
}

export function unlinkUse(edge: Edge): void {
  const { value, prevUse, nextUse } = edge;
  if (nextUse !== null) nextUse.prevUse = prevUse;
  if (prevUse !== null) prevUse.nextUse = nextUse;
  else if (value.firstUse === edge) value.firstUse = nextUse;
  else if (value.firstWeakUse === edge) value.firstWeakUse = nextUse;
}

/** Links a node into a parent's list, before a child or at the end. */
export function linkChild(node: Node, parent: Node, before: Node | null): void {
  const prev = before === null ? parent.last : before.prev;
  node.parent = parent;
  node.prev = prev;
  node.next = before;
  node.order = 0;
  if (prev === null) parent.first = node;
  else prev.next = node;
  if (before === null) parent.last = node;
  else before.prev = node;
}

export function unlinkChild(node: Node, parent: Node): void {
  const { prev, next } = node;
  if (prev === null) parent.first = next;
  else prev.next = next;
  if (next === null) parent.last = prev;
  else next.prev = prev;
  node.parent = null;
  node.prev = null;
}
