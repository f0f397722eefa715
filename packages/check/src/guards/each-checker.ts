// Tests every change that a pipeline is about to keep, and has a wrong one reverted.

import type { IRFunction, Module } from "sandbox-ir";
import { checkedTestOptions, type TestOptions } from "../testing/tester.js";
import type { Verdict } from "../verdict.js";
import { InvalidEdit, RefinementGuard } from "./guard.js";
import { globalsOf, Surroundings } from "./surroundings.js";

/** What the checker needs of a `Proposal` of `sandbox-ir/passes`. */
export interface ProposedEdits {
  readonly pass: string;
  readonly description: string | null;
  readonly module: Module;
  readonly functions: readonly IRFunction[];
  inspectBefore<Result>(read: () => Result): Result;
}

/** The verdict on what one pass or transaction did to one function. */
export interface CheckedChange {
  readonly pass: string;
  /** What the transaction tried. Null for a whole pass. */
  readonly description: string | null;
  /** Null for a change to an export that no function reaches. */
  readonly function: IRFunction | null;
  /** `invalid` is a function that no longer verifies. It counts as `wrong`. */
  readonly result: Verdict | { readonly verdict: "invalid"; readonly reason: string };
  /** The function's text without and with the change, if the change is reverted. */
  readonly texts: { readonly before: string; readonly after: string } | null;
}

export interface EachCheckerOptions extends TestOptions {
  readonly onVerdict?: (change: CheckedChange) => void;
}

/** Fewer than for one pair, since a pipeline makes many changes to each function. */
const DEFAULT_INPUTS = 300;

/** Edits outside function bodies can affect any function, so they need a guard on the whole module. */
function scopeOf(edits: ProposedEdits): Module | readonly IRFunction[] {
  const { module, functions } = edits;
  const { stamp } = module;
  const before = edits.inspectBefore(() =>
    module.stamp === stamp ? null : new Surroundings(module, globalsOf(module)),
  );
  if (before === null) return functions;
  const changes = before.changes();
  const count = changes.unchecked.size + changes.exported.size + changes.reattributed.size;
  return count > 0 || changes.module !== null ? module : functions;
}

/** An `Instrumentation` for `runPipeline`. It is what `opt -check-each` uses. */
export class EachChecker {
  readonly counts = { tested: 0, wrong: 0, unknown: 0 };
  private readonly options: EachCheckerOptions;

  constructor(options: EachCheckerOptions = {}) {
    this.options = { ...options, inputs: options.inputs ?? DEFAULT_INPUTS };
    checkedTestOptions(this.options);
  }

  /** Returns why the edits must be reverted, or null. */
  review(edits: ProposedEdits): string | null {
    const wrongBefore = this.counts.wrong;
    const scope = scopeOf(edits);
    const guard = edits.inspectBefore(() => new RefinementGuard(scope, this.options));
    try {
      for (const { function: fn, ...result } of guard.check()) this.record(edits, fn, result);
      for (const reason of guard.unchecked) this.record(edits, null, { verdict: "unknown", reason });
    } catch (error) {
      if (!(error instanceof InvalidEdit)) throw error;
      this.record(edits, error.fn, { verdict: "invalid", reason: error.message });
    }
    return this.counts.wrong > wrongBefore ? "-check-each found it wrong" : null;
  }

  private record(edits: ProposedEdits, fn: IRFunction | null, result: CheckedChange["result"]): void {
    const isWrong = result.verdict === "wrong" || result.verdict === "invalid";
    if (isWrong) this.counts.wrong++;
    else if (result.verdict === "unknown") this.counts.unknown++;
    else this.counts.tested++;
    const texts = isWrong ? { before: edits.inspectBefore(() => `${fn}`), after: `${fn}` } : null;
    this.options.onVerdict?.({ pass: edits.pass, description: edits.description, function: fn, result, texts });
  }
}
