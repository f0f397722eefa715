// Decides one input. The target is wrong only if no behaviour that the source may have matches its own.

import { type Choice, type Chooser, RELAXED_MATH } from "../interpreter/doubts.js";
import { lanesOf, Stop } from "../interpreter/values.js";
import { compare, type Difference } from "./compare.js";
import type { Input } from "./input.js";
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

/** The most runs of the source, with different choices, for one input. */
const MAX_ALTERNATIVES = 300;
/** A choice of more bits than this is sampled. */
const MAX_ENUMERATED_BITS = 8;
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
    let doubt = doubtOf(source, difference) ?? target.machine.doubts.general ?? this.changedGlobal(source, target);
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

  /** A whole-module rewrite may know more about a private global than one function shows. */
  private changedGlobal(source: Run, target: Run): string | null {
    for (const key of new Set([...source.world.objects.keys(), ...target.world.objects.keys()])) {
      const [ours, theirs] = [this.source.symbols.get(key), this.target.symbols.get(key)];
      const either = ours ?? theirs;
      if (either === undefined) continue;
      const namesake = this.target.module.getNamedValue(either.name);
      const changed =
        ours !== undefined && theirs !== undefined
          ? ours.isConstant !== theirs.isConstant || ours.size !== theirs.size
          : either.isPrivate &&
            !either.isConstant &&
            (ours === undefined || namesake === null || ("isConstant" in namesake && namesake.isConstant === true));
      if (changed) return `a change to ${either.ref}`;
    }
    return null;
  }
}

/** The values that a wide choice is most likely to need. */
function candidatesFrom(input: Input, { machine, world }: Run): bigint[] {
  const shown = [machine.result, ...world.events.flatMap(({ args }) => args)].flatMap(lanesOf);
  const values = [...machine.doubts.choices.map(({ value }) => value), ...shown, ...input.args.flat()];
  const numbers = values.filter((value) => typeof value === "bigint");
  return [...new Set([0n, ...numbers, ...numbers.map((value) => -value), 1n, -1n])].slice(0, 16);
}

/** Walks the tree of a source's choices depth first, like an odometer whose wheels each run reveals. */
class ChoiceSearch {
  count = 0;
  isComplete = true;
  private wheels: number[] = [];
  private isAbandoned = false;

  constructor(private readonly candidates: readonly bigint[]) {}

  abandon(): void {
    this.isAbandoned = true;
  }

  /** `made` are the choices of the last run that this gave a chooser for. Null when there is no other. */
  next(made: readonly Choice[] | null): Chooser | null {
    if (made !== null) {
      if (made.some(({ bits }) => bits > MAX_ENUMERATED_BITS)) this.isComplete = false;
      const wheels = made.map((_, i) => this.wheels[i] ?? 0);
      const size = ({ bits }: Choice): number => (bits > MAX_ENUMERATED_BITS ? this.candidates.length : 2 ** bits);
      const turning = wheels.findLastIndex((position, i) => position + 1 < size(made[i]));
      if (turning < 0) return null;
      this.wheels = [...wheels.slice(0, turning), wheels[turning] + 1];
    }
    if (++this.count > MAX_ALTERNATIVES || this.isAbandoned) {
      this.isComplete = false;
      return null;
    }
    const { wheels, candidates } = this;
    return (index, bits) => (bits > MAX_ENUMERATED_BITS ? candidates[wheels[index] ?? 0] : BigInt(wheels[index] ?? 0));
  }
}
