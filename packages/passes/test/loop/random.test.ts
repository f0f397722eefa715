// Seeded random loops must print the same in the interpreter after each loop pass and utility, and revert exactly.
// PASS_RUNS=20 runs twenty times as many.

import { parseModule, printModule } from "sandbox-ir";
import { interpret } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { randomLoops } from "../../../../test/support/random-loops.js";
import { statementLoops } from "./statement-loops.js";
import { registry } from "./surgery-passes.js";

const SEEDS = 4 * Number(process.env.PASS_RUNS ?? 1);

function outputOf(module) {
  const { kind, output, reason } = interpret(module.getFunction("main"), [], { maxSteps: 1e7 });
  return { kind, output, reason };
}

function programsFrom(generate) {
  return Array.from({ length: SEEDS }, (_, i) => {
    const module = parseModule(generate(i + 1));
    // It only prints the results, and would otherwise be the loop that is edited most.
    for (const kind of ["noinline", "optnone"]) module.getFunction("report").addFnAttr(kind);
    return { seed: i + 1, module, text: printModule(module), expected: outputOf(module) };
  });
}

const wild = programsFrom((seed) => randomLoops(seed, 5));
const statements = programsFrom((seed) => statementLoops(seed, 15));

test.each([
  ["simplify-one-by-one", "loops edited", wild],
  ["simplifycfg,check-form", "loops edited", wild],
  ["simplifycfg,lcssa", "phis added", wild],
  ["loop-rotate,check-form", "loops rotated", wild],
  ["indvars,check-form", "counters widened", wild],
  ["loop-rotate,early-cse,licm,check-form", "instructions hoisted", wild],
  ["loop-unroll(factor=3,force)", "loops unrolled", wild],
  ["peel", "loops edited", wild],
  ["version", "loops edited", wild],
  ["run-the-clone", "loops edited", wild],
  ["repeat-pure-loops", "loops edited", wild],
  ["loop-rotate,early-cse,licm,promote-behind-checks", "loops edited", wild],
  ["loop-rotate,simplifycfg,split", "loops edited", wild],
  ["loop-rotate,simplifycfg,split-keeping-last", "loops edited", wild],
  ["loop-rotate,simplifycfg,split-in-stages", "loops edited", wild],
  ["loop-rotate,simplifycfg,split-with-mask", "loops edited", wild],
  ["loop-rotate,simplifycfg,split-and-bail-out", "loops edited", wild],
  ["default", "loops rotated", wild],
  ["loop-versioning-licm,check-form", "loops rewritten", statements],
  ["loop-reorder,check-form", "loops rewritten", statements],
  ["loop-distribute,check-form", "loops rewritten", statements],
  ["loop-reroll,check-form", "loops rewritten", statements],
  ["loop-load-elim", "loads forwarded", statements],
  ["loop-rotate,simplifycfg,loop-versioning-licm,loop-reorder,loop-distribute", "loops rewritten", wild],
])("%s keeps what random loops print", { timeout: 60_000 * SEEDS }, (pipeline, statistic, programs) => {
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
