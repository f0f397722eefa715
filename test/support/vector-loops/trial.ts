// Vectorizes a program of random kernels, and checks the result.

import { type CallInst, type IRFunction, type Module, parseModule, printModule } from "sandbox-ir";
import { formatVerdict, interpret, testRefinement } from "sandbox-ir/check";
import { runLli } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";
import { seeded } from "../../../packages/analysis/test/seeded.js";
import { randomLoops } from "../random-loops.js";
import { randomVectorLoops } from "./kernels.js";
import { type Counts, count, vectorizeAtRandom } from "./random-plans.js";

/** Lanes and interleave counts. Null leaves both to the search, which takes several times as long. */
const SHAPES = [null, [2, 1], [2, 4], [4, 1], [4, 2], [4, 4], [8, 1], [8, 2], [16, 1], [32, 1]];

export const TESTED = "functions that passed testRefinement";

export interface Failure {
  /** The seed, the way in which it was vectorized, and what went wrong. */
  readonly message: string;
  readonly before: string;
  readonly after: string;
}

/** Every fifth seed gives loops with awkward counters, in place of rich bodies. */
export function programFor(seed: number, kernels: number): string {
  if (seed % 5 !== 0) return randomVectorLoops(seed, kernels);
  return randomLoops(seed, kernels, { rectangles: seed % 10 === 0 });
}

const mainOf = (module: Module): IRFunction => module.getFunction("main") as IRFunction;
const kernelsOf = (module: Module): IRFunction[] => module.functions.filter(({ name }) => name.startsWith("kernel"));

/** Names the call whose line is the first to differ. */
function compare(how: string, output: string, ending: string, expected: string, source: Module): void {
  if (output === expected) return;
  const lines = output.split("\n");
  const index = expected.split("\n").findIndex((line, i) => line !== lines[i]);
  const call = mainOf(source).instructions[index] as CallInst;
  throw new Error(`${how}, the output first differs at${call} (${ending})`);
}

function checkResult(source: Module, target: Module, inputs: number, counts: Counts): void {
  const expected = interpret(mainOf(source)).output;
  const outcome = interpret(mainOf(target));
  const ending = "reason" in outcome ? `${outcome.reason} at ${outcome.at}` : outcome.kind;
  compare("in the interpreter", outcome.output, ending, expected, source);
  const { stdout, status, signal } = runLli(target, { timeout: 600_000 });
  compare("under lli", stdout, `${signal ?? status}`, expected, source);
  for (const before of kernelsOf(source)) {
    const after = target.getFunction(before.name) as IRFunction;
    if (`${before}` === `${after}`) continue;
    const verdict = testRefinement(before, after, { inputs, maxSteps: 4000, regions: false });
    if (verdict.verdict === "wrong") throw new Error(`${before.ref} is ${formatVerdict(verdict)}`);
    // So few inputs seldom reach all the new code, but those that were tried have agreed.
    count(counts, "inputs" in verdict && verdict.inputs ? TESTED : "functions with no input to test on");
  }
}

/**
 * Vectorizes the program of a seed: every third with `loop-vectorize(force)` at some shape, and the others with random
 * moves and plans. The result must print the same in the interpreter and under `lli`, survive `inputs` inputs
 * of `testRefinement`, and revert exactly.
 */
export function tryProgram(seed: number, kernels: number, inputs: number, counts: Counts): Failure | null {
  const text = programFor(seed, kernels);
  const [source, target] = [parseModule(text), parseModule(text)];
  const before = printModule(source);
  const random = seeded(seed);
  const shape = random.pick(SHAPES);
  const forced = `loop-vectorize(force${shape ? `,lanes=${shape[0]},interleave=${shape[1]}` : ""})`;
  const isForced = seed % 3 === 0;
  let after = "";
  try {
    target.context.save();
    if (isForced) runPipeline(target, forced, { verifyEach: true });
    else vectorizeAtRandom(target, random, counts);
    after = printModule(target);
    checkResult(source, target, inputs, counts);
    target.context.revert();
    if (printModule(target) !== before) throw new Error("the revert did not bring back the text");
    return null;
  } catch (error) {
    return {
      message: `seed ${seed}, ${isForced ? forced : "random plans"}: ${(error as Error).message}`,
      before,
      after,
    };
  }
}
