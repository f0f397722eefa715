// Seeded random loops must print the same in the interpreter after each loop pass and utility, and revert exactly.
// PASS_RUNS=20 runs twenty times as many.

import { parseModule, printModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { randomLoops } from "../../../../test/support/random-loops.js";
import { registry } from "./surgery-passes.js";

const SEEDS = 4 * Number(process.env.PASS_RUNS ?? 1);

function outputOf(module) {
  const { kind, output, reason } = interpret(module.getFunction("main"), [], { maxSteps: 1e7 });
  return { kind, output, reason };
}

const programs = Array.from({ length: SEEDS }, (_, seed) => {
  const module = parseModule(randomLoops(seed + 1, 5));
  // It only prints the results, and would otherwise be the loop that is edited most.
  for (const kind of ["noinline", "optnone"]) module.getFunction("report").addFnAttr(kind);
  return { seed: seed + 1, module, text: printModule(module), expected: outputOf(module) };
});

test.each([
  ["simplify-one-by-one", "loops edited"],
  ["simplifycfg,check-form", "loops edited"],
  ["simplifycfg,lcssa", "phis added"],
  ["loop-rotate,check-form", "loops rotated"],
  ["indvars,check-form", "counters widened"],
  ["loop-rotate,early-cse,licm,check-form", "instructions hoisted"],
  ["loop-unroll(factor=3,force)", "loops unrolled"],
  ["peel", "loops edited"],
  ["version", "loops edited"],
  ["run-the-clone", "loops edited"],
  ["repeat-pure-loops", "loops edited"],
  ["loop-rotate,early-cse,licm,promote-behind-checks", "loops edited"],
  ["loop-rotate,simplifycfg,split", "loops edited"],
  ["loop-rotate,simplifycfg,split-keeping-last", "loops edited"],
  ["loop-rotate,simplifycfg,split-in-stages", "loops edited"],
  ["loop-rotate,simplifycfg,split-with-mask", "loops edited"],
  ["loop-rotate,simplifycfg,split-and-bail-out", "loops edited"],
  ["default", "loops rotated"],
])("%s keeps what random loops print", { timeout: 10_000 * SEEDS }, (pipeline, statistic) => {
  let count = 0;
  for (const { seed, module, text, expected } of programs) {
    expect(expected.kind).toBe("returned");
    module.context.save();
    try {
      const { statistics } = runPipeline(module, pipeline, { registry, verifyEach: true });
      for (const { name, value } of statistics) if (name === statistic) count += value;
      expect(outputOf(module), `seed ${seed}`).toEqual(expected);
    } finally {
      module.context.revert();
    }
    expect(printModule(module)).toBe(text);
  }
  expect(count).toBeGreaterThan(0);
});
