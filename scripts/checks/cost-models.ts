// Compares the built-in cost models with the code that llc makes, as llvm-mca times it, and with
// opt's own cost model. Usage: tsx scripts/checks/cost-models.ts [--all]

import { execFileSync, spawnSync } from "node:child_process";
import { parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { costModelFor } from "sandbox-ir/passes";
import { costCases } from "./cost-cases.js";

const TARGETS = [
  { triple: "x86_64-linux-gnu", cpu: "x86-64", timedOn: "icelake-server", bits: 128 },
  { triple: "x86_64-linux-gnu", cpu: "x86-64-v3", timedOn: "icelake-server", bits: 256 },
  { triple: "aarch64-linux-gnu", cpu: "generic", timedOn: "neoverse-n2", bits: 128 },
];
const REQUIRED_SHARE = 0.95;
/** Copies between registers and loads of constants are renamed away or hoisted in real code. */
const INCIDENTAL =
  /^(retq?|vzeroupper|adrp|movi|ldr)\b|^v?mov(dqa|ap[sd])\s|^mov\s+v\d+\.16b|^v?p?broadcast\w+\s+\.LCPI/;

const agrees = (a: number, b: number): boolean => Math.abs(a - b) <= 1 || (a <= 2 * b && b <= 2 * a);
const run = (tool: string, args: string[], input: string): string =>
  execFileSync(findTool(tool).path, args, { input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

/** For each function, its number of instructions or twice its reciprocal throughput, whichever is more. */
function machineCosts(text: string, triple: string, timedOn: string): Map<number, number> {
  const bodies = new Map<number, string[]>();
  for (const [, index, code] of run("llc", ["-O2"], text).matchAll(/^f(\d+):.*\n([\s\S]*?)^\.Lfunc_end/gm)) {
    const lines = code.split("\n").map((line) => line.trim());
    // A call or a branch has no fixed cost.
    if (lines.some((line) => /^(call|j\w+|bl?|b\.\w+|[ct]bn?z)q?\s/.test(line))) continue;
    const instructions = lines.filter((line) => /^[a-z]/.test(line) && !INCIDENTAL.test(line));
    if (instructions.length > 0) bodies.set(Number(index), instructions);
  }
  const regions = [...bodies.values()].map((lines) => `# LLVM-MCA-BEGIN\n${lines.join("\n")}\n# LLVM-MCA-END\n`);
  const flags = [`-mtriple=${triple}`, `-mcpu=${timedOn}`, "-iterations=1", "-all-views=false", "-summary-view"];
  const times = [...run("llvm-mca", flags, regions.join("")).matchAll(/Block RThroughput: ([\d.]+)/g)];
  return new Map([...bodies].map(([index, lines], i) => [index, Math.max(lines.length, 2 * Number(times[i][1]))]));
}

function optCosts(text: string): number[] {
  const { stderr } = spawnSync(findTool("opt").path, ["-disable-output", "-passes=print<cost-model>"], {
    input: text,
    encoding: "utf8",
  });
  const sum = (report: string): number =>
    [...report.matchAll(/cost of (\d+) for instruction:\s+%/g)].reduce((total, [, cost]) => total + Number(cost), 0);
  return stderr.split("Printing analysis").slice(1).map(sum);
}

for (const { triple, cpu, timedOn, bits } of TARGETS) {
  const cases = costCases(bits);
  const definitions = cases.map(
    ({ input, output, body }, i) =>
      `define ${output} @f${i}(${input} %a, ${input} %b, ${input} %c) nounwind "target-cpu"="${cpu}" {\n${body}\nret ${output} %r\n}\n`,
  );
  // opt declares the intrinsics.
  const text = run("opt", ["-S"], `target triple = "${triple}"\n${definitions.join("")}`);
  const functions = parseModule(text).functions.filter((fn) => !fn.isDeclaration);
  const model = costModelFor(functions[0]);
  const ours = functions.map((fn) =>
    fn.instructions.slice(0, -1).reduce((sum, inst) => sum + model.instructionCost(inst), 0),
  );
  const machine = [...machineCosts(text, triple, timedOn)];
  const opt = optCosts(text);

  const shown = machine.filter(([i, cost]) => process.argv.includes("--all") || !agrees(ours[i], cost));
  for (const [i, cost] of shown) console.log(`  ${cases[i].name}: ours ${ours[i]}, llvm-mca ${cost}, opt ${opt[i]}`);
  const withMachine = machine.filter(([i, cost]) => agrees(ours[i], cost)).length;
  const withOpt = opt.filter((cost, i) => agrees(ours[i], cost)).length;
  console.log(
    `${model.name}: agrees with llvm-mca on ${withMachine} of ${machine.length}, with opt on ${withOpt} of ${opt.length}`,
  );
  if (machine.length === 0 || withMachine < REQUIRED_SHARE * machine.length) process.exitCode = 1;
}
