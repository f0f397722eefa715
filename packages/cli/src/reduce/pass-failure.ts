// Runs a pipeline up to its first failure, and tells whether two failures are the same.

import { runInNewContext } from "node:vm";
import type { IRFunction, Module } from "sandbox-ir";
import { type CheckedChange, EachChecker } from "sandbox-ir/check";
import { type Instrumentation, PassError, type Pipeline, runPipeline } from "sandbox-ir/passes";
import type { OptOptions } from "../opt/options.js";
import { placeOf } from "../opt/place.js";
import type { Plan } from "../opt/plan.js";
import type { TimeLimit } from "./time-limit.js";

export interface PassFailure {
  readonly pass: string;
  readonly kind: "throws" | "leaves invalid IR" | "is wrong";
  readonly function: IRFunction | null;
  /** What tells this bug from others of the pass. Invalid IR has one for each problem. */
  readonly causes: readonly string[];
  /** The tests did not find it, but the solver did. */
  readonly neededProof?: boolean;
}

export function isSameFailure(original: PassFailure, other: PassFailure | null): boolean {
  return other?.pass === original.pass && other.kind === original.kind && other.causes.includes(original.causes[0]);
}

const IR_TEXT = /'[^']*'|"[^"]*"|[%@!][\w.$-]*|\w*\d\w*/;
const TELLING_WORDS = 3;

/** A message's first words, without the names, numbers and instructions that change as the module shrinks. */
function gistOf(message: string): string {
  const words: string[] = [];
  for (const prose of message.split(IR_TEXT)) {
    words.push(...(prose.match(/\p{L}+/gu) ?? []));
    if (words.length >= TELLING_WORDS) break;
  }
  return words.join(" ");
}

/** The verifier's messages follow a lead such as `it left invalid IR: `. */
function invalidIR(pass: string, fn: IRFunction | null, report: string): PassFailure {
  const problems = report.replace(/^.*?invalid( IR)?: /, "").split("\n");
  return { pass, kind: "leaves invalid IR", function: fn, causes: problems.map(gistOf) };
}

function failureOfError({ pass, kind, function: fn, cause }: PassError): PassFailure {
  const message = cause instanceof Error ? cause.message : String(cause);
  if (kind === "invalid-ir") return invalidIR(pass, fn, message);
  // Where the stack ran out is a matter of chance.
  const stack = cause instanceof Error && !/call stack/.test(message) ? (cause.stack ?? "") : null;
  const place = stack === null ? "" : `${/^\s+at .*/m.exec(stack)?.[0]}${placeOf(cause)}`;
  return { pass, kind: "throws", function: fn, causes: [`${gistOf(message)}${place}`] };
}

/** Ends a pipeline at the first wrong change. */
class Found extends Error {
  constructor(readonly failure: PassFailure) {
    super();
  }
}

function stopIfWrong({ pass, function: fn, result }: CheckedChange): void {
  if (result.verdict === "invalid") throw new Found(invalidIR(pass, fn, result.reason));
  if (result.verdict === "wrong") throw new Found({ pass, kind: "is wrong", function: fn, causes: [""] });
}

export interface Trial {
  readonly plan: Plan;
  readonly options: OptOptions;
  readonly limit: TimeLimit;
  /** Whose changes `-check-each` looks at, which is most of the work. */
  isSuspect(pass: string): boolean;
}

function reviewer(checker: EachChecker, { isSuspect }: Trial): Instrumentation {
  return { review: (edits) => (isSuspect(edits.pass) ? checker.review(edits) : null) };
}

/** It edits the module, and may leave it in any state. */
export async function firstFailure(module: Module, pipeline: Pipeline, trial: Trial): Promise<PassFailure | null> {
  const { plan, options, limit } = trial;
  const checker = options.checkEach
    ? new EachChecker({ ...options, shrink: false, defersUnknown: options.proof, onVerdict: stopIfWrong })
    : null;
  const run = (): unknown =>
    runPipeline(module, pipeline, {
      instrumentation: checker === null ? [] : [reviewer(checker, trial)],
      costModel: plan.costModel,
      cost: plan.cost,
      verifyEach: true,
      print: () => {},
    });
  let neededProof = false;
  try {
    // Nothing else can stop a pass that never returns.
    runInNewContext("run()", { run }, { timeout: limit.milliseconds, displayErrors: false });
    neededProof = true;
    await checker?.proveDeferred(options);
    return null;
  } catch (error) {
    if (error instanceof Found) return { ...error.failure, neededProof };
    if (error instanceof PassError && error.kind !== "malformed") return failureOfError(error);
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    limit.overruns++;
    return null;
  }
}
