// Usage: tsx scripts/checks/random-loops.ts [--first=SEED] [--inputs=N] [--keep=FOLDER] COUNT
//
// Vectorizes COUNT random loops and nests: a third with `loop-vectorize(force)` at a width and an interleave count
// that the seed picks, and the rest with random moves and plans. Each result must print the same in the interpreter and under
// lli, pass `testRefinement`, and revert exactly. It prints how often each part of the vectorizer made the code, and
// from 2,000 loops on each must have done so. FOLDER gets the programs that fail, before and after.
// N (16) is the `inputs` of `testRefinement`, which runs each function from its entry.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Counts, PARTS } from "../../test/support/vector-loops/random-plans.js";
import { TESTED, tryProgram } from "../../test/support/vector-loops/trial.js";
import { usage } from "./support.js";

/** One run of lli serves so many loops. */
const KERNELS = 20;
const ENOUGH_FOR_ALL_PARTS = 2000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    first: { type: "string", default: "1" },
    inputs: { type: "string", default: "16" },
    keep: { type: "string" },
  },
});
if (
  positionals.length !== 1 ||
  ![values.first, values.inputs, positionals[0]].every((number) => /^[1-9]\d*$/.test(number))
)
  usage("random-loops.ts [--first=SEED] [--inputs=N] [--keep=FOLDER] COUNT");

const loops = Number(positionals[0]);
const counts: Counts = new Map(PARTS.map((part) => [part, 0]));
let failed = 0;
for (let done = 0, seed = Number(values.first); done < loops; done += KERNELS, seed++) {
  if (done > 0 && done % 200 === 0) console.log(`${done} loops, ${failed} failures so far`);
  const failure = tryProgram(seed, Math.min(KERNELS, loops - done), Number(values.inputs), counts);
  if (failure === null) continue;
  console.log(`FAIL ${failure.message.slice(0, 1000)}`);
  failed++;
  if (values.keep === undefined) continue;
  writeFileSync(join(values.keep, `${seed}.before.ll`), failure.before);
  writeFileSync(join(values.keep, `${seed}.after.ll`), failure.after);
}
for (const [name, count] of counts) console.log(`${String(count).padStart(6)} ${name}`);
const unreached = loops < ENOUGH_FOR_ALL_PARTS ? [] : PARTS.filter((part) => counts.get(part) === 0);
if (unreached.length > 0) console.log(`FAIL never reached: ${unreached.join(", ")}`);
console.log(`${loops} loops, ${failed} failures`);
process.exitCode = failed === 0 && unreached.length === 0 && counts.has(TESTED) ? 0 : 1;
