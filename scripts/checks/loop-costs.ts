// Measures how well the price of a loop agrees with its time on this machine. It must be an x86-64.
//
// Usage: tsx scripts/checks/loop-costs.ts SCALAR.ll [OTHER.ll…] [--n 1003,19] [--times FILE] [--show PATTERN]
//
// SCALAR.ll holds scalar loops, each a `void kernel(ptr out, ptr a, ptr b, i64 n)` that touches at most 64n + 8192
// bytes of each buffer. Each OTHER.ll is another version of them. Without any, LLVM vectorizes them at forced widths
// and interleave counts. Every loop is priced at its measured trip count. `--times` keeps the timings in a file, or reads them back.
// `--show` prints the measured and the priced nanoseconds of the kernels whose "NAME N" matches.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { ConstantInt, type IRFunction, MDNode, MDString, parseModule, ValueAsMetadata } from "sandbox-ir";
import { costModelFor, loopInfo } from "sandbox-ir/passes";
import { type Timing, timeKernels } from "./loop-timing.js";
import { forcedVersions, geomean, kernelsOf, type Version } from "./loop-versions.js";

/** The most that the version of least price may be slower than the fastest, as a geometric mean over the kernels. */
const ALLOWED_LOSS = 1.15;

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({ options: { n: text, times: text, show: text }, allowPositionals: true });

interface Measured {
  readonly sizes: number[];
  readonly versions: Version[];
  readonly timings: Timing[][][];
}

function measure(): Measured {
  const [scalar, ...others] = positionals.map((path) => ({ name: basename(path), text: readFileSync(path, "utf8") }));
  if (scalar === undefined) throw new Error("usage: loop-costs.ts SCALAR.ll [OTHER.ll…]");
  const versions = [scalar, ...(others.length > 0 ? others : forcedVersions(scalar.text))];
  const sizes = (values.n ?? "1003,19,511").split(",").map(Number);
  const measured = { sizes, versions, timings: timeKernels(versions, sizes) };
  if (values.times !== undefined) writeFileSync(values.times, JSON.stringify(measured));
  return measured;
}

function stateTripCounts(fn: IRFunction, counts: readonly number[]): void {
  const { context } = fn;
  for (const [index, loop] of loopInfo(fn).loops.entries()) {
    const count = ValueAsMetadata.get(ConstantInt.get(context.i32, Math.round(counts[index])));
    const property = MDNode.get(context, [MDString.get(context, "llvm.loop.estimated_trip_count"), count]);
    const id = MDNode.getDistinct(context, [null, property]);
    id.setOperand(0, id);
    for (const latch of loop.latches) latch.terminator?.setMetadata("llvm.loop", id);
  }
}

const indexOfLeast = (numbers: number[]): number => numbers.indexOf(Math.min(...numbers));

const isSaved = values.times !== undefined && existsSync(values.times);
const { sizes, versions, timings }: Measured = isSaved
  ? JSON.parse(readFileSync(values.times as string, "utf8"))
  : measure();
const functions = versions.map((version) => kernelsOf(parseModule(version.text)));

/** The price of each version of each kernel, at the trip counts of one size. */
function pricesAt(size: number): { price: number; limit: string }[][] {
  return functions[0].map((_, kernel) =>
    functions.map((fns, version) => {
      const fn = fns[kernel];
      stateTripCounts(fn, timings[size][version][kernel].tripCounts);
      const price = costModelFor(fn).priceOf(fn.blocks);
      const [hottest] = price.loops.toSorted((a, b) => b.cycles * b.tripCount - a.cycles * a.tripCount);
      return { price: price.total - price.size, limit: hottest?.limit ?? "" };
    }),
  );
}

const prices = sizes.map((_, size) => pricesAt(size));
const times = timings.map((ofSize) => functions[0].map((_, kernel) => ofSize.map((ofVersion) => ofVersion[kernel].ns)));
const cheapest = prices.map((ofSize) => ofSize.map((row) => indexOfLeast(row.map(({ price }) => price))));

for (const [size, n] of sizes.entries()) {
  const ratios = times[size].flatMap((row, kernel) =>
    row.map((ns, version) => ns / prices[size][kernel][version].price),
  );
  const nsPerUnit = geomean(ratios);
  const within = (factor: number): number =>
    ratios.filter((ratio) => ratio <= nsPerUnit * factor && ratio >= nsPerUnit / factor).length;
  console.log(
    `n = ${n}: of ${ratios.length} prices, ${within(1.25)} are within 1.25 of the time and ${within(1.5)} within 1.5, at ${nsPerUnit.toFixed(3)} ns a unit`,
  );
  for (const [pricedAt, choices] of cheapest.entries()) {
    const loss = geomean(times[size].map((row, kernel) => row[choices[kernel]] / Math.min(...row)));
    const slowed = times[size].filter((row, kernel) => row[choices[kernel]] > 1.1 * row[0]).length;
    console.log(
      `  the cheapest at n = ${sizes[pricedAt]} takes ${loss.toFixed(3)} times as long as the fastest; ${slowed} are over 10% slower than scalar`,
    );
    if (pricedAt === size && loss > ALLOWED_LOSS) process.exitCode = 1;
  }
  for (const [kernel, { name }] of functions[0].entries()) {
    if (values.show === undefined || !new RegExp(values.show).test(`${name} ${n}`)) continue;
    const cells = prices[size][kernel].map(({ price, limit }, version) => {
      const ns = [times[size][kernel][version], price * nsPerUnit].map((each) => each.toFixed(n < 100 ? 1 : 0));
      return `${version === cheapest[size][kernel] ? "*" : ""}${versions[version].name} ${ns.join("/")} ${limit}`;
    });
    console.log(`  ${name}: ${cells.join(", ")}`);
  }
}
