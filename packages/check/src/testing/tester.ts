// Refinement by testing: which inputs to try, for how long, and what to conclude.

import { IRError, type IRFunction, type Module } from "sandbox-ir";
import { enumeratedInput, fingerprint, inputCount, randomInput } from "../inputs/generate.js";
import type { Input } from "../inputs/input.js";
import { checkedCount, definedFunction } from "../interpreter/interpreter.js";
import { Program } from "../interpreter/program.js";
import type { Stop } from "../interpreter/values.js";
import { type Finding, Judge, type Judgement } from "../judging/judge.js";
import { unmetRule } from "../judging/marker-rules.js";
import type { Run } from "../judging/run.js";
import { mismatch, type Subject, subjectOf } from "../judging/subject.js";
import type { Verdict } from "../verdict.js";
import { wrongVerdict } from "./counterexample.js";
import { shrink } from "./shrink.js";

export interface TestOptions {
  /** The same seed gives the same inputs. The default is 1. */
  readonly seed?: number;
  /** The most inputs to try. If the arguments have no more values than this, all are tried. The default is 1,000. */
  readonly inputs?: number;
  /** The most instructions that the source may execute on one input. The default is a million. */
  readonly maxSteps?: number;
}

const DEFAULT_INPUTS = 1000;
const DEFAULT_STEPS = 1_000_000;
/** Most inputs that run longer than this are in a loop over a huge count, so few get the whole limit. */
const SHORT_STEPS = 10_000;
const LONG_RUNS = 3;
/** The average that an input may cost. Slow functions get fewer inputs. */
const STEPS_PER_INPUT = 2000;
/** Testing ends after this many inputs in a row that were tried before. */
const MAX_REPEATS = 30;

export function checkedTestOptions({
  seed = 1,
  inputs = DEFAULT_INPUTS,
  maxSteps = DEFAULT_STEPS,
}: TestOptions): Required<TestOptions> {
  if (!Number.isSafeInteger(seed)) throw new IRError(`seed must be a whole number, but is ${seed}`);
  return { seed, inputs: checkedCount(inputs, "inputs"), maxSteps: checkedCount(maxSteps, "maxSteps") };
}

/** The input with buffers no larger, more aligned or more writable than a run of the source needed. */
function tightened(input: Input, { world, subject }: Run, skew: number): Input {
  const tight = input.closed();
  const promised = subject.code.parameters.some(
    ({ attributes }) => attributes.has("writable") || attributes.has("sret"),
  );
  const mayBeWritten = promised || (world.events.length > 0 && input.flavor.clobbers);
  for (const [key, buffer] of input.buffers) {
    const object = world.objects.get(key);
    if (object === undefined) continue;
    const isUsed = object.usedTo >= 0;
    tight.buffers.set(key, {
      ...buffer,
      address: buffer.address + skew,
      from: isUsed ? Math.min(0, buffer.from + object.usedFrom) : 0,
      to: isUsed ? Math.max(0, buffer.from + object.usedTo) : 0,
      writable: buffer.writable && (object.writtenVia !== 0 || mayBeWritten),
    });
  }
  return tight;
}

class Tester {
  readonly agreed = new Set<string>();
  finding: Finding | null = null;
  doubt: string | null = null;
  readonly skips = new Map<Stop["kind"], Stop>();
  readsMore = false;

  constructor(readonly judge: Judge) {}

  try(input: Input): Judgement["kind"] | "repeated" {
    const judgement = this.record(this.judge.judge(input));
    if (input.decisions > 0) this.readsMore = true;

    if (judgement.kind !== "agrees") return judgement.kind;
    const { size } = this.agreed;
    const print = fingerprint(input);
    if (this.agreed.has(print)) return "repeated";
    this.agreed.add(print);
    // A roomy buffer would hide an access that only the target makes.
    if (input.buffers.size > 0 && (size < 8 || size % 4 === 0)) {
      for (const skew of [1, 4, 8, 0])
        if (this.record(this.judge.judge(tightened(input, judgement.source, skew))).kind !== "skipped") break;
    }
    return judgement.kind;
  }

  private record(judgement: Judgement): Judgement {
    if (judgement.kind === "wrong") this.finding = judgement;
    else if (judgement.kind === "doubtful") this.doubt ??= judgement.reason;
    else if (judgement.kind === "skipped" && !this.skips.has(judgement.stop.kind))
      this.skips.set(judgement.stop.kind, judgement.stop);
    return judgement;
  }

  /** Why no input counted. */
  get failure(): string {
    const unsupported = this.skips.get("unsupported");
    const slow = this.skips.get("out-of-fuel");
    if (unsupported !== undefined) return `not modelled: ${unsupported.reason}`;
    if (slow !== undefined) return "the source finished within its limits on no input";
    return `the source is undefined on every input tried, such as by: ${this.skips.get("undefined-behavior")?.reason}`;
  }
}

export function testSubjects(source: Subject, target: Subject, options: TestOptions): Verdict {
  const { seed, inputs, maxSteps } = checkedTestOptions(options);
  const problem = mismatch(source, target);
  if (problem !== null) return { verdict: "unknown", reason: problem };
  const judge = new Judge(source, target, { maxSteps: Math.min(maxSteps, SHORT_STEPS) });
  const tester = new Tester(judge);
  const rounds = (count: number, make: (index: number) => Input, budget = count * STEPS_PER_INPUT): boolean => {
    const until = judge.steps + budget;
    let index = 0;
    let repeats = 0;
    while (index < count && tester.finding === null && judge.steps < until && repeats < MAX_REPEATS)
      repeats = tester.try(make(index++)) === "repeated" ? repeats + 1 : 0;
    return index === count;
  };
  const random = (index: number): Input => randomInput(source, target, seed, index);
  const isEmptyHanded = (): boolean => tester.agreed.size === 0 && tester.finding === null && tester.doubt === null;

  const all = inputCount(source);
  const isCovered = all <= inputs && rounds(all, (index) => enumeratedInput(source, seed, index)) && !tester.readsMore;
  const exhaustive = isCovered && !tester.skips.has("out-of-fuel") && !tester.skips.has("unsupported");
  if (!isCovered) rounds(inputs, random);
  if (isEmptyHanded() && tester.skips.has("out-of-fuel") && maxSteps > SHORT_STEPS) {
    judge.limits = { maxSteps };
    rounds(LONG_RUNS, (index) => random(3 * index), LONG_RUNS * maxSteps);
  }
  // Callees that never finish on made-up data need not keep the function itself from being tested.
  if (isEmptyHanded() && [...source.symbols.values()].filter(({ callee }) => callee?.isDefined).length > 1) {
    judge.limits = { maxSteps: Math.min(maxSteps, SHORT_STEPS), enters: () => false };
    rounds(inputs, random);
    if (tester.finding === null && (tester.doubt !== null || tester.agreed.size === 0))
      return { verdict: "unknown", reason: tester.failure };
  }

  if (tester.finding !== null) return wrongVerdict(shrink(judge, tester.finding));
  const doubt = unmetRule(source, target) ?? tester.doubt;
  if (doubt !== null) return { verdict: "unknown", reason: doubt };
  if (tester.agreed.size === 0) return { verdict: "unknown", reason: tester.failure };
  return { verdict: "tested", inputs: tester.agreed.size, exhaustive: exhaustive && judge.limits.enters === undefined };
}

export function subjectsOf(source: IRFunction, target: IRFunction): [Subject, Subject] {
  const matchBy =
    definedFunction(source, "the source").parent === definedFunction(target, "the target").parent ? "identity" : "name";
  const subject = (fn: IRFunction): Subject => subjectOf(fn, new Program(fn.parent as Module, matchBy));
  return [subject(source), subject(target)];
}

/** Runs both functions on the same inputs. The verdict is never `proved`. They may be in different modules. */
export function testRefinement(source: IRFunction, target: IRFunction, options: TestOptions = {}): Verdict {
  return testSubjects(...subjectsOf(source, target), options);
}
