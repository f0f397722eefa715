// Runs `default` under -check-each on the corpus's C files. No change may be called wrong, and 70% must be tested.
// A slice is the FILES smallest.
// Usage: tsx scripts/checks/check-each.ts CORPUS_FOLDER [FILES] [LEVEL] [--verbose]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { EachChecker, formatVerdict } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";

const LEAST_TESTED = 0.7;

const isVerbose = process.argv.includes("--verbose");
const [corpus, count, level = "O2"] = process.argv.slice(2).filter((arg) => arg !== "--verbose");
if (corpus === undefined || !/^[1-9]\d*$/.test(count ?? "1")) {
  console.error("usage: check-each.ts CORPUS_FOLDER [FILES] [LEVEL] [--verbose]");
  process.exit(2);
}

const folder = join(corpus, "real");
const texts = readdirSync(folder)
  .filter((name) => name.endsWith(`.${level}.ll`))
  .map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }))
  .filter(({ text }) => /^source_filename = ".*\.[ch]"$/m.test(text))
  .sort((a, b) => a.text.length - b.text.length)
  .slice(0, Number(count ?? Number.POSITIVE_INFINITY));

const checker = new EachChecker({
  onVerdict({ pass, function: fn, result }) {
    if (result.verdict === "tested" || (result.verdict === "unknown" && !isVerbose)) return;
    console.log(`${pass} on ${fn?.ref}: ${result.verdict === "invalid" ? result.reason : formatVerdict(result)}`);
  },
});
for (const { name, text } of texts) {
  runPipeline(parseModule(text), "default", { instrumentation: [checker] });
  const seconds = (process.cpuUsage().user / 1e6).toFixed(0);
  console.log(`after ${name} (${seconds} s of CPU): ${JSON.stringify(checker.counts)}`);
}
const { tested, wrong, unknown } = checker.counts;
const share = tested / (tested + wrong + unknown);
console.log(`${(100 * share).toFixed(1)}% tested`);
process.exitCode = wrong === 0 && share >= LEAST_TESTED ? 0 : 1;
