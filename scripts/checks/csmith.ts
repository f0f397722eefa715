// Usage: tsx scripts/checks/csmith.ts [--levels=O0,O2] [--spread] [COUNT] [PIPELINE...]
//
// Takes the first COUNT (300) csmith programs that lli finishes within two seconds, compiled at -O0 without
// optnone and at -O2. Each must print the same after each PIPELINE as before, and a revert must bring back its text.
// With --spread the pipelines take turns, so that each program goes through one of them.
// Without a pipeline it runs `default`, and also counts the instructions that our clean-up passes and LLVM's leave
// of the -O0 programs. Programs and their outputs are kept in the system's temporary folder, under sandbox-ir-csmith.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Module, parseModule, printModule } from "sandbox-ir";
import { findTool, runOpt } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";
import { expectedOutput, LEVELS, pathOf } from "../csmith-programs.js";
import { formatCounts, usage } from "./support.js";

const OUR_CLEAN_UP = Array(3).fill("sroa,early-cse,instcombine,simplifycfg,dce").join();
const LLVM_CLEAN_UP = "-passes=sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,dce";
const MAX_RATIO = 1.15;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { levels: { type: "string", default: Object.keys(LEVELS).join() }, spread: { type: "boolean" } },
});
const [count = "300", ...given] = positionals;
const levels = values.levels.split(",");
if (!/^[1-9]\d*$/.test(count) || !levels.every((level) => level in LEVELS))
  usage("csmith.ts [--levels=O0,O2] [--spread] [COUNT] [PIPELINE...]");

const tallies = new Map(
  (given.length > 0 ? given : ["default"]).map((each) => [each, { alike: 0, unchanged: 0, failed: 0 }]),
);

/** Leaves the module as it was. Returns whether the pipeline changed it. */
function check(module: Module, text: string, pipeline: string, expected: string): boolean {
  const result = module.context.transaction((tx) => {
    runPipeline(module, pipeline);
    const printed = printModule(module);
    tx.revert();
    return printed;
  });
  if (printModule(module) !== text) throw new Error("the revert did not bring back the text");
  if (result === text) return false;
  // At -O0, lli compiles much sooner.
  const { stdout, status, signal } = spawnSync(findTool("lli").path, ["-O0"], {
    input: result,
    encoding: "utf8",
    timeout: 120_000,
  });
  if (stdout !== expected || status !== 0)
    throw new Error(`it printed "${stdout.trim()}" (${signal ?? status}), not "${expected.trim()}"`);
  return true;
}

const sizeOf = (module: Module): number => module.functions.reduce((sum, fn) => sum + fn.instructions.length, 0);

let [programs, ours, theirs] = [0, 0, 0];
for (let seed = 1; programs < Number(count); seed++) {
  const expected = expectedOutput(seed);
  if (expected === "") continue;
  programs++;
  for (const level of levels) {
    const path = pathOf(seed, `${level}.ll`);
    const module = parseModule(readFileSync(path));
    const text = printModule(module);
    const turn = values.spread ? [[...tallies][programs % tallies.size]] : tallies;
    for (const [pipeline, tally] of turn) {
      try {
        tally[check(module, text, pipeline, expected) ? "alike" : "unchanged"]++;
      } catch (error) {
        console.log(`FAIL ${path} after ${pipeline}: ${(error as Error).message.slice(0, 1000)}`);
        tally.failed++;
      }
    }
    if (given.length > 0 || level !== "O0") continue;
    runPipeline(module, OUR_CLEAN_UP);
    ours += sizeOf(module);
    theirs += sizeOf(runOpt(text, [LLVM_CLEAN_UP]));
  }
}
for (const [pipeline, tally] of tallies) {
  const runs = tally.alike + tally.unchanged + tally.failed;
  console.log(`${runs / levels.length} programs after ${pipeline}: ${formatCounts(tally)}`);
}
if (theirs > 0)
  console.log(
    `instructions left: ${ours} against LLVM's ${theirs}, ratio ${(ours / theirs).toFixed(3)} (at most ${MAX_RATIO})`,
  );
const allPassed = [...tallies.values()].every(({ alike, failed }) => alike > 0 && failed === 0);
process.exitCode = allPassed && ours <= MAX_RATIO * theirs ? 0 : 1;
