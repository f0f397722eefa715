// Each benchmark gives rows that set our figure beside another from the same run.

import { devNull } from "node:os";
import { findTool } from "sandbox-ir/llvm";
import { GROWTH } from "./growth.js";
import {
  bigFile,
  growthCommand,
  longBlock,
  manyLoops,
  ourScript,
  ourWorkloads,
  peerWorkloads,
  tenfold,
  tenLineFile,
  unoptimizedFiles,
  unvectorizedFiles,
} from "./inputs.js";
import { compareKernels } from "./kernels/compare.js";
import { compareLoops, type LoopComparison, type Variant } from "./loops/compare.js";
import type { Times } from "./native.js";
import { type CommandLine, median, NODE, ourCommand, run, sideBySide, timeOf, usageOf } from "./processes.js";

export interface Row {
  readonly work: string;
  readonly unit: string;
  /** Ours, and what it stands beside. */
  readonly figures: readonly [number, number];
  readonly beside: string;
}

const BIG_FILES = ["plain.ll", "debug.ll"];
const LAUNCHES = 5;
const PIPELINE = "mem2reg,early-cse,simplifycfg,dce";

const ourOpt = (...args: string[]): CommandLine => ourCommand("opt", "-S", "-o", devNull, ...args);
const llvmOpt = (...args: string[]): CommandLine => [findTool("opt").path, "-S", "-o", devNull, ...args];

type Figures = Record<string, number>;

/** Each figure's median over the launches. The programs take turns, so that a change in the machine's load meets all. */
function medianFigures(measure: (program: CommandLine) => Figures, ...programs: CommandLine[]): Figures[] {
  const rounds = Array.from({ length: LAUNCHES }, () => programs.map((program) => measure(program)));
  return programs.map((_, i) => {
    const launches = rounds.map((round) => round[i]);
    const names = Object.keys(launches[0]);
    return Object.fromEntries(names.map((name) => [name, median(launches.map((figures) => figures[name]))]));
  });
}

const reportedBy = (program: CommandLine): Figures => JSON.parse(run(program).stdout);

function compare(
  rounds: number,
  measure: (command: CommandLine) => number,
  ours: CommandLine,
  theirs: CommandLine,
): [number, number] {
  return sideBySide(
    rounds,
    () => measure(ours),
    () => measure(theirs),
  );
}

function* edits(): Generator<Row> {
  const [ours, theirs] = medianFigures(reportedBy, ourWorkloads("edits"), peerWorkloads());
  const names = Object.keys(theirs);
  const common = { unit: "ns", beside: "SandboxIR" };
  for (const name of names) yield { ...common, work: `edit and revert: ${name}`, figures: [ours[name], theirs[name]] };
  const mean = (of: Figures): number => geometricMean(names.map((name) => of[name]));
  yield { ...common, work: "edit and revert: geometric mean", figures: [mean(ours), mean(theirs)] };
}

function* scale(): Generator<Row> {
  const { small, large } = medianFigures(reportedBy, ourWorkloads("scale"))[0];
  const work = "one speculation in 1,000,000 instructions";
  yield { work, unit: "ns", figures: [large, small], beside: "in 1,000" };
}

/** Each row at ten times its size, beside itself. They are too long to repeat, so CPU time stands in for a median. */
function* growth(): Generator<Row> {
  for (const [name, row] of Object.entries(GROWTH)) {
    const [small, large] = [row.size, 10 * row.size].map((size) => usageOf(growthCommand(name, size)));
    const common = { work: `ten times: ${row.title}`, beside: "once" };
    yield { ...common, unit: "CPU ms", figures: [large.cpu, small.cpu] };
    yield { ...common, unit: "MiB", figures: [large.memory, small.memory] };
  }
}

/** Parse, verify and print. */
function* files(): Generator<Row> {
  for (const name of BIG_FILES) {
    const file = bigFile(name);
    const [command, library, llvm] = medianFigures(
      usageOf,
      ourOpt(file),
      ourScript("round-trip.ts", file),
      llvmOpt(file),
    );
    for (const [by, { wall, memory }] of Object.entries({ command, library })) {
      const common = { work: `${name}, by the ${by}`, beside: "opt" };
      yield { ...common, unit: "ms", figures: [wall, llvm.wall] };
      yield { ...common, unit: "MiB", figures: [memory, llvm.memory] };
    }
  }
}

function* tenfoldFiles(): Generator<Row> {
  for (const name of BIG_FILES) {
    const { path, growth } = tenfold(bigFile(name));
    const [large, small] = [path, bigFile(name)].map((file) => usageOf(ourOpt("-max-input-size=1024", file)));
    const common = { work: `${growth.toFixed(1)} times ${name}`, beside: "once" };
    yield { ...common, unit: "ms", figures: [large.wall, small.wall] };
    yield { ...common, unit: "MiB", figures: [large.memory, small.memory] };
  }
}

/** The time that vectorized kernels take, as a share of the scalar code's. */
function* kernels(): Generator<Row> {
  for (const name of ["kernels.c", "more-kernels.c"]) {
    const times = compareKernels(name);
    const figures = [shareOf(times, "ours"), shareOf(times, "slp")] as const;
    yield { work: `run time of vectorized ${name}`, unit: "‰", figures, beside: "slp-vectorizer" };
  }
}

/** In thousandths of the scalar code's time, taking the fastest of some variants on each kernel. */
function shareOf<Variant extends string>(times: Times<Variant>, ...variants: NoInfer<Variant>[]): number {
  const shares = [...times.values()].map((time) => Math.min(...variants.map((each) => time[each])) / time.scalar);
  return 1000 * geometricMean(shares);
}

const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const LOOP_COMPARISONS: readonly LoopComparison[] = [
  { file: "kernels.c", n: 1003 },
  { file: "kernels.c", n: 1003, raw: true },
  { file: "kernels.c", n: 19 },
  { file: "more-kernels.c", n: 1003 },
];

/** The time that vectorized loops take, as a share of the scalar code's. `GCC` may name the gcc to compare with. */
function* loops(): Generator<Row> {
  for (const comparison of LOOP_COMPARISONS) {
    const times = compareLoops(comparison);
    const share = (...variants: Variant[]): number => shareOf(times, ...variants);
    const work = `run time of loops/${comparison.file}, ${comparison.raw ? "raw" : `n=${comparison.n}`}`;
    const peers = { clang: share("clang"), gcc: share("gcc"), "the better": share("clang", "gcc") };
    for (const [beside, theirs] of Object.entries(peers))
      yield { work, unit: "‰", figures: [share("ours"), theirs], beside };
  }
}

function* pipeline(): Generator<Row> {
  const files = unvectorizedFiles("C");
  const each = files.map((file) => compare(3, timeOf, ourOpt("-passes=default", file), llvmOpt("-O2", file)));
  const total = (side: number): number => each.reduce((sum, figures) => sum + figures[side], 0);
  yield { work: `default on ${files.length} C files`, unit: "ms", figures: [total(0), total(1)], beside: "opt -O2" };
  const [many, few] = [400, 40].map((count) => ourOpt("-passes=default", manyLoops(count)));
  yield {
    work: "default on a function of 400 loops",
    unit: "ms",
    figures: compare(3, timeOf, many, few),
    beside: "40",
  };
}

function* vectorize(): Generator<Row> {
  const each = unvectorizedFiles("C", "C++").map((file) =>
    compare(3, timeOf, ourOpt("-passes=vectorize", file), llvmOpt("-passes=slp-vectorizer", file)),
  );
  const total = (side: number): number => each.reduce((sum, figures) => sum + figures[side], 0);
  yield {
    work: "vectorize stb, xxHash and Eigen",
    unit: "ms",
    figures: [total(0), total(1)],
    beside: "slp-vectorizer",
  };
  const [long, short] = [20_000, 2000].map((lanes) => ourOpt("-passes=vectorize", longBlock(lanes)));
  yield {
    work: "vectorize a block of 20,000 lanes",
    unit: "ms",
    figures: compare(3, timeOf, long, short),
    beside: "2,000",
  };
}

function* startup(): Generator<Row> {
  const figures = compare(31, timeOf, ourOpt(tenLineFile()), [NODE, "-e", "0"]);
  yield { work: "opt on a ten-line file", unit: "ms", figures, beside: "node -e 0" };
}

function* passes(): Generator<Row> {
  const files = unoptimizedFiles();
  const total = (opt: typeof ourOpt) => () => files.reduce((sum, f) => sum + timeOf(opt(`-passes=${PIPELINE}`, f)), 0);
  const figures = sideBySide(3, total(ourOpt), total(llvmOpt));
  yield { work: `four passes on ${files.length} -O0 files`, unit: "ms", figures, beside: "opt" };
}

type Benchmark = () => Iterable<Row>;

/** The speed of the core, which `pnpm bench core` measures in a few minutes. */
export const CORE: Readonly<Record<string, Benchmark>> = { edits, growth, files, startup, passes };

export const BENCHMARKS = new Map<string, Benchmark>(
  Object.entries({ ...CORE, scale, tenfold: tenfoldFiles, kernels, vectorize, loops, default: pipeline }),
);
