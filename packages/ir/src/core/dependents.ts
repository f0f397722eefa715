// A constant that refers to a global stays interned as long as that exists, but is among the global's users only
// while something uses it. Recursion here is bounded by the nesting limit on constants.

import { ATTACH } from "./changes.js";
import { ATTACHED, DEPENDENT, NO_USE_LIST, type Node } from "./node.js";

const isDependent = (node: Node): boolean => (node.state & DEPENDENT) !== 0;

/** The operand made last, among those that are not plain constants. */
export function youngestOf(operands: readonly Node[]): Node | null {
  let youngest: Node | null = null;
  for (const operand of operands) {
    if ((operand.state & NO_USE_LIST) === 0 && (youngest === null || operand.id > youngest.id)) youngest = operand;
  }
  return youngest;
}

/** Call before a dependent constant gets a use. */
export function attach(constant: Node): void {
  if ((constant.state & ATTACHED) !== 0) return;
  for (const edge of constant.operands) {
    if (isDependent(edge.value)) attach(edge.value);
    constant.graph.tracker.perform(ATTACH, edge, edge.value);
  }
}

/** Call after a dependent constant has lost a use. */
export function detachIfUnused(constant: Node): void {
  if (constant.firstUse !== null || (constant.state & ATTACHED) === 0) return;
  for (const edge of constant.operands) {
    constant.graph.tracker.perform(ATTACH, edge, null);
    if (isDependent(edge.value)) detachIfUnused(edge.value);
  }
}

/** A constant, and its operands as far down as they are dependent constants. */
export function partsOf(constant: Node): Node[] {
  const reached = new Set([constant]);
  for (const node of reached) if (isDependent(node)) for (const edge of node.operands) reached.add(edge.value);
  return [...reached];
}

/** Call before a dependent constant gets a weak use, so that replacing its globals can find it. */
export function prepareWeakUse(constant: Node): void {
  const { weakDependents } = constant.graph;
  const roots = partsOf(constant).filter((node) => (node.state & (DEPENDENT | NO_USE_LIST)) === 0);
  for (const root of roots) weakDependents.set(root, (weakDependents.get(root) ?? new Set()).add(constant));
}

/** The constants over a global or block that have weak uses. */
export function weakDependentsOf(root: Node): Node[] {
  const constants = root.graph.weakDependents.get(root);
  return constants === undefined ? [] : [...constants].filter((constant) => constant.firstWeakUse !== null);
}
