// Turns a trace's flat steps into nested passes and transactions, each with what was said about it.

import type { Step, TraceCandidate, TraceRemark } from "sandbox-ir/trace";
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

function fateOf({ cost, refusal, best }: TraceCandidate, winner: TraceCandidate | undefined): string {
  if (refusal !== undefined) return `is refused: ${refusal}`;
  const price = cost === undefined ? "has no finite cost" : `costs ${rounded(cost)}`;
  if (winner === undefined) return price;
  return best ? `${price}, the least` : `${price}, and loses to '${winner.name}'`;
}

/** A running pass, an open transaction, or the top level. */
interface Level {
  readonly row: Row | null;
  /** The position at which a pass ends. */
  readonly end?: number;
  readonly stashed: Row[];
  /** The cheapest plan of the latest decision, and the step that applies it. Either may be known first. */
  winner?: Row;
  applied?: Row;
}

export class Timeline {
  readonly rows: Row[] = [];
  private readonly levels: Level[] = [{ row: null, stashed: [] }];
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

  /** `position` is the one after the step. */
  add(step: Step, position: number): void {
    const { closed, level } = this;
    this.closed = null;
    switch (step.kind) {
      case "change":
        this.count(1);
        break;
      case "apply":
        level.applied = this.push("note", "apply stashed changes", position);
        this.closed = level.applied;
        this.nameApplied();
        break;
      case "save": {
        level.winner = undefined;
        level.applied = undefined;
        const row = this.push("transaction", "checkpoint", position);
        row.outcome = "open";
        this.levels.push({ row, stashed: [] });
        break;
      }
      case "pass": {
        const row = this.push("pass", step.pass, position);
        row.function = step.function === undefined ? null : this.nameOf(step.function, position);
        if (row.function !== null) row.label += ` on ${row.function}`;
        this.levels.push({ row, end: step.end, stashed: [] });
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
      detail: "",
      function: this.level.row?.function ?? null,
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
    Object.assign(row, { label: `plan '${candidate.name}'`, candidate, function: this.functionOf(remark, row) });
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
    const fn = this.functionOf(remark, row);
    const where = fn !== row.function && `in ${fn}`;
    const detail = [detailOf(remark), where].filter(Boolean).join(" · ");
    Object.assign(row, { label: remark.message, detail, function: fn, to: position });
  }

  /** It is looked up where the row starts, since the remark's instruction may be erased by its end. */
  private functionOf(remark: TraceRemark, row: Row): string | null {
    const subject = remark.function ?? remark.at;
    return (subject === undefined ? null : this.nameOf(subject, row.from)) ?? row.function;
  }
}
