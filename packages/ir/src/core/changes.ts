// The primitive changes. Each is a swap, so one function does, undoes and redoes it. A state names
// a place by its neighbour, which is exact because changes are undone last-in, first-out.

import type { ChangeKind } from "sandbox-ir/tracker";
import { linkChild, linkUse, linkUseAfter, linkUseFirst, unlinkChild, unlinkUse } from "./links.js";
import { ATTACHED, type Edge, ERASED, isEdge, NO_EDGES, type Node } from "./node.js";
import { nameOwner, noteName, type Scope, type Stamp, scopeOf } from "./scope.js";

/** A place on a use list: after that use, or at the head of that value's list. */
export type UseAnchor = Edge | Node;

/** A place in a list of children: before that sibling, at the end of that parent, or nowhere. */
export type Place = Node | null;

function anchorOf(edge: Edge): UseAnchor {
  const { prevUse } = edge;
  return prevUse === null ? edge.value : prevUse;
}

export function valueAt(anchor: UseAnchor): Node {
  return isEdge(anchor) ? anchor.value : anchor;
}

function linkAt(edge: Edge, anchor: UseAnchor): void {
  if (isEdge(anchor)) {
    edge.value = anchor.value;
    linkUseAfter(edge, anchor);
  } else {
    edge.value = anchor;
    linkUseFirst(edge, anchor);
  }
}

/** The parent that `node` has at `place`. */
export function parentAt(node: Node, place: Node): Node {
  if (place.kind === "instruction") return place.parent as Node;
  const isParent =
    node.kind === "block" ? place.kind === "function" : place.kind === "block" || place.kind === "module";
  return isParent ? place : (place.parent as Node);
}

export function placeOf({ parent, next }: Node): Place {
  return parent === null ? null : (next ?? parent);
}

/** Takes a node out of its list, and returns the place that it had. */
function leave(node: Node): Place {
  const place = placeOf(node);
  if (node.parent !== null) unlinkChild(node, node.parent);
  return place;
}

function enter(node: Node, place: Node, from: Node | null): void {
  const parent = parentAt(node, place);
  linkChild(node, parent, parent === place ? null : place);
  if (parent !== from && (node.name !== "" || node.kind === "block")) noteName(nameOwner(parent), node);
}

/** The swap of `SET_USE` for the head of a list, where every edit puts a use. */
export function swapUseFirst(edge: Edge, value: Node): UseAnchor {
  const previous = anchorOf(edge);
  unlinkUse(edge);
  edge.value = value;
  linkUseFirst(edge, value);
  return previous;
}

export const SET_USE: ChangeKind<Edge, UseAnchor> = {
  swap(edge, anchor) {
    const previous = anchorOf(edge);
    unlinkUse(edge);
    linkAt(edge, anchor);
    return previous;
  },
};

/** Links an edge, or with null unlinks it. Returns the state that undoes this. */
function toggleUse(edge: Edge, anchor: UseAnchor | null): UseAnchor | null {
  if (anchor !== null) {
    linkAt(edge, anchor);
    return null;
  }
  unlinkUse(edge);
  return anchorOf(edge);
}

/** Puts an operand of a dependent constant on its use list, or with null takes it off. */
export const ATTACH: ChangeKind<Edge, UseAnchor | null> = {
  swap(edge, anchor) {
    if (edge.index === 0) edge.user.state ^= ATTACHED;
    return toggleUse(edge, anchor);
  },
};

/** Adds an operand at its index, or with null drops it. */
export const OPERAND: ChangeKind<Edge, UseAnchor | null> = {
  swap(edge, anchor) {
    const { user, index } = edge;
    if (user.operands === NO_EDGES) user.operands = NO_EDGES.slice();
    const { operands } = user;
    if (anchor === null) operands.splice(index, 1);
    else if (index === operands.length) operands.push(edge);
    else operands.splice(index, 0, edge);
    for (let i = index; i < operands.length; i++) operands[i].index = i;
    return toggleUse(edge, anchor);
  },
};

export const MOVE: ChangeKind<Node, Place> = {
  swap(node, place) {
    const from = node.parent;
    const previous = leave(node);
    if (place !== null) enter(node, place, from);
    return previous;
  },
};

function toggleArguments(fn: Node): void {
  for (const arg of scopeOf(fn).args) arg.state ^= ERASED;
}

/** Brings a node to life at a place, with its operands in use, or with `undefined` erases it. */
export const LIFE: ChangeKind<Node, Place | undefined> = {
  swap(node, place) {
    const { operands } = node;
    node.state ^= ERASED;
    if (node.kind === "function") toggleArguments(node);
    if (place === undefined) {
      for (let i = operands.length - 1; i >= 0; i--) unlinkUse(operands[i]);
      return leave(node);
    }
    for (let i = 0; i < operands.length; i++) linkUse(operands[i], operands[i].prevUse);
    if (place !== null) enter(node, place, null);
    return undefined;
  },
};

export const NAME: ChangeKind<Node, string> = {
  swap(node, name) {
    const previous = node.name;
    node.name = name;
    noteName(nameOwner(node.parent), node);
    return previous;
  },
};

// These two are written out, because the swaps that `fieldChange` makes share one slow keyed access.
export const FLAGS: ChangeKind<Node, number> = {
  swap(node, flags) {
    const previous = node.flags;
    node.flags = flags;
    return previous;
  },
};

export const STAMP: ChangeKind<Stamp, number> = {
  swap(stamp, value) {
    const previous = stamp.value;
    stamp.value = value;
    return previous;
  },
};

export function fieldChange<Target, Key extends keyof Target>(key: Key): ChangeKind<Target, Target[Key]> {
  return {
    swap(target, value) {
      const previous = target[key];
      target[key] = value;
      return previous;
    },
  };
}

export const DATA = fieldChange<Node, "data">("data");
export const TYPE = fieldChange<Node, "type">("type");
export const DEBUG_LOC = fieldChange<Node, "dbg">("dbg");
export const ATTACHMENTS = fieldChange<Node, "attachments">("attachments");
export const LAST_UNIQUE = fieldChange<Scope, "lastUnique">("lastUnique");
