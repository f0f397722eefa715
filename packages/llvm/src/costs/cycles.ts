import type { IRFunction, Module } from "sandbox-ir";
import { type Job, outputOf } from "../jobs.js";
import type { MachineCostOptions } from "../options.js";
import type { Work } from "../parallel.js";
import { type Batch, compile, makeBatches, nameOf } from "./batch.js";
import { cachedCost } from "./cache.js";
import type { MachineCost } from "./machine-cost.js";
import type { MachineSample } from "./sample.js";
import { blockWeights } from "./weights.js";

/** Enough for the filling of the pipeline to matter little. */
const ITERATIONS = 50;
/** A call costs only its overhead, as in the other cost models. The default of 100 would hide all else. */
const CALL_LATENCY = 3;
/** It warns of calls and returns in every region, which would bury an error. */
const ROUTINE_WARNINGS = /^warning: found a (call|return) .*\nnote: .*\n/gm;

/** A block of machine code. */
interface Region {
  readonly sample: MachineSample;
  weight: number;
}

interface Report {
  readonly CodeRegions: readonly { Name: string; SummaryView: { TotalCycles: number; Iterations: number } }[];
}

/**
 * The cycles of one call, by `llvm-mca`: for each block of machine code, the cycles that it takes when it repeats,
 * times how often it is expected to run. The processor is the function's `target-cpu`.
 */
export function llvmMca(options: MachineCostOptions = {}): MachineCost {
  return cachedCost(function* (samples): Work<Map<MachineSample, number>> {
    const batches = makeBatches(samples, ({ fn }) => targetOf(fn).join(" "), options);
    const listings = yield* compile(batches, ["-filetype=asm", "-asm-verbose"], options);
    const marked = batches.map((batch, i) => markRegions(batch, listings[i].toString()));
    const outcomes = yield batches.map(({ members }, i) => jobOf(members[0].fn, marked[i].text));

    const cycles = new Map(samples.map((sample) => [sample, 0]));
    for (const [i, batch] of batches.entries()) {
      const stderr = Buffer.from(outcomes[i].stderr.toString().replace(ROUTINE_WARNINGS, ""));
      if (stderr.includes("no assembly instructions found")) continue;
      const output = outputOf("llvm-mca", { ...outcomes[i], stderr }, { ...options, fileName: nameOf(batch) });
      for (const { Name, SummaryView } of (JSON.parse(output.toString()) as Report).CodeRegions) {
        const { sample, weight } = marked[i].regions[Number(Name)];
        cycles.set(
          sample,
          (cycles.get(sample) as number) + (weight * SummaryView.TotalCycles) / SummaryView.Iterations,
        );
      }
    }
    return cycles;
  }, options);
}

function targetOf(fn: IRFunction): string[] {
  const triple = (fn.parent as Module).targetTriple;
  const isX86 = triple === "" ? process.arch === "x64" : /^(x86_64|i\d86)/.test(triple);
  // Left to itself it models this machine, and prices would differ from one to the next.
  const cpu = fn.attributes.fn.getString("target-cpu") || (isX86 ? "x86-64" : "generic");
  const features = fn.attributes.fn.getString("target-features");
  return [...(triple ? [`-mtriple=${triple}`] : []), `-mcpu=${cpu}`, ...(features ? [`-mattr=${features}`] : [])];
}

function jobOf(fn: IRFunction, input: string): Job {
  const views = ["-json", "-instruction-info=false", "-resource-pressure=false"];
  const args = [...targetOf(fn), ...views, `-iterations=${ITERATIONS}`, `-call-latency=${CALL_LATENCY}`];
  return { name: "llvm-mca", args, input };
}

/** Captures the target's comment sign and the function's name. */
const FUNCTION_START = /(\S+) -- Begin function (\S+)/;
/** A label such as `.LBB0_3:`, or a comment such as `# %bb.1:` for a block that needs none. */
const BLOCK_START = /^(?:[.$]?L*\.*BB\d+_\d+|\S+ %bb\.\d+):/;

/** Makes each block a region. Its comments name the block of IR that it came from, and say how deep in loops it is. */
function markRegions({ members }: Batch, listing: string): { text: string; regions: Region[] } {
  const samples = new Map(members.map(({ sample, fn }) => [fn.name, { sample, weights: blockWeights(fn) }]));
  const regions: Region[] = [];
  const lines: string[] = [];
  let sign = "#";
  let current: { sample: MachineSample; weights: number[][] } | undefined;
  let open: Region | null = null;
  /** A block that the code generator has added takes the weights of the one before it. */
  let byDepth = [1];
  for (const line of listing.split("\n")) {
    const start = FUNCTION_START.exec(line);
    if (start !== null) [sign, current, byDepth] = [start[1], samples.get(start[2]), [1]];
    const startsBlock = BLOCK_START.test(line);
    if (open !== null && (startsBlock || line.endsWith("-- End function"))) {
      lines.push(`${sign} LLVM-MCA-END`);
      open = null;
    }
    if (startsBlock && current !== undefined) {
      byDepth = current.weights[Number(/ %b(\d+)/.exec(line)?.[1])] ?? byDepth;
      open = { sample: current.sample, weight: byDepth[0] };
      lines.push(`${sign} LLVM-MCA-BEGIN ${regions.length}`);
      regions.push(open);
    }
    const depth = /Loop\b.* Depth=(\d+)$/.exec(line);
    if (open !== null && depth !== null) open.weight = byDepth[Math.min(Number(depth[1]), byDepth.length - 1)];
    lines.push(line);
  }
  return { text: lines.join("\n"), regions };
}
