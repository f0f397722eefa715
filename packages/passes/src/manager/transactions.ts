// The transactions of a run: numbered for bisection, judged by cost, and shown to reviewers.

import { type Context, type Instruction, type IRFunction, MDNode, type Module } from "sandbox-ir";
import { Refusal } from "./errors.js";
import type { PassRun, Proposal, Remark } from "./instrumentation.js";
import { type Meter, partsOf, totalOf } from "./meters.js";
import type { Recorder } from "./recorder.js";

/** Who makes a transaction or a remark, and where. */
export type Site = Pick<PassRun, "pass" | "function">;

export interface Trial {
  readonly description: string;
  /** Returns a string to give up. */
  readonly body: () => unknown;
  /** Null keeps the edits at any cost. */
  readonly meter: Meter | null;
  readonly threshold: number;
  readonly at?: Instruction | undefined;
}

type Verdict = Pick<Remark, "kind" | "reason" | "costBefore" | "costAfter" | "partsBefore">;

/** Sums in another order differ by rounding, which must not count as a gain. */
export const ROUNDING = 1e-12;
const SKIPPED: Verdict = { kind: "skipped", reason: "past the bisect limit" };
const WHOLE_PASS = "the whole pass";

export class Transactions {
  count = 0;
  readonly context: Context;
  private readonly hasReviewers: boolean;
  /** Above 0 inside a transaction or a helper pass, where edits are reviewed as part of the larger whole. */
  private enclosed = 0;
  /** From the version before each reviewed change to the one after. */
  private readonly reviewed = new Map<number, number>();

  constructor(
    private readonly module: Module,
    private readonly recorder: Recorder,
    private readonly limit: number | undefined,
  ) {
    this.context = module.context;
    this.hasReviewers = recorder.hooks.some((hook) => hook.review !== undefined);
  }

  /** Returns whether the edits were kept. */
  attempt(site: Site, trial: Trial): boolean {
    const { description: message, at } = trial;
    const transaction = ++this.count;
    const location = locationOf(at);
    const verdict: Verdict =
      transaction > (this.limit ?? Number.POSITIVE_INFINITY)
        ? SKIPPED
        : this.checkpoint(site, message, () => this.enclose(() => this.judge(trial)));
    this.remark({ pass: site.pass, function: site.function, message, transaction, at, location, ...verdict });
    return verdict.kind === "kept";
  }

  /**
   * Runs a pass under the bisect limit. One that begins no transaction takes a number if it changes something.
   * Any other shares the number of its first transaction, so all that it edits is behind some number.
   */
  limitPass(site: Site, isRequired: boolean, body: () => void): void {
    const { count } = this;
    const { tracker } = this.context;
    const { version } = tracker;
    if (this.enclosed > 0) {
      body();
    } else if (count < (this.limit ?? Number.POSITIVE_INFINITY)) {
      body();
      if (this.count === count && tracker.version !== version) this.numberPass(site, { kind: "kept" });
    } else if (!isRequired || !tracker.attempt(body).isEmpty) {
      // A printer still has to print, so a required pass has run and been taken back.
      this.numberPass(site, SKIPPED);
    }
  }

  /** Runs a pass. If there are reviewers, they see whatever it edits outside the transactions that they saw. */
  reviewPass(site: Site, body: () => void): void {
    if (!this.hasReviewers || this.enclosed > 0) {
      body();
      return;
    }
    const verdict = this.checkpoint(site, null, () => {
      body();
      return { kind: "kept" };
    });
    if (verdict.kind !== "kept")
      this.remark({ pass: site.pass, function: site.function, message: WHOLE_PASS, ...verdict });
  }

  enclose<Result>(body: () => Result): Result {
    this.enclosed++;
    try {
      return body();
    } finally {
      this.enclosed--;
    }
  }

  remark(remark: Remark): void {
    this.recorder.notify((hook) => hook.remark?.(remark));
  }

  private numberPass({ pass, function: fn }: Site, verdict: Verdict): void {
    const transaction = ++this.count;
    if (this.limit !== undefined) this.remark({ pass, function: fn, message: WHOLE_PASS, transaction, ...verdict });
  }

  private judge({ body, meter, threshold }: Trial): Verdict {
    const { version } = this.context.tracker;
    meter?.start();
    const outcome = runOrGiveUp(this.context, body);
    if (typeof outcome === "string") return { kind: "reverted", reason: outcome };
    if (meter === null) return { kind: "kept" };
    if (this.context.tracker.version === version) return { kind: "reverted", reason: "nothing changed" };
    const { before, after } = meter.read();
    const [costBefore, costAfter] = [totalOf(before), totalOf(after)];
    const fell = costBefore - costAfter > threshold + Math.abs(costAfter) * ROUNDING;
    return { kind: fell ? "kept" : "reverted", costBefore, costAfter, partsBefore: partsOf(before) };
  }

  private checkpoint(site: Site, description: string | null, body: () => Verdict): Verdict {
    const { context } = this;
    const { depth, version } = context.tracker;
    const watched = this.hasReviewers && this.enclosed === 0 ? this.stampsAt(site) : null;
    let verdict: Verdict = { kind: "reverted" };
    context.save();
    try {
      const proposed = body();
      const veto =
        proposed.kind === "kept" && watched !== null ? this.review(site, description, watched, version) : null;
      verdict = veto === null ? proposed : { ...proposed, kind: "reverted", reason: veto };
    } finally {
      if (verdict.kind === "kept") context.accept();
      else while (context.tracker.depth > depth) context.revert();
    }
    return verdict;
  }

  private stampsAt(site: Site): [IRFunction, number][] {
    return (site.function === null ? this.module.functions : [site.function]).map((fn) => [fn, fn.bodyStamp]);
  }

  /** Returns the first reviewer's objection. */
  private review(site: Site, description: string | null, stamps: [IRFunction, number][], from: number): string | null {
    const { context, module } = this;
    const to = context.tracker.version;
    // A pass whose edits were all made in reviewed transactions needs no review of its own.
    let seenUpTo: number | undefined = from;
    while (seenUpTo !== undefined && seenUpTo !== to) seenUpTo = this.reviewed.get(seenUpTo);
    if (seenUpTo === to) return null;

    const proposal: Proposal = {
      pass: site.pass,
      description,
      module,
      functions: stamps.filter(([fn, stamp]) => fn.parent === module && fn.bodyStamp !== stamp).map(([fn]) => fn),
      inspectBefore(read) {
        const edits = context.stash();
        try {
          return context.transaction((tx) => {
            const result = read();
            tx.revert();
            return result;
          });
        } finally {
          context.save();
          context.apply(edits);
        }
      },
    };
    let veto: string | null = null;
    this.recorder.notify((hook) => {
      veto ??= hook.review?.(proposal) ?? null;
    });
    if (veto === null) this.reviewed.set(from, to);
    return veto;
  }
}

const ASYNC = "it is async, and edits after an await could not be rolled back";

/** Runs a pass or the body of an attempt. Throws unless it really finishes and leaves the checkpoints as they were. */
export function runToEnd<Result>(context: Context, body: () => Result): Result {
  // An async function must not even start, or it would go on editing after it has been rolled back.
  if (Object.prototype.toString.call(body) === "[object AsyncFunction]") throw new Error(ASYNC);
  const { depth } = context.tracker;
  const result = body();
  if (result instanceof Promise) {
    // The error below is the one to report; the promise's own would end the process.
    result.catch(() => {});
    throw new Error(ASYNC);
  }
  const excess = context.tracker.depth - depth;
  if (excess > 0) throw new Error(`it left ${excess} checkpoint(s) open; each save() needs an accept() or a revert()`);
  if (excess < 0) throw new Error("it closed a checkpoint that it had not opened");
  return result;
}

/** Like `runToEnd`, but a `Refusal` becomes its reason. */
export function runOrGiveUp<Result>(context: Context, body: () => Result): Result | string {
  const { depth } = context.tracker;
  try {
    return runToEnd(context, body);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    while (context.tracker.depth > depth) context.revert();
    return error.message;
  }
}

export function locationOf(inst: Instruction | undefined): string | undefined {
  const location = inst?.debugLoc;
  if (location?.kind !== "DILocation") return undefined;
  const scope = location.getField("scope");
  const file = scope instanceof MDNode ? scope.fields.file : null;
  if (!(file instanceof MDNode && file.kind === "DIFile")) return undefined;
  return `${file.getField("filename")}:${location.getField("line")}:${location.getField("column")}`;
}
