import { IRError } from "../errors.js";
import { weakDependentsOf } from "./dependents.js";
import { setUse } from "./edits.js";
import { CONSTANT, DEPENDENT, type Edge, type Node, usesOf, weakUsesOf } from "./node.js";

/** Replaces every use, weak ones too, of a value that no constant refers to. */
export function replaceDirectUses(value: Node, replacement: Node): void {
  const { tracker } = value.graph;
  tracker.hold();
  while (value.firstUse !== null) setUse(value.firstUse, replacement);
  while (value.firstWeakUse !== null) setUse(value.firstWeakUse, replacement);
  tracker.release();
}

/**
 * Finds the edits that replace a global, block or dependent constant. Constants are immutable, so
 * those over it are rebuilt and their own uses replaced. It changes nothing, and may throw.
 */
export function planReplacement(value: Node, replacement: Node): [Edge, Node][] {
  const rebuilt = new Map<Node, Node>([[value, replacement]]);
  const rebuild = (node: Node): Node => {
    let result = rebuilt.get(node);
    if (result === undefined) {
      const operands = (node.state & DEPENDENT) === 0 ? [] : node.operands.map((edge) => rebuild(edge.value));
      const changed = operands.some((operand, i) => operand !== node.operands[i].value);
      if (changed && replacement.kind !== "block" && (replacement.state & CONSTANT) === 0) {
        throw new IRError("a constant refers to it, so its replacement must be a constant too");
      }
      result = changed ? node.graph.constants.withOperands(node, operands) : node;
      rebuilt.set(node, result);
    }
    return result;
  };

  const plan: [Edge, Node][] = [];
  const affected = new Set([value, ...weakDependentsOf(value)]);
  for (const node of affected) {
    for (const use of usesOf(node)) {
      if ((use.user.state & DEPENDENT) !== 0) affected.add(use.user);
      else plan.push([use, rebuild(node)]);
    }
    for (const use of weakUsesOf(node)) plan.push([use, rebuild(node)]);
  }
  return plan;
}
