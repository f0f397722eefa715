// Usage: tsx scripts/checks/corpus.ts CORPUS [SLICE]
//
// Puts the files under CORPUS/real and CORPUS/random (from scripts/corpus/make-corpus) through the built command:
//   llvm-as accepts what `default` makes of each, and a csmith program prints the same under lli;
//   `tr-save,default,tr-revert` prints what no passes print;
//   the same holds with `optnone` removed, and then `default` must change the file.
// SLICE keeps only that many of each folder's smallest files.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { assemble, LLVMError, type LliResult, runLli } from "sandbox-ir/llvm";
import { bundle, ROOT } from "../bundle.js";
import { withoutOptnone } from "../corpus/optnone.js";

const LLI_MILLISECONDS = 10_000;
/** Inside the project, so that the bundle finds its dependencies, and apart from dist/, which may be in use. */
const BUILD = join(ROOT, "node_modules/.cache", `corpus-check-${process.pid}`);

const [corpus, slice = "Infinity"] = process.argv.slice(2);
if (corpus === undefined || !existsSync(join(corpus, "real")) || !(Number(slice) > 0)) {
  console.error("usage: corpus.ts CORPUS [SLICE], where scripts/corpus/make-corpus has filled CORPUS");
  process.exit(2);
}

function filesIn(folder: string): string[] {
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(".ll") ? join(folder, name) : []));
  // llvm-stress modules are all smaller than csmith's, and a slice needs both.
  const families = [true, false].map((csmith) => paths.filter((path) => isProgram(path) === csmith));
  return families.flatMap((family) =>
    family.sort((a, b) => statSync(a).size - statSync(b).size).slice(0, Number(slice)),
  );
}

function isProgram(path: string): boolean {
  return basename(path).startsWith("csmith");
}

function opt(input: Buffer, ...flags: string[]): Buffer {
  const args = [join(BUILD, "main.js"), "opt", ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`opt ${flags.join(" ")} failed: ${stderr.subarray(0, 1000)}`);
  return stdout;
}

/** Null for a program that does not end, as some of csmith's do not. */
function behaviourOf(text: Buffer): LliResult | null {
  try {
    return runLli(text, { timeout: LLI_MILLISECONDS });
  } catch (error) {
    if (error instanceof LLVMError && error.kind === "timeout") return null;
    throw error;
  }
}

const counts = { passed: 0, failed: 0, changed: 0, "ran alike": 0, "do not end": 0 };

function check(input: Buffer, { runs, mustChange }: { runs: boolean; mustChange: boolean }): void {
  const untouched = opt(input);
  const optimized = opt(input, "-passes=default");
  assemble(optimized);
  if (!optimized.equals(untouched)) counts.changed++;
  else if (mustChange) throw new Error("default changed nothing");
  if (!opt(input, "-passes=tr-save,default,tr-revert").equals(untouched))
    throw new Error("tr-save,default,tr-revert changed the text");
  if (!runs) return;
  const before = behaviourOf(input);
  if (before !== null) {
    const after = runLli(optimized, { timeout: 3 * LLI_MILLISECONDS });
    if (after.stdout !== before.stdout || after.status !== before.status)
      throw new Error(
        `it printed ${before.stdout.trim()}, but now ${after.stdout.trim()} (${after.signal ?? after.status})`,
      );
  }
  counts[before === null ? "do not end" : "ran alike"]++;
}

process.on("exit", () => rmSync(BUILD, { recursive: true, force: true }));
await bundle(BUILD);
writeFileSync(join(BUILD, "package.json"), '{ "type": "module" }');
for (const path of ["real", "random"].flatMap((folder) => filesIn(join(corpus, folder)))) {
  const text = readFileSync(path, "latin1");
  for (const variant of new Set([text, withoutOptnone(text)])) {
    try {
      check(Buffer.from(variant, "latin1"), { runs: isProgram(path), mustChange: variant !== text });
      counts.passed++;
    } catch (error) {
      console.log(`FAIL ${path}${variant === text ? "" : " without optnone"}: ${(error as Error).message}`);
      counts.failed++;
    }
  }
}
console.log(
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(", "),
);
process.exitCode = counts.failed === 0 && counts.passed > 0 ? 0 : 1;
