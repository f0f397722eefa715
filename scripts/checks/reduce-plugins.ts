// Usage: tsx scripts/checks/reduce-plugins.ts FILE [COUNT]
//
// Reduces FILE (the corpus's stb_image.O2.ll) for each of the first COUNT planted bugs. Each must leave, within
// a minute of CPU time, one pass and at most 30 instructions, on which `opt` still fails.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseModule } from "sandbox-ir";
import { ROOT } from "../bundle.js";
import { instructionCount, temporaryBuild, usage } from "./support.js";

const MAX_INSTRUCTIONS = 30;
const MAX_SECONDS = 60;
const BUGS = [
  { pass: "planted-throw", flags: [] },
  { pass: "planted-hoist", flags: ["-verify-each"] },
  { pass: "planted-vectorize", flags: ["-check-each"] },
];

const [file, count = BUGS.length] = process.argv.slice(2);
if (file === undefined || !(Number(count) > 0)) usage("reduce-plugins.ts FILE [COUNT]");

const build = await temporaryBuild();
// Plug-ins import `sandbox-ir`, which must lead to this build.
const manifest = readFileSync(join(ROOT, "package.json"), "utf8");
writeFileSync(join(build, "package.json"), manifest.replaceAll("./dist/", "./"));
const plugin = `-load-pass-plugin=${join(ROOT, "scripts/checks/planted-bugs.ts")}`;
const REPORT_CPU = `import { isMainThread } from "node:worker_threads"; import { writeSync } from "node:fs";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.cpuUsage())));`;

function sandboxIR(...args: string[]): { status: number | null; stderr: string; seconds: number } {
  const hook = `data:text/javascript,${encodeURIComponent(REPORT_CPU)}`;
  const { status, stderr, output } = spawnSync(process.execPath, ["--import", hook, join(build, "cli.cjs"), ...args], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
  const { user, system } = JSON.parse(output[3] ?? "");
  return { status, stderr, seconds: (user + system) / 1e6 };
}

for (const { pass, flags } of BUGS.slice(0, Number(count))) {
  const result = join(build, `${pass}.ll`);
  const run = sandboxIR("reduce", resolve(file), plugin, `-passes=dce,${pass},instcombine`, ...flags, "-o", result);
  if (run.status !== 0) throw new Error(`${pass}: ${run.stderr}`);
  const left = instructionCount(parseModule(readFileSync(result)));
  const again = sandboxIR("opt", result, plugin, `-passes=${pass}`, ...flags, "-disable-output");
  const isAlone = run.stderr.includes(`-passes=${pass} `) && again.status === 1 && again.stderr.includes(`'${pass}'`);
  const isGood = isAlone && left <= MAX_INSTRUCTIONS && run.seconds <= MAX_SECONDS;
  const summary = /reduced .*/.exec(run.stderr)?.[0];
  console.log(`${isGood ? "ok    " : "FAILED"} ${pass}: ${summary}, ${run.seconds.toFixed(1)} s of CPU`);
  if (!isGood) {
    console.log(run.stderr, readFileSync(result, "utf8"));
    process.exitCode = 1;
  }
}
