// Holds the parser, printer and verifier to least scores against LLVM.
// Usage: tsx scripts/checks/fidelity.ts SHARED [CORPUS...]
//
// SHARED has the scorer (corpus/fidelity.mjs), cases/ and LLVM's own tests (conformance/), which are not
// part of this project. Each CORPUS is a file or folder from scripts/corpus/make-corpus.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { temporaryBuild, usage } from "./support.js";

const [shared = "", ...corpus] = process.argv.slice(2);
const scorer = join(shared, "corpus/fidelity.mjs");
if (!existsSync(scorer)) usage("fidelity.ts SHARED [CORPUS...], where SHARED has corpus/fidelity.mjs");

const work = await temporaryBuild();

/** `floors` are the least shares, in percent, of the scores on the scorer's last line. */
function hold(name: string, args: readonly string[], floors: Readonly<Record<string, number>>): void {
  const options = { encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [scorer, "--module", join(work, "index.js"), ...args],
    options,
  );
  const totals = stdout.trimEnd().split("\n").at(-1) ?? "";
  const reached = Object.entries(floors).every(([score, floor]) => {
    const [, count, total] = new RegExp(`${score} (\\d+)/(\\d+)`).exec(totals) ?? [];
    return (100 * Number(count)) / Number(total) >= floor;
  });
  const held = reached && !/crashed [1-9]/.test(totals);
  console.log(held ? `${name}: ${totals}` : `FAIL ${name}, which needs ${JSON.stringify(floors)}:\n${stdout}${stderr}`);
  if (!held) process.exitCode = 1;
}

for (const part of ["valid", "invalid"])
  execFileSync("tar", ["-xf", join(shared, `conformance/${part}.tar.xz`), "-C", work]);

hold("valid cases and corpus", [join(shared, "cases/text"), ...corpus], { exact: 100, same: 100 });
hold("invalid cases", ["--invalid", join(shared, "cases/invalid")], { rejected: 100 });
hold("LLVM's valid tests", [join(work, "valid")], { exact: 99.5, same: 99 });
hold("LLVM's invalid tests", ["--invalid", join(work, "invalid")], { rejected: 90 });
