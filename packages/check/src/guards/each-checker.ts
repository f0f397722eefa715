// Tests every change that a pipeline is about to keep, and has a wrong one reverted.

import { CallBase, type IRFunction, type Module, parseModule } from "sandbox-ir";
import { type ProofOptions, proveRefinement } from "../proof/prover.js";
import { checkedTestOptions, type TestOptions } from "../testing/options.js";
import type { Verdict } from "../verdict.js";
import { InvalidEdit, RefinementGuard } from "./guard.js";
import { Surroundings } from "./surroundings.js";

/** What the checker needs of a `Proposal` of `sandbox-ir/passes`. */
export interface ProposedEdits {
  readonly pass: string;
  readonly description: string | null;
  readonly module: Module;
  readonly functions: readonly IRFunction[];
  inspectBefore<Read>(read: () => Read): Read;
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
  /** The function's text without and with the change, if the change is wrong. */
  readonly texts: { readonly before: string; readonly after: string } | null;
  /** True for a wrong change, unless only `proveDeferred` found it, when it was too late. */
  readonly isReverted: boolean;
}

export interface EachCheckerOptions extends TestOptions {
  readonly onVerdict?: (change: CheckedChange) => void;
  /** Holds back each `unknown` verdict that a proof might settle, until `proveDeferred` is called. */
  readonly defersUnknown?: boolean;
}

type Result = CheckedChange["result"];

/** An undecided change, with the module's text before and after it. */
interface Deferred {
  readonly change: CheckedChange;
  readonly name: string;
  readonly modules: readonly [before: string, after: string];
}

/** Fewer than for one pair, since a pipeline makes many changes to each function. */
const DEFAULT_INPUTS = 300;

/** The solver is unlikely to finish a larger function. */
const MAX_PROVED_INSTRUCTIONS = 500;

function mayBeProved({ name, instructions }: IRFunction): boolean {
  const callsFunction = instructions.some((inst) => inst instanceof CallBase && !inst.calledFunction?.isIntrinsic);
  return name !== "" && instructions.length <= MAX_PROVED_INSTRUCTIONS && !callsFunction;
}

/** Edits outside function bodies can affect any function, so they need a guard on the whole module. */
function scopeOf(edits: ProposedEdits): Module | readonly IRFunction[] {
  const { module, functions } = edits;
  const { stamp } = module;
  const before = edits.inspectBefore(() => (module.stamp === stamp ? null : new Surroundings(module, module.globals)));
  if (before === null) return functions;
  const changes = before.changes();
  const count = changes.unchecked.size + changes.exported.size + changes.reattributed.size;
  return count > 0 || changes.module !== null ? module : functions;
}

/** An `Instrumentation` for `runPipeline`. It is what `opt -check-each` uses. */
export class EachChecker {
  readonly counts = { proved: 0, tested: 0, wrong: 0, unknown: 0 };
  private readonly deferred: Deferred[] = [];
  private readonly options: EachCheckerOptions;

  constructor(options: EachCheckerOptions = {}) {
    this.options = { ...options, inputs: options.inputs ?? DEFAULT_INPUTS };
    checkedTestOptions(this.options);
  }

  /** Returns why the edits must be reverted, or null. */
  review(edits: ProposedEdits): string | null {
    const wrongBefore = this.counts.wrong;
    const scope = scopeOf(edits);
    for (const [fn, result] of this.resultsOf(edits, scope)) {
      const isWrong = result.verdict === "wrong" || result.verdict === "invalid";
      const texts = isWrong ? { before: edits.inspectBefore(() => `${fn}`), after: `${fn}` } : null;
      const change = {
        pass: edits.pass,
        description: edits.description,
        function: fn,
        result,
        texts,
        isReverted: isWrong,
      };
      const isUndecidedBody = result.verdict === "unknown" && fn !== null && scope !== edits.module;
      if (this.options.defersUnknown && isUndecidedBody && mayBeProved(fn)) {
        const modules = [edits.inspectBefore(() => `${edits.module}`), `${edits.module}`] as const;
        this.deferred.push({ change, name: fn.name, modules });
      } else this.report(change);
    }
    return this.counts.wrong > wrongBefore ? "-check-each found it wrong" : null;
  }

  /** Asks the solver about the verdicts that were held back, and reports them. A pipeline cannot wait for it. */
  async proveDeferred(options: ProofOptions = {}): Promise<void> {
    for (const { change, name, modules } of this.deferred.splice(0)) {
      const [before, after] = modules.map((text) => parseModule(text).getFunction(name));
      const proof = before && after && (await proveRefinement(before, after, options));
      const texts = proof?.verdict === "wrong" ? { before: `${before}`, after: `${after}` } : null;
      this.report(proof === null || proof.verdict === "unknown" ? change : { ...change, result: proof, texts });
    }
  }

  private resultsOf(edits: ProposedEdits, scope: Module | readonly IRFunction[]): [IRFunction | null, Result][] {
    const guard = edits.inspectBefore(() => new RefinementGuard(scope, this.options));
    try {
      return [
        ...guard.check().map(({ function: fn, ...result }): [IRFunction, Result] => [fn, result]),
        ...guard.unchecked.map((reason): [null, Result] => [null, { verdict: "unknown", reason }]),
      ];
    } catch (error) {
      if (error instanceof InvalidEdit) return [[error.fn, { verdict: "invalid", reason: error.message }]];
      // The pipeline would blame the pass for the checker's own failure.
      return [[edits.functions.at(0) ?? null, { verdict: "unknown", reason: `internal error: ${error}` }]];
    }
  }

  private report(change: CheckedChange): void {
    const { verdict } = change.result;
    this.counts[verdict === "invalid" ? "wrong" : verdict]++;
    this.options.onVerdict?.(change);
  }
}
