// A trace in parts, one for each command, which the page keeps out of the worker's reach. The first part is a
// trace file, and each later one a JSON array of further steps.

import {
  getChildren,
  getNode,
  type Patch,
  type SnapshotNode,
  type Step,
  serializeTrace,
  type Trace,
} from "sandbox-ir/trace";
import { addedNode } from "#ir";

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
  const isEdit = ({ kind }: Step): boolean => kind !== "pass" && kind !== "remark";
  const [ours, theirs] = [first.steps.filter(isEdit), second.steps.filter(isEdit)];
  const [spellOurs, spellTheirs] = [stepSpeller(first), stepSpeller(second)];
  return ours.length === theirs.length && ours.every((step, i) => spellOurs(step) === spellTheirs(theirs[i]));
}

/** Spells steps with each id replaced by the order of its first mention. Every number in an edit is an id, but an index. */
function stepSpeller(trace: Trace): (step: Step) => string {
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
  const spell = (key: string, value: unknown): unknown => {
    if (key === "path") return (value as Patch["path"]).map((part, i) => (i === 0 ? part : `${part}`));
    return typeof value === "number" ? ordinalOf(value) : value;
  };
  return (step) => JSON.stringify(step, spell);
}
