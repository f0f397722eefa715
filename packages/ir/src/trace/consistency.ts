// What a schema cannot say: that each patch fits the state before it, and that links agree with each other.

import { addedNode, isItemPatch, patchedNode } from "./apply.js";
import { damaged } from "./error.js";
import type { NodeField, Patch, SnapshotNode } from "./model.js";
import { FIELD_SCHEMAS } from "./schema.js";
import type { Step } from "./steps.js";

export function checkConsistency(root: number, start: readonly SnapshotNode[], steps: readonly Step[]): void {
  const nodes = new Map<number, SnapshotNode>();
  const replay = (place: string, patches: readonly Patch[]): void => {
    const touched = new Set<number>();
    for (const patch of patches) {
      const [id] = patch.path;
      const old = nodes.get(id);
      const problem = patchProblem(old, patch);
      if (problem !== null) damaged(place, problem);
      for (const neighbour of [id, old?.prev, old?.next, old?.parent, old?.first, old?.last])
        if (typeof neighbour === "number") touched.add(neighbour);
      const node = patchedNode(old ?? null, patch);
      if (node === null) nodes.delete(id);
      else nodes.set(id, node);
    }
    if (nodes.get(root)?.kind !== "module") damaged(place, `the root, node ${root}, is not a module`);
    for (const id of touched) {
      const node = nodes.get(id);
      const problem = node && linkProblem(node, nodes);
      if (problem) damaged(place, `node ${id} ${problem}`);
    }
  };
  replay(
    "start",
    start.map((value) => ({ op: "add", path: [value.id], value })),
  );
  for (const [index, step] of steps.entries()) {
    if (step.kind === "pass" && !(step.end > index && step.end <= steps.length))
      damaged(`steps[${index}].end`, `expected a position from ${index + 1} to ${steps.length}`);
    replay(`steps[${index}]`, step.patches);
  }
}

function patchProblem(old: SnapshotNode | undefined, patch: Patch): string | null {
  const [id] = patch.path;
  const added = addedNode(patch);
  if (added !== null && old !== undefined) return `node ${id} is added twice`;
  if (added !== null) return added.id === id ? null : `node ${added.id} is added as node ${id}`;
  if (old === undefined) return `there is no node ${id} to patch`;
  const typeProblem = (field: NodeField, value: unknown): string | null =>
    FIELD_SCHEMAS[field].safeParse(value).success ? null : `the new '${field}' of node ${id} has the wrong type`;
  if (!isItemPatch(patch)) return patch.op === "replace" ? typeProblem(patch.path[1], patch.value) : null;
  const [, field, index] = patch.path;
  if (index >= old[field].length + (patch.op === "add" ? 1 : 0))
    return `the '${field}' of node ${id} has no item ${index}`;
  return patch.op === "add" ? typeProblem(field, [patch.value]) : null;
}

function linkProblem(node: SnapshotNode, nodes: ReadonlyMap<number, SnapshotNode>): string | null {
  const { id, parent, prev, next, first, last } = node;
  const named = [
    ...node.text,
    ...node.namedMetadata,
    ...node.operands,
    ...node.args,
    ...node.predecessors,
    ...node.mentions,
  ];
  // A constant or metadata node that has fallen out of use may outlive a global that it names.
  const missing =
    node.kind === "constant" || node.kind === "metadata"
      ? undefined
      : named.find((part) => typeof part === "number" && !nodes.has(part));
  if (missing !== undefined) return `refers to node ${missing}, which is not there`;
  for (const child of [first, last])
    if (child !== null && nodes.get(child)?.parent !== id) return `is not the parent of its child ${child}`;
  if (parent === null || node.kind === "argument") return null;
  const before = prev === null ? nodes.get(parent)?.first : nodes.get(prev)?.next;
  const after = next === null ? nodes.get(parent)?.last : nodes.get(next)?.prev;
  return before === id && after === id ? null : "is not where its neighbours say";
}
