// A trace in parts, one for each command, which the page keeps out of the worker's reach. The first part is a
// trace file, and each later one a JSON array of further steps.

import { getChildren, getNode, type Patch, type SnapshotNode, serializeTrace, type Trace } from "sandbox-ir/trace";
import { addedNode, patchedNode } from "#ir";

/** A trace file may leave out a node's empty fields. */
function compact(patch: Patch): object {
  const node = addedNode(patch);
  if (node === null) return patch;
  const stated = Object.entries(node).filter(([, value]) => value !== null && (value as unknown[]).length !== 0);
  return { ...patch, value: Object.fromEntries(stated) };
}

/** The part that holds the steps from `from` on, or null if there are none. */
export function journalEntry(trace: Trace, from: number): string | null {
  if (from === trace.steps.length) return null;
  if (from === 0) return serializeTrace(trace);
  return JSON.stringify(trace.steps.slice(from).map((step) => ({ ...step, patches: step.patches.map(compact) })));
}

export function traceOfJournal([first, ...rest]: readonly string[]): string {
  const file = JSON.parse(first);
  return JSON.stringify({ ...file, steps: [file.steps, ...rest.map((part) => JSON.parse(part))].flat() });
}

/** Whether two traces of one input make the same edits. Another release may differ in ids, remarks and costs. */
export function haveSameEdits(first: Trace, second: Trace): boolean {
  const [ours, theirs] = [editsOf(first), editsOf(second)];
  return ours.length === theirs.length && ours.every((edit, i) => edit === theirs[i]);
}

const fieldsOf = (node: SnapshotNode | null): unknown =>
  node && Object.entries(node).sort(([a], [b]) => (a < b ? -1 : 1));

/**
 * Spells each checkpoint event with the nodes that have changed since the one before, since releases cut the same
 * edit into different steps and patches. Each id is replaced by the order of its first mention.
 */
function editsOf(trace: Trace): string[] {
  const start = trace.snapshotAt(0);
  const ordinals = new Map<number, number>();
  const ordinalOf = (id: number): number => {
    if (!ordinals.has(id)) ordinals.set(id, ordinals.size);
    return ordinals.get(id) as number;
  };
  // The start's values are numbered first, so that it matters which of them a step names.
  const visit = ({ id, operands, text }: SnapshotNode): void => {
    for (const part of [id, ...operands, ...text]) if (typeof part === "number") ordinalOf(part);
    for (const child of getChildren(start, id)) visit(child);
  };
  visit(getNode(start, start.root) as SnapshotNode);

  const nodes = new Map<number, SnapshotNode | null>();
  const nodeOf = (id: number): SnapshotNode | null => (nodes.has(id) ? (nodes.get(id) ?? null) : getNode(start, id));
  const earlier = new Map<number, SnapshotNode | null>();
  const edits: string[] = [];
  for (const { kind, patches } of trace.steps) {
    for (const patch of patches) {
      const [id] = patch.path;
      if (!earlier.has(id)) earlier.set(id, nodeOf(id));
      nodes.set(id, patchedNode(nodeOf(id), patch));
    }
    if (kind === "change" || kind === "pass" || kind === "remark") continue;
    // A constant is spelled out in its users, and stays in a trace even if it was used only in passing.
    const changed = [...earlier]
      .filter(
        ([id, old]) =>
          nodeOf(id)?.kind !== "constant" && JSON.stringify(fieldsOf(old)) !== JSON.stringify(fieldsOf(nodeOf(id))),
      )
      .sort(([a], [b]) => a - b)
      .map(([id]) => [id, fieldsOf(nodeOf(id))]);
    edits.push(JSON.stringify([kind, changed], (_, value) => (typeof value === "number" ? ordinalOf(value) : value)));
    earlier.clear();
  }
  return edits;
}
