// Turns a trace's flat steps into nested passes and transactions, each with what was said about it.

import type { Step, TraceCandidate, TraceRemark } from "sandbox-ir/trace";
import { costText } from "../constants.js";
import type { Row } from "../protocol.js";

/** The pass name under which the page records its own commands. */
export const PAGE = "playground";

const OUTCOMES = { accept: "kept", revert: "reverted", stash: "stashed" } as const;

function costOf({ costBefore, costAfter }: TraceRemark): string {
  if (costBefore === undefined || costAfter === undefined) return "";
  return `cost ${costText(costBefore)} → ${costText(costAfter)}`;
}

const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(" · ");

export const detailOf = (remark: TraceRemark): string => joined(costOf(remark), remark.reason, remark.location);

function fateOf({ cost, refusal, best }: TraceCandidate, winner: TraceCandidate | undefined): string {
  if (refusal !== undefined) return `refused: ${refusal}`;
  if (best) return "the cheapest";
  return joined(cost === undefined ? "no finite cost" : "", winner && `loses to '${winner.name}'`);
}

/** A remark has data only for a plan that was built, so an estimate is read from the loop vectorizer's words. */
function estimateIn({ message }: TraceRemark): Partial<Row> | null {
  const [, name, cost, detail] = /^plan '(.*)' is estimated at ([\d.]+) \((.*)\)$/.exec(message) ?? [];
  if (name === undefined) return null;
  const parts = Object.fromEntries(
    Array.from(detail.matchAll(/([\w-]+) ([\d.]+)/g), ([, part, value]) => [part, Number(value)]),
  );
  return { label: `plan '${name}'`, cost: `estimate ${cost}`, detail, estimate: { name, cost: Number(cost), parts } };
}

/** A running pass, an open transaction, or the top level. */
interface Level {
  readonly row: Row | null;
  /** The position at which a pass ends. */
  readonly end?: number;
  /** The function that a pass runs on, which all the rows inside it are about. */
  readonly subject: string | null;
  /** The row's functions. */
  readonly functions: Set<string>;
  readonly stashed: Row[];
  /** The cheapest plan of the latest decision, and the step that applies it. Either may be known first. */
  winner?: Row;
  applied?: Row;
}

export class Timeline {
  readonly rows: Row[] = [];
  private readonly levels: Level[] = [{ row: null, subject: null, functions: new Set(), stashed: [] }];
  /** The row of the transaction that the previous step closed, or of the stash that it applied. */
  private closed: Row | null = null;

  /** How many rows `update` has given out, and those of them that were open then. */
  private given = 0;
  private unfinished: Row[] = [];

  /** `nameOf` names the function that a node is, or is in. */
  constructor(private readonly nameOf: (node: number, position: number) => string | null) {}

  private get level(): Level {
    return this.levels[this.levels.length - 1];
  }

  /** `position` is the one after the step, and `changed` names the functions that it has changed. */
  add(step: Step, position: number, changed: readonly string[]): void {
    const { closed, level } = this;
    this.closed = null;
    if (closed !== null && step.kind !== "remark") this.dropIfRoutine(closed);
    for (const fn of changed) this.involve(fn);
    switch (step.kind) {
      case "change":
        this.count(1);
        break;
      case "apply":
        level.applied = this.push("note", "apply stashed changes", position);
        level.applied.functions = [...new Set([...level.applied.functions, ...changed])];
        this.closed = level.applied;
        this.nameApplied();
        break;
      case "save": {
        level.winner = undefined;
        level.applied = undefined;
        const row = this.push("transaction", "checkpoint", position);
        row.outcome = "open";
        this.enter(row, level.subject);
        break;
      }
      case "pass": {
        const row = this.push("pass", step.pass, position);
        const fn = step.function === undefined ? null : this.nameOf(step.function, position);
        if (fn !== null) row.label += ` on ${fn}`;
        this.enter(row, fn ?? level.subject, step.end);
        if (fn !== null) this.involve(fn);
        break;
      }
      case "remark":
        if (!this.namePlan(step)) this.remark(step, position, closed);
        break;
      default:
        this.close(OUTCOMES[step.kind], position);
    }
    while (this.level.end !== undefined && this.level.end <= position) this.endPass(position);
  }

  /** The rows that are new or may have changed since the last call, in order. */
  update(position: number): Row[] {
    const update = [...this.unfinished, ...this.rows.slice(this.given)];
    this.given = this.rows.length;
    this.unfinished = this.levels.flatMap(({ row }) => row ?? []);
    for (const row of this.unfinished) Object.assign(row, { to: position, peak: position });
    return update;
  }

  /** A utility's own transaction, which a pass keeps and says nothing about, gets no row. */
  private dropIfRoutine(row: Row): void {
    const isInPass = this.levels.some((level) => level.row?.kind === "pass");
    if (isInPass && row.outcome === "kept" && this.rows.at(-1) === row) this.rows.pop();
  }

  private enter(row: Row, subject: string | null, end?: number): void {
    this.levels.push({ row, end, subject, functions: new Set(row.functions), stashed: [] });
  }

  /** Adds a function to every open row. */
  private involve(fn: string): void {
    for (let depth = this.levels.length - 1; depth > 0 && !this.levels[depth].functions.has(fn); depth--) {
      this.levels[depth].functions.add(fn);
      this.levels[depth].row?.functions.push(fn);
    }
  }

  private count(changes: number): void {
    const { row } = this.level;
    if (row !== null) row.changes += changes;
  }

  private push(kind: Row["kind"], label: string, position: number): Row {
    const row: Row = {
      index: this.rows.length,
      kind,
      outcome: "none",
      label,
      cost: "",
      detail: "",
      functions: this.level.subject === null ? [] : [this.level.subject],
      depth: this.levels.length - 1,
      from: position,
      to: position,
      peak: position,
      changes: 0,
    };
    this.rows.push(row);
    return row;
  }

  /** A pass that did nothing and said nothing gets no row. */
  private endPass(position: number): void {
    const pass = this.level.row as Row;
    this.levels.pop();
    Object.assign(pass, { to: position, peak: position });
    this.count(pass.changes);
    if (pass.changes === 0 && this.rows.at(-1) === pass) this.rows.pop();
  }

  private close(outcome: Row["outcome"], position: number): void {
    while (this.level.row?.kind === "pass") this.endPass(position - 1);
    const { row } = this.level;
    // A recording may start inside a checkpoint.
    if (row === null) return;
    this.levels.pop();
    Object.assign(row, { outcome, to: position, peak: position - 1 });
    if (outcome === "kept") this.count(row.changes);
    if (outcome === "stashed") {
      row.label = "attempt";
      this.level.stashed.push(row);
    }
    this.closed = row;
  }

  /** Gives a plan's remark to its stashed attempt. Returns false if the remark has no such attempt. */
  private namePlan(remark: TraceRemark): boolean {
    const { candidate } = remark;
    const { level } = this;
    if (candidate === undefined || candidate.count > level.stashed.length) return false;
    const decision = level.stashed.slice(-candidate.count);
    const row = decision[candidate.index];
    const cost = candidate.cost === undefined ? "" : `cost ${costText(candidate.cost)}`;
    Object.assign(row, { label: `plan '${candidate.name}'`, cost, candidate, decision: decision[0].index });
    this.addSubject(remark, row);
    if (candidate.best) level.winner = row;
    this.nameApplied();
    if (candidate.index === candidate.count - 1) {
      const winner = decision.find((plan) => plan.candidate?.best)?.candidate;
      for (const plan of decision) if (plan.candidate !== undefined) plan.detail = fateOf(plan.candidate, winner);
    }
    return true;
  }

  private nameApplied(): void {
    const { level } = this;
    if (level.winner === undefined || level.applied === undefined) return;
    level.applied.label = `apply ${level.winner.label}`;
    this.count(level.winner.changes);
    level.winner = undefined;
    level.applied = undefined;
  }

  /** A verdict names the transaction before it, and the page names its own undo and redo. Other remarks get a row. */
  private remark(remark: TraceRemark, position: number, closed: Row | null): void {
    const isVerdict = remark.verdict === "kept" || remark.verdict === "reverted";
    const isAboutClosed = closed !== null && (closed.kind === "transaction" ? isVerdict : remark.pass === PAGE);
    const row = isAboutClosed ? closed : this.push("note", "", position);
    const detail = joined(remark.reason, remark.location);
    Object.assign(row, { label: remark.message, cost: costOf(remark), detail, to: position }, estimateIn(remark));
    if (row.estimate !== undefined && closed?.outcome === "reverted") closed.label = "trial for an estimate";
    if (remark.costBefore !== undefined) row.before = { cost: remark.costBefore, parts: remark.partsBefore };
    this.addSubject(remark, row);
  }

  /** The function is looked up where the row starts, since the remark's instruction may be erased by its end. */
  private addSubject(remark: TraceRemark, row: Row): void {
    const subject = remark.function ?? remark.at;
    const fn = subject === undefined ? null : this.nameOf(subject, row.from);
    if (fn === null) return;
    if (!row.functions.includes(fn)) row.functions.push(fn);
    this.involve(fn);
  }
}
