// Feeds the parser seeded mutations of the text fixtures. Each must end in a module or a ParseError, and
// a module that verifies must print and read back the same.
// Usage: tsx scripts/checks/fuzz-text.ts [COUNT=100000] [FIRST_SEED=0]    (a COUNT of 1 prints the mutant)

import { Mutator, readFixtures, tryText } from "../../packages/ir/test/text/mutations.js";
import { formatCounts, usage } from "./support.js";

const [count = 100_000, first = 0] = process.argv.slice(2).map(Number);
if (!(count >= 1 && first >= 0)) usage("fuzz-text.ts [COUNT] [FIRST_SEED]");
const mutator = new Mutator(readFixtures("current", "old", "llvm-23").map(([, text]) => text));
const totals = { refused: 0, invalid: 0, valid: 0, failed: 0 };
for (let seed = first; seed < first + count; seed++) {
  const text = mutator.mutant(seed);
  if (count === 1) process.stdout.write(text);
  try {
    totals[tryText(text)]++;
  } catch (error) {
    totals.failed++;
    console.error(`seed ${seed}: ${(error as Error).stack?.split("\n", 3).join(" ")}`);
  }
}
console.error(formatCounts(totals));
process.exitCode = totals.failed === 0 ? 0 : 1;
