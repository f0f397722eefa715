import { IRError } from "../errors.js";
import { attach, detachIfUnused, weakDependentsOf } from "./dependents.js";
import { setUse } from "./edits.js";
import type { Graph } from "./graph.js";
import { ATTACHED, CONSTANT, DEPENDENT, type Edge, type Node, usesOf, weakUsesOf } from "./node.js";
import { type Changes, changedElements, handOver, isTable, type Revision } from "./tables.js";

/** Replaces every use, weak ones too, of a value that no constant refers to. */
export function replaceDirectUses(value: Node, replacement: Node): void {
  const { tracker } = value.graph;
  tracker.hold();
  while (value.firstUse !== null || value.firstWeakUse !== null)
    setUse(value.firstUse ?? (value.firstWeakUse as Edge), replacement);
  tracker.release();
}

export interface Replacement {
  /** The uses to set, each with its new value. */
  readonly uses: readonly (readonly [Edge, Node])[];
  /** The tables whose uses go to another version, inner ones first. */
  readonly tables: readonly Revision[];
}

/**
 * Finds the edits that replace a global, block or dependent constant. Constants are immutable, so
 * those over it are rebuilt and their own uses replaced. It changes nothing, and may throw.
 */
export function planReplacement(value: Node, replacement: Node): Replacement {
  const { constants } = value.graph;
  const affected = findAffected(value);
  const rebuilt = new Map<Node, Node>([[value, replacement]]);
  const tables: Revision[] = [];

  const withChanges = (node: Node, changes: Changes): Node => {
    if (replacement.kind !== "block" && (replacement.state & CONSTANT) === 0) {
      throw new IRError("a constant refers to it, so its replacement must be a constant too");
    }
    if (!isTable(node)) return constants.withOperands(node, changedElements(node, changes));
    const revised = constants.withElements(node, changes);
    tables.push({ from: node, to: revised, changes });
    return revised;
  };
  const rebuild = (node: Node): Node => {
    if ((node.state & DEPENDENT) === 0 && node !== value) return node;
    let result = rebuilt.get(node);
    if (result === undefined) {
      const edges = (node.state & ATTACHED) === 0 ? node.operands : (affected.get(node) ?? []);
      const changed = edges.filter((edge) => rebuild(edge.value) !== edge.value);
      const changes = new Map(changed.map((edge) => [edge.index, rebuild(edge.value)]));
      result = changes.size === 0 ? node : withChanges(node, changes);
      rebuilt.set(node, result);
    }
    return result;
  };

  const uses = [...affected.keys()].flatMap((node) =>
    [...usesOf(node).filter(({ user }) => (user.state & DEPENDENT) === 0), ...weakUsesOf(node)].map(
      (use) => [use, rebuild(node)] as const,
    ),
  );
  return { uses, tables };
}

/** A value and the constants over it. Each one that is in use comes with its operands that lead to the value. */
function findAffected(value: Node): Map<Node, Edge[]> {
  const affected = new Map([value, ...weakDependentsOf(value)].map((node): [Node, Edge[]] => [node, []]));
  for (const node of affected.keys()) {
    for (const use of usesOf(node)) {
      if ((use.user.state & DEPENDENT) === 0) continue;
      const edges = affected.get(use.user);
      if (edges === undefined) affected.set(use.user, [use]);
      else edges.push(use);
    }
  }
  return affected;
}

export function applyReplacement({ tracker }: Graph, { uses, tables }: Replacement): void {
  tracker.hold();
  for (const revision of tables) handOver(revision);
  for (const [use, value] of uses) setUse(use, value);
  for (const { from, to } of tables) {
    // A rebuilt constant may be, or hold, a table that has given its edges away.
    if (from.firstUse !== null) attach(from);
    // An expression over a table may have folded it away.
    detachIfUnused(to);
  }
  tracker.release();
}
