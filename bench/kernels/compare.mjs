#!/usr/bin/env node
// Compares the code that SLP vectorizers emit, by running it.
//
//   compare.mjs [--kernels FILE.c] [--json] [-- PROGRAM ARGUMENT...]
//
//   --kernels  the kernels to run (default: kernels.c here, whose header gives the rules)
//   PROGRAM    ours: it reads a .ll module on stdin and writes one on stdout
//   --json     print the results as JSON
//
// The kernels are compiled to optimised scalar IR, which goes through LLVM's
// sandbox-vectorizer, its slp-vectorizer and PROGRAM. Each result is verified and compiled by
// llc with no other optimisation; driver.c then checks it against the scalar code and times it.
// A vectorizer that fails on the whole module is run again on each kernel alone.
//
// A cell is the speed-up over scalar (call overhead included), with `*` if the IR has vectors, or
//   WRONG  the output differs: in any bit (NaN payloads aside), or by more than a rounding
//          tolerance where the scalar IR allows reassociation or contraction
//   CRASH  the vectorizer failed or emitted invalid IR, or the code faulted (reading past the
//          end of a buffer does) or hung
// WRONG and CRASH count as 1.00 in the geometric mean.
//
// Exit status: 0; 1 if `ours` is WRONG or CRASH anywhere; 2 if the comparison could not be made.
// Needs clang-22, opt-22, llc-22 and x86-64 Linux with AVX2.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const SCALAR_FLAGS = [
  "-O2",
  "-march=x86-64-v3",
  "-fno-vectorize",
  "-fno-slp-vectorize",
  "-fno-math-errno",
  "-mllvm",
  "-unroll-threshold=100000",
  "-S",
  "-emit-llvm",
];
const PEERS = [
  { name: "scalar", command: ["cat"] },
  { name: "sandbox", command: ["opt-22", "-S", "-passes=sandbox-vectorizer"] },
  { name: "slp", command: ["opt-22", "-S", "-passes=slp-vectorizer"] },
];
const TIMEOUT_MS = 60_000;
// Address randomisation can slow a kernel for a whole process, so the best of several counts.
const LAUNCHES = 4;
const SLOWED_BELOW = 1 / 1.1;

const DEFINITION = /^define (?!internal |private )[^@\n]*@(\w+)\(.*?^}$/gms;
const RELAXED = /@llvm\.fmuladd\.|\b(?:fast|reassoc|contract)\b/;
const VECTOR = /<\d+ x /;

/** Runs a program and returns its stdout; throws with the telling line of stderr if it fails. */
function run(program, args, input = "") {
  const result = spawnSync(program, args, {
    input,
    encoding: "utf8",
    timeout: TIMEOUT_MS,
    maxBuffer: 1 << 28,
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" },
  });
  if (result.status === 0) return result.stdout;
  if (result.signal === "SIGINT") process.exit(130);
  const lines = (result.stderr ?? "").split("\n").filter((line) => line.trim());
  const detail = lines.find((line) => /error|assert/i.test(line)) ?? lines[0] ?? result.error?.message;
  throw new Error(`${program} failed (${result.signal ?? result.status}): ${detail ?? "no message"}`);
}

/** The text of each externally visible function in a module, by name. */
function definitions(ir) {
  return new Map([...ir.matchAll(DEFINITION)].map(([text, name]) => [name, text]));
}

function describeKernels(file, ir) {
  const source = run("clang-22", ["-E", "-P", file]);
  const type = "([iuf](?:8|16|32|64))";
  const kernels = [...definitions(ir)].map(([name, text]) => {
    const signature = source.match(
      new RegExp(`void\\s+${name}\\s*\\(\\s*${type}\\s*\\*\\s*(restrict\\b)?[^,]*,\\s*const\\s+${type}`),
    );
    if (!signature) throw new Error(`${name} does not have a kernel's signature`);
    const [, out, restrict, input] = signature;
    return { name, out, input, mayOverlap: !restrict, relaxed: RELAXED.test(text) };
  });
  if (kernels.length === 0) throw new Error(`no kernels in ${file}`);
  return kernels;
}

const symbolOf = (variant, name) => `${variant.name}_${name}`;

/** Vectorizes and compiles the named kernels into one object file. */
function buildTogether(variant, names, ir, folder) {
  const input = ir.replace(DEFINITION, (text, name) => (names.includes(name) ? text : ""));
  const output = run("opt-22", ["-S", "-passes=verify"], run(variant.command[0], variant.command.slice(1), input));
  const bodies = definitions(output);
  const missing = names.find((name) => !bodies.has(name));
  if (missing) throw new Error(`the output does not define ${missing}`);
  const renamed = output.replace(/@(\w+)(?=\()/g, (text, name) =>
    bodies.has(name) ? `@${symbolOf(variant, name)}` : text,
  );
  const object = join(folder, `${symbolOf(variant, names[0])}.o`);
  run("llc-22", ["-O2", "-relocation-model=pic", "-align-all-functions=6", "-filetype=obj", "-o", object], renamed);
  return names.map((name) => ({ object, vectorized: VECTOR.test(bodies.get(name)) }));
}

/** One entry per name: `{ object, vectorized }` or `{ error }`. */
function build(variant, names, ir, folder) {
  try {
    return buildTogether(variant, names, ir, folder);
  } catch (error) {
    if (names.length === 1) return [{ error: error.message }];
    const alone = names.flatMap((name) => build(variant, [name], ir, folder));
    if (alone.some((entry) => entry.error)) return alone;
    // Failing only on the whole module is still a failure.
    return [{ error: `only on the whole module: ${error.message}` }, ...alone.slice(1)];
  }
}

function driverTable(kernels, variants, builds) {
  const cType = (type) => `{'${type[0]}', ${type.slice(1) / 8}}`;
  const declarations = [];
  const rows = kernels.map((kernel, k) => {
    const entries = variants.map((variant, v) => {
      if (builds[v][k].error) return "{0}";
      declarations.push(`DECLARE(${symbolOf(variant, kernel.name)})`);
      return `VARIANT(${symbolOf(variant, kernel.name)})`;
    });
    const fields = [cType(kernel.out), cType(kernel.input), +kernel.mayOverlap, +kernel.relaxed];
    return `{${fields.join(", ")}, (const Variant[]){${entries.join(", ")}}},`;
  });
  return [
    `#define VARIANTS ${variants.length}`,
    ...declarations,
    "static const Kernel kernels[] = {",
    ...rows,
    "};",
    "",
  ].join("\n");
}

/** One row per kernel: `{ name, [variant]: { status, vectorized, ns, speedup, error } }`. */
function measure(file, variants, folder) {
  const ir = run("clang-22", [...SCALAR_FLAGS, "-o", "-", file]);
  const kernels = describeKernels(file, ir);
  const names = kernels.map((kernel) => kernel.name);
  const builds = variants.map((variant) => build(variant, names, ir, folder));
  const broken = builds[0].find((entry) => entry.error);
  if (broken) throw new Error(broken.error);

  const driver = join(folder, "driver");
  const objects = new Set(builds.flat().flatMap((entry) => entry.object ?? []));
  writeFileSync(join(folder, "table.h"), driverTable(kernels, variants, builds));
  run("clang-22", ["-O1", "-I", folder, join(HERE, "driver.c"), ...objects, "-lm", "-o", driver]);

  const lines = Array.from({ length: LAUNCHES }, (_, seed) => run(driver, [String(seed)]))
    .flatMap((output) => output.trim().split("\n"))
    .map((line) => line.split(" "));
  const cellOf = (k, v) => {
    const { error, vectorized } = builds[v][k];
    if (error) return { status: "CRASH", error };
    const own = lines.filter((line) => +line[0] === k && +line[1] === v);
    const status = own.map((line) => line[2]).find((word) => word !== "ok") ?? "ok";
    if (status === "CRASH") return { status, vectorized, error: "the compiled code faulted or hung" };
    if (status === "WRONG") return { status, vectorized };
    return { status, vectorized, ns: Math.min(...own.map((line) => +line[3])) };
  };

  return names.map((name, k) => {
    const row = { name, ...Object.fromEntries(variants.map((variant, v) => [variant.name, cellOf(k, v)])) };
    if (row.scalar.status !== "ok") throw new Error(`the scalar ${name} faults or touches over 512 bytes`);
    for (const cell of variants.map((variant) => row[variant.name])) {
      if (cell.status === "ok") cell.speedup = row.scalar.ns / cell.ns;
    }
    return row;
  });
}

function summarize(cells) {
  const count = (predicate) => cells.filter(predicate).length;
  return {
    geomean: Math.exp(cells.reduce((sum, cell) => sum + Math.log(cell.speedup ?? 1), 0) / cells.length),
    vectorized: count((cell) => cell.status === "ok" && cell.vectorized),
    slowed: count((cell) => cell.speedup < SLOWED_BELOW),
    wrong: count((cell) => cell.status === "WRONG"),
    crashed: count((cell) => cell.status === "CRASH"),
  };
}

function printTable(rows, summary) {
  const columns = Object.keys(summary);
  const width = Math.max(16, ...rows.map((row) => row.name.length));
  const print = (label, scalar, cellOf) => {
    const cells = [scalar, ...columns.map(cellOf)].map((text) => text.padStart(11));
    console.log((label.padEnd(width) + cells.join("")).trimEnd());
  };
  const format = (cell) =>
    cell.status === "ok" ? cell.speedup.toFixed(2) + (cell.vectorized ? "*" : " ") : `${cell.status} `;

  print("kernel", "scalar ns", (column) => `${column} `);
  for (const row of rows) print(row.name, row.scalar.ns.toFixed(2), (column) => format(row[column]));
  console.log();
  print("geomean", "", (column) => summary[column].geomean.toFixed(3));
  const counts = {
    vectorized: `vectorized of ${rows.length}`,
    slowed: "slowed over 10%",
    wrong: "wrong",
    crashed: "crashed",
  };
  for (const [key, label] of Object.entries(counts)) print(label, "", (column) => `${summary[column][key]} `);
  for (const row of rows) {
    for (const column of columns) {
      if (row[column].error) console.error(`${column}, ${row.name}: ${row[column].error}`);
    }
  }
}

function main() {
  const { values: options, positionals: ours } = parseArgs({
    allowPositionals: true,
    options: { kernels: { type: "string" }, json: { type: "boolean" } },
  });
  const variants = ours.length === 0 ? PEERS : [...PEERS, { name: "ours", command: ours }];
  const folder = mkdtempSync(join(tmpdir(), "compare-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

  const rows = measure(options.kernels ?? join(HERE, "kernels.c"), variants, folder);
  const summary = Object.fromEntries(
    variants.slice(1).map(({ name }) => [name, summarize(rows.map((row) => row[name]))]),
  );
  if (options.json) console.log(JSON.stringify({ kernels: rows, summary }, null, 2));
  else printTable(rows, summary);
  return summary.ours?.wrong || summary.ours?.crashed ? 1 : 0;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(`compare.mjs: ${error.message}`);
  process.exitCode = 2;
}
