// Usage: tsx scripts/checks/analyses.ts FOLDER [SLICE]
//
// Compares alias answers and trip counts with opt's, on the .ll files in FOLDER, and fails on a contradiction.
// SLICE keeps only that many of the smallest files.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { type IRFunction, LoadInst, parseModule, StoreInst } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { aliasAnalysis, loopInfo, type MemoryLocation, memoryLocation, tripCount } from "sandbox-ir/passes";
import { modulesIn, usage } from "./support.js";

/** opt prints an answer for every pair of accesses, so larger functions are left out. */
const MAX_ACCESSES = 40;
const THEIR_ANSWER = /^ {2}(No|May|Partial|Must)Alias(?: \(off -?\d+\))?:\t(.*\* [%@]\S+), (.*\* [%@]\S+)$/gm;

const [folder, slice = "Infinity"] = process.argv.slice(2);
if (folder === undefined) usage("tsx scripts/checks/analyses.ts FOLDER [SLICE]");
const tally = { pairs: 0, theyProve: 0, bothProve: 0, onlyWeProve: 0, theyCount: 0, bothCount: 0, contradictions: 0 };

function contradiction(fn: IRFunction, what: string): void {
  tally.contradictions++;
  console.log(`${fn.parent?.sourceFileName}: ${fn.ref}: ${what}`);
}

/** Under the names that opt gives them, and without their metadata, which opt's evaluator ignores too. */
function locationsIn(fn: IRFunction): Map<string, MemoryLocation> {
  const accesses = fn.instructions.filter((inst) => inst instanceof LoadInst || inst instanceof StoreInst);
  return new Map(
    accesses.map((access) => {
      const { pointer, size } = memoryLocation(access);
      return [`${access.accessType}* ${pointer.ref}`, { pointer, size }];
    }),
  );
}

function compareAliases(fn: IRFunction, report: string): void {
  const locations = locationsIn(fn);
  for (const [, theirs, first, second] of report.matchAll(THEIR_ANSWER)) {
    const [a, b] = [locations.get(first), locations.get(second)];
    if (a === undefined || b === undefined) continue;
    const ours = aliasAnalysis(fn).alias(a, b);
    tally.pairs++;
    if (theirs === "No") tally.theyProve++;
    if (ours === "no" && theirs === "No") tally.bothProve++;
    else if (ours === "no" && theirs === "May") tally.onlyWeProve++;
    else if (ours === "no" || (ours !== "may" && theirs === "No"))
      contradiction(fn, `${first}, ${second}: ${ours}, but opt says ${theirs}`);
  }
}

function compareTripCounts(fn: IRFunction, report: string): void {
  const loops = new Map(loopInfo(fn).loops.map((loop) => [loop.header.ref, loop]));
  for (const [, header, bits, taken] of report.matchAll(
    /^Loop (\S+): (?:<multiple exits> )?backedge-taken count is i(\d+) (-?\d+)$/gm,
  )) {
    const loop = loops.get(header);
    const [ours, theirs] = [loop && tripCount(loop), BigInt.asUintN(Number(bits), BigInt(taken)) + 1n];
    tally.theyCount++;
    if (ours === theirs) tally.bothCount++;
    else if (ours !== null) contradiction(fn, `the loop ${header} runs ${ours} times, but opt says ${theirs}`);
  }
}

for (const file of modulesIn(folder).slice(0, Number(slice))) {
  const module = parseModule(readFileSync(file));
  for (const fn of module.functions) {
    fn.removeFnAttr("optnone");
    // opt numbers the whole function each time that it prints an unnamed value.
    for (const value of [...fn.args, ...fn.blocks, ...fn.instructions]) {
      if (value.name === "" && !value.type.isVoid) value.setName(`v${value.id}`);
    }
    if (locationsIn(fn).size <= MAX_ACCESSES) continue;
    // opt skips an optnone function, which may have none of these attributes.
    for (const kind of ["alwaysinline", "optsize", "minsize"] as const) fn.removeFnAttr(kind);
    fn.addFnAttr("noinline");
    fn.addFnAttr("optnone");
  }
  const opt = (...flags: string[]): string => {
    const { status, stderr } = spawnSync(findTool("opt").path, ["-disable-output", "-disable-verify", ...flags], {
      input: `${module}`,
      encoding: "utf8",
      maxBuffer: 1 << 29,
    });
    if (status !== 0) throw new Error(`opt failed on ${file}: ${stderr}`);
    return stderr;
  };
  const compare = (output: string, heading: RegExp, check: typeof compareAliases): void => {
    const parts = output.split(heading);
    for (let i = 1; i < parts.length; i += 2) {
      const fn = module.getFunction(parts[i]);
      if (fn !== null) check(fn, parts[i + 1]);
    }
  };
  compare(
    opt(
      "-aa-pipeline=basic-aa",
      "-passes=aa-eval",
      ...["no", "may", "partial", "must"].map((kind) => `-print-${kind}-aliases`),
    ),
    /^Function: (\S+): .*$/m,
    compareAliases,
  );
  compare(
    opt("-passes=print<scalar-evolution>"),
    /^Determining loop execution counts for: @(\S+)$/m,
    compareTripCounts,
  );
}

console.log(
  `alias: ${tally.pairs} pairs; of the ${tally.theyProve} that opt tells apart, so do we ${tally.bothProve}; ${tally.onlyWeProve} only we do`,
);
console.log(`trip counts: of the ${tally.theyCount} constants that opt finds, we find ${tally.bothCount}`);
console.log(`${tally.contradictions} contradictions`);
process.exitCode = tally.contradictions > 0 || tally.bothProve === 0 ? 1 : 0;
