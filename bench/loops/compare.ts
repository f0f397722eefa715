// Runs a file of loop kernels natively, as `default` compiles them and as `clang -O3` and `gcc -O3` do, for x86-64-v3.
// prelude.h gives the rules for a kernel.

import { join } from "node:path";
import { ROOT } from "../../scripts/bundle.js";
import { clang, objectOf, type Times, timeKernels } from "../native.js";
import { ourCommand, run } from "../processes.js";

const HERE = join(ROOT, "bench/loops");
const C_FLAGS = ["-march=x86-64-v3", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-I", HERE];
/** `-fno-unroll-loops` would mark each loop, and so keep us from unrolling it too. */
const SCALAR = ["-fno-vectorize", "-fno-slp-vectorize"].concat(
  ["-force-vector-interleave=1", "-unroll-runtime=false", "-unroll-allow-partial=false"].flatMap((flag) => [
    "-mllvm",
    flag,
  ]),
);
const RAW = ["-Xclang", "-disable-llvm-passes"];

export type Variant = "scalar" | "clang" | "gcc" | "ours";

export interface LoopComparison {
  /** A C file in this folder. */
  readonly file: string;
  readonly n: number;
  /** Gives `default` what clang's front end writes, and not optimised scalar code. */
  readonly raw?: boolean;
}

export function compareLoops({ file, n, raw = false }: LoopComparison): Times<Variant> {
  const source = join(HERE, file);
  return timeKernels(source, [`${n}`], (path) => {
    const emit = (flags: readonly string[], name: string): string => {
      run([clang(), ...C_FLAGS, "-O2", ...flags, "-S", "-emit-llvm", source, "-o", path(name)]);
      return path(name);
    };
    const fromC = (compiler: string, name: string): string => {
      run([compiler, "-O3", ...C_FLAGS, "-fPIE", "-falign-functions=64", "-c", source, "-o", path(name)]);
      return path(name);
    };
    const scalar = emit(SCALAR, "scalar.ll");
    const input = raw ? emit(RAW, "raw.ll") : scalar;
    run(ourCommand("opt", "-passes=default", input, "-o", path("ours.ll")));
    return {
      scalar: objectOf(scalar),
      clang: fromC(clang(), "clang.o"),
      gcc: fromC(process.env.GCC ?? "gcc", "gcc.o"),
      ours: objectOf(path("ours.ll")),
    };
  });
}
