// Decides one input. The target is wrong only if no behaviour that the source may have matches its own.

import type { Input } from "../inputs/input.js";
import { type Chooser, RELAXED_MATH } from "../interpreter/doubts.js";
import { Stop } from "../interpreter/values.js";
import { ChoiceSearch, candidatesFrom } from "./choice-search.js";
import { compare, type Difference } from "./compare.js";
import { moduleKnowledge } from "./module-knowledge.js";
import { execute, isComplete, type Run, type RunLimits } from "./run.js";
import type { Subject } from "./subject.js";

export interface Finding {
  readonly kind: "wrong";
  readonly input: Input;
  readonly difference: Difference;
  readonly source: Run;
  readonly target: Run;
}

export type Judgement =
  | { readonly kind: "agrees"; readonly source: Run }
  /** The input says nothing about the target. */
  | { readonly kind: "skipped"; readonly stop: Stop }
  | { readonly kind: "doubtful"; readonly reason: string }
  | Finding;

/** A target may be slower than its source, but hardly by more than this. */
const TARGET_FUEL = 16;

export class Judge {
  /** All the steps taken so far, with a charge for setting up each run. */
  steps = 0;
  /** Set once a solver has shown that no choice of the source matches. */
  trustsSampling = false;

  constructor(
    readonly source: Subject,
    readonly target: Subject,
    public limits: RunLimits,
  ) {}

  judge(input: Input, targetChooser?: Chooser): Judgement {
    try {
      return this.decide(input, targetChooser);
    } catch (error) {
      // Comparing memory can read an initializer that no run needed.
      if (error instanceof Stop) return { kind: "skipped", stop: error };
      throw error;
    }
  }

  private run(subject: Subject, input: Input, chooser: Chooser, guide?: Run): Run {
    const maxSteps = this.limits.maxSteps * (guide === undefined ? 1 : TARGET_FUEL);
    const run = execute(subject, input, { ...this.limits, maxSteps }, chooser, guide?.world.events);
    this.steps += run.machine.steps + 50;
    return run;
  }

  private decide(input: Input, targetChooser?: Chooser): Judgement {
    const usual: Chooser = () => input.flavor.frozen;
    const source = this.run(this.source, input, usual);
    if (!isComplete(source)) return { kind: "skipped", stop: source.machine.stop as Stop };
    const target = this.run(this.target, input, targetChooser ?? usual, source);
    const difference = compare(source, target);
    if (difference === null) return { kind: "agrees", source };

    const { choices, relaxed } = source.machine.doubts;
    const doubtOf = ({ machine: { doubts } }: Run, { doubt }: Difference): string | null =>
      doubt ?? doubts.general ?? doubts.leeway ?? (doubts.relaxed ? RELAXED_MATH : null);
    let doubt = doubtOf(source, difference) ?? target.machine.doubts.general ?? moduleKnowledge(source, target);
    if (choices.length > 0 && !(difference.isUndefined && choices.every(({ harmless }) => harmless))) {
      const search = new ChoiceSearch(candidatesFrom(input, target));
      for (let run = source; ; ) {
        const chooser = search.next(run === source ? null : run.machine.doubts.choices);
        if (chooser === null) break;
        run = this.run(this.source, input, chooser);
        const { stop } = run.machine;
        if (stop?.kind === "undefined-behavior") return { kind: "skipped", stop };
        const other = isComplete(run) ? compare(run, target) : undefined;
        if (other === null) return { kind: "agrees", source: run };
        doubt ??= other === undefined ? (stop as Stop).reason : doubtOf(run, other);
        if (run.machine.steps * search.count > 20 * this.limits.maxSteps) search.abandon();
      }
      if (!search.isComplete && !this.trustsSampling) doubt ??= "a value that the source is free to choose";
    }
    if (doubt === null) return { kind: "wrong", input, difference, source, target };
    // Small whole numbers add and multiply exactly in any order. Other values may round as the flags allow.
    if (relaxed && input.flavor.spread !== "small")
      return { kind: "skipped", stop: new Stop("unsupported", RELAXED_MATH) };
    return { kind: "doubtful", reason: `${difference.reason}, but that may rest on ${doubt}` };
  }
}
