// Usage: tsx scripts/checks/loop-counts.ts [--missed] FILE…
//
// Compares the loops that have an exact backedge-taken count with those of opt's print<scalar-evolution>.
// Fails if we count fewer than 85% as many, or if two constants differ. --missed lists what only opt counts.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { compareCounts } from "../../test/support/loop-counts.js";

const { values, positionals } = parseArgs({ options: { missed: { type: "boolean" } }, allowPositionals: true });
if (positionals.length === 0) {
  console.error("usage: tsx scripts/checks/loop-counts.ts [--missed] FILE…");
  process.exit(2);
}
const tally = { files: 0, loops: 0, theirs: 0, ours: 0, onlyTheirs: 0, contradictions: 0 };
for (const file of positionals) {
  const found = compareCounts(readFileSync(file));
  if (found === null) continue;
  tally.files++;
  for (const key of ["loops", "theirs", "ours"] as const) tally[key] += found[key];
  tally.onlyTheirs += found.missed.length;
  tally.contradictions += found.contradictions.length;
  for (const line of [...(values.missed ? found.missed : []), ...found.contradictions]) console.log(`${file}: ${line}`);
}
console.log(tally);
process.exit(tally.contradictions === 0 && tally.ours > 0 && tally.ours >= 0.85 * tally.theirs ? 0 : 1);
