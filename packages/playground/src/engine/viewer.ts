// Answers what one function looks like at a position of a trace.

import { getNode, type Snapshot, type SnapshotNode, type Step, type Trace } from "sandbox-ir/trace";
import type { Baseline, Row, View, ViewRequest } from "../protocol.js";
import { type Bundles, bundlesBetween } from "./bundles.js";
import { mergeLines, mergeSets, Page } from "./listing.js";
import { detailOf, timelineOf } from "./timeline.js";

/** The present position, the baseline, and the end of the transaction. */
const KEPT_PAGES = 4;

const SENTENCES = {
  save: "save: a checkpoint opens",
  accept: "accept: the checkpoint closes, and its changes stay",
  revert: "revert: every change since the checkpoint is undone",
  stash: "stash: every change since the checkpoint is undone, and kept aside",
  apply: "apply: changes that were kept aside take effect",
};
const VERBS = { create: "create", erase: "erase", move: "move", "set-use": "set an operand of", "set-field": "change" };

function functionAround(snapshot: Snapshot, id: number): number | null {
  let node = getNode(snapshot, id);
  for (let level = 0; level < 2 && node?.kind !== "function"; level++) node = getNode(snapshot, node?.parent ?? null);
  return node?.kind === "function" ? node.id : null;
}

const looksOf = (node: SnapshotNode | null): string =>
  node === null ? "" : `${[node.name, node.kind === "function" ? node.first : node.next, node.text]}`;

/** The index of the innermost row that covers a position, or -1. */
const rowAround = (rows: readonly Row[], position: number): number =>
  rows.findLastIndex(({ from, to }) => from <= position && position <= to);

export class Viewer {
  readonly rows: readonly Row[];
  private readonly pages = new Map<number, Page>();
  private bundles: { readonly key: string; readonly found: Bundles } | null = null;

  constructor(readonly trace: Trace) {
    const start = trace.snapshotAt(0);
    this.rows = timelineOf(
      trace.steps,
      (fn, at) => `@${(getNode(start, fn) ?? getNode(trace.snapshotAt(at), fn))?.name ?? ""}`,
    );
  }

  view({ position, baseline, row: chosen, function: wanted, follow }: ViewRequest): View {
    const row = this.rows[chosen ?? rowAround(this.rows, position)] ?? null;
    const base = this.baseOf(position, baseline, row);
    const [old, page] = [this.page(base), this.page(position)];
    const changed = this.changedBetween(base, position, [page.snapshot, old.snapshot]);
    const { functions } = page;
    const picked = functions.find(({ id }) => page.ref(id) === wanted);
    const busy = follow ? this.functionAt(position, picked, changed) : null;
    const fn: SnapshotNode | undefined = functions.find(({ id }) => id === busy) ?? picked ?? functions[0];
    const [before, after] = [old, page].map((side) => side.listing(fn?.id ?? null));
    const items = new Map(mergeSets(before.items, after.items).map((item) => [item.id, item]));
    if (fn !== undefined) {
      const end = row !== null && row.peak > position ? row.peak : position;
      for (const [id, bundle] of this.bundlesOf(fn.id, base, end)) {
        const item = items.get(id);
        if (item !== undefined) item.bundle = bundle;
      }
    }
    const step: Step | undefined = this.trace.steps[position - 1];
    return {
      position,
      base,
      row: row === null ? -1 : this.rows.indexOf(row),
      step: step === undefined ? "the start" : this.describe(step, position),
      target: step?.kind === "change" ? step.target : step?.kind === "remark" ? (step.at ?? null) : null,
      functions: functions.map(({ id }) => ({ ref: page.ref(id), changed: changed.has(id) })),
      function: fn === undefined ? "" : page.ref(fn.id),
      args: fn?.args ?? [],
      lines: mergeLines(before, after),
      items,
      uses: mergeSets(before.uses, after.uses),
      branches: mergeSets(before.branches, after.branches),
    };
  }

  private page(position: number): Page {
    const { pages } = this;
    const page = pages.get(position) ?? new Page(this.trace.snapshotAt(position));
    pages.delete(position);
    pages.set(position, page);
    for (const oldest of pages.keys()) if (pages.size > KEPT_PAGES) pages.delete(oldest);
    return page;
  }

  private baseOf(position: number, baseline: Baseline, row: Row | null): number {
    if (baseline === "step") return Math.max(0, position - 1);
    if (baseline === "start" || row === null) return 0;
    // Once a transaction is undone, what is worth seeing is the way back.
    const isUndone = (row.outcome === "reverted" || row.outcome === "stashed") && position > row.peak;
    return isUndone ? row.peak : row.from - 1;
  }

  private changedBetween(from: number, to: number, snapshots: readonly Snapshot[]): Set<number> {
    const changed = new Set<number>();
    const [after, before] = snapshots;
    const patches = this.trace.steps.slice(from, to).flatMap((step) => step.patches);
    for (const id of new Set(patches.map(({ path }) => path[0]))) {
      const fn = functionAround(after, id) ?? functionAround(before, id);
      if (fn !== null && !changed.has(fn) && looksOf(getNode(after, id)) !== looksOf(getNode(before, id)))
        changed.add(fn);
    }
    return changed;
  }

  /** The function that is being worked on. The picked one stays while it has changes to show. */
  private functionAt(position: number, picked: SnapshotNode | undefined, changed: ReadonlySet<number>): number | null {
    const step: Step | undefined = this.trace.steps[position - 1];
    const fn = step?.kind === "change" ? functionAround(this.page(position).snapshot, step.target) : null;
    if (fn !== null) return fn;
    if (picked !== undefined && changed.has(picked.id)) return picked.id;
    const [first] = changed;
    return first ?? (step?.kind === "pass" || step?.kind === "remark" ? (step.function ?? null) : null);
  }

  private bundlesOf(fn: number, from: number, to: number): Bundles {
    const key = `${fn} ${from} ${to}`;
    if (this.bundles?.key !== key) this.bundles = { key, found: bundlesBetween(this.page(from), this.page(to), fn) };
    return this.bundles.found;
  }

  private describe(step: Step, position: number): string {
    if (step.kind === "pass") return `the pass ${step.pass} starts`;
    if (step.kind === "remark")
      return [step.verdict === "note" ? step.message : `${step.verdict}: ${step.message}`, detailOf(step)]
        .filter(Boolean)
        .join(" · ");
    if (step.kind !== "change") return SENTENCES[step.kind];
    const page = this.page(step.change === "erase" ? position - 1 : position);
    const node = getNode(page.snapshot, step.target);
    const text = node?.kind === "instruction" ? page.spell(node.text) : page.ref(step.target);
    return `${VERBS[step.change]} ${text || `the ${node?.kind ?? "value"}`}`;
  }
}
