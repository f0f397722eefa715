// The interpreter, which tracks poison and undefined behaviour, compares random functions before and after passes.
// PASS_RUNS=20 runs twenty times as many.

import fc from "fast-check";
import { parseModule, printModule } from "sandbox-ir";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { expression, loop, maze } from "./programs.js";

/** A maze in which half of the blocks may jump back. */
const loopyMaze = (pick) => maze(pick, ["back", "back", "branch", "switch"]);

const SCALE = Number(process.env.PASS_RUNS ?? 1);

test.each([
  ["instcombine", expression, 400],
  ["loop-unroll(force)", (pick) => loop(pick, true), 60],
  ["loop-unroll(factor=2,force)", loop, 60],
  ["loop-unroll(factor=3,no-full,force)", loop, 60],
  ["mem2reg,simplifycfg,early-cse,licm,dce", maze, 50],
  ["sroa,if-convert(mispredict=100),loop-unroll(factor=2,force),inline", maze, 50],
  ["simplifycfg,early-cse", maze, 30],
  ["licm", loopyMaze, 30],
  ["mem2reg,loop-rotate,lcssa", loopyMaze, 30],
  ["default", maze, 50],
])("%s refines random functions", (pipeline, generate, runs) => {
  const verdicts = { unchanged: 0, neverDefined: 0, agreed: 0, undecided: 0 };
  const property = fc.property(fc.gen(), (gen) => {
    const text = generate((choices) => choices[gen(fc.nat, choices.length - 1)]);
    const [source, target] = [parseModule(text), parseModule(text)];
    // Only what a pass counts is a real change: it may also have just dropped an unreachable block.
    if (!runPipeline(target, pipeline, { verifyEach: true }).statistics.some(({ value }) => value > 0)) {
      verdicts.unchanged++;
      return;
    }
    const result = testRefinement(source.getFunction("f"), target.getFunction("f"), { inputs: 300, maxSteps: 400 });
    if (result.verdict === "wrong")
      throw new Error(`${formatVerdict(result)}\n${printModule(source)}\n${printModule(target)}`);
    // Random functions have dead code, which leaves a verdict unknown though all inputs agree.
    if (result.inputs > 0) verdicts.agreed++;
    else verdicts[result.reason.includes("undefined on every input") ? "neverDefined" : "undecided"]++;
  });
  fc.assert(property, { seed: 1, numRuns: runs * SCALE, unbiased: true, endOnFailure: true });
  // Half of the random loops have no trip count, and some always overflow, which leaves nothing to compare.
  const changed = verdicts.agreed + verdicts.undecided;
  expect(changed).toBeGreaterThan((runs * SCALE) / 3);
  expect(verdicts.agreed / changed).toBeGreaterThan(0.85);
});
