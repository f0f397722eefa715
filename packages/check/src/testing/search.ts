// The search for inputs on which a pair differs, or which meet its goals. The pair is two functions or two regions.

import { type Goal, mayNeverEnd } from "../changes/change.js";
import type { Hints } from "../changes/hints.js";
import type { Item } from "../changes/outline.js";
import type { Probe } from "../changes/probe.js";
import { fingerprint, freshInput, magnitude, needsMore, tightened } from "../inputs/generate.js";
import type { Input } from "../inputs/input.js";
import { Random, SPREADS } from "../inputs/random.js";
import { resultSlots } from "../inputs/slots.js";
import { Steering } from "../inputs/steering.js";
import { type Finding, Judge, type Judgement } from "../judging/judge.js";
import type { Run } from "../judging/run.js";
import { Coverage, type Sample } from "./coverage.js";

export interface SearchSpace {
  readonly judge: Judge;
  /** Each with the values of its function that the pair's parameters stand for. */
  readonly probes: ReadonlyMap<Probe, readonly Item[]>;
  readonly goals: readonly Goal[];
  readonly hints: Hints;
  readonly seed: number;
  /** If given, only runs that pass this goal are compared. */
  readonly only?: Goal | undefined;
}

export interface Effort {
  readonly inputs: number;
  readonly steps: number;
  /** What to steer towards. */
  readonly goals: readonly Goal[];
  readonly isDone?: () => boolean;
}

/** Inputs that owe nothing to feedback come first, so that there is something to learn from. */
const FIRST_FRESH = 12;
/** The search ends after this many inputs in a row that were tried before. */
const MAX_REPEATS = 40;
/** The turns that a spread sits out after an input that ran too long. */
const PENALTY = 4;
const MAX_WAITING = 64;
/** What reading one value from the input costs, in steps. */
const STEPS_PER_DECISION = 6;

/** How far from its boundary a comparison is tried. For addresses the unit is an element. */
const OFFSETS = [0, 1, -1];
const CHECK_OFFSETS = [0, 1, -1, 0, 2, 0, -2, 0];
/** Vectors and unrolling seldom save more than this factor of steps. */
const FAR_FASTER = 64;
const MAX_EARLIER_EXITS = 8;
const MAX_TIGHTENED_DOUBTS = 4;
const MAX_LIMIT_RUNS = 4;

function comparesAddresses({ operands, operation, type }: Item, depth = 4): boolean {
  if (type.isPointer) return true;
  return depth > 0 && operation !== "load" && operands.some((operand) => comparesAddresses(operand, depth - 1));
}

export class Search {
  readonly judge: Judge;
  readonly coverage: Coverage;
  finding: Finding | null = null;
  /** The first difference that need not be the target's fault. */
  doubt: string | null = null;
  /** The first reason of each kind for which an input was skipped. */
  readonly skipReasons = new Map<string, string>();
  tooLong = 0;
  unsupported = 0;
  /** Whether any run read more than its arguments. */
  readsMore = false;
  /** Whether the target made a free choice, as at a `freeze`, so that one input may take several paths. */
  targetChooses = false;
  private readonly agreed = new Set<number>();
  /** Inputs that ran out of steps, and may get more. */
  private waiting: Input[] = [];
  private readonly random: Random;
  private readonly penalties = SPREADS.map(() => 0);
  private doubts = 0;
  private earlierExits = 0;
  private turn = 0;
  private count = 0;
  private decisions = 0;

  constructor(readonly space: SearchSpace) {
    this.judge = space.judge;
    this.random = new Random(space.seed, -1, space.hints);
    this.coverage = new Coverage([...space.probes.keys()], space.goals, this.random);
  }

  /** The number of different inputs on which the two agreed. */
  get compared(): number {
    return this.agreed.size;
  }

  /** The work so far, in steps. */
  get cost(): number {
    return this.judge.steps + STEPS_PER_DECISION * this.decisions;
  }

  explore({ inputs, steps, goals, isDone }: Effort): void {
    const until = this.cost + steps;
    let repeats = 0;
    for (let i = 0; i < inputs && this.cost < until && repeats < MAX_REPEATS; i++) {
      if (this.finding !== null || isDone?.()) return;
      const isFresh = this.count < FIRST_FRESH || this.count % 5 < 2;
      const steered = isFresh ? null : this.steered(goals);
      const outcome = steered === null ? this.tryFresh() : this.try(steered);
      repeats = outcome === "repeated" ? repeats + 1 : 0;
      this.count++;
    }
  }

  /** Puts each changed comparison at its boundary and on both sides of it. Run-time checks of addresses get most tries. */
  tryBoundaries(steps: number): void {
    const until = this.cost + steps;
    const all = this.coverage.changedComparisons();
    const checks = all.filter(({ comparison }) => comparesAddresses(comparison));
    for (const [comparisons, offsets] of [
      [checks, CHECK_OFFSETS],
      [all, OFFSETS],
    ] as const) {
      for (const offset of offsets) {
        for (const { comparison, samples } of comparisons) {
          if (this.finding !== null || this.cost >= until) return;
          const { input, steering } = this.steeringFrom(this.random.pick(samples));
          steering.approach(comparison, comparisons === checks ? offset * this.random.elementSize() : offset);
          this.count++;
          if (steering.hasEdited) this.try(input);
        }
      }
    }
  }

  /** Runs the loops past the limits of their counters, up to `most` iterations, if a changed one has been reached. */
  passLimits(most: number, goals: readonly Goal[]): void {
    const { hints, seed } = this.space;
    const reachesLoop = goals.some((goal) => goal.kind === "iteration" && this.coverage.hits.get(goal));
    if (!reachesLoop || hints.countArguments.length === 0) return;
    const limits = hints.limits.filter((limit) => limit <= most).sort((a, b) => a - b);
    for (const [i, limit] of limits.slice(-MAX_LIMIT_RUNS).entries()) {
      const tripCount = BigInt(limit + 2 * Math.max(1, ...hints.widths) + 1);
      if (this.finding === null)
        this.try(freshInput(this.judge.source, new Random(seed, -2 - i, hints), { spread: "small", tripCount }));
    }
  }

  /** Tries variants of an input that has met a goal. */
  vary(goal: Goal, variantsOf: (input: Input, source: Run, random: Random) => Input[]): void {
    const input = this.coverage.firstInputs.get(goal);
    if (input === undefined || this.finding !== null) return;
    for (const probe of this.space.probes.keys()) probe.reset();
    const judgement = this.judge.judge(input);
    if (judgement.kind !== "agrees") return;
    for (const variant of variantsOf(input, judgement.source, this.nextRandom()))
      if (this.finding === null) this.try(variant);
  }

  /** Tries again, with the judge's present limit, the inputs that ran too long. Those with small numbers come first. */
  retry(steps: number, largest = Number.POSITIVE_INFINITY): void {
    const until = this.cost + steps;
    const { parameters } = this.judge.source.code;
    const sized = this.waiting.map((input) => ({ input, size: magnitude(input, parameters) }));
    this.waiting = [];
    for (const { input, size } of sized.sort((a, b) => a.size - b.size)) {
      if (this.finding !== null || this.cost >= until || size > largest) this.waiting.push(input);
      else {
        this.tooLong--;
        this.try(input);
      }
    }
  }

  try(input: Input): Judgement["kind"] | "too long" | "repeated" {
    for (const probe of this.space.probes.keys()) probe.reset();
    const { decisions } = input;
    const judgement = this.judge.judge(input, () => {
      this.targetChooses = true;
      return input.flavor.frozen;
    });
    const { only } = this.space;
    if (only !== undefined && !this.coverage.passes(only)) {
      this.coverage.record(input, false);
      return "skipped";
    }
    this.note(judgement);
    this.readsMore ||= input.decisions > 0;
    if (judgement.kind !== "agrees") {
      this.decisions += input.decisions - decisions;
      if (judgement.kind === "doubtful" && ++this.doubts <= MAX_TIGHTENED_DOUBTS) this.settleDoubt(input);
      if (judgement.kind !== "skipped") return judgement.kind;
      this.coverage.record(input, false);
      if (judgement.stop.kind === "unsupported") this.unsupported++;
      if (judgement.stop.kind === "undefined-behavior") this.exitEarlier(input);
      if (judgement.stop.kind !== "out-of-fuel") return "skipped";
      this.tooLong++;
      this.checkEnding(input);
      if (this.waiting.length < MAX_WAITING) this.waiting.push(input);
      return "too long";
    }
    const { usedCells } = judgement.source.world.memory;
    this.decisions += usedCells.size;
    const print = fingerprint(input, judgement.source);
    if (this.agreed.has(print)) return "repeated";
    this.agreed.add(print);
    const isNew = this.coverage.record(input, true);
    // Attributes and arithmetic on addresses may need more of a buffer too, which only a run shows.
    const isDue = this.compared <= 2 || this.compared % 12 === 0 || (isNew && this.coverage.passesAny());
    if (isDue || needsMore(judgement.source, judgement.target)) this.tryTight(input, judgement.source);
    return "agrees";
  }

  /** A roomy buffer would hide an access that only the target makes. */
  private tryTight(input: Input, source: Run): void {
    if (input.buffers.size === 0) return;
    // The traces of the roomy run stay as they are.
    for (const probe of this.space.probes.keys()) probe.reset();
    for (const skew of [1, 4, 8, 0])
      if (this.note(this.judge.judge(tightened(input, source, skew))).kind !== "skipped") return;
  }

  /** A source that is undefined after a call is defined if that call ends the program, and then so must the target be. */
  private exitEarlier(input: Input): void {
    const exit = resultSlots(input).findLast(({ name, value }) => name.includes(" exits ") && value === 0n);
    if (exit === undefined || ++this.earlierExits > MAX_EARLIER_EXITS) return;
    const copy = input.closed();
    exit.set(copy, 1n);
    this.try(copy);
  }

  /** The source ran out of steps. If that may be an endless loop, a target that returns at once may have lost it. */
  private checkEnding(input: Input): void {
    const goal = this.space.goals.find((each) => mayNeverEnd(each) && this.coverage.passes(each));
    if (goal === undefined || this.doubt !== null) return;
    const { target, limits } = this.judge;
    for (const probe of this.space.probes.keys()) probe.reset();
    const alone = new Judge(target, target, { ...limits, maxSteps: Math.ceil(limits.maxSteps / FAR_FASTER) });
    if (alone.judge(input).kind === "agrees")
      this.doubt = `the target returns where the source is still in the loop ${goal.points[0].to?.ref}, which may never end`;
  }

  /** A target whose loop runs on and on may be shown wrong by the first access that it makes too many. */
  private settleDoubt(input: Input): void {
    const { source, limits } = this.judge;
    const alone = new Judge(source, source, limits).judge(input);
    if (alone.kind === "agrees") this.tryTight(input, alone.source);
  }

  private note(judgement: Judgement): Judgement {
    if (judgement.kind === "wrong") this.finding = judgement;
    else if (judgement.kind === "doubtful") this.doubt ??= judgement.reason;
    else if (judgement.kind === "skipped" && !this.skipReasons.has(judgement.stop.kind))
      this.skipReasons.set(judgement.stop.kind, judgement.stop.reason);
    return judgement;
  }

  private nextRandom(): Random {
    return new Random(this.space.seed, this.count, this.space.hints);
  }

  private tryFresh(): ReturnType<Search["try"]> {
    let index = this.turn++ % SPREADS.length;
    while (this.penalties[index] > 0) {
      this.penalties[index]--;
      index = this.turn++ % SPREADS.length;
    }
    const input = freshInput(this.judge.source, this.nextRandom(), {
      spread: SPREADS[index],
      isFirst: this.count === 0,
    });
    const outcome = this.try(input);
    if (outcome === "too long") this.penalties[index] = PENALTY;
    return outcome;
  }

  private steeringFrom({ input: original, probe, trace }: Sample): { input: Input; steering: Steering } {
    const random = this.nextRandom();
    const input = original.reopened(random);
    const observed = {
      code: probe.version.subject.code,
      registers: trace.registers ?? [],
      parameters: this.judge.source.code.parameters,
      inputs: this.space.probes.get(probe) ?? [],
    };
    return { input, steering: new Steering(input, observed, random) };
  }

  private steered(goals: readonly Goal[]): Input | null {
    const lead = this.coverage.lead(goals);
    if (lead === null) return null;
    const { sample, decision } = lead;
    const { input, steering } = this.steeringFrom(sample);
    const { random } = this;
    // With other memory, the same arguments take the same path through a loop on other data.
    if (decision === null && random.oneIn(3)) input.forgetData();
    else if (decision !== null) steering.flip(decision);
    if (decision === null || !steering.hasEdited || random.oneIn(6)) steering.redraw();
    return input;
  }
}
