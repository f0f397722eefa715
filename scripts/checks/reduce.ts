// Usage: tsx scripts/checks/reduce.ts CORPUS [COUNT]
//
// Gives the first COUNT tests of reduce-cases.ts to `reduce` and to llvm-reduce. Fails if ours leaves more
// instructions or calls the script more often, or if its result is not interesting or makes llvm-as complain.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { REDUCE_CASES } from "./reduce-cases.js";
import { assemblerWarnings, instructionCount, temporaryBuild, usage } from "./support.js";

const [corpus, count = REDUCE_CASES.length] = process.argv.slice(2);
if (corpus === undefined || !(Number(count) > 0)) usage("reduce.ts CORPUS [COUNT]");

const build = await temporaryBuild();
const [script, tally, result] = ["test.sh", "calls", "result.ll"].map((name) => join(build, name));
const env = { ...process.env, TALLY: tally, OPT: findTool("opt").path, LLC: findTool("llc").path };

function measure(program: string, ...args: string[]): { calls: number; instructions: number } {
  writeFileSync(tally, "");
  execFileSync(program, [...args, `--test=${script}`, "-o", result], { env, stdio: "ignore" });
  // llvm-reduce may remove the flag that debug info needs.
  const module = parseModule(readFileSync(result), { onWarning: () => {} });
  return { calls: statSync(tally).size, instructions: instructionCount(module) };
}

for (const { name, file, script: body } of REDUCE_CASES.slice(0, Number(count))) {
  writeFileSync(script, `#!/bin/sh\necho >> "$TALLY"\n${body}\n`, { mode: 0o755 });
  const input = join(corpus, "real", file);
  const theirs = measure(findTool("llvm-reduce").path, input);
  const ours = measure(process.execPath, join(build, "cli.cjs"), "reduce", input);
  const isSound =
    spawnSync(script, [result], { env }).status === 0 && assemblerWarnings(readFileSync(result, "utf8")) === "";
  const isGood = isSound && ours.instructions <= theirs.instructions && ours.calls <= theirs.calls;
  const figures = `${ours.instructions} instructions (${theirs.instructions}), ${ours.calls} calls (${theirs.calls})`;
  console.log(`${isGood ? "ok    " : "FAILED"} ${file}, ${name}: ${figures}`);
  if (!isGood) process.exitCode = 1;
}
