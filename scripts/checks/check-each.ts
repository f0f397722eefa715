// Runs `default` under -check-each on the corpus's C files at -O2. No change may be called wrong, and half must be tested.
// Usage: tsx scripts/checks/check-each.ts CORPUS_FOLDER [FILES] [LEVEL]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { EachChecker } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";

const [corpus, count = "1000", level = "O2"] = process.argv.slice(2);
if (corpus === undefined || !/^[1-9]\d*$/.test(count)) {
  console.error("usage: check-each.ts CORPUS_FOLDER [FILES] [LEVEL]");
  process.exit(2);
}

const folder = join(corpus, "real");
const texts = readdirSync(folder)
  .filter((name) => name.endsWith(`.${level}.ll`))
  .map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }))
  .filter(({ text }) => /^source_filename = ".*\.[ch]"$/m.test(text))
  .sort((a, b) => a.text.length - b.text.length)
  .slice(0, Number(count));

const reasons = new Map<string, number>();
const checker = new EachChecker({
  onVerdict({ pass, function: fn, result }) {
    if (result.verdict === "wrong" || result.verdict === "invalid")
      console.log(`${pass} broke ${fn?.ref}: ${result.reason}`);
    if (result.verdict !== "unknown") return;
    const reason = result.reason.replace(/[@%][\w.]+|\d+/g, "_");
    reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  },
});
for (const { name, text } of texts) {
  const start = performance.now();
  runPipeline(parseModule(text), "default", { instrumentation: [checker] });
  console.log(
    `after ${name} (${((performance.now() - start) / 1000).toFixed(1)} s), ${JSON.stringify(checker.counts)}`,
  );
}
for (const [reason, times] of [...reasons].sort((a, b) => b[1] - a[1]).slice(0, 8))
  console.log(`${times} unknown: ${reason}`);
const { tested, wrong, unknown } = checker.counts;
process.exitCode = wrong === 0 && tested > 0 && tested >= unknown ? 0 : 1;
