// Decides one input. The target is wrong only if no behaviour that the source may have matches its own.

import type { Input } from "../inputs/input.js";
import { ALIAS_KINDS } from "../interpreter/alias-tags.js";
import type { Code } from "../interpreter/code.js";
import { type Chooser, RELAXED_MATH } from "../interpreter/doubts.js";
import { movedMarker } from "../interpreter/marked-steps.js";
import { Stop } from "../interpreter/values.js";
import { ChoiceSearch, candidatesFrom } from "./choice-search.js";
import { compare, type Difference } from "./compare.js";
import { moduleKnowledge } from "./module-knowledge.js";
import { Regrouping } from "./regrouping.js";
import { execute, isComplete, type Run, type RunLimits } from "./run.js";
import { reachedCodes, type Subject } from "./subject.js";

export interface Finding {
  readonly kind: "wrong";
  readonly input: Input;
  readonly difference: Difference;
  readonly source: Run;
  readonly target: Run;
}

export type Judgement =
  | { readonly kind: "agrees"; readonly source: Run; readonly target: Run }
  /** The input says nothing about the target. */
  | { readonly kind: "skipped"; readonly stop: Stop }
  | { readonly kind: "doubtful"; readonly reason: string }
  | Finding;

/** A target may be slower than its source, but hardly by more than this. */
const TARGET_FUEL = 16;

/** The steps for which inputs that agree are run again, to hold the target to its alias metadata. */
const TAG_CHECKING_STEPS = 40_000;

/** With more choices in the source, the search for one that matches would be cut short. */
const MAX_VARIED_CHOICES = 2;

/** How both sides run, beyond the limits. */
interface Mode extends Pick<RunLimits, "unrounded" | "undef"> {
  /** `undef` is the source's. */
  readonly targetUndef?: 1n;
}

const hasTags = ({ markers }: Code): boolean =>
  [...(markers?.anywhere.values() ?? [])].some(({ name }) => ALIAS_KINDS.includes(name));

/** What one run asked for that only has a stand-in, and the other did not. */
function unmatchedStandIn(...runs: [Run, Run]): string | null {
  const [ours, theirs] = runs.map(({ machine }) => machine.doubts.standIns);
  return [...ours, ...theirs].find(([key]) => !ours.has(key) || !theirs.has(key))?.[1] ?? null;
}

export class Judge {
  /** All the steps taken so far, with a charge for setting up each run. */
  steps = 0;
  /** Set once a solver has shown that no choice of the source matches. */
  trustsSampling = false;
  /** Null if neither side has relaxed arithmetic. */
  private readonly regrouping: Regrouping | null;
  private readonly sourceHasTags: boolean;
  private tagStepsLeft: number;

  constructor(
    readonly source: Subject,
    readonly target: Subject,
    public limits: RunLimits,
  ) {
    const [ours, theirs] = [source, target].map(reachedCodes);
    this.regrouping = [...ours, ...theirs].some((code) => code.isRelaxed) ? new Regrouping(source, target) : null;
    this.sourceHasTags = ours.some(hasTags);
    this.tagStepsLeft = theirs.some(hasTags) ? TAG_CHECKING_STEPS : 0;
  }

  judge(input: Input, targetChooser?: Chooser): Judgement {
    try {
      const judgement = this.decide(input, targetChooser, {});
      return judgement.kind === "agrees" ? this.varied(input, judgement) : judgement;
    } catch (error) {
      // Comparing memory can read an initializer that no run needed.
      if (error instanceof Stop) return { kind: "skipped", stop: error };
      throw error;
    }
  }

  private run(subject: Subject, input: Input, chooser: Chooser, guide: Run | null, more: Partial<RunLimits>): Run {
    const maxSteps = this.limits.maxSteps * (guide === null ? 1 : TARGET_FUEL);
    const limits = { ...this.limits, ...more, maxSteps, watchesRounding: this.regrouping !== null };
    const run = execute(subject, input, limits, chooser, guide?.world.events);
    this.steps += run.machine.steps + 50;
    return run;
  }

  /** The source's run again, if that can show more: a promise that its alias metadata broke. */
  private withTags(source: Run, input: Input): Run {
    return this.sourceHasTags
      ? this.run(this.source, input, () => input.flavor.frozen, null, { checksTags: true })
      : source;
  }

  /** Two runs did the same. The target must also have taken no more for granted. */
  private agreement(source: Run, target: Run, input: Input): Judgement {
    const [ours, theirs] = [source.machine, target.machine];
    const [flushed, flushedToo] = [ours.doubts.subnormals, theirs.doubts.subnormals];
    if (flushed.size !== flushedToo.size || [...flushed].some((operation) => !flushedToo.has(operation)))
      return { kind: "doubtful", reason: "the sides compute differently with a subnormal float, which may be flushed" };
    const claim =
      [...theirs.doubts.claims].find(([key]) => !ours.doubts.claims.has(key))?.[1] ??
      movedMarker(ours.marked, theirs.marked);
    const liberty = theirs.rounding && ours.rounding?.addedLiberty(theirs.rounding);
    const { broken } = theirs.doubts;
    const isBrokenToo = (): boolean => this.withTags(source, input).machine.doubts.broken !== null;
    const reason = claim ?? (liberty ? `there is ${liberty}` : broken !== null && !isBrokenToo() ? broken : null);
    return reason === null
      ? { kind: "agrees", source, target }
      : { kind: "doubtful", reason: `only in the target, ${reason}` };
  }

  /** The target may do anything that it is free to, so one lucky behaviour is not enough: another must agree too. */
  private varied(input: Input, first: Judgement & { kind: "agrees" }): Judgement {
    const [ours, theirs] = [first.source.machine.doubts, first.target.machine.doubts];
    const { length } = ours.choices;
    // A solver's word holds only for the choices that it made.
    const choosesMore = theirs.choices.length > length && length <= MAX_VARIED_CHOICES && !this.trustsSampling;
    if (!choosesMore && !theirs.usedUndef) return first;
    const { frozen } = input.flavor;
    const chooser: Chooser = (index) => (choosesMore ? frozen ^ BigInt(index + 1) : frozen);
    let second = this.decide(input, chooser, { targetUndef: 1n });
    if (second.kind !== "agrees" && ours.usedUndef)
      second = this.decide(input, chooser, { undef: 1n, targetUndef: 1n });
    return second.kind === "wrong" || second.kind === "doubtful" ? second : first;
  }

  private decide(input: Input, targetChooser: Chooser | undefined, mode: Mode): Judgement {
    const usual: Chooser = () => input.flavor.frozen;
    const source = this.run(this.source, input, usual, null, mode);
    if (!isComplete(source)) return { kind: "skipped", stop: source.machine.stop as Stop };
    const checksTags = this.tagStepsLeft > 0 && input.flavor.overlaps && source.machine.steps < this.tagStepsLeft;
    const target = this.run(this.target, input, targetChooser ?? usual, source, {
      ...mode,
      undef: mode.targetUndef,
      checksTags,
    });
    if (checksTags) this.tagStepsLeft -= target.machine.steps;
    const difference = compare(source, target);
    if (difference === null) return this.agreement(source, target, input);

    const { broken, leeway } = this.withTags(source, input).machine.doubts;
    if (broken !== null) return { kind: "skipped", stop: new Stop("undefined-behavior", broken) };
    // Whole numbers add and multiply exactly in any order, so a difference on them is not the flags' doing.
    const mayRound = ({ machine: { doubts, rounding } }: Run): boolean =>
      mode.unrounded !== undefined ||
      (doubts.relaxed && (rounding?.roundsFreely !== false || target.machine.rounding?.rounds !== false));
    if (this.regrouping !== null && mode.unrounded === undefined && mayRound(source))
      return this.decide(input, targetChooser, { ...mode, unrounded: this.regrouping.tablesFor([source, target]) });
    const doubtOf = (run: Run, { doubt }: Difference): string | null =>
      doubt ?? run.machine.doubts.general ?? run.machine.doubts.leeway ?? (mayRound(run) ? RELAXED_MATH : null);
    let doubt =
      doubtOf(source, difference) ??
      leeway ??
      target.machine.doubts.general ??
      unmatchedStandIn(source, target) ??
      moduleKnowledge(source, target);
    const { choices } = source.machine.doubts;
    if (choices.length > 0 && !(difference.isUndefined && choices.every(({ harmless }) => harmless))) {
      const search = new ChoiceSearch(candidatesFrom(input, target));
      for (let run = source; ; ) {
        const chooser = search.next(run === source ? null : run.machine.doubts.choices);
        if (chooser === null) break;
        run = this.run(this.source, input, chooser, null, mode);
        const { stop } = run.machine;
        if (stop?.kind === "undefined-behavior") return { kind: "skipped", stop };
        const other = isComplete(run) ? compare(run, target) : undefined;
        if (other === null) return this.agreement(run, target, input);
        doubt ??= other === undefined ? (stop as Stop).reason : doubtOf(run, other);
        if (run.machine.steps * search.count > 20 * this.limits.maxSteps) search.abandon();
      }
      if (!search.isComplete && !this.trustsSampling) doubt ??= "a value that the source is free to choose";
    }
    if (doubt === null) return { kind: "wrong", input, difference, source, target };
    return { kind: "doubtful", reason: `${difference.reason}, but that may rest on ${doubt}` };
  }
}
