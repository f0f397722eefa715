// Usage: tsx scripts/checks/csmith.ts [COUNT] [PIPELINE]
//
// Takes the first COUNT (300) csmith programs that lli finishes within two seconds, compiled at -O0 without
// optnone and at -O2. Each must print the same after PIPELINE (`default`) as before. With the default
// pipeline it also counts the instructions that our clean-up passes and LLVM's leave of the -O0 programs.
// Programs and their outputs are kept in the system's temporary folder, under sandbox-ir-csmith.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Module, parseModule } from "sandbox-ir";
import { findTool, LLVMError, runLli, runOpt } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";

const CACHE = join(tmpdir(), "sandbox-ir-csmith");
const LEVELS = { O0: ["-O0", "-Xclang", "-disable-O0-optnone"], O2: ["-O2"] };
const OUR_CLEAN_UP = Array(3).fill("sroa,early-cse,instcombine,simplifycfg,dce").join();
const LLVM_CLEAN_UP = "-passes=sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,dce";
const MAX_RATIO = 1.15;

const [count = "300", pipeline = "default"] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(count)) {
  console.error("usage: csmith.ts [COUNT] [PIPELINE]");
  process.exit(2);
}

const pathOf = (seed: number, suffix: string): string => join(CACHE, `${seed}.${suffix}`);

/** What a seed's program prints. It is empty if the program takes too long. */
function expectedOutput(seed: number): string {
  if (existsSync(pathOf(seed, "out"))) return readFileSync(pathOf(seed, "out"), "utf8");
  const source = pathOf(seed, "c");
  execFileSync("csmith", ["--seed", String(seed), "--output", source], { cwd: CACHE });
  for (const [level, flags] of Object.entries(LEVELS)) {
    const output = pathOf(seed, `${level}.ll`);
    execFileSync(findTool("clang").path, [
      "-S",
      "-emit-llvm",
      "-w",
      "-I/usr/include/csmith",
      ...flags,
      source,
      "-o",
      output,
    ]);
  }
  rmSync(source);
  let printed = "";
  try {
    printed = runLli(readFileSync(pathOf(seed, "O0.ll")), { timeout: 2000 }).stdout;
  } catch (error) {
    if (!(error instanceof LLVMError && error.kind === "timeout")) throw error;
  }
  writeFileSync(pathOf(seed, "out"), printed);
  return printed;
}

function optimized(path: string, passes: string): Module {
  const module = parseModule(readFileSync(path));
  runPipeline(module, passes);
  return module;
}

const sizeOf = (module: Module): number => module.functions.reduce((sum, fn) => sum + fn.instructions.length, 0);

mkdirSync(CACHE, { recursive: true });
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
