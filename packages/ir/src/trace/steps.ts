import type { CheckpointEvent } from "sandbox-ir/tracker";
import type { IREvent } from "../events.js";
import type { Patch } from "./model.js";

/** One of the plans among which a pass has chosen. */
export interface TraceCandidate {
  readonly name: string;
  /** Its attempt is the `index`-th, from 0, of the last `count` that were stashed at the remark's checkpoint depth. */
  readonly index: number;
  readonly count: number;
  /** Whether it is the cheapest, which is the one that is applied if any is. */
  readonly best: boolean;
  readonly cost?: number;
  /** The named parts of its cost. */
  readonly parts?: Readonly<Record<string, number>>;
  /** Why it could not be carried out. */
  readonly refusal?: string;
}

/** What a pass says about its work. */
export interface TraceRemark {
  readonly pass: string;
  /** `note` unless it reports how a transaction ended. */
  readonly verdict: "kept" | "reverted" | "skipped" | "note";
  readonly message: string;
  /** The ids of the function and the instruction that it is about. */
  readonly function?: number;
  readonly at?: number;
  readonly reason?: string;
  readonly location?: string;
  readonly transaction?: number;
  readonly costBefore?: number;
  readonly costAfter?: number;
  /** The named parts of `costBefore`. */
  readonly partsBefore?: Readonly<Record<string, number>>;
  readonly candidate?: TraceCandidate;
}

export type StepEvent =
  /** One change. `target` is a node's id. */
  | { readonly kind: "change"; readonly change: IREvent["kind"]; readonly target: number }
  /** A revert, stash or apply is one step, however much it undoes or redoes. */
  | { readonly kind: CheckpointEvent }
  /** A pass starts, on a function or on the module. `end` is the position after its last step. */
  | { readonly kind: "pass"; readonly pass: string; readonly function?: number; readonly end: number }
  | ({ readonly kind: "remark" } & TraceRemark);

/** One step of a trace, with the patches that lead from the snapshot before it to the one after it. */
export type Step = StepEvent & { readonly patches: readonly Patch[] };
