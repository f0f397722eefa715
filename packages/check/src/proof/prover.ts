// Refinement by proof. The solver's word is taken for a proof, but a counterexample counts only once the interpreter shows it too.

import type { IRFunction } from "sandbox-ir";
import { checkedCount } from "../interpreter/interpreter.js";
import { Stop } from "../interpreter/values.js";
import { Judge } from "../judging/judge.js";
import { unmetRule } from "../judging/marker-rules.js";
import { mismatch } from "../judging/subject.js";
import { wrongVerdict } from "../testing/counterexample.js";
import { shrink } from "../testing/shrink.js";
import { subjectsOf, type TestOptions, testSubjects } from "../testing/tester.js";
import type { Verdict } from "../verdict.js";
import { inputFromModel, realLayout } from "./model.js";
import { buildQuery, type Pair, type Query } from "./query.js";
import { NoSolver, type Solver, withSolver } from "./solver.js";

export interface ProofOptions {
  /** The solver's time for one pair of functions, in milliseconds. The default is 10,000. */
  readonly timeout?: number;
}

/** A verdict, or why there is none. */
type Attempt = Verdict | string;

const DEFAULT_TIMEOUT = 10_000;
const MAX_TIMEOUT = 2 ** 31 - 1;
const REPLAY_STEPS = 1_000_000;
const NOT_REPLAYED = "the solver found a possible difference, which the interpreter does not show";

async function replay(
  solver: Solver,
  query: Query,
  { subjects }: Pair,
  isExact: boolean,
  timeLeft: () => number,
): Promise<Attempt> {
  const layout = realLayout(query);
  if (
    layout !== "" &&
    (query.regions.bits < 32 || (await solver.check(`${query.script}\n${layout}`, timeLeft())) !== "sat")
  )
    return NOT_REPLAYED;
  const input = await inputFromModel(solver, query);
  const { targetChoices } = query;
  const chosen = await solver.values(targetChoices.map(({ name }) => name));
  const judge = new Judge(...subjects, { maxSteps: REPLAY_STEPS });
  let attempt: Attempt = NOT_REPLAYED;
  for (const frozen of new Set([...chosen.slice(0, 8), 0n])) {
    // The solver has ruled out the source's choices only against the very choices that it made for the target.
    judge.trustsSampling =
      isExact && targetChoices.every(({ signature }, i) => signature.startsWith("freeze") && chosen[i] === frozen);
    const judgement = judge.judge(input.closed({ ...input.flavor, frozen }));
    judge.trustsSampling = false;
    if (judgement.kind === "wrong") return wrongVerdict(shrink(judge, judgement));
    if (judgement.kind === "doubtful" && isExact) attempt = { verdict: "unknown", reason: judgement.reason };
  }
  return attempt;
}

function tryQuery(pair: Pair, quantified: boolean): Query | string {
  try {
    return buildQuery(pair, quantified);
  } catch (error) {
    if (error instanceof Stop) return `proofs do not cover ${error.reason}`;
    throw error;
  }
}

async function prove(pair: Pair, timeout: number): Promise<Attempt | NoSolver> {
  // Both queries are built before anything is awaited, so the caller may go on editing.
  const first = mismatch(...pair.subjects) ?? tryQuery(pair, false);
  if (typeof first === "string") return first;
  const queries = first.sourceHasChoices ? [first, tryQuery(pair, true)] : [first];
  const solving = withSolver(async (solver): Promise<Attempt> => {
    const deadline = performance.now() + timeout;
    const timeLeft = (): number => deadline - performance.now();
    let failure: Attempt = "";
    for (const [i, query] of queries.entries()) {
      if (typeof query === "string") break;
      const isLast = i === queries.length - 1;
      const answer = await solver.check(query.script, timeLeft() / (isLast ? 1 : 2));
      if (answer === "unsat") return unmetRule(...pair.subjects, true) ?? { verdict: "proved" };
      failure =
        answer === "sat"
          ? await replay(solver, query, pair, isLast, timeLeft)
          : `the solver found no answer within ${timeout} ms`;
      if (typeof failure !== "string") break;
    }
    return failure;
  });
  return solving.catch((error) => (error instanceof NoSolver ? error : Promise.reject(error)));
}

const timeoutOf = ({ timeout = DEFAULT_TIMEOUT }: ProofOptions): number =>
  checkedCount(timeout, "timeout", MAX_TIMEOUT);

/** Asks the solver alone. The verdict is never `tested`. */
export async function proveRefinement(
  source: IRFunction,
  target: IRFunction,
  options: ProofOptions = {},
): Promise<Verdict> {
  const attempt = await prove(
    { functions: [source, target], subjects: subjectsOf(source, target) },
    timeoutOf(options),
  );
  if (attempt instanceof NoSolver) return { verdict: "unknown", reason: attempt.message };
  return typeof attempt === "string" ? { verdict: "unknown", reason: attempt } : attempt;
}

/** Tests, and unless that shows the target to be wrong, tries a proof. */
export async function checkRefinement(
  source: IRFunction,
  target: IRFunction,
  options: TestOptions & ProofOptions = {},
): Promise<Verdict> {
  const timeout = timeoutOf(options);
  const subjects = subjectsOf(source, target);
  const tested = testSubjects(...subjects, options);
  if (tested.verdict !== "tested" && tested.verdict !== "unknown") return tested;
  const attempt = await prove({ functions: [source, target], subjects }, timeout);
  if (attempt instanceof NoSolver)
    return {
      ...tested,
      reason: tested.verdict === "unknown" ? `${tested.reason}; ${attempt.message}` : attempt.message,
    };
  if (typeof attempt !== "string") return attempt;
  return tested.verdict === "tested" ? { ...tested, reason: attempt } : tested;
}
