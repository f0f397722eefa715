// Usage: tsx scripts/checks/corpus.ts CORPUS [SLICE]
//
// Puts the files under CORPUS/real and CORPUS/random (from scripts/corpus/make-corpus) through the built command:
//   llvm-as accepts what `default` makes of each, and a csmith program prints the same under lli;
//   `tr-save,default,tr-revert` prints what no passes print;
//   the same holds with `optnone` removed, and then `default` must change the file.
// SLICE keeps only that many of each folder's smallest files.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { assemble, LLVMError, type LliResult, runLli } from "sandbox-ir/llvm";
import { withoutOptnone } from "../corpus/optnone.js";
import { formatCounts, modulesIn, temporaryBuild, usage } from "./support.js";

const LLI_MILLISECONDS = 10_000;

const [corpus, slice = "Infinity"] = process.argv.slice(2);
if (corpus === undefined || !existsSync(join(corpus, "real")) || !(Number(slice) > 0))
  usage("corpus.ts CORPUS [SLICE], where scripts/corpus/make-corpus has filled CORPUS");

const build = await temporaryBuild();

/** llvm-stress modules are all smaller than csmith's programs, and a slice needs both. */
function filesIn(folder: string): string[] {
  const paths = modulesIn(folder);
  const families = [paths.filter(isProgram), paths.filter((path) => !isProgram(path))];
  return families.flatMap((family) => family.slice(0, Number(slice)));
}

function isProgram(path: string): boolean {
  return basename(path).startsWith("csmith");
}

function opt(input: Buffer, ...flags: string[]): Buffer {
  const args = [join(build, "cli.cjs"), "opt", ...flags];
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
console.log(formatCounts(counts));
process.exitCode = counts.failed === 0 && counts.changed > 0 && counts["ran alike"] > 0 ? 0 : 1;
