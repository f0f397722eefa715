// Runs C kernels natively, as several compilers have compiled them. A driver checks each result against the scalar
// code's before it times it; see harness.h.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CallInst, type Instruction, parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { median, run } from "./processes.js";

const LAUNCHES = 3;

export const clang = (): string => findTool("clang").path;

/** `scalar` comes first, and is compiled from `scalar.ll`. */
export type Objects<Variant extends string> = Record<"scalar" | Variant, string>;
/** For each kernel, the nanoseconds of one call of each variant. */
export type Times<Variant extends string> = Map<string, Record<"scalar" | Variant, number>>;

/** `llc` alone, so that no optimizer of LLVM's helps. */
export function objectOf(ir: string): string {
  const flags = ["-O2", "-relocation-model=pic", "-align-all-functions=6", "-filetype=obj"];
  run(["llc-22", ...flags, ir, "-o", `${ir}.o`], "llvm-22");
  return `${ir}.o`;
}

/** Uses the driver.c beside `source`. Throws if a variant gives a wrong result or crashes. */
export function timeKernels<Variant extends string>(
  source: string,
  driverArgs: readonly string[],
  compile: (path: (name: string) => string) => Objects<Variant>,
): Times<Variant> {
  const folder = mkdtempSync(join(tmpdir(), "sandbox-ir-kernels-"));
  const path = (name: string): string => join(folder, name);
  try {
    const objects = compile(path);
    const variants = Object.keys(objects);
    const kernels = kernelsOf(source, path("scalar.ll"));
    for (const [variant, object] of Object.entries<string>(objects)) {
      const renames = kernels.map(({ name }) => `--redefine-sym=${name}=${variant}_${name}`);
      run(["llvm-objcopy-22", ...renames, object], "llvm-22");
    }
    writeFileSync(path("table.h"), tableOf(kernels, variants));
    const inputs = [join(dirname(source), "driver.c"), ...Object.values<string>(objects), "-lm"];
    run([clang(), "-O1", `-DVARIANTS=${variants.length}`, "-I", folder, ...inputs, "-o", path("driver")]);
    const launch = (_: unknown, seed: number): string => run([path("driver"), `${seed}`, ...driverArgs]).stdout;
    const outputs = Array.from({ length: LAUNCHES }, launch);
    const lines = outputs.flatMap((output) => output.trim().split("\n")).map((line) => line.split(" "));

    const timeOf = (kernel: number, variant: number): number => {
      const own = lines.filter(([k, v]) => Number(k) === kernel && Number(v) === variant);
      const fault = own.find(([, , verdict]) => verdict !== "ok");
      if (fault !== undefined) throw new Error(`${variants[variant]} ${kernels[kernel].name}: ${fault[2]}`);
      return median(own.map(([, , , nanoseconds]) => Number(nanoseconds)));
    };
    const timesOf = (kernel: number) => Object.fromEntries(variants.map((variant, v) => [variant, timeOf(kernel, v)]));
    return new Map(kernels.map(({ name }, k) => [name, timesOf(k) as Record<"scalar" | Variant, number>]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

interface Kernel {
  readonly name: string;
  /** The element types, such as `f32`. */
  readonly types: readonly string[];
  readonly mayOverlap: boolean;
  readonly isRelaxed: boolean;
}

function kernelsOf(source: string, scalarIR: string): Kernel[] {
  const text = run([clang(), "-E", "-P", "-I", dirname(source), source]).stdout;
  const exported = parseModule(readFileSync(scalarIR)).functions.filter(
    (fn) => !fn.isDeclaration && fn.linkage === "external",
  );
  return exported.map((fn) => {
    const signature = new RegExp(
      `void\\s+${fn.name}\\s*\\(\\s*([iuf]\\d+)\\s*\\*\\s*(restrict\\b)?[^,]*,\\s*const\\s+([iuf]\\d+)`,
    );
    const [, out, restrict, input] = signature.exec(text) ?? [];
    if (out === undefined) throw new Error(`${fn.name} does not have a kernel's signature`);
    const isRelaxed = fn.instructions.some(mayRoundDifferently);
    return { name: fn.name, types: [out, input], mayOverlap: restrict === undefined, isRelaxed };
  });
}

function mayRoundDifferently(inst: Instruction): boolean {
  const isFused = inst instanceof CallInst && inst.calledFunction?.name.startsWith("llvm.fmuladd.") === true;
  return isFused || inst.flags.includes("reassoc") || inst.flags.includes("contract");
}

function tableOf(kernels: readonly Kernel[], variants: readonly string[]): string {
  const each = (macro: string, { name }: Kernel): string[] => variants.map((variant) => `${macro}(${variant}_${name})`);
  const rowOf = (kernel: Kernel): string => {
    const types = kernel.types.map((type) => `{'${type[0]}', ${Number(type.slice(1)) / 8}}`);
    return `{${types}, ${Number(kernel.mayOverlap)}, ${Number(kernel.isRelaxed)}, {${each("VARIANT", kernel)}}},`;
  };
  const declarations = kernels.flatMap((kernel) => each("DECLARE", kernel));
  return [...declarations, "static const Kernel kernels[] = {", ...kernels.map(rowOf), "};", ""].join("\n");
}
