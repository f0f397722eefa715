// Beam search. A state is the list of stashes that lead to it from the start. Each round tries every move on the
// cheapest states of the round before, takes all of it back, and only then asks for prices. So whenever the search
// pauses, the IR is as it found it and no checkpoint is open.

import { fingerprintOf, type IRFunction, Module } from "sandbox-ir";
import type { Stash, Tracker } from "sandbox-ir/tracker";
import { formatCost } from "../instrumentation.js";
import { ROUNDING, runOrGiveUp } from "../transactions.js";

export type Subject = IRFunction | Module;

/** One way to edit a function or a module. */
export interface Move<Of extends Subject = IRFunction> {
  readonly name: string;
  /** Gives up by returning the reason as a string, or by throwing a `Refusal`. */
  run(subject: Of): unknown;
}

export interface SearchLimits {
  /** The most moves in a sequence. The default is 3. */
  readonly depth: number;
  /** How many states each round goes on from, even if they cost more than the start. 1 is greedy; the default is 4. */
  readonly beam: number;
  /** The most moves that are run in all. The default is 1,000. */
  readonly budget: number;
  /** The cost must fall by more than this. The default is 0. */
  readonly threshold: number;
}

export const DEFAULT_LIMITS: SearchLimits = { depth: 3, beam: 4, budget: 1000, threshold: 0 };

export interface SearchResult {
  /** The cost at the start. */
  readonly baseline: number;
  /** The sequence that was applied, by the names of its moves. Null if the IR is as it was. */
  readonly best: { readonly moves: readonly string[]; readonly cost: number } | null;
  /** How many moves were run. */
  readonly tried: number;
  /** How many of them led to a new state, which was priced. */
  readonly priced: number;
  /** How many led to a state that was known. The others changed nothing, or gave up. */
  readonly repeated: number;
  /** `exhausted` means that the last round found no new state. */
  readonly stoppedBy: "depth" | "budget" | "exhausted";
}

export interface State<Sample = unknown> {
  readonly moves: readonly string[];
  readonly edits: readonly Stash[];
  readonly sample: Sample;
}

export interface Problem<Of extends Subject, Sample> {
  readonly subject: Of;
  readonly limits: SearchLimits;
  /** Called in the state that `made` leads to. */
  movesAfter(made: readonly string[]): Iterable<Move<Of>>;
  /** Called in each new state. */
  sample(): Sample;
  note(message: string): void;
}

/** The result, with the edits that apply it. */
export interface Finding extends SearchResult {
  readonly edits: readonly Stash[];
}

/** Yields states, and is resumed with their costs. */
export type Rounds<Sample> = Generator<readonly State<Sample>[], Finding, readonly number[]>;

export const noGainOver = (baseline: number): string => `no sequence gains on a cost of ${formatCost(baseline)}`;

export const sequenceText = (moves: readonly string[]): string => moves.join(",");

export function applyAll(tracker: Tracker, edits: readonly Stash[]): void {
  for (const stash of edits) tracker.apply(stash);
}

export function finish<Sample>(rounds: Rounds<Sample>, price: (states: readonly State<Sample>[]) => number[]): Finding {
  let round = rounds.next();
  while (!round.done) round = rounds.next(price(round.value));
  return round.value;
}

export class BeamSearch<Of extends Subject, Sample> {
  private readonly tracker: Tracker;
  /** The moves that first led to each state, by its hash. */
  private readonly seen = new Map<string, readonly string[]>();
  /** A hash names metadata by id. If a state's metadata were collected, it would come back with other ids. */
  private readonly retained: Stash[] = [];
  private readonly counts = { tried: 0, priced: 0, repeated: 0 };
  private isOverBudget = false;

  constructor(private readonly problem: Problem<Of, Sample>) {
    this.tracker = problem.subject.context.tracker;
  }

  *rounds(): Rounds<Sample> {
    const { limits, subject, note } = this.problem;
    this.seen.set(hashOf(subject), []);
    const start: State<Sample> = { moves: [], edits: [], sample: this.readOnly(this.problem.sample) };
    let frontier = [start];
    let baseline = 0;
    let best: { state: State; cost: number } | null = null;
    for (let depth = 0; depth < limits.depth && frontier.length > 0 && !this.isOverBudget; depth++) {
      const states = frontier.flatMap((state) => this.expand(state));
      // The start is priced along with the first round, which saves a batch.
      const batch = depth === 0 ? [start, ...states] : states;
      const costs = batch.length === 0 ? [] : [...(yield batch)];
      if (depth === 0) baseline = costs.shift() as number;
      const priced = states.map((state, index) => ({ state, cost: costs[index] }));
      for (const each of priced) {
        const leads = best === null ? falls(baseline, each.cost, limits.threshold) : falls(best.cost, each.cost, 0);
        if (leads) best = each;
        note(`'${sequenceText(each.state.moves)}' costs ${formatCost(each.cost)}${leads ? ", the least so far" : ""}`);
      }
      // The sort is stable, so the earliest wins a tie.
      const ranked = priced.filter(({ cost }) => cost < Number.POSITIVE_INFINITY).sort((a, b) => a.cost - b.cost);
      frontier = ranked.slice(0, limits.beam).map(({ state }) => state);
    }
    if (this.isOverBudget) note(`stopped after its budget of ${limits.budget} moves`);
    return {
      baseline,
      best: best && { moves: best.state.moves, cost: best.cost },
      ...this.counts,
      stoppedBy: this.isOverBudget ? "budget" : frontier.length === 0 ? "exhausted" : "depth",
      edits: best?.state.edits ?? [],
    };
  }

  /** The new states that are one move from `from`. */
  private expand(from: State<Sample>): State<Sample>[] {
    if (this.isOverBudget) return [];
    const { tracker, problem, counts } = this;
    const found: State<Sample>[] = [];
    tracker.transaction((tx) => {
      applyAll(tracker, from.edits);
      const { version } = tracker;
      for (const move of problem.movesAfter(from.moves)) {
        if (tracker.version !== version) throw new Error("listing the moves must not edit; a move edits in its run()");
        this.isOverBudget = counts.tried === problem.limits.budget;
        if (this.isOverBudget) break;
        counts.tried++;
        const state = this.tryMove(from, move);
        if (state !== null) found.push(state);
      }
      tx.revert();
    });
    return found;
  }

  private tryMove(from: State<Sample>, move: Move<Of>): State<Sample> | null {
    const { tracker, problem } = this;
    const { subject } = problem;
    const { version } = tracker;
    const moves = [...from.moves, move.name];
    let outcome = "" as string | { sample: Sample };
    const stash = tracker.attempt(() => {
      const result = runOrGiveUp(subject.context, move.run.bind(move, subject));
      if (typeof result === "string") outcome = `gives up: ${result}`;
      else outcome = tracker.version === version ? "changes nothing" : this.visit(moves);
    });
    if (typeof outcome === "string") {
      problem.note(`'${sequenceText(moves)}' ${outcome}`);
      return null;
    }
    this.retained.push(stash);
    return { moves, edits: [...from.edits, stash], sample: outcome.sample };
  }

  /** Samples the present state, or says where it was seen. */
  private visit(moves: readonly string[]): string | { sample: Sample } {
    const hash = hashOf(this.problem.subject);
    const earlier = this.seen.get(hash);
    if (earlier !== undefined) {
      this.counts.repeated++;
      return earlier.length === 0 ? "leads back to the start" : `gives the same as '${sequenceText(earlier)}'`;
    }
    this.seen.set(hash, moves);
    this.counts.priced++;
    return { sample: this.readOnly(this.problem.sample) };
  }

  private readOnly(read: () => Sample): Sample {
    const { tracker } = this;
    const { version } = tracker;
    return tracker.atomically(() => {
      const sample = read();
      if (tracker.version !== version) throw new Error("a cost must not leave changes behind");
      return sample;
    });
  }
}

function falls(from: number, to: number, threshold: number): boolean {
  return from - to > threshold + (Number.isFinite(to) ? Math.abs(to) * ROUNDING : 0);
}

/** Two 32-bit multiplicative hashes. A collision would only hide a candidate, and never apply a wrong one. */
function hashOf(subject: Subject): string {
  const text = subject instanceof Module ? `${subject}` : fingerprintOf(subject);
  let [a, b] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    a = Math.imul(a ^ code, 0x01000193);
    b = Math.imul(b ^ code, 0x5bd1e995);
    b ^= b >>> 15;
  }
  return `${text.length} ${a} ${b}`;
}
