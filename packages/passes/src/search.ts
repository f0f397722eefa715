// `search` and `searchAsync`: the beam search with a user's moves and cost.

import { type Context, IRFunction, Module } from "sandbox-ir";
import { UndoHistory } from "sandbox-ir/tracker";
import { costModelFor, validate } from "#analysis";
import {
  type AsyncBatchCost,
  type BatchCost,
  checkedCost,
  modelCost,
  priceGroups,
  samplesOf,
  sumsOf,
} from "./manager/cost.js";
import type { Remark } from "./manager/instrumentation.js";
import type { Pass } from "./manager/pass.js";
import type { Pipeline } from "./manager/pipeline.js";
import {
  applyAll,
  BeamSearch,
  type Finding,
  finish,
  type Move,
  noGainOver,
  type Rounds,
  type SearchLimits,
  type SearchResult,
  type State,
  type Subject,
  sequenceText,
} from "./manager/search/beam.js";
import { LIMITS } from "./manager/search/search-pass.js";
import { PassRegistry, pipelineFor, type RunOptions, runPipeline } from "./registry.js";

/** A move is an edit of your own, a pass, or a pipeline. */
export type Moves<Of extends Subject = IRFunction> = Iterable<Move<Of> | Pass | Pipeline | string>;

/** `registry`, `costModel`, `verifyEach` and `print` are for the moves that are passes. */
export interface SearchOptions<Of extends Subject = IRFunction>
  extends Partial<SearchLimits>,
    Omit<RunOptions, "cost" | "bisectLimit"> {
  /** A function is called in each state that the search goes on from, with the names of the moves that led there. */
  readonly moves: Moves<Of> | ((subject: Of, made: readonly string[]) => Moves<Of>);
  /** By default, the cost model's. `Infinity` rules a state out. */
  readonly cost?: ((subject: Of) => number) | BatchCost;
}

export interface AsyncSearchOptions<Of extends Subject = IRFunction> extends Omit<SearchOptions<Of>, "cost"> {
  /** A function sees one candidate at a time, which stays applied until its promise settles. */
  readonly cost?: ((subject: Of) => number | Promise<number>) | BatchCost | AsyncBatchCost;
}

/**
 * Looks for the cheapest sequence of moves, and applies it if it lowers the cost. Otherwise, or if a move or the cost
 * throws, nothing has changed. The shortest sequence wins a tie, and then the earliest.
 */
export function search<Of extends Subject>(subject: Of, options: SearchOptions<Of>): SearchResult {
  const cost = options?.cost ?? defaultCost(options);
  if (typeof cost === "function") {
    const rounds = roundsOf(subject, options, () => checkedCost(refusePromise(cost(subject))));
    return conclude(subject, options, finish(rounds, samplesIn));
  }
  if (typeof cost.sample !== "function" || typeof cost.price !== "function")
    throw new TypeError("'cost' must be a function or have sample() and price(); priceAsync() needs searchAsync");
  const rounds = roundsOf(subject, options, () => samplesOf(cost, subject));
  const found = finish(rounds, (states) => priceGroups(cost, samplesIn(states)));
  return conclude(subject, options, found);
}

/** The last search that was started in each context. */
const latest = new WeakMap<Context, Promise<unknown>>();

/**
 * `search` for a cost that is asynchronous. No checkpoint is open while it waits, but nothing else may edit the
 * context until it ends. Searches in one context take turns.
 */
export async function searchAsync<Of extends Subject>(
  subject: Of,
  options: AsyncSearchOptions<Of>,
): Promise<SearchResult> {
  const { context } = checkedSubject(subject);
  const run = (): Promise<SearchResult> => searchNow(subject, options);
  const result = (latest.get(context) ?? Promise.resolve()).then(run, run);
  latest.set(context, result);
  return result;
}

async function searchNow<Of extends Subject>(subject: Of, options: AsyncSearchOptions<Of>): Promise<SearchResult> {
  const cost = options?.cost ?? defaultCost(options);
  if (typeof cost !== "function" && (typeof cost !== "object" || !("priceAsync" in cost)))
    return search(subject, { ...options, cost });
  const { tracker } = subject.context;
  const rounds = roundsOf(subject, options, () => (typeof cost === "function" ? [] : samplesOf(cost, subject)));
  let round = rounds.next();
  while (!round.done) {
    const { version } = tracker;
    let costs: number[] = [];
    if (typeof cost === "function") for (const state of round.value) costs.push(await costIn(state, subject, cost));
    else costs = sumsOf(samplesIn(round.value), await cost.priceAsync(samplesIn(round.value).flat()));
    if (tracker.version !== version) throw new Error(`${EDITED}, so nothing was applied`);
    round = rounds.next(costs);
  }
  return conclude(subject, options, round.value);
}

const EDITED = "the IR was edited while the search waited for a cost";

/** A step of an undo history can be taken back without a checkpoint. */
async function costIn<Of extends Subject>(state: State, subject: Of, cost: (subject: Of) => unknown): Promise<number> {
  const { tracker } = subject.context;
  const history = new UndoHistory(tracker);
  history.step("candidate", () => applyAll(tracker, state.edits));
  const { version } = tracker;
  const [outcome] = await Promise.allSettled([(async () => cost(subject))()]);
  if (tracker.version !== version)
    throw new Error(`${EDITED}${state.moves.length === 0 ? "" : `, so '${sequenceText(state.moves)}' stays applied`}`);
  history.undo();
  if (outcome.status === "rejected") throw outcome.reason;
  return checkedCost(outcome.value);
}

const samplesIn = <Sample>(states: readonly State<Sample>[]): Sample[] => states.map(({ sample }) => sample);

function defaultCost(options: Pick<RunOptions, "costModel">): BatchCost<number> {
  return modelCost((fn) => options.costModel ?? costModelFor(fn));
}

function refusePromise(cost: unknown): unknown {
  if (!(cost instanceof Promise)) return cost;
  // The error below is the one to report; the promise's own would end the process.
  cost.catch(() => {});
  throw new TypeError("the cost is asynchronous, which needs searchAsync");
}

function checkedSubject<Of extends Subject>(subject: Of): Of {
  if (subject instanceof Module || (subject instanceof IRFunction && !subject.isErased && !subject.isDeclaration))
    return subject;
  throw new TypeError(
    `search needs a module or a function with a body, but got ${(subject as IRFunction)?.ref ?? subject}`,
  );
}

function roundsOf<Of extends Subject, Sample>(
  subject: Of,
  options: AsyncSearchOptions<Of>,
  sample: () => Sample,
): Rounds<Sample> {
  checkedSubject(subject);
  const limits = validate(LIMITS, options ?? {});
  if (!limits.success) {
    const [{ path, message }] = limits.error.issues;
    throw new RangeError(`the option '${String(path[0])}' of search: ${message}`);
  }
  return new BeamSearch({
    subject,
    limits: limits.data as SearchLimits,
    movesAfter: movesOf(subject, options),
    sample,
    note: (message) => remark(subject, options, { kind: "note", message }),
  }).rounds();
}

function movesOf<Of extends Subject>(
  subject: Of,
  options: AsyncSearchOptions<Of>,
): (made: readonly string[]) => Iterable<Move<Of>> {
  const { moves, costModel, instrumentation, verifyEach, print } = options ?? {};
  if (typeof moves !== "function" && (typeof moves === "string" || !moves?.[Symbol.iterator]))
    throw new TypeError("'moves' must be a list of moves, or a function that gives one");
  let { registry } = options;
  function* resolved(given: Moves<Of>): Generator<Move<Of>> {
    for (const move of given) {
      if (typeof move === "object" && move !== null && "run" in move) {
        if (typeof move.name !== "string" || typeof move.run !== "function") throw new TypeError(MOVE_SHAPE);
        yield move;
        continue;
      }
      if (typeof move === "function") throw new TypeError(MOVE_SHAPE);
      registry ??= new PassRegistry();
      const pipeline = pipelineFor(subject, move, registry);
      const run = (): string | undefined => {
        const { changed } = runPipeline(subject, pipeline, { costModel, instrumentation, verifyEach, print });
        const isSkipped = !changed && subject instanceof IRFunction && subject.hasFnAttr("optnone");
        return isSkipped ? "the function is optnone" : undefined;
      };
      yield { name: `${typeof move === "string" ? move : pipeline}`, run };
    }
  }
  if (typeof moves === "function") return (made) => resolved(moves(subject, made));
  // A mistake in a fixed list shows before anything runs.
  const fixed = [...resolved(moves)];
  return () => fixed;
}

const MOVE_SHAPE = "a move must be a pipeline, a pass, or an object such as { name, run }";

function remark(
  subject: Subject,
  { instrumentation = [] }: Pick<RunOptions, "instrumentation">,
  said: Omit<Remark, "pass" | "function">,
): void {
  const fn = subject instanceof Module ? null : subject;
  for (const hook of instrumentation) hook.remark?.({ pass: "search", function: fn, ...said });
}

function conclude(subject: Subject, options: Pick<RunOptions, "instrumentation">, found: Finding): SearchResult {
  const { edits, ...result } = found;
  const { baseline: costBefore, best } = result;
  const { tracker } = subject.context;
  if (best === null) {
    remark(subject, options, { kind: "reverted", message: "every move", reason: noGainOver(costBefore) });
    return result;
  }
  tracker.transaction(() => applyAll(tracker, edits));
  remark(subject, options, { kind: "kept", message: sequenceText(best.moves), costBefore, costAfter: best.cost });
  return result;
}
