// Usage: [BENCH_NODE=PATH] pnpm bench [core | NAME...]
// Measures the built package and prints a Markdown table. Exits with 1 if a benchmark could not run.

import { cpus } from "node:os";
import { NODE, run } from "./processes.js";
import { BENCHMARKS, CORE, type Row } from "./rows.js";

const WIDTHS = [50, 13, 22, 7];

function printCells(cells: readonly string[]): void {
  console.log(
    `| ${cells.map((cell, i) => (i === 0 ? cell.padEnd(WIDTHS[i]) : cell.padStart(WIDTHS[i]))).join(" | ")} |`,
  );
}

function printRow({ work, unit, figures: [ours, theirs], beside }: Row): void {
  const ratio = `${(ours / theirs).toFixed(2)}×`;
  printCells([work, `${ours.toFixed(0)} ${unit}`, `${beside}: ${theirs.toFixed(0)} ${unit}`, ratio]);
}

const asked = process.argv.slice(2).flatMap((name) => (name === "core" ? Object.keys(CORE) : name));
const unknown = asked.find((name) => !BENCHMARKS.has(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: core, ${[...BENCHMARKS.keys()].join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${run([NODE, "--version"]).stdout.trim()} on ${cpus().length} × ${cpus()[0].model}\n`);
printCells(["Work", "Ours", "Beside", "Ratio"]);
printCells(WIDTHS.map((width, i) => (i === 0 ? "-" : ":").padStart(width, "-")));
for (const [name, benchmark] of BENCHMARKS) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  try {
    for (const row of benchmark()) printRow(row);
  } catch (error) {
    console.error(`${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
