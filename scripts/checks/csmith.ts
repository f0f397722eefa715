// Usage: tsx scripts/checks/csmith.ts [COUNT] [PIPELINE]
//
// Takes the first COUNT (300) csmith programs that lli finishes within two seconds, compiled at -O0 without
// optnone and at -O2. Each must print the same after PIPELINE (`default`) as before. With the default
// pipeline it also counts the instructions that our clean-up passes and LLVM's leave of the -O0 programs.
// Programs and their outputs are kept in the system's temporary folder, under sandbox-ir-csmith.

import { readFileSync } from "node:fs";
import { type Module, parseModule } from "sandbox-ir";
import { runLli, runOpt } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";
import { expectedOutput, LEVELS, pathOf } from "../csmith-programs.js";
import { usage } from "./support.js";

const OUR_CLEAN_UP = Array(3).fill("sroa,early-cse,instcombine,simplifycfg,dce").join();
const LLVM_CLEAN_UP = "-passes=sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,dce";
const MAX_RATIO = 1.15;

const [count = "300", pipeline = "default"] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(count)) usage("csmith.ts [COUNT] [PIPELINE]");

function optimized(path: string, passes: string): Module {
  const module = parseModule(readFileSync(path));
  runPipeline(module, passes);
  return module;
}

const sizeOf = (module: Module): number => module.functions.reduce((sum, fn) => sum + fn.instructions.length, 0);

let [programs, alike, failed, ours, theirs] = [0, 0, 0, 0, 0];
for (let seed = 1; programs < Number(count); seed++) {
  const expected = expectedOutput(seed);
  if (expected === "") continue;
  programs++;
  for (const level of Object.keys(LEVELS)) {
    const path = pathOf(seed, `${level}.ll`);
    try {
      const { stdout, status, signal } = runLli(optimized(path, pipeline), { timeout: 60_000 });
      if (stdout !== expected || status !== 0)
        throw new Error(`it printed "${stdout.trim()}" (${signal ?? status}), not "${expected.trim()}"`);
      alike++;
    } catch (error) {
      console.log(`FAIL ${path}: ${(error as Error).message.slice(0, 1000)}`);
      failed++;
    }
  }
  if (pipeline !== "default") continue;
  ours += sizeOf(optimized(pathOf(seed, "O0.ll"), OUR_CLEAN_UP));
  theirs += sizeOf(runOpt(readFileSync(pathOf(seed, "O0.ll")), [LLVM_CLEAN_UP]));
}
console.log(`${programs} programs: ${alike} runs alike, ${failed} failed`);
if (theirs > 0)
  console.log(
    `instructions left: ${ours} against LLVM's ${theirs}, ratio ${(ours / theirs).toFixed(3)} (at most ${MAX_RATIO})`,
  );
process.exitCode = failed === 0 && ours <= MAX_RATIO * theirs ? 0 : 1;
