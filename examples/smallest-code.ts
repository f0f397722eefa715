// Usage: tsx examples/smallest-code.ts INPUT OUTPUT
//
// Makes object code that is smaller than that of `opt -Oz`, and never larger. No one pipeline suits every function,
// so each gets the sequence of passes, LLVM's or ours, that `llc` turns into the fewest bytes.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Module } from "sandbox-ir";
import { assemble, findTool, llcSize, llvmPass, readModule, runOpt, writeModule } from "sandbox-ir/llvm";
import { PassRegistry, search } from "sandbox-ir/passes";

/**
 * A search of one function cannot see what pays only in the whole module, such as dropping an argument or inlining a
 * function's last call. So it starts from the best of these. Nor could it undo unrolling, which only the first does.
 */
const STARTS = [
  "default<Oz>",
  "thinlto-pre-link<Oz>",
  "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>),ipsccp,globalopt,deadargelim,globaldce,constmerge",
];

const MOVES = [
  "llvm(thinlto-pre-link<Oz>)",
  "llvm(gvn-hoist,simplifycfg<sink-common-insts;hoist-common-insts>,instcombine)",
  "llvm(scalarizer<load-store>,instcombine)",
  "llvm(lower-switch,simplifycfg)",
  "llvm(reassociate,early-cse<memssa>)",
  "llvm(sink,loop(indvars))",
  "loop-reroll,dce",
  "instcombine,early-cse,simplifycfg,dce",
];

/** Each of LLVM's moves starts a process, which a tiny function does not repay. */
const MIN_INSTRUCTIONS = 16;

/** The code and data of a whole object file, with the padding and the shared data that no function's cost has. */
export function objectSize(module: Module): number {
  const run = (name: string, args: string[], input: Uint8Array): Buffer =>
    execFileSync(findTool(name).path, args, { input, maxBuffer: Number.POSITIVE_INFINITY });
  const model = module.getModuleFlag("PIC Level") === null ? [] : ["-relocation-model=pic"];
  const table = run("llvm-size", ["--format=berkeley", "-"], run("llc", ["-filetype=obj", ...model], assemble(module)));
  const [text, data] = (`${table}`.match(/\d+/g) ?? []).map(Number);
  return text + data;
}

/** Gives a new module, and the sizes after `opt -Oz`, at the best start, and in the end. */
export function smallestCode(source: Module, report: (line: string) => void = () => {}) {
  const starts = STARTS.map((pipeline) => {
    const module = runOpt(source, [`-passes=${pipeline}`]);
    return { pipeline, module, size: objectSize(module) };
  });
  const [{ pipeline, module, size: start }] = starts.toSorted((a, b) => a.size - b.size);
  report(`starting from ${pipeline}`);

  const settings = { moves: MOVES, registry: new PassRegistry().add(llvmPass), cost: llcSize(), depth: 2, beam: 1 };
  const end = module.context.transaction((tx) => {
    for (const fn of module.functions) {
      if (fn.instructions.length < MIN_INSTRUCTIONS || fn.hasFnAttr("optnone")) continue;
      const { baseline, best } = search(fn, settings);
      if (best !== null) report(`${fn.ref}: ${baseline} -> ${best.cost} bytes by ${best.moves.join(", then ")}`);
    }
    // The object file has the last word.
    const size = objectSize(module);
    if (size <= start) return size;
    report("padding has taken more than the search gained, so it is reverted");
    tx.revert();
    return start;
  });
  return { module, sizes: { oz: starts[0].size, start, end } };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [input, output] = process.argv.slice(2);
  if (output === undefined) {
    console.error("usage: tsx examples/smallest-code.ts INPUT OUTPUT");
    process.exit(2);
  }
  const { module, sizes } = smallestCode(readModule(input), console.log);
  writeModule(module, output);
  console.log(`opt -Oz: ${sizes.oz} bytes, now: ${sizes.end} bytes`);
}
