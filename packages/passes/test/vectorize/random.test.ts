// For the long run: RANDOM_BLOCKS=5000 npx vitest run packages/passes/test/vectorize/random

import { formatDiagnostic, parseModule, printModule, verifyModule } from "sandbox-ir";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { extraCopies } from "./copies.js";
import { randomBlock } from "./random-blocks.js";
import { randomFlow } from "./random-flow.js";

const COUNT = Number(process.env.RANDOM_BLOCKS ?? 120);

/** The cheapest plan, the first plan, narrow and wide registers, and the region passes take turns. */
const PIPELINES = [
  "vectorize(force)",
  "vectorize(force,budget=1)",
  "vectorize(force,width=512)",
  "vectorize(force)",
  "vectorize(force,width=64)",
  "vectorize(force)",
  "seed-collection<bottom-up-vec,pack-reuse>",
];

function check(generate, count, inputs) {
  const counts = { unchanged: 0, tested: 0, unknown: 0, agreed: 0 };
  for (let seed = 0; seed < count; seed++) {
    const text = generate(seed);
    const pipelines = new Set(["vectorize(force)", PIPELINES[seed % PIPELINES.length]]);
    for (const pipeline of pipelines) {
      const [before, after] = [parseModule(text), parseModule(text)];
      const { changed } = runPipeline(after, pipeline);
      const context = `seed ${seed}, ${pipeline}`;
      expect(verifyModule(after).map(formatDiagnostic), context).toEqual([]);
      if (generate === randomBlock)
        expect(extraCopies(before.getFunction("f"), after.getFunction("f")), context).toEqual([]);
      const result = changed ? testRefinement(before.getFunction("f"), after.getFunction("f"), { inputs, seed }) : null;
      if (result?.verdict === "wrong")
        expect.fail(`${context}: ${formatVerdict(result)}\n${text}\n${printModule(after)}`);
      if (pipeline !== "vectorize(force)") continue;
      counts[result?.verdict ?? "unchanged"]++;
      if (result?.inputs > 0) counts.agreed++;
    }
  }
  if (process.env.RANDOM_BLOCKS) console.log(counts);
  return { tested: counts.tested / count, unknown: counts.unknown / count, agreed: counts.agreed / count };
}

test(`${COUNT} random near-isomorphic blocks refine their scalar code`, { timeout: COUNT * 2000 }, () => {
  const { tested, unknown } = check(randomBlock, COUNT, 60);
  expect(tested).toBeGreaterThan(0.75);
  expect(unknown).toBeLessThan(0.05);
});

test("random functions with tangled control flow refine their scalar code", { timeout: COUNT * 2000 }, () => {
  // About a third have pointers that are wider than their index, which the interpreter cannot run.
  // Most have edges that no input takes, so their verdict is unknown though all inputs agree.
  expect(check(randomFlow, Math.ceil(COUNT / 3), 20).agreed).toBeGreaterThan(0.5);
});
