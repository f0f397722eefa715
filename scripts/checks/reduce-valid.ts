// Usage: tsx scripts/checks/reduce-valid.ts FOLDER [COUNT]
//
// Reduces COUNT valid modules, spread over those under FOLDER, while they keep the opcodes of two of their instructions.
// Fails if `reduce` throws or does not end, or if llvm-as objects to a result or to every tenth candidate.

import { readFileSync } from "node:fs";
import { type Module, parseModule, verifyModule } from "sandbox-ir";
import { reduce } from "sandbox-ir/reduce";
import { assemblerWarnings, formatCounts, modulesIn, usage } from "./support.js";

const MAX_TESTS = 2000;

const [folder, count = "100"] = process.argv.slice(2);
if (folder === undefined || !(Number(count) > 0)) usage("reduce-valid.ts FOLDER [COUNT]");

const opcodesOf = (module: Module): string[] =>
  module.functions.flatMap((fn) => fn.instructions.map(({ opcode }) => opcode));

function readValid(path: string): Module | null {
  try {
    const module = parseModule(readFileSync(path), { onWarning: () => {} });
    return verifyModule(module).length === 0 && assemblerWarnings(`${module}`) === "" ? module : null;
  } catch {
    return null;
  }
}

function requireAccepted(text: string): void {
  const warnings = assemblerWarnings(text);
  if (warnings !== "") throw new Error(warnings);
}

async function check(module: Module): Promise<number> {
  const opcodes = opcodesOf(module);
  const wanted = [1 / 3, 2 / 3].flatMap((share) => opcodes[Math.floor(share * opcodes.length)] ?? []);
  let tests = 0;
  const { text, instructions } = await reduce(module, (candidate, text) => {
    if (++tests > MAX_TESTS) throw new Error("it does not end");
    if (tests % 10 === 0) requireAccepted(text);
    const left = opcodesOf(candidate);
    return wanted.every((opcode) => left.includes(opcode));
  });
  requireAccepted(text);
  return instructions;
}

const paths = modulesIn(folder);
const stride = Math.ceil(paths.length / Number(count));
const counts = { reduced: 0, skipped: 0, failed: 0 };
let largest = { instructions: -1, path: "" };
for (const path of paths.filter((_, i) => i % stride === 0)) {
  const module = readValid(path);
  if (module === null) {
    counts.skipped++;
    continue;
  }
  try {
    const instructions = await check(module);
    if (instructions > largest.instructions) largest = { instructions, path };
    counts.reduced++;
  } catch (error) {
    console.log(`${path}: ${error}`);
    counts.failed++;
  }
}
console.log(
  `${formatCounts(counts)}; the most that is left is ${largest.instructions} instructions, of ${largest.path}`,
);
process.exitCode = counts.failed > 0 || counts.reduced === 0 ? 1 : 0;
