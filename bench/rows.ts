// Each benchmark gives rows that set our figure beside another from the same run.

import { devNull } from "node:os";
import { join } from "node:path";
import { findTool } from "sandbox-ir/llvm";
import { ROOT } from "../scripts/bundle.js";
import {
  bigFile,
  longBlock,
  ourWorkloads,
  peerWorkloads,
  tenfold,
  tenLineFile,
  unoptimizedFiles,
  unvectorizedFiles,
} from "./inputs.js";
import { type CommandLine, memoryOf, run, sideBySide, timeOf } from "./processes.js";

export interface Row {
  readonly work: string;
  readonly unit: string;
  /** Ours, and what it stands beside. */
  readonly figures: readonly [number, number];
  readonly beside: string;
  /** The highest acceptable ratio. */
  readonly target: number;
}

const BIG_FILES = ["plain.ll", "debug.ll"];
const LAUNCHES = 5;
const PIPELINE = "mem2reg,early-cse,simplifycfg,dce";

const ourOpt = (...args: string[]): CommandLine => [
  process.execPath,
  join(ROOT, "dist/main.js"),
  ...["opt", "-S", "-o", devNull, ...args],
];
const llvmOpt = (...args: string[]): CommandLine => [findTool("opt").path, "-S", "-o", devNull, ...args];

type Figures = Record<string, number>;

/** Each program reports its best round. A busy host slows a whole launch, so they take turns and the best launch counts. */
function bestFigures(...programs: CommandLine[]): Figures[] {
  const best = programs.map((): Figures => ({}));
  for (let launch = 0; launch < LAUNCHES; launch++) {
    for (const [i, program] of programs.entries()) {
      for (const [name, figure] of Object.entries<number>(JSON.parse(run(program).stdout)))
        best[i][name] = Math.min(best[i][name] ?? figure, figure);
    }
  }
  return best;
}

function compare(rounds: number, measure: (command: CommandLine) => number, ours: CommandLine, theirs: CommandLine) {
  return sideBySide(
    rounds,
    () => measure(ours),
    () => measure(theirs),
  );
}

function* edits(): Generator<Row> {
  const [ours, theirs] = bestFigures(ourWorkloads("edits"), peerWorkloads());
  const names = Object.keys(theirs);
  const common = { unit: "ns", beside: "SandboxIR" };
  for (const name of names)
    yield { ...common, work: `edit and revert: ${name}`, figures: [ours[name], theirs[name]], target: 1.1 };
  const mean = (of: Figures): number => names.reduce((p, name) => p * of[name], 1) ** (1 / names.length);
  yield { ...common, work: "edit and revert: geometric mean", figures: [mean(ours), mean(theirs)], target: 0.75 };
}

function* scale(): Generator<Row> {
  const { small, large } = bestFigures(ourWorkloads("scale"))[0];
  const work = "one speculation in 1,000,000 instructions";
  yield { work, unit: "ns", figures: [large, small], beside: "in 1,000", target: 2 };
}

function* onBigFiles(work: string, unit: "ms" | "MiB", target: number, ...flags: string[]): Generator<Row> {
  for (const name of BIG_FILES) {
    const args = [...flags, bigFile(name)];
    const figures = compare(
      unit === "ms" ? 9 : 3,
      unit === "ms" ? timeOf : memoryOf,
      ourOpt(...args),
      llvmOpt(...args),
    );
    yield { work: `${work} ${name}`, unit, figures, beside: "opt", target };
  }
}

function* growth(): Generator<Row> {
  for (const name of BIG_FILES) {
    const { path, growth } = tenfold(bigFile(name));
    const [large, small] = [path, bigFile(name)].map((file) => ourOpt("-max-input-size=1024", file));
    const common = { work: `${growth.toFixed(1)} times ${name}`, beside: "once" };
    yield { ...common, unit: "ms", figures: compare(3, timeOf, large, small), target: 13 };
    yield { ...common, unit: "MiB", figures: compare(1, memoryOf, large, small), target: 11 };
  }
}

/** The time that vectorized kernels take, as a share of the scalar code's. compare.mjs fails on a wrong result. */
function* kernels(): Generator<Row> {
  const folder = join(ROOT, "bench/kernels");
  const ours = [process.execPath, join(ROOT, "dist/main.js"), "opt", "-passes=vectorize"];
  for (const name of ["kernels.c", "more-kernels.c"]) {
    const compared = run([
      process.execPath,
      join(folder, "compare.mjs"),
      "--json",
      "--kernels",
      join(folder, name),
      "--",
      ...ours,
    ]);
    const { summary } = JSON.parse(compared.stdout);
    const figures = [1000 / summary.ours.geomean, 1000 / summary.slp.geomean] as const;
    yield { work: `run time of vectorized ${name}`, unit: "‰", figures, beside: "slp-vectorizer", target: 1 };
  }
}

function* vectorize(): Generator<Row> {
  const each = unvectorizedFiles().map((file) =>
    compare(3, timeOf, ourOpt("-passes=vectorize", file), llvmOpt("-passes=slp-vectorizer", file)),
  );
  const total = (side: number): number => each.reduce((sum, figures) => sum + figures[side], 0);
  yield {
    work: "vectorize stb and Eigen",
    unit: "ms",
    figures: [total(0), total(1)],
    beside: "slp-vectorizer",
    target: 8,
  };
  const [long, short] = [20_000, 2000].map((lanes) => ourOpt("-passes=vectorize", longBlock(lanes)));
  yield {
    work: "vectorize a block of 20,000 lanes",
    unit: "ms",
    figures: compare(3, timeOf, long, short),
    beside: "2,000",
    target: 15,
  };
}

function* startup(): Generator<Row> {
  const figures = compare(31, timeOf, ourOpt(tenLineFile()), [process.execPath, "-e", "0"]);
  yield { work: "opt on a ten-line file", unit: "ms", figures, beside: "node -e 0", target: 2 };
}

function* passes(): Generator<Row> {
  const files = unoptimizedFiles();
  const total = (opt: typeof ourOpt) => () => files.reduce((sum, f) => sum + timeOf(opt(`-passes=${PIPELINE}`, f)), 0);
  const figures = sideBySide(3, total(ourOpt), total(llvmOpt));
  yield { work: `four passes on ${files.length} -O0 files`, unit: "ms", figures, beside: "opt", target: 3 };
}

export const BENCHMARKS = new Map<string, () => Iterable<Row>>([
  ["edits", edits],
  ["scale", scale],
  ["parse", () => onBigFiles("parse and print", "ms", 2, "-disable-verify")],
  ["verify", () => onBigFiles("parse, verify and print", "ms", 2)],
  ["memory", () => onBigFiles("peak memory for", "MiB", 2.5)],
  ["tenfold", growth],
  ["startup", startup],
  ["passes", passes],
  ["kernels", kernels],
  ["vectorize", vectorize],
]);
