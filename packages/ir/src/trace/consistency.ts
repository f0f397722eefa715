// What a schema cannot say: that each patch fits the state before it, and that links agree with each other.

import { damaged } from "./error.js";
import type { Patch, SnapshotNode } from "./model.js";
import { FIELD_SCHEMAS } from "./schema.js";
import type { Step } from "./steps.js";

export function checkConsistency(root: number, start: readonly SnapshotNode[], steps: readonly Step[]): void {
  const nodes = new Map<number, SnapshotNode>();
  const replay = (place: string, patches: readonly Patch[]): void => {
    const touched = new Set<number>();
    for (const patch of patches) {
      const [id] = patch.path;
      const old = nodes.get(id);
      if (patch.op === "add" && old !== undefined) damaged(place, `node ${id} is added twice`);
      if (patch.op !== "add" && old === undefined) damaged(place, `there is no node ${id} to patch`);
      for (const neighbour of [id, old?.prev, old?.next, old?.parent, old?.first, old?.last])
        if (typeof neighbour === "number") touched.add(neighbour);
      if (patch.op === "remove") nodes.delete(id);
      else if (patch.op === "add") {
        if (patch.value.id !== id) damaged(place, `node ${patch.value.id} is added as node ${id}`);
        nodes.set(id, patch.value);
      } else {
        const field = patch.path[1];
        if (!FIELD_SCHEMAS[field].safeParse(patch.value).success)
          damaged(place, `the new '${field}' of node ${id} has the wrong type`);
        nodes.set(id, { ...(old as SnapshotNode), [field]: patch.value });
      }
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
