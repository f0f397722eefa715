// Runs a file of straight-line kernels natively, as `vectorize` and LLVM's `slp-vectorizer` compile the same optimised
// scalar IR, for x86-64-v3. The header of kernels.c gives the rules for a kernel.

import { join } from "node:path";
import { findTool } from "sandbox-ir/llvm";
import { ROOT } from "../../scripts/bundle.js";
import { clang, objectOf, type Times, timeKernels } from "../native.js";
import { ourCommand, run } from "../processes.js";

const C_FLAGS = ["-O2", "-march=x86-64-v3", "-fno-math-errno", "-mllvm", "-unroll-threshold=100000"];
const SCALAR_IR = ["-fno-vectorize", "-fno-slp-vectorize", "-S", "-emit-llvm"];

export function compareKernels(file: string): Times<"slp" | "ours"> {
  const source = join(ROOT, "bench/kernels", file);
  return timeKernels<"slp" | "ours">(source, [], (path) => {
    const [scalar, slp, ours] = ["scalar.ll", "slp.ll", "ours.ll"].map(path);
    run([clang(), ...C_FLAGS, ...SCALAR_IR, source, "-o", scalar]);
    run([findTool("opt").path, "-S", "-passes=slp-vectorizer", scalar, "-o", slp]);
    run(ourCommand("opt", "-passes=vectorize", scalar, "-o", ours));
    return { scalar: objectOf(scalar), slp: objectOf(slp), ours: objectOf(ours) };
  });
}
