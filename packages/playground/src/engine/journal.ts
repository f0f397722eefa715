// A trace in parts, one for each command, which the page keeps out of the worker's reach. The first part is a
// trace file, and each later one a JSON array of further steps.

import {
  getChildren,
  getNode,
  type Patch,
  type Snapshot,
  type SnapshotNode,
  type Step,
  serializeTrace,
  type Trace,
} from "sandbox-ir/trace";
import type { Outcome } from "../protocol.js";

/** The fields of a step whose numbers are not ids. */
const AMOUNTS = new Set(["costBefore", "costAfter", "transaction"]);

/** A trace file may leave out a node's empty fields. */
function compact(patch: Patch): object {
  if (patch.op !== "add") return patch;
  const stated = Object.entries(patch.value).filter(([, value]) => value !== null && (value as unknown[]).length !== 0);
  return { ...patch, value: Object.fromEntries(stated) };
}

export class Journal {
  private readonly hash = Int32Array.of(1, 2);
  /** Ids in the order of their first mention, since another release may hand out other ids for the same work. */
  private readonly ordinals = new Map<number, number>();

  constructor(private readonly start: Snapshot) {}

  /** Takes in the steps from `from` on. */
  add(trace: Trace, from: number): Pick<Outcome, "entry" | "digest"> {
    const steps = trace.steps.slice(from);
    if (from === 0 && steps.length > 0) this.numberIds(getNode(this.start, this.start.root) as SnapshotNode);
    for (const step of steps) this.mixStep(step);
    const digest = this.hash.join(" ");
    if (steps.length === 0) return { entry: null, digest };
    if (from === 0) return { entry: serializeTrace(trace), digest };
    return { entry: JSON.stringify(steps.map((step) => ({ ...step, patches: step.patches.map(compact) }))), digest };
  }

  /** Gives the start's values their ordinals, so that it matters which of them a step names. */
  private numberIds({ id, operands, text, first }: SnapshotNode): void {
    for (const part of [id, ...operands, ...text]) if (typeof part === "number") this.ordinalOf(part);
    if (first !== null) for (const child of getChildren(this.start, id)) this.numberIds(child);
  }

  private mixStep(step: Step): void {
    for (const [field, value] of Object.entries(step)) this.mix(AMOUNTS.has(field) ? `${value}` : value);
  }

  private mix(value: unknown): void {
    if (typeof value === "string") for (let i = 0; i < value.length; i++) this.mixWord(value.charCodeAt(i));
    else if (typeof value === "number") this.mixWord(this.ordinalOf(value));
    else if (value !== null)
      for (const part of Array.isArray(value) ? value : Object.values(value as object)) this.mix(part);
    this.mixWord(-1);
  }

  private ordinalOf(id: number): number {
    const { ordinals } = this;
    if (!ordinals.has(id)) ordinals.set(id, ordinals.size);
    return ordinals.get(id) as number;
  }

  private mixWord(word: number): void {
    const { hash } = this;
    hash[0] = Math.imul(hash[0] ^ word, 0x01000193);
    hash[1] = Math.imul(hash[1] ^ (hash[1] >>> 15) ^ word, 0x85ebca6b);
  }
}

export function traceOfJournal([first, ...rest]: readonly string[]): string {
  const file = JSON.parse(first);
  return JSON.stringify({ ...file, steps: [file.steps, ...rest.map((part) => JSON.parse(part))].flat() });
}
