// Runs a file of loop kernels natively, as `default` compiles them and as `clang -O3` and `gcc -O3` do, for x86-64-v3.
// prelude.h gives the rules for a kernel. driver.c checks each result against the scalar code's before it times it.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { ROOT } from "../../scripts/bundle.js";
import { median, run } from "../processes.js";

const HERE = join(ROOT, "bench/loops");
const VARIANTS = ["scalar", "clang", "gcc", "ours"] as const;
const LAUNCHES = 3;
const C_FLAGS = ["-march=x86-64-v3", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-I", HERE];
/** `-fno-unroll-loops` would mark each loop, and so keep us from unrolling it too. */
const SCALAR = ["-fno-vectorize", "-fno-slp-vectorize"].concat(
  ["-force-vector-interleave=1", "-unroll-runtime=false", "-unroll-allow-partial=false"].flatMap((flag) => [
    "-mllvm",
    flag,
  ]),
);
const RAW = ["-Xclang", "-disable-llvm-passes"];

export type Variant = (typeof VARIANTS)[number];

export interface LoopComparison {
  /** A C file in this folder. */
  readonly file: string;
  readonly n: number;
  /** Gives `default` what clang's front end writes, and not optimised scalar code. */
  readonly raw?: boolean;
}

/** For each kernel, the nanoseconds of one call of each variant. Throws if a variant gives a wrong result or crashes. */
export function compareLoops({ file, n, raw = false }: LoopComparison): Map<string, Record<Variant, number>> {
  const folder = mkdtempSync(join(tmpdir(), "sandbox-ir-loops-"));
  try {
    const source = join(HERE, file);
    const objects = compile(source, raw, folder);
    const kernels = kernelsOf(source, join(folder, "scalar.ll"));
    for (const variant of VARIANTS) {
      const renames = kernels.map(({ name }) => `--redefine-sym=${name}=${variant}_${name}`);
      run(["llvm-objcopy-22", ...renames, objects[variant]], "llvm-22");
    }
    writeFileSync(join(folder, "table.h"), tableOf(kernels));
    const driver = join(folder, "driver");
    run([clang(), "-O2", "-I", folder, join(HERE, "driver.c"), ...Object.values(objects), "-lm", "-o", driver]);
    const outputs = Array.from({ length: LAUNCHES }, (_, seed) => run([driver, `${seed}`, `${n}`]).stdout);
    const lines = outputs.flatMap((output) => output.trim().split("\n")).map((line) => line.split(" "));

    const timeOf = (kernel: number, variant: number): number => {
      const own = lines.filter(([k, v]) => Number(k) === kernel && Number(v) === variant);
      const fault = own.find(([, , verdict]) => verdict !== "ok");
      if (fault !== undefined) throw new Error(`${VARIANTS[variant]} ${kernels[kernel].name}: ${fault[2]}`);
      return median(own.map(([, , , nanoseconds]) => Number(nanoseconds)));
    };
    const timesOf = (kernel: number) => Object.fromEntries(VARIANTS.map((variant, v) => [variant, timeOf(kernel, v)]));
    return new Map(kernels.map(({ name }, k) => [name, timesOf(k) as Record<Variant, number>]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const clang = (): string => findTool("clang").path;

/** Our output goes through `llc` alone, so no optimizer of LLVM's helps it. */
function compile(source: string, raw: boolean, folder: string): Record<Variant, string> {
  const path = (name: string): string => join(folder, name);
  const emit = (flags: readonly string[], name: string): string => {
    run([clang(), ...C_FLAGS, "-O2", ...flags, "-S", "-emit-llvm", source, "-o", path(name)]);
    return path(name);
  };
  const fromIR = (ir: string): string => {
    run(
      ["llc-22", "-O2", "-relocation-model=pic", "-align-all-functions=6", "-filetype=obj", ir, "-o", `${ir}.o`],
      "llvm-22",
    );
    return `${ir}.o`;
  };
  const fromC = (compiler: string, name: string): string => {
    run([compiler, "-O3", ...C_FLAGS, "-fPIE", "-falign-functions=64", "-c", source, "-o", path(name)]);
    return path(name);
  };
  const scalar = emit(SCALAR, "scalar.ll");
  const input = raw ? emit(RAW, "raw.ll") : scalar;
  run([process.execPath, join(ROOT, "dist/main.js"), "opt", "-passes=default", input, "-o", path("ours.ll")]);
  return {
    scalar: fromIR(scalar),
    clang: fromC(clang(), "clang.o"),
    gcc: fromC(process.env.GCC ?? "gcc", "gcc.o"),
    ours: fromIR(path("ours.ll")),
  };
}

interface Kernel {
  readonly name: string;
  /** The element types, such as `f32`. */
  readonly types: readonly string[];
  readonly mayOverlap: boolean;
  readonly mayReassociate: boolean;
}

function kernelsOf(source: string, scalarIR: string): Kernel[] {
  const text = run([clang(), "-E", "-P", ...C_FLAGS, source]).stdout;
  const exported = parseModule(readFileSync(scalarIR)).functions.filter(
    (fn) => !fn.isDeclaration && fn.linkage === "external",
  );
  return exported.map((fn) => {
    const signature = new RegExp(
      `void\\s+${fn.name}\\s*\\(\\s*([iuf]\\d+)\\s*\\*\\s*(restrict\\b)?[^,]*,\\s*const\\s+([iuf]\\d+)`,
    );
    const [, out, restrict, input] = signature.exec(text) ?? [];
    if (out === undefined) throw new Error(`${fn.name} does not have a kernel's signature`);
    const mayReassociate = fn.instructions.some((inst) => inst.flags.includes("reassoc"));
    return { name: fn.name, types: [out, input], mayOverlap: restrict === undefined, mayReassociate };
  });
}

function tableOf(kernels: readonly Kernel[]): string {
  const symbolsOf = ({ name }: Kernel): string => VARIANTS.map((variant) => `${variant}_${name}`).join(", ");
  const rowOf = (kernel: Kernel): string => {
    const types = kernel.types.map((type) => `{'${type[0]}', ${Number(type.slice(1)) / 8}}`);
    return `{${types.join(", ")}, ${Number(kernel.mayOverlap)}, ${Number(kernel.mayReassociate)}, {${symbolsOf(kernel)}}},`;
  };
  const declarations = kernels.map((kernel) => `Function ${symbolsOf(kernel)};`);
  const table = ["static const Kernel kernels[] = {", ...kernels.map(rowOf), "};"];
  return [`#define VARIANTS ${VARIANTS.length}`, ...declarations, ...table, ""].join("\n");
}
