// Tracked edits on nodes: the primitive changes plus the stamps, names and dependent constants that
// go with them. The public classes check the arguments first. Here only a listener's edit is refused,
// by `hold` or `touch`, before anything has changed.

import type { ChangeKind } from "sandbox-ir/tracker";
import {
  FLAGS,
  LAST_UNIQUE,
  LIFE,
  MOVE,
  NAME,
  OPERAND,
  type Place,
  parentAt,
  placeOf,
  SET_USE,
  swapUseFirst,
} from "./changes.js";
import { attach, detachIfUnused, prepareWeakUse, weakDependentsOf } from "./dependents.js";
import { childrenOf, DEPENDENT, type Edge, GLOBAL, type Node, newEdge, WEAK } from "./node.js";
import { lookupName, nameOwner, scopeOf } from "./scope.js";

/** Comes before a change, and bumps the stamps that cover `node` as a child of `parent`. */
function touch(node: Node, parent: Node | null, cfg: boolean): void {
  const { graph } = node;
  graph.tracker.assertWritable();
  if (cfg || parent !== graph.touched || graph.touchedIn !== graph.tracker.epoch) bumpStamps(node, parent, cfg);
}

function bumpStamps(node: Node, parent: Node | null, cfg: boolean): void {
  const { graph } = node;
  const fn = nameOwner(parent);
  graph.touchedIn = -1;
  if (fn === null || fn.kind === "module") {
    if (node.scope !== null) graph.bump(node.scope.body);
    // A removed block still defines values, and is still a predecessor of its successors.
    if (parent !== null || showsInText(node)) graph.bump(graph.outside);
    return;
  }
  const scope = scopeOf(fn);
  graph.bump(scope.body);
  if (cfg) graph.bump(scope.cfg);
  if (fn === parent) return;
  graph.touched = parent;
  graph.touchedIn = graph.tracker.epoch;
}

/** Whether a node without a parent can affect a module's text. */
function showsInText({ kind, firstUse, firstWeakUse }: Node): boolean {
  return (kind !== "instruction" && kind !== "record") || firstUse !== null || firstWeakUse !== null;
}

/** Whether a node before `next` may affect the control flow. Whatever is last in a block does, terminator or not. */
function shapesFlow(node: Node, next: Node | null): boolean {
  return next === null || next.kind !== "instruction" || node.op.terminator;
}

function touchPlace(node: Node, parent: Node, next: Node | null): void {
  touch(node, parent, shapesFlow(node, next));
}

export function setField<State>(node: Node, kind: ChangeKind<Node, State>, state: State): void {
  touch(node, node.parent, false);
  node.graph.tracker.perform(kind, node, state);
}

/** Sets the bits under `mask` to those of `bits`. */
export function setFlags(node: Node, mask: number, bits: number): void {
  const flags = (node.flags & ~mask) | (bits & mask);
  if (flags === node.flags) return;
  touch(node, node.parent, false);
  node.graph.tracker.record(FLAGS, node, FLAGS.swap(node, flags));
}

export function setFlag(node: Node, bit: number, on: boolean): void {
  setFlags(node, bit, on ? bit : 0);
}

function beforeUse(user: Node, value: Node): void {
  if ((value.state & DEPENDENT) === 0) return;
  if ((user.state & WEAK) === 0) attach(value);
  else prepareWeakUse(value);
}

function afterUse(user: Node, value: Node): void {
  if ((value.state & DEPENDENT) !== 0 && (user.state & WEAK) === 0) detachIfUnused(value);
}

export function setUse(edge: Edge, value: Node): void {
  const { user, value: old } = edge;
  if (old === value) return;
  touch(user, user.parent, value.kind === "block" && user.op.terminator);
  if (((old.state | value.state) & DEPENDENT) !== 0) setDependentUse(edge, value);
  else user.graph.tracker.record(SET_USE, edge, swapUseFirst(edge, value));
}

function setDependentUse(edge: Edge, value: Node): void {
  const { user, value: old } = edge;
  const { tracker } = user.graph;
  tracker.hold();
  beforeUse(user, value);
  tracker.perform(SET_USE, edge, value);
  afterUse(user, old);
  tracker.release();
}

export function addOperand(user: Node, index: number, value: Node): void {
  const { tracker } = user.graph;
  tracker.hold();
  touch(user, user.parent, user.op.terminator);
  beforeUse(user, value);
  tracker.perform(OPERAND, newEdge(user, index, value), value);
  tracker.release();
}

export function dropOperand(user: Node, index: number): void {
  const { tracker } = user.graph;
  const edge = user.operands[index];
  tracker.hold();
  touch(user, user.parent, user.op.terminator);
  tracker.perform(OPERAND, edge, null);
  afterUse(user, edge.value);
  tracker.release();
}

/**
 * Adds, changes or with null drops an operand that may be absent. `flag` is the bit that says it is there, or 0.
 * That bit never claims a missing operand, so a listener can read the user at any step.
 */
export function setOptionalOperand(user: Node, index: number, flag: number, value: Node | null): void {
  const isPresent = flag === 0 ? index < user.operands.length : (user.flags & flag) !== 0;
  user.graph.tracker.hold();
  if (value === null) {
    setFlag(user, flag, false);
    if (isPresent) dropOperand(user, index);
  } else {
    if (isPresent) setUse(user.operands[index], value);
    else addOperand(user, index, value);
    setFlag(user, flag, true);
  }
  user.graph.tracker.release();
}

/** Brings a new node, which is marked as erased until now, into the IR. */
export function create(node: Node, place: Place): void {
  const { operands } = node;
  const { tracker } = node.graph;
  tracker.hold();
  if (place !== null) {
    const parent = parentAt(node, place);
    touchPlace(node, parent, parent === place ? null : place);
    if (node.name !== "") node.name = freeName(nameOwner(parent), node, node.name);
  }
  for (let i = 0; i < operands.length; i++) beforeUse(node, operands[i].value);
  tracker.record(LIFE, node, LIFE.swap(node, place));
  tracker.release();
}

/** Erases a node and all that it holds. Nothing outside it may use any of that. */
export function erase(node: Node): void {
  const { parent, operands } = node;
  const { tracker } = node.graph;
  tracker.hold();
  if (node.kind !== "instruction" || node.firstWeakUse !== null) prepareErasure(node);
  if (parent !== null) touchPlace(node, parent, node.next);
  tracker.record(LIFE, node, LIFE.swap(node, undefined));
  for (let i = 0; i < operands.length; i++) afterUse(node, operands[i].value);
  tracker.release();
}

function prepareErasure(node: Node): void {
  while (node.last !== null) erase(node.last);
  if (node.scope !== null) for (const arg of node.scope.args) dropWeakUses(arg);
  dropWeakUses(node);
  if ((node.state & GLOBAL) !== 0 || node.kind === "block") {
    for (const constant of weakDependentsOf(node)) dropWeakUses(constant);
  }
}

/** Debug records of a value that is gone say `poison`, and metadata nodes `null`. */
function dropWeakUses(value: Node): void {
  const { graph } = value;
  while (value.firstWeakUse !== null) {
    const use = value.firstWeakUse;
    const inTuple = use.user.kind === "metadata" && (value.state & (GLOBAL | DEPENDENT)) !== 0;
    setUse(use, inTuple ? graph.missing : graph.constants.poison(value.type));
  }
}

/** Inserts, moves or removes a node. Names that are taken at the new place get a suffix. */
export function move(node: Node, place: Place): void {
  const from = node.parent;
  if (place === node || place === placeOf(node)) return;
  if (place?.kind !== "instruction" || place.parent !== from) relocate(node, place);
  else {
    touch(node, from, shapesFlow(node, node.next));
    node.graph.tracker.record(MOVE, node, MOVE.swap(node, place));
  }
}

function relocate(node: Node, place: Place): void {
  const from = node.parent;
  const { tracker } = node.graph;
  tracker.hold();
  if (from !== null) touchPlace(node, from, node.next);
  if (place !== null) {
    const parent = parentAt(node, place);
    touchPlace(node, parent, parent === place ? null : place);
    if (parent !== from) makeNamesFit(node, nameOwner(from), nameOwner(parent));
  }
  tracker.record(MOVE, node, MOVE.swap(node, place));
  tracker.release();
}

function makeNamesFit(node: Node, from: Node | null, owner: Node | null): void {
  if (owner === null || owner === from) return;
  const arriving = (node.kind === "block" ? [node, ...childrenOf(node)] : [node]).filter(({ name }) => name !== "");
  const claimed = new Set<string>();
  for (const value of arriving) {
    let name = freeName(owner, value, value.name);
    // The new name must also be free where the value still is, or it would hide another there.
    const isTaken = (): boolean => claimed.has(name) || (from !== null && (lookupName(from, name) ?? value) !== value);
    while (isTaken()) name = suffixed(owner, value.name);
    claimed.add(name);
    if (name !== value.name) setField(value, NAME, name);
  }
}

export function rename(node: Node, name: string): void {
  if (name === node.name) return;
  const { tracker } = node.graph;
  tracker.hold();
  setField(node, NAME, name === "" ? name : freeName(nameOwner(node.parent), node, name));
  tracker.release();
}

function freeName(owner: Node | null, node: Node, name: string): string {
  return owner === null || (lookupName(owner, name) ?? node) === node ? name : suffixed(owner, name);
}

/** LLVM's scheme: one counter per scope, giving `x1` for a local and `x.1` for a global. */
function suffixed(owner: Node, name: string): string {
  const scope = scopeOf(owner);
  const stem = owner.kind === "module" ? `${name}.` : name;
  let suffix = scope.lastUnique + 1;
  while (lookupName(owner, stem + suffix) !== null) suffix++;
  owner.graph.tracker.perform(LAST_UNIQUE, scope, suffix);
  return stem + suffix;
}
