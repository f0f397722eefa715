// The hooks through which a tool watches a pipeline. Every hook is optional.

import type { Instruction, IRFunction, Module } from "sandbox-ir";
import type { Unit } from "./pass.js";

/** One run of one pass on one unit. */
export interface PassRun {
  readonly pass: string;
  readonly unit: Unit;
  readonly module: Module;
  /** The unit itself, or the function around a region. Null for a module. */
  readonly function: IRFunction | null;
  /** The number of passes that are running around this one. */
  readonly depth: number;
}

export interface FinishedPassRun extends PassRun {
  readonly changed: boolean;
  /** Without the time of the passes that it ran, and of hooks. */
  readonly milliseconds: number;
}

/** What became of one of the candidates of a decision. */
export interface CandidateReport {
  readonly name: string;
  /** From 0. Each of the `count` candidates is one save and stash, and they are reported after all have been tried. */
  readonly index: number;
  readonly count: number;
  readonly cost?: number;
  /** The named parts of the cost, if it has any. */
  readonly parts?: Readonly<Record<string, number>>;
  /** Why it gave up. It has no cost then. */
  readonly refusal?: string;
  /** It is the cheapest. The remark on the whole decision says whether it was kept. */
  readonly best: boolean;
}

export interface Remark {
  readonly pass: string;
  readonly function: IRFunction | null;
  /** `skipped` is a transaction or a pass past the bisect limit. `note` comes from `pass.remark`. */
  readonly kind: "kept" | "reverted" | "skipped" | "note";
  /** What was tried, or the note. */
  readonly message: string;
  /** Why it was not kept, if not because of the cost. */
  readonly reason?: string;
  /** The number of the transaction or the pass, from 1, as the bisect limit counts. */
  readonly transaction?: number;
  readonly costBefore?: number;
  readonly costAfter?: number;
  /** The named parts of `costBefore`, if it has any. */
  readonly partsBefore?: Readonly<Record<string, number>>;
  /** Present on the note about a candidate. */
  readonly candidate?: CandidateReport;
  /** `file:line:column` in the program's source, if debug info gives it. */
  readonly location?: string;
  /** It may have been erased by now. */
  readonly at?: Instruction;
}

/** Edits that are about to be kept: those of an outermost transaction, or of a pass outside any. */
export interface Proposal {
  readonly pass: string;
  /** What the transaction tried. Null for a pass. */
  readonly description: string | null;
  readonly module: Module;
  /** The functions that were there before, are there still, and have changed. */
  readonly functions: readonly IRFunction[];
  /** Takes the edits back, calls `read`, and redoes them. Whatever `read` edits is reverted. */
  inspectBefore<Result>(read: () => Result): Result;
}

export interface Instrumentation {
  beforePass?(run: PassRun): void;
  afterPass?(run: FinishedPassRun): void;
  remark?(remark: Remark): void;
  /** Returns a reason to have the edits reverted, after which the pipeline goes on, or nothing to allow them. */
  review?(proposal: Proposal): string | null | undefined;
  /** Called before each pass of the outermost pipeline starts on a unit. `fraction` runs from 0 to 1. */
  progress?(fraction: number, run: PassRun): void;
}

/** A cost as remarks give it, with at most two decimals. */
export const formatCost = (cost: number): string => `${Math.round(cost * 100) / 100}`;

/** One line, such as `inline: @f: #3 kept: inline @g (cost 40 -> 31)`. */
export function formatRemark(remark: Remark): string {
  const { kind, transaction, costBefore, costAfter } = remark;
  const number = transaction === undefined ? "" : `#${transaction} `;
  const verdict = kind === "note" ? undefined : number + kind;
  const costs =
    costBefore === undefined || costAfter === undefined
      ? undefined
      : `cost ${formatCost(costBefore)} -> ${formatCost(costAfter)}`;
  const why = [remark.reason, costs].filter((part) => part !== undefined).join("; ");
  const parts = [remark.location, remark.pass, remark.function?.ref, verdict, remark.message];
  return parts.filter((part) => part !== undefined).join(": ") + (why === "" ? "" : ` (${why})`);
}
