// Compares the cycles of an iteration with those that llvm-mca finds in llc's code, for any target.
// It takes the loops of one block, in a file of scalar loops and in LLVM's vectorizations of it.
//
// Usage: tsx scripts/checks/loop-cycles.ts SCALAR.ll CPU [--show]     such as neoverse-n2 or icelake-server

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { costModelFor } from "sandbox-ir/passes";
import { forcedVersions, geomean, kernelsOf } from "./loop-versions.js";

const ITERATIONS = 30;
/** The share of the loops that must be within a factor of 2. */
const REQUIRED_SHARE = 0.9;
/** A label with the name of its block, the lines up to the next label, and a last one that branches back to it. */
const LOOP = /^(\.LBB\w+):\s+(?:#|\/\/) %(\S+)\n((?:\s.*\n)*?\s.*\1\n)/gm;

const [path, cpu, show] = process.argv.slice(2);
if (cpu === undefined) throw new Error("usage: loop-cycles.ts SCALAR.ll CPU [--show]");
const run = (tool: string, args: string[], input: string): string =>
  execFileSync(findTool(tool).path, args, { input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

const scalar = { name: "scalar", text: readFileSync(path, "utf8") };
/** By their code, since a loop that was not vectorized is the same in every version. */
const loops = new Map<string, { name: string; cycles: number }>();
for (const version of [scalar, ...forcedVersions(scalar.text)]) {
  const module = parseModule(version.text);
  const priced = new Map<string, number>();
  for (const fn of kernelsOf(module)) {
    for (const [index, { header, cycles }] of costModelFor(fn).priceOf(fn.blocks).loops.entries()) {
      const isMain = version === scalar || header.name.startsWith("vector.body");
      if (!isMain || !header.successors.includes(header)) continue;
      header.setName(`${fn.name}.${index}.${version.name}`);
      priced.set(header.name, cycles);
    }
  }
  for (const [, label, name, code] of run("llc", ["-O2"], `${module}`).matchAll(LOOP)) {
    const cycles = priced.get(name);
    const body = code.replaceAll(label, "top").replace(/[ \t]+(# |\/\/).*/g, "");
    if (cycles !== undefined) loops.set(body, { name, cycles });
  }
}

const regions = [...loops.keys()].map((code) => `# LLVM-MCA-BEGIN\n${code}# LLVM-MCA-END\n`).join("");
const triple = parseModule(scalar.text).targetTriple;
const flags = [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-iterations=${ITERATIONS}`, "-all-views=false", "-summary-view"];
const totals = [...run("llvm-mca", flags, regions).matchAll(/Total Cycles:\s+(\d+)/g)].map(([, total]) =>
  Number(total),
);
const ratios = [...loops.values()].map(({ name, cycles }, index) => {
  const theirs = totals[index] / ITERATIONS;
  if (show && (cycles > 1.5 * theirs || theirs > 1.5 * cycles))
    console.log(`  ${name}: ours ${cycles.toFixed(1)}, llvm-mca ${theirs.toFixed(1)}`);
  return cycles / theirs;
});
const within = (factor: number): number => ratios.filter((ratio) => ratio <= factor && ratio >= 1 / factor).length;
console.log(
  `of ${ratios.length} loops, ${within(1.5)} are within 1.5 of llvm-mca and ${within(2)} within 2; ours are ${geomean(ratios).toFixed(2)} times its cycles`,
);
if (ratios.length === 0 || within(2) < REQUIRED_SHARE * ratios.length) process.exitCode = 1;
