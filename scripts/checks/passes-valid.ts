// Usage: tsx scripts/checks/passes-valid.ts [--every=N] [--passes=PIPELINE] FOLDER...
//
// Puts every Nth .ll file under the folders through PIPELINE (`strip-optnone,default`). llvm-as must accept
// the result without a new warning, a revert must bring back the text, and a second run must give the same result as the first.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Module, ParseError, parseModule, printModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "1" }, passes: { type: "string", default: "strip-optnone,default" } },
});
if (folders.length === 0 || !/^[1-9]\d*$/.test(values.every)) {
  console.error("usage: passes-valid.ts [--every=N] [--passes=PIPELINE] FOLDER...");
  process.exit(2);
}

/** Of broken debug info llvm-as only warns, so all that it says counts. */
function complaintAbout(input: string): string {
  const { status, stderr } = spawnSync(findTool("llvm-as").path, ["-disable-output"], { input, encoding: "utf8" });
  if (status !== 0) throw new Error(`llvm-as rejected the module: ${stderr}`);
  return stderr;
}

/** Returns whether the passes changed the module. */
function check(module: Module): boolean {
  const before = printModule(module);
  module.context.save();
  runPipeline(module, values.passes);
  const after = printModule(module);
  module.context.revert();
  if (printModule(module) !== before) throw new Error("the revert did not bring back the text");
  const complaint = complaintAbout(after);
  if (complaint !== "" && complaint !== complaintAbout(before)) throw new Error(complaint);
  runPipeline(module, `tr-save,${values.passes},tr-revert`);
  if (printModule(module) !== before) throw new Error("tr-save and tr-revert did not bring back the text");
  runPipeline(module, values.passes);
  if (printModule(module) !== after) throw new Error("another run gave another result");
  return after !== before;
}

const paths = folders.flatMap((folder) => {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ll"));
  return names.sort().map((name) => join(folder, name));
});
const counts = { changed: 0, unchanged: 0, "not parsed": 0, failed: 0 };
for (const path of paths.filter((_, i) => i % Number(values.every) === 0)) {
  try {
    counts[check(parseModule(readFileSync(path))) ? "changed" : "unchanged"]++;
  } catch (error) {
    if (error instanceof ParseError) counts["not parsed"]++;
    else {
      console.log(`FAIL ${path}: ${(error as Error).message.slice(0, 500)}`);
      counts.failed++;
    }
  }
}
console.log(
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(", "),
);
process.exitCode = counts.failed === 0 && counts.changed > 0 ? 0 : 1;
