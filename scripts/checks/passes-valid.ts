// Usage: tsx scripts/checks/passes-valid.ts [--every=N] [--passes=PIPELINE] FOLDER...
//
// Puts every Nth .ll file under the folders through PIPELINE (`strip-optnone,default`). llvm-as must accept
// the result without a new warning, a revert must bring back the text, and a second run must give the same
// result as the first.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Module, ParseError, parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { assemblerWarnings, formatCounts, modulesIn, usage } from "./support.js";

/** A few of LLVM's tests use syntax that we refuse. More would leave the passes unchecked. */
const MAX_UNPARSED_SHARE = 0.02;

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "1" }, passes: { type: "string", default: "strip-optnone,default" } },
});
if (folders.length === 0 || !/^[1-9]\d*$/.test(values.every))
  usage("passes-valid.ts [--every=N] [--passes=PIPELINE] FOLDER...");

/** New metadata renumbers the nodes that an old warning names. */
const warningsAbout = (text: string): string => assemblerWarnings(text).replace(/!\d+/g, "!N");

/** Returns whether the passes changed the module. */
function check(module: Module): boolean {
  const before = printModule(module);
  module.context.save();
  runPipeline(module, values.passes);
  const after = printModule(module);
  module.context.revert();
  if (printModule(module) !== before) throw new Error("the revert did not bring back the text");
  const warnings = warningsAbout(after);
  if (warnings !== "" && warnings !== warningsAbout(before)) throw new Error(warnings);
  runPipeline(module, `tr-save,${values.passes},tr-revert`);
  if (printModule(module) !== before) throw new Error("tr-save and tr-revert did not bring back the text");
  runPipeline(module, values.passes);
  if (printModule(module) !== after) throw new Error("another run gave another result");
  return after !== before;
}

const paths = folders.flatMap(modulesIn);
const counts = { changed: 0, unchanged: 0, "not parsed": 0, failed: 0 };
for (const path of paths.filter((_, i) => i % Number(values.every) === 0)) {
  try {
    counts[check(parseModule(readFileSync(path), { onWarning: () => {} })) ? "changed" : "unchanged"]++;
  } catch (error) {
    if (error instanceof ParseError) counts["not parsed"]++;
    else {
      console.log(`FAIL ${path}: ${(error as Error).message.slice(0, 500)}`);
      counts.failed++;
    }
  }
}
console.log(formatCounts(counts));
const mostParsed = counts["not parsed"] <= MAX_UNPARSED_SHARE * (counts.changed + counts.unchanged);
process.exitCode = counts.failed === 0 && counts.changed > 0 && mostParsed ? 0 : 1;
