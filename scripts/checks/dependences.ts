// Usage: tsx scripts/checks/dependences.ts random|csmith [COUNT] [FIRST_SEED]
//
// Compares the strides, dependences, safe widths and run-time checks that `dependences` claims with the accesses
// that the interpreter makes, on random loops and nests or on csmith programs at -O2.

import { readFileSync } from "node:fs";
import { CallBase, type IRFunction } from "sandbox-ir";
import { loopInfo } from "sandbox-ir/passes";
import { type Traced, traceDependences } from "../../test/support/dependence-trace.js";
import { randomLoops } from "../../test/support/random-loops.js";
import { expectedOutput, pathOf } from "../csmith-programs.js";

/** A longer run is cut short. */
const MAX_STEPS = 300_000;

const [source, count = "300", first = "1"] = process.argv.slice(2);
if (source !== "random" && source !== "csmith") {
  console.error("usage: tsx scripts/checks/dependences.ts random|csmith [COUNT] [FIRST_SEED]");
  process.exit(2);
}

function callsInALoop(fn: IRFunction): boolean {
  const blocks = loopInfo(fn).topLevel.flatMap((loop) => loop.blocks);
  return blocks.some((block) =>
    block.instructions.some((inst) => inst instanceof CallBase && !inst.calledFunction?.isDeclaration),
  );
}

function runOf(seed: number): Traced {
  if (source === "random") return traceDependences(randomLoops(seed), MAX_STEPS, (fn) => fn.name.startsWith("kernel"));
  expectedOutput(seed);
  return traceDependences(readFileSync(pathOf(seed, "O2.ll"), "utf8"), MAX_STEPS, (fn) => !callsInALoop(fn));
}

const total: Record<string, number> = { wrong: 0 };
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const { tally, wrong } = runOf(seed);
  for (const [key, number] of Object.entries(tally)) total[key] = (total[key] ?? 0) + number;
  if (wrong.length > 0) console.log(`seed ${seed}: ${wrong[0]}`);
  total.wrong += wrong.length;
}
console.log(total);
process.exit(total.wrong === 0 && total.overlaps > 0 ? 0 : 1);
