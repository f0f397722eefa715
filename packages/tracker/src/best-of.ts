import { TrackerError } from "./change.js";
import type { Stash } from "./stash.js";
import { assertSynchronous } from "./synchronous.js";
import type { Tracker } from "./tracker.js";

export interface BestOfOptions<Result> {
  /** Runs with a candidate's changes in place, before its cost is taken. False rules the candidate out. */
  readonly guard?: (result: Result, index: number) => boolean;
}

/** What became of one candidate. */
export interface Attempt<Result> {
  readonly index: number;
  /** What the candidate returned. Objects that it created are alive only if it was kept. */
  readonly result: Result;
  /** Null if it changed nothing or was vetoed. */
  readonly cost: number | null;
  readonly verdict: "kept" | "rejected" | "vetoed" | "unchanged";
}

export interface Choice<Result> {
  /** The cost before any candidate ran. */
  readonly baseline: number;
  /** Null if no candidate was cheaper than the baseline. */
  readonly best: Attempt<Result> | null;
  readonly attempts: readonly Attempt<Result>[];
}

/**
 * Runs each candidate once from the present state, and redoes the changes of the cheapest, if it is
 * cheaper than the present state. The earliest wins a tie. If anything throws, nothing has changed.
 * A candidate is asked for only after the one before it has been priced and taken back.
 */
export function bestOf<Result>(
  tracker: Tracker,
  candidates: Iterable<() => Result>,
  cost: () => number,
  { guard }: BestOfOptions<Result> = {},
): Choice<Result> {
  const measure = (): number => {
    const value = readOnly(tracker, "the cost function", cost);
    if (typeof value !== "number" || Number.isNaN(value))
      throw new TrackerError(`a cost must be a number, but is ${value}`);
    return value;
  };
  const allows = (result: Result, index: number): boolean => {
    const answer = guard === undefined || readOnly(tracker, "the guard", () => guard(result, index));
    if (typeof answer !== "boolean")
      throw new TrackerError(`a guard must return true or false, but returned ${answer}`);
    return answer;
  };
  const run = (candidate: () => Result, index: number): Attempt<Result> => {
    const { version } = tracker;
    assertSynchronous(candidate);
    const result = tracker.atomically(() => candidate());
    if (tracker.version === version) return { index, result, cost: null, verdict: "unchanged" };
    if (!allows(result, index)) return { index, result, cost: null, verdict: "vetoed" };
    return { index, result, cost: measure(), verdict: "rejected" };
  };

  const baseline = measure();
  const attempts: Attempt<Result>[] = [];
  let leader: { index: number; cost: number; stash: Stash } | undefined;
  for (const candidate of candidates) {
    const index = attempts.length;
    const stash = tracker.attempt(() => attempts.push(run(candidate, index)));
    const { cost } = attempts[index];
    if (cost !== null && cost < (leader?.cost ?? baseline)) leader = { index, cost, stash };
  }
  if (leader === undefined) return { baseline, best: null, attempts };
  tracker.apply(leader.stash);
  attempts[leader.index] = { ...attempts[leader.index], verdict: "kept" };
  return { baseline, best: attempts[leader.index], attempts };
}

/** `read` may try changes, but must take them back. */
function readOnly<Value>(tracker: Tracker, what: string, read: () => Value): Value {
  const { version } = tracker;
  return tracker.atomically(() => {
    const value = read();
    if (tracker.version !== version) throw new TrackerError(`${what} must not leave changes behind`);
    return value;
  });
}
