// Refinement by testing. It searches from the function's entry, then tests on their own the regions of the changes
// that this reached seldom or never, and then searches longer from the entry for whatever is still open.

import type { IRFunction, Module } from "sandbox-ir";
import { type Change, changesBetween, changesEffects, type Goal, isDead, type Version } from "../changes/change.js";
import { changedGlobal } from "../changes/globals.js";
import { mergedHints } from "../changes/hints.js";
import { Probe } from "../changes/probe.js";
import { enumeratedInput, inputCount, poisonedInputs } from "../inputs/generate.js";
import { Random } from "../inputs/random.js";
import { aliasedVariants } from "../inputs/variants.js";
import { definedFunction } from "../interpreter/interpreter.js";
import { type GlobalSymbol, Program } from "../interpreter/program.js";
import { Judge } from "../judging/judge.js";
import { unmetRule } from "../judging/marker-rules.js";
import { mismatch, type Subject, subjectOf } from "../judging/subject.js";
import type { Skipped, Verdict } from "../verdict.js";
import { wrongVerdict } from "./counterexample.js";
import { checkedTestOptions, type TestOptions } from "./options.js";
import { type RegionOutcome, RegionTester } from "./region-tester.js";
import { Search } from "./search.js";
import { shrink } from "./shrink.js";

export type { TestOptions };

/** Most inputs that run longer than this are in a loop over a huge count, so they wait until the others are done. */
const SHORT_STEPS = 10_000;
/** The average that an input may cost: at first, and in the longer search for goals that are still open. */
const STEPS_PER_INPUT = 600;
const DEEP_STEPS_PER_INPUT = 2000;
/** A change that fewer inputs reach may differ without any of them showing it, so its region is tested too. */
const ENOUGH_HITS = 16;
/** Past this many goals that regions leave open, the verdict is settled and the rest are not tried. */
const MAX_OPEN_GOALS = 2;
/** The part of the search from the entry that comes before any region. */
const FIRST_SHARE = 0.2;
const MAX_ALIASED_GOALS = 2;
const MIN_DEEP_INPUTS = 200;
const NEAR_CALLS = 3;

/** The subject, with coverage recorded in each of its functions that has a probe. */
function probed(subject: Subject, probes: readonly Probe[]): Subject {
  const codes = new Map(probes.map((probe) => [probe.version.global, probe.instrumented(probe.version.subject.code)]));
  const program = subject.program.withCodes(codes);
  return { ...subject, program, code: program.code(probes[0].version.global) };
}

/**
 * The functions that both sides reach only through many calls. They are first taken as unknown functions, so that the
 * cost of a test does not grow with all that lies below.
 */
function farCallees(...subjects: Subject[]): Set<string> {
  const [, ...reached] = subjects[0].symbols.values();
  const far = new Set(reached.filter(({ callee }) => callee?.isDefined).map(({ key }) => key));
  for (const { code, program } of subjects) {
    let codes = new Set([code]);
    for (let depth = 0; depth < NEAR_CALLS; depth++) {
      const called = [...codes].flatMap(({ references }) => [...references].map((global) => program.symbol(global)));
      const bodies = called.filter(({ callee }) => callee?.isDefined);
      for (const { key } of bodies) far.delete(key);
      codes = new Set(bodies.map(({ global }) => program.code(global)));
    }
  }
  return far;
}

class Tester {
  private readonly goals: readonly Goal[];
  private readonly search: Search;
  private readonly regionTesters = new Map<Change, RegionTester>();
  private readonly outcomes = new Map<Goal, RegionOutcome>();

  constructor(
    private readonly source: Subject,
    private readonly target: Subject,
    private readonly options: Required<TestOptions>,
    private readonly changes: readonly Change[],
    private readonly far: ReadonlySet<string>,
  ) {
    const enters = ({ key }: GlobalSymbol): boolean => !far.has(key);
    this.goals = this.changes.flatMap(({ goals }) => goals);
    const [ours, theirs] = (["source", "target"] as const).map((role) =>
      this.changes.flatMap((change) => change[role] ?? []).map((version) => new Probe(version, version.outline.blocks)),
    );
    const isEntry = (probe: Probe): boolean => probe === ours[0] || probe === theirs[0];
    this.search = new Search({
      judge: new Judge(probed(source, ours), probed(target, theirs), { maxSteps: this.limit(SHORT_STEPS), enters }),
      probes: new Map([...ours, ...theirs].map((probe) => [probe, isEntry(probe) ? probe.version.outline.args : []])),
      goals: this.goals,
      hints: mergedHints(ours[0].version.outline.hints, theirs[0].version.outline.hints),
      seed: options.seed,
    });
  }

  verdict(): Verdict {
    const { search } = this;
    const exhaustive = this.enumerate();
    const showsDeadCode = exhaustive && (!search.targetChooses || this.openGoals().length === 0);
    if (!showsDeadCode) this.explore();
    if (search.finding !== null) {
      this.allow(Math.max(SHORT_STEPS, 2 * search.finding.source.machine.steps));
      return wrongVerdict(this.options.shrink ? shrink(search.judge, search.finding) : search.finding);
    }

    return this.conclusion(showsDeadCode ? [] : this.openGoals(), exhaustive);
  }

  /** Whether the two sides differed in a way that a callee which was not entered may explain. */
  get needsFarCallees(): boolean {
    return this.far.size > 0 && this.search.finding === null && this.search.doubt !== null;
  }

  private explore(): void {
    const { search, goals } = this;
    const { inputs } = this.options;
    const steps = inputs * STEPS_PER_INPUT;
    const share = (part: number) => ({
      inputs: Math.ceil(inputs * part),
      steps: steps * part,
      goals,
      isDone: () => this.needsFarCallees,
    });
    search.explore(share(FIRST_SHARE));
    for (const input of poisonedInputs(this.source, new Random(this.options.seed, 0, search.space.hints)))
      if (search.finding === null) search.try(input);
    // Where only values differ, regions line up, and they are far cheaper than runs from the entry.
    // They are also the best bet for a change that is far from the entry, unless a loop may need a long run.
    const isFar = goals.every((goal) => this.hits(goal) === 0 && goal.kind !== "iteration");
    if (isFar || this.changes.every(({ matching }) => matching?.keepsControlFlow)) this.testRegions(this.weakGoals());
    const agreesLocally = (outcome?: RegionOutcome): boolean => outcome?.kind === "agrees" && !outcome.isWidened;
    const isSettled = (goal: Goal): boolean => agreesLocally(this.outcomes.get(goal));
    if ((goals.length > 0 || this.changes[0].matching?.hasMoves) && goals.every(isSettled)) return;
    search.explore({ ...share(1 - FIRST_SHARE), inputs: inputs - share(FIRST_SHARE).inputs });
    if (this.needsFarCallees) return;
    search.tryBoundaries(steps / 2);
    const reordered = this.changes.flatMap((change) => change.goals.filter((goal) => changesEffects(goal, change)));
    for (const goal of reordered.filter((each) => this.hits(each) > 0).slice(0, MAX_ALIASED_GOALS))
      search.vary(goal, (...given) => aliasedVariants(...given, false));
    this.runLong();
    this.testRegions(this.weakGoals());
    this.searchDeeper();
  }

  /** The verdict when no input was wrong. */
  private conclusion(open: readonly Goal[], exhaustive: boolean): Verdict {
    const { search, source, target } = this;
    const { tooLong, unsupported } = search;
    const skipped: { skipped?: Skipped } = tooLong + unsupported > 0 ? { skipped: { tooLong, unsupported } } : {};
    const doubt = unmetRule(source, target) ?? search.doubt ?? changedGlobal(source, target);
    if (doubt !== null) return { verdict: "unknown", reason: doubt, ...skipped };

    const totals = [...this.regionTesters.values()].map((tester) => tester.totals);
    const inputs = totals.reduce((sum, each) => sum + each.inputs, search.compared);
    const regions = totals.reduce((sum, each) => sum + each.regions, 0);
    const isUnchanged = this.goals.length === 0 && source.code.attributes.equals(target.code.attributes);
    if (open.length === 0 && (inputs > 0 || isUnchanged))
      return { verdict: "tested", inputs, exhaustive, ...(regions > 0 && { regions }), ...skipped };
    const unreached = open.filter((goal) => this.hits(goal) === 0).map((goal) => this.placeOf(goal));
    return { verdict: "unknown", reason: this.whyOpen(open), inputs: search.compared, unreached, ...skipped };
  }

  private limit(steps: number): number {
    return Math.min(steps, this.options.maxSteps);
  }

  private allow(steps: number): void {
    this.search.judge.limits = { ...this.search.judge.limits, maxSteps: this.limit(steps) };
  }

  private hits(goal: Goal): number {
    return this.search.coverage.hits.get(goal) ?? 0;
  }

  private openGoals(): Goal[] {
    const weak = new Set(this.weakGoals());
    return this.goals.filter((goal) => {
      const outcome = this.outcomes.get(goal)?.kind;
      if (outcome === "agrees" || (this.hits(goal) === 0 && isDead(goal))) return false;
      return outcome === "differs" ? weak.has(goal) : this.hits(goal) === 0;
    });
  }

  /**
   * The goals whose code may differ without the inputs from the entry showing it: few of them ran it, or none ran
   * some code after it. The latter counts only for a block that keeps its edges, since regions may not line up otherwise.
   */
  private weakGoals(): Goal[] {
    const beforeUnreached = this.search.coverage.beforeUnreached();
    return this.changes.flatMap(({ goals, matching }) =>
      goals.filter(
        (goal) =>
          this.hits(goal) < ENOUGH_HITS ||
          (matching?.keepsEdges(goal.points[0].from) && beforeUnreached.has(goal.points[0].from)),
      ),
    );
  }

  /** Tries all values of the arguments, if they are few. Returns whether that leaves nothing else to try. */
  private enumerate(): boolean {
    const { search, source } = this;
    const { seed, inputs, maxSteps } = this.options;
    const count = inputCount(source);
    if (count > inputs) return false;
    const budget = Math.max(count * DEEP_STEPS_PER_INPUT, maxSteps);
    let index = 0;
    while (index < count && search.finding === null && search.cost < budget && !search.readsMore)
      search.try(enumeratedInput(source, seed, index++));
    if (index < count || search.readsMore) return false;
    this.allow(maxSteps);
    search.retry(maxSteps);
    this.allow(SHORT_STEPS);
    return search.tooLong + search.unsupported === 0 && !search.readsMore;
  }

  /** Runs the loops past the limits of their counters, and gives more steps to some inputs that ran out. */
  private runLong(): void {
    const { search } = this;
    const { maxSteps } = this.options;
    this.allow(maxSteps);
    search.passLimits(maxSteps - 1, this.goals);
    // Once there are enough short runs, a longer one is a spot check and gets a part of the limit.
    const steps = search.compared < ENOUGH_HITS ? maxSteps : maxSteps / 8;
    if (maxSteps > SHORT_STEPS) {
      this.allow(Math.max(steps, SHORT_STEPS));
      search.retry(steps / 2, steps / 4);
    }
  }

  private testRegions(goals: readonly Goal[]): void {
    if (!this.options.regions || this.search.finding !== null || this.search.doubt !== null) return;
    const changed = new Set(this.changes.flatMap(({ source, target }) => [source?.global, target.global]));
    const options = {
      seed: this.options.seed,
      inputs: Math.max(this.options.inputs / 3, 100),
      maxSteps: this.limit(SHORT_STEPS),
      isUnchanged: ({ global }: { global: Version["global"] }) => !changed.has(global),
    };
    const wanted = new Set(goals);
    const failures: RegionOutcome[] = [];
    for (const change of this.changes.filter(({ matching }) => matching !== null)) {
      for (const goal of change.goals.filter((each) => wanted.has(each))) {
        const tester = this.regionTesters.get(change) ?? new RegionTester(change, options);
        this.regionTesters.set(change, tester);
        // The goals that are passed over share the last failure, so that they stay open.
        const outcome = this.outcomes.get(goal) ?? failures[MAX_OPEN_GOALS - 1] ?? tester.test(goal);
        this.outcomes.set(goal, outcome);
        const isOpen = outcome.kind === "differs" || (outcome.kind === "unreached" && this.hits(goal) === 0);
        if (isOpen && !isDead(goal)) failures.push(outcome);
      }
    }
  }

  private searchDeeper(): void {
    const { search } = this;
    const { inputs, maxSteps } = this.options;
    for (const limit of [SHORT_STEPS, 10 * SHORT_STEPS]) {
      const goals = this.openGoals();
      if (
        search.finding !== null ||
        goals.length === 0 ||
        (limit > SHORT_STEPS && (search.tooLong === 0 || maxSteps <= SHORT_STEPS))
      )
        return;
      this.allow(limit);
      const steps = Math.max(inputs * DEEP_STEPS_PER_INPUT, 3 * this.limit(limit));
      // Where a region differs, the aim is to show that from the entry, and then there is never enough.
      const isDone = (): boolean =>
        goals.every((goal) => this.hits(goal) >= ENOUGH_HITS && this.outcomes.get(goal)?.kind !== "differs");
      search.explore({ inputs: Math.max(inputs, MIN_DEEP_INPUTS), steps, goals, isDone });
    }
  }

  private placeOf({ version, text }: Goal): string {
    const isEntry = version === this.changes[0][version.role];
    return `${text} in ${isEntry ? "" : `${version.subject.code.ref} of `}the ${version.role}`;
  }

  private whyOpen(open: readonly Goal[]): string {
    const { skipReasons, compared } = this.search;
    const outcomes = open.flatMap((goal) => this.outcomes.get(goal) ?? []);
    const difference = outcomes.find((outcome) => outcome.kind === "differs");
    const unsupported =
      outcomes.find((outcome) => outcome.kind === "unreached")?.unsupported ?? skipReasons.get("unsupported");
    if (compared === 0 && unsupported !== undefined) return `not modelled: ${unsupported}`;
    if (compared === 0 && skipReasons.size === 1 && skipReasons.has("undefined-behavior"))
      return `the source is undefined on every input tried, such as by: ${skipReasons.get("undefined-behavior")}`;
    const cause = unsupported === undefined ? "" : `; not modelled: ${unsupported}`;
    if (difference !== undefined) return `${difference.reason}, but no input from the entry shows that${cause}`;
    if (compared === 0) return "the source finished within its limits on no input";
    return `no input ran all the code that differs${cause}`;
  }
}

export function testSubjects(source: Subject, target: Subject, options: TestOptions): Verdict {
  const checked = checkedTestOptions(options);
  const problem = mismatch(source, target);
  if (problem !== null) return { verdict: "unknown", reason: problem };
  const changes = changesBetween(source, target);
  const far = changes.length === 1 && changes[0].isLocal ? farCallees(source, target) : new Set<string>();
  const tester = new Tester(source, target, checked, changes, far);
  const verdict = tester.verdict();
  return tester.needsFarCallees ? new Tester(source, target, checked, changes, new Set()).verdict() : verdict;
}

export function subjectsOf(source: IRFunction, target: IRFunction): [Subject, Subject] {
  const matchBy =
    definedFunction(source, "the source").parent === definedFunction(target, "the target").parent ? "identity" : "name";
  // A file of LLVM 23 reads as one of 22 if it happens to have no new syntax.
  const version = [source, target].some(({ parent }) => parent?.llvmVersion === 23) ? 23 : 22;
  const subject = (fn: IRFunction): Subject => subjectOf(fn, new Program(fn.parent as Module, matchBy, version));
  return [subject(source), subject(target)];
}

/** Runs both functions on the same inputs. The verdict is never `proved`. They may be in different modules. */
export function testRefinement(source: IRFunction, target: IRFunction, options: TestOptions = {}): Verdict {
  return testSubjects(...subjectsOf(source, target), options);
}
