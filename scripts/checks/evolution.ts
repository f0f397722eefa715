// Usage: tsx scripts/checks/evolution.ts random|csmith [COUNT] [FIRST_SEED]
//
// Expands every count, recurrence, no-wrap fact, range and exit value that scalar evolution claims into an assertion,
// and runs it in the interpreter. Even csmith seeds are tested at -O2, and odd ones at -O0 after sroa.

import { readFileSync } from "node:fs";
import { runPipeline } from "sandbox-ir/passes";
import { type Tested, testEvolution } from "../../test/support/evolution-assertions.js";
import { randomLoops } from "../../test/support/random-loops.js";
import { expectedOutput, pathOf } from "../csmith-programs.js";

/** A longer run is cut short, and counts for the claims that it reached. */
const MAX_STEPS = 500_000;

const [source, count = "300", first = "1"] = process.argv.slice(2);
if (source !== "random" && source !== "csmith") {
  console.error("usage: tsx scripts/checks/evolution.ts random|csmith [COUNT] [FIRST_SEED]");
  process.exit(2);
}

function runOf(seed: number): Tested {
  if (source === "random") return testEvolution(randomLoops(seed), MAX_STEPS);
  expectedOutput(seed);
  const text = (level: string): string => readFileSync(pathOf(seed, `${level}.ll`), "utf8");
  if (seed % 2 === 0) return testEvolution(text("O2"), MAX_STEPS);
  return testEvolution(text("O0"), MAX_STEPS, (module) => runPipeline(module, "sroa"));
}

const tally: Record<string, number> = { wrong: 0 };
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const { reached, wrong } = runOf(seed);
  for (const kind of reached) tally[kind] = (tally[kind] ?? 0) + 1;
  for (const claim of wrong.slice(0, 3)) console.log(`seed ${seed}: ${claim}`);
  tally.wrong += wrong.length;
}
console.log(tally);
process.exit(tally.wrong === 0 && tally.count > 0 ? 0 : 1);
