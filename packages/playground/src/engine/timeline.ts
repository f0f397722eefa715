// Turns a trace's flat steps into nested passes and transactions, each with what was said about it.

import type { Step, TraceRemark } from "sandbox-ir/trace";
import type { Row } from "../protocol.js";

/** The pass name under which the page records its own commands. */
export const PAGE = "playground";

const OUTCOMES = { accept: "kept", revert: "reverted", stash: "stashed" } as const;

const rounded = (cost: number): number => Number(cost.toFixed(2));

export function detailOf({ costBefore, costAfter, reason, location }: TraceRemark): string {
  const cost =
    costBefore !== undefined && costAfter !== undefined && `cost ${rounded(costBefore)} → ${rounded(costAfter)}`;
  return [cost, reason, location].filter(Boolean).join(" · ");
}

/** An open transaction, or the top level. */
interface Level {
  readonly row: Row | null;
  pass: Row | null;
  /** The name of that pass. */
  passName?: string;
  /** Stashed attempts that no remark has named yet. */
  stashed: Row[];
  /** The one of them that was said to be the cheapest. */
  winner?: Row;
}

export class Timeline {
  readonly rows: Row[] = [];
  private readonly levels: Level[] = [{ row: null, pass: null, stashed: [] }];
  /** The passes that have started on the whole module. */
  private readonly modulePasses = new Set<string>();
  /** The transaction that the previous step closed. */
  private closed: Row | null = null;

  /** How many rows `update` has given out, and those of them that were open then. */
  private given = 0;
  private unfinished: Row[] = [];

  /** `nameOf` names the function that a node is, or is in. */
  constructor(private readonly nameOf: (node: number, position: number) => string | null) {}

  private get level(): Level {
    return this.levels[this.levels.length - 1];
  }

  /** `position` is the one after the step. */
  add(step: Step, position: number): void {
    const { closed } = this;
    this.closed = null;
    switch (step.kind) {
      case "change":
        this.count(1);
        break;
      case "apply": {
        const { winner } = this.level;
        this.level.winner = undefined;
        this.closed = this.push("note", `apply ${winner?.label ?? "stashed changes"}`, position);
        this.count(winner?.changes ?? 0);
        break;
      }
      case "save": {
        const row = this.push("transaction", "checkpoint", position);
        row.outcome = "open";
        this.levels.push({ row, pass: null, stashed: [] });
        break;
      }
      case "pass": {
        this.endPass(position - 1);
        const where = step.function === undefined ? "" : ` on ${this.nameOf(step.function, position) ?? "a function"}`;
        this.level.pass = this.push("pass", step.pass + where, position);
        this.level.passName = step.pass;
        if (step.function === undefined) this.modulePasses.add(step.pass);
        break;
      }
      case "remark":
        this.remark(step, position, closed);
        break;
      default:
        this.close(OUTCOMES[step.kind], position);
    }
  }

  /** The rows that are new or may have changed since the last call, in order. */
  update(position: number): Row[] {
    const { rows, levels } = this;
    for (const level of levels.toReversed()) {
      this.endPass(position, level);
      if (level.row !== null) Object.assign(level.row, { to: position, peak: position });
    }
    const update = [...this.unfinished, ...rows.slice(this.given)];
    this.given = rows.length;
    this.unfinished = levels.flatMap(({ row }) => row ?? []);
    return update;
  }

  private count(changes: number): void {
    const holder = this.level.pass ?? this.level.row;
    if (holder !== null) holder.changes += changes;
  }

  private push(kind: Row["kind"], label: string, position: number): Row {
    const parent = this.level.pass ?? this.level.row;
    const depth = parent === null ? 0 : parent.depth + 1;
    const row: Row = {
      index: this.rows.length,
      kind,
      outcome: "none",
      label,
      detail: "",
      depth,
      from: position,
      to: position,
      peak: position,
      changes: 0,
    };
    this.rows.push(row);
    return row;
  }

  /** A pass that did nothing and said nothing gets no row. */
  private endPass(position: number, level = this.level): void {
    const { pass, row } = level;
    if (pass === null) return;
    level.pass = null;
    Object.assign(pass, { to: position, peak: position });
    if (row !== null) row.changes += pass.changes;
    if (pass.changes === 0 && this.rows.at(-1) === pass) this.rows.pop();
  }

  private close(outcome: Row["outcome"], position: number): void {
    const { row } = this.level;
    // A recording may start inside a checkpoint.
    if (row === null) return;
    this.endPass(position - 1);
    this.levels.pop();
    Object.assign(row, { outcome, to: position, peak: position - 1 });
    if (outcome === "kept") this.count(row.changes);
    if (outcome === "stashed") {
      row.label = "attempt";
      this.level.stashed.push(row);
    }
    this.closed = row;
  }

  private remark(remark: TraceRemark, position: number, closed: Row | null): void {
    // The vectorizer reports on its plans after it has tried them all, in the same order.
    const plan = /^(plan '.*?') (.*)$/s.exec(remark.message);
    const attempt = plan === null ? undefined : this.level.stashed.shift();
    if (plan !== null && attempt !== undefined) {
      if (plan[2].endsWith("the least")) this.level.winner = attempt;
      attempt.label = plan[1];
      attempt.detail = plan[2].replace(/\d+\.\d{3,}/, (cost) => `${rounded(Number(cost))}`);
      return;
    }
    const isVerdict = remark.verdict === "kept" || remark.verdict === "reverted";
    const isAboutClosed = closed !== null && (closed.kind === "transaction" ? isVerdict : remark.pass === PAGE);
    const row = isAboutClosed ? closed : this.push("note", "", position);
    const isOfModule = this.modulePasses.has(remark.pass);
    if (isOfModule && this.level.pass !== null && this.level.passName !== remark.pass) this.resume(remark.pass, row);
    const subject = remark.function ?? remark.at;
    const name = isOfModule && subject !== undefined ? this.nameOf(subject, row.from) : null;
    const where = name !== null && `in ${name}`;
    const detail = [detailOf(remark), where].filter(Boolean).join(" · ");
    Object.assign(row, { label: remark.message, detail, to: position });
  }

  /** A trace does not say when a pass ends. One that ran others, as the inliner does, is back when it speaks. */
  private resume(name: string, first: Row): void {
    const moved = this.rows.splice(first.index);
    const kept = first.outcome === "kept" ? first.changes : 0;
    this.count(-kept);
    this.endPass(first.from - 1);
    Object.assign(this.level, { pass: this.push("pass", name, first.from), passName: name });
    this.count(kept);
    for (const row of moved) row.index = this.rows.push(row) - 1;
  }
}
