// Checks Alive2's source and target pairs, and compares each verdict with the one that Alive2 expects.
// Usage: tsx scripts/checks/refinement-pairs.ts [EVERY_NTH] [--verbose]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type IRFunction, ParseError, parseModule, verifyModule } from "sandbox-ir";
import { checkRefinement, formatVerdict, type Verdict } from "sandbox-ir/check";
import { formatCounts } from "./support.js";

const ARCHIVE = fileURLToPath(new URL("../../../shared/refinement/pairs.tar.xz", import.meta.url));
/** For each of Alive2's verdicts: the one that we must reach on a share of the pairs, and the one that we may never give. */
const GROUPS = [
  { expected: "wrong", goal: "wrong", least: 0.65, never: "proved" },
  { expected: "correct", goal: "proved", least: 0.35, never: "wrong" },
] as const;

async function verdictOf(path: string): Promise<Verdict> {
  try {
    const module = parseModule(readFileSync(path), { fileName: path });
    const problem = verifyModule(module).find(({ severity }) => severity === "error");
    if (problem !== undefined) return { verdict: "unknown", reason: `invalid: ${problem.message}` };
    return await checkRefinement(module.getFunction("src") as IRFunction, module.getFunction("tgt") as IRFunction);
  } catch (error) {
    if (error instanceof ParseError) return { verdict: "unknown", reason: `unreadable: ${error.message}` };
    throw error;
  }
}

const stride = Number(process.argv.slice(2).find((arg) => /^\d+$/.test(arg)) ?? 1);
const folder = mkdtempSync(join(tmpdir(), "refinement-"));
try {
  execFileSync("tar", ["xf", ARCHIVE, "-C", folder]);
  for (const { expected, goal, least, never } of GROUPS) {
    const files = readdirSync(join(folder, expected))
      .sort()
      .filter((_, i) => i % stride === 0);
    const counts = { proved: 0, tested: 0, wrong: 0, unknown: 0 };
    for (const file of files) {
      const name = `${expected}/${file}`;
      const result = await verdictOf(join(folder, name));
      counts[result.verdict]++;
      if (result.verdict === never) process.exitCode = 1;
      if (result.verdict === never || (result.verdict !== goal && process.argv.includes("--verbose")))
        console.log(`${name}: ${formatVerdict(result)}`);
    }
    const share = counts[goal] / files.length;
    console.log(`${files.length} ${expected} pairs: ${formatCounts(counts)}; ${(100 * share).toFixed(1)}% ${goal}`);
    // A slice is too small for its shares to mean much.
    if (files.length === 0 || share < (stride === 1 ? least : least / 2)) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
