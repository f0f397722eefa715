// Usage: tsx scripts/checks/exactness.ts CORPUS [EDITS]
//
// Makes EDITS random edits (a million by default) to the files under CORPUS/real, under random nested
// checkpoints. After every revert and apply it compares text, identity, use-list order and stamps.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseModule } from "sandbox-ir";
import { Session, Tally } from "../../test/exactness/session.js";
import { modulesIn, usage } from "./support.js";

/** Comparisons and error messages read the whole module, so the larger a file, the smaller its share of the edits. */
const MAX_BYTES = 1_000_000;

const [corpus, edits = "1000000"] = process.argv.slice(2);
if (corpus === undefined || !existsSync(join(corpus, "real")) || !(Number(edits) > 0))
  usage("exactness.ts CORPUS [EDITS], where scripts/corpus/make-corpus has filled CORPUS");

const files = modulesIn(join(corpus, "real")).filter((path) => statSync(path).size <= MAX_BYTES);
const tally = new Tally();
const weights = files.map((path) => 1 / statSync(path).size);
const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
let withDebugInfo = 0;
for (const [index, path] of files.entries()) {
  const module = parseModule(readFileSync(path));
  if (module.getNamedMetadata("llvm.dbg.cu").length > 0) withDebugInfo++;
  const share = (Number(edits) * sum(weights.slice(0, index + 1))) / sum(weights);
  const session = new Session(module, index, tally, { burst: Math.min(2000, Math.ceil(Number(edits) / 100)) });
  try {
    do session.round();
    while (tally.edits < share);
  } catch (error) {
    console.error(`${basename(path)}: ${(error as Error).message}`);
    process.exit(1);
  }
  console.error(`${basename(path)}: ${tally.edits} edits so far`);
}
console.log(
  `${tally.edits} edits of ${tally.changed.size} kinds and ${tally.refused} refused calls on ${files.length} modules ` +
    `(${withDebugInfo} with debug info): no difference in ${tally.comparisons} comparisons`,
);
if (withDebugInfo === 0 || withDebugInfo === files.length) {
  console.error("the corpus needs modules both with and without debug info");
  process.exit(1);
}
