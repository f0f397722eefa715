// Answers what one function looks like at a position of a trace.

import type { Snapshot, SnapshotNode, Step } from "sandbox-ir/trace";
import { addedNode, nameText } from "#ir";
import type { Baseline, Line, Role, Row, View, ViewRequest } from "../protocol.js";
import { type Bundles, bundlesBetween } from "./bundles.js";
import { listingOf, mergeItems, mergeLines, mergeSets } from "./listing.js";
import { FixedNumbers, Page } from "./page.js";
import { rolesBetween } from "./roles.js";
import { detailOf, Timeline } from "./timeline.js";
import { Versions } from "./versions.js";

/** A view needs the pages of its position, its baseline and its transaction's end, and the next view one more. */
const KEPT_PAGES = 4;

const SENTENCES = {
  save: "save: a checkpoint opens",
  accept: "accept: the checkpoint closes, and its changes stay",
  revert: "revert: every change since the checkpoint is undone",
  stash: "stash: every change since the checkpoint is undone, and kept aside",
  apply: "apply: changes that were kept aside take effect",
};
const VERBS = { create: "create", erase: "erase", move: "move", "set-use": "set an operand of", "set-field": "change" };

/** The index of the innermost row that covers a position, or -1. */
const rowAround = (rows: readonly Row[], position: number): number =>
  rows.findLastIndex(({ from, to }) => from <= position && position <= to);

function targetOf(step: Step | undefined): number | null {
  if (step?.kind === "change") return step.target;
  return step?.kind === "remark" ? (step.at ?? null) : null;
}

/** What colours the views of one attempt. */
interface Marks {
  readonly bundles: Bundles;
  readonly roles: ReadonlyMap<number, Role>;
}

export class Viewer {
  private readonly steps: Step[] = [];
  private readonly versions: Versions;
  private readonly numbers: FixedNumbers;
  private readonly timeline = new Timeline((id, position) => this.nameOf(id, position));
  private readonly pages = new Map<number, Page>();
  private marks: (Marks & { readonly key: string }) | null = null;

  constructor(start: Snapshot) {
    this.versions = new Versions(start);
    this.numbers = new FixedNumbers(this.versions.at(0), start.root);
  }

  get length(): number {
    return this.steps.length;
  }

  /** Adds steps at the end, and returns the rows that they add or change. */
  extend(steps: readonly Step[]): Row[] {
    for (const step of steps) {
      const changed = this.versions.add(step);
      const position = this.steps.push(step);
      const names = [...changed].flatMap((fn) => this.nameOf(fn, position) ?? this.nameOf(fn, position - 1) ?? []);
      this.timeline.add(step, position, names);
      for (const node of step.patches.map(addedNode)) if (node !== null) this.numbers.of(node);
    }
    return this.timeline.update(this.length);
  }

  hasChangedSince(position: number): boolean {
    return this.versions.changedFunctions(position, this.length).size > 0;
  }

  view({ position, baseline, row: chosen, function: wanted, follow }: ViewRequest): View {
    const { rows } = this.timeline;
    const row = rows[chosen ?? rowAround(rows, position)] ?? null;
    const base = this.baseOf(position, baseline, row);
    const [old, page] = [this.page(base), this.page(position)];
    const changed = this.versions.changedFunctions(base, position);
    const { functions } = page;
    const picked = functions.find(({ id }) => page.ref(id) === wanted);
    const busy = follow ? this.functionAt(position, picked, changed) : null;
    const fn: SnapshotNode | undefined = functions.find(({ id }) => id === busy) ?? picked ?? functions[0];
    const [before, after] = [old, page].map((side) => listingOf(side, fn?.id ?? null));
    const items = mergeItems(before, after);
    const lines = mergeLines(before, after, items);
    if (fn !== undefined) {
      const end = row !== null && row.peak > position ? row.peak : position;
      const { bundles, roles } = this.marksOf(fn.id, base, end);
      for (const [id, item] of items) items.set(id, { ...item, bundle: bundles.get(id), role: roles.get(id) });
    }
    const step: Step | undefined = this.steps[position - 1];
    return {
      position,
      base,
      row: row?.index ?? -1,
      step: step === undefined ? "the start" : this.describe(step, position, lines),
      target: targetOf(step),
      functions: functions.map(({ id }) => ({ ref: page.ref(id), changed: changed.has(id) })),
      function: fn === undefined ? "" : page.ref(fn.id),
      args: fn?.args ?? [],
      lines,
      items,
      uses: mergeSets(before.uses, after.uses),
      branches: mergeSets(before.branches, after.branches),
    };
  }

  /** The name of the function that a node is, or is in. */
  private nameOf(id: number, position: number): string | null {
    const fn = this.versions.at(position).functionAround(id);
    // A page lists all globals, which is too slow for every row.
    return fn && (fn.name === "" ? this.page(position).ref(fn.id) : `@${nameText(fn.name)}`);
  }

  private page(position: number): Page {
    const { pages } = this;
    const page = pages.get(position) ?? new Page(this.versions.at(position), this.versions.root, this.numbers);
    // A map keeps its keys in order of insertion, so the least recently used page comes first.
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

  /** The function that is being worked on. The picked one stays while it has changes to show. */
  private functionAt(position: number, picked: SnapshotNode | undefined, changed: ReadonlySet<number>): number | null {
    const step: Step | undefined = this.steps[position - 1];
    const fn = step?.kind === "change" ? this.versions.functionOfChange(step.target, position) : null;
    if (fn !== null) return fn;
    if (picked !== undefined && changed.has(picked.id)) return picked.id;
    const [first] = changed;
    return first ?? (step?.kind === "pass" || step?.kind === "remark" ? (step.function ?? null) : null);
  }

  private marksOf(fn: number, from: number, to: number): Marks {
    const key = `${fn} ${from} ${to}`;
    if (this.marks?.key !== key) {
      const [first, second] = [this.page(from), this.page(to)];
      this.marks = { key, bundles: bundlesBetween(first, second, fn), roles: rolesBetween(first, second, fn) };
    }
    return this.marks;
  }

  private describe(step: Step, position: number, lines: readonly Line[]): string {
    if (step.kind === "pass") return `the pass ${step.pass} starts`;
    if (step.kind === "remark")
      return [step.verdict === "note" ? step.message : `${step.verdict}: ${step.message}`, detailOf(step)]
        .filter(Boolean)
        .join(" · ");
    if (step.kind !== "change") return SENTENCES[step.kind];
    // The diff has its own spelling of an erased value.
    const erased =
      step.change === "erase" && lines.find(({ id, kind }) => id === step.target && kind === "instruction");
    if (erased) return `${VERBS.erase} ${erased.text.trim()}`;
    const page = this.page(step.change === "erase" ? position - 1 : position);
    const node = page.node(step.target);
    const text = node?.kind === "instruction" ? page.spell(node.text) : page.ref(step.target);
    if (step.change === "erase" && /^%\d+ = /.test(text)) return `${VERBS.erase} ${text.replace(" = ", ".old = ")}`;
    return `${VERBS[step.change]} ${text || `the ${node?.kind ?? "value"}`}`;
  }
}
