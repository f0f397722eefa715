// What the page and the worker say to each other. All of it is plain data.

import type { TraceCandidate } from "sandbox-ir/trace";

/** What a script drew from chance and the clock, so that it can be given the same again. */
export interface Luck {
  readonly seed: number;
  /** Each time that it read, in milliseconds, and how often in a row. */
  readonly times: readonly (readonly [time: number, count: number])[];
}

export type Command =
  | {
      readonly kind: "script";
      readonly code: string;
      readonly label: string;
      /** The `ref` of the function that the script knows as `fn`. */
      readonly function: string;
      readonly luck?: Luck;
    }
  | { readonly kind: "pipeline"; readonly text: string }
  | { readonly kind: "save" | "accept" | "revert" | "undo" | "redo" };

export interface Input {
  readonly kind: "ir" | "trace";
  readonly name: string;
  readonly text: string;
}

export interface Problem {
  readonly message: string;
  readonly severity: "error" | "warning";
  /** From 1, or 0 if there is no place. */
  readonly line: number;
  readonly column: number;
}

/** A line of the timeline. It covers the positions `from` to `to`. */
export interface Row {
  index: number;
  kind: "pass" | "transaction" | "note";
  outcome: "open" | "kept" | "reverted" | "stashed" | "none";
  label: string;
  /** Such as "cost 12 → 11", or "". */
  cost: string;
  detail: string;
  /** The `ref` of each function that it is about or has changed, the rows inside it included. */
  functions: string[];
  /** For a stashed attempt, the plan that it tried, and the row of the first plan that it competed with. */
  candidate?: TraceCandidate;
  decision?: number;
  /** For a note about a plan that was estimated without being built. */
  estimate?: Pick<TraceCandidate, "name" | "cost" | "parts">;
  /** For an attempt that was priced, the price of the code before it. */
  before?: Pick<TraceCandidate, "cost" | "parts">;
  depth: number;
  from: number;
  to: number;
  /** Where all of its changes are in effect. */
  peak: number;
  changes: number;
}

export interface Status {
  readonly length: number;
  /** From the worker, only the rows that are new or have changed. */
  readonly rows: readonly Row[];
  /** What the verifier says about the IR at the last position. */
  readonly problems: readonly string[];
  readonly depth: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

export interface Report {
  readonly output: readonly string[];
  readonly error: string | null;
}

/** The result of a call that ran scripts. */
export interface Settled {
  /** The error of a promise that a script left behind. It comes after the script's transaction has ended. */
  readonly lateError?: string;
}

export interface Outcome extends Report, Settled {
  readonly status: Status;
  readonly hasChanged: boolean;
  /** The command in the form that repeats it. */
  readonly command: Command;
  /** The next part of the journal, which holds the steps that the command made. Null if it made none. */
  readonly entry: string | null;
}

export type Baseline = "transaction" | "step" | "start";

export interface ViewRequest {
  readonly position: number;
  readonly baseline: Baseline;
  /** The index of the row that was chosen. Null means the innermost at the position. */
  readonly row: number | null;
  readonly function: string;
  /** Shows the function that is being changed at the position, if there is one. */
  readonly follow: boolean;
}

export type Presence = "same" | "added" | "removed";

export interface Line {
  readonly id: number;
  readonly kind: "function" | "block" | "instruction" | "record";
  readonly text: string;
  readonly presence: Presence;
  /** The values that the text names. */
  readonly names: readonly { readonly id: number; readonly from: number; readonly to: number }[];
}

/** What a block does in a loop that has been vectorized or versioned. */
export type Role = "check" | "overlap check" | "vector body" | "remainder" | "scalar loop";

export interface Item {
  readonly id: number;
  readonly kind: string;
  /** How it is written as an operand. It is empty for an instruction without a result. */
  readonly ref: string;
  readonly opcode: string;
  readonly type: string;
  readonly parent: number | null;
  readonly presence: Presence;
  /** The vector bundle that it belongs to, and its lane there. The vector instruction itself has no lane. */
  bundle?: { readonly group: number; readonly lane: number | null };
  role?: Role;
}

export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly label: string;
  readonly presence: Presence;
}

/** One function at one position, merged with what it was at the baseline. */
export interface View {
  readonly position: number;
  readonly base: number;
  readonly row: number;
  readonly step: string;
  /** The node that the step changed. */
  readonly target: number | null;
  readonly functions: readonly { readonly ref: string; readonly changed: boolean }[];
  readonly function: string;
  readonly args: readonly number[];
  readonly lines: readonly Line[];
  readonly items: ReadonlyMap<number, Item>;
  /** From each operand to its user. The label is the operand's index. */
  readonly uses: readonly Edge[];
  readonly branches: readonly Edge[];
}

/** What can be done with a live value. Each `code` is an expression that gives the value in a script. */
export interface Handles {
  readonly code: string;
  readonly flags: readonly { readonly name: string; readonly on: boolean }[];
  readonly operandTypes: readonly string[];
  readonly type: string;
  readonly hasPrev: boolean;
  readonly hasNext: boolean;
  readonly values: readonly Local[];
  readonly blocks: readonly Local[];
}

export interface Local {
  readonly id: number;
  readonly ref: string;
  readonly type: string;
  readonly code: string;
}

export interface Finding {
  readonly tone: "good" | "bad" | "plain";
  readonly text: string;
}

/** A fenced block of a lesson. */
export interface Part {
  readonly text: string;
  /** The line of the lesson's file on which the block opens. */
  readonly line: number;
}

export interface Exercise {
  /** The first is shown. An answer must work on all of them. */
  readonly inputs: readonly Part[];
  readonly check: Part;
  readonly start: Part;
  /** A lesson that was handed out has none of these three. */
  readonly solution: Part | null;
  readonly right: readonly Part[];
  readonly wrong: readonly Part[];
}

/** The IR at a position, fit to be saved. */
export interface IRFile {
  readonly position: number;
  readonly text: string;
  /** What the verifier says about it. */
  readonly problem: string | null;
}

export interface EngineApi {
  /** `status` is null if the input could not be read. */
  open(input: Input): { readonly status: Status | null; readonly problems: readonly Problem[] };
  perform(command: Command): Outcome;
  /** The text of the trace that a journal holds. */
  traceOf(journal: readonly string[]): string;
  /** Whether the commands since `open` have made the edits that a journal holds. */
  repeats(journal: readonly string[]): boolean;
  view(request: ViewRequest): View;
  handles(fn: string, id: number): Handles | null;
  textAt(position: number): string;
  /** The IR at a position, or just after it if an edit is under way there. */
  fileAt(position: number): IRFile;
  traceText(): string;
  run(position: number, fn: string, args: readonly string[]): Finding;
  check(position: number, fn: string): Finding;
  grade(exercise: Exercise, answer: string): Finding & Settled;
  /** What is broken in a lesson. Its scripts are run only if it is trusted. */
  review(exercise: Exercise, isTrusted: boolean): { readonly faults: readonly string[] } & Settled;
  passes(): string;
}

export type Method = keyof EngineApi;
export type Request = { readonly method: Method; readonly args: readonly unknown[] };
export type Reply = { readonly result: unknown } | { readonly error: string };

/** The worker was ended, and all that it held is gone. */
export class Stopped extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
