// Runs versions of loop kernels natively, for their times and for how often each loop goes round.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ConstantInt, GlobalVariable, IRBuilder, type IRFunction, type Module, PHINode, parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { loopInfo } from "sandbox-ir/passes";
import { kernelsOf, type Version } from "./loop-versions.js";

export interface Timing {
  readonly ns: number;
  /** For each loop of `loopInfo`, the mean number of iterations each time that it is entered. */
  readonly tripCounts: readonly number[];
}

const DRIVER = fileURLToPath(new URL("loop-driver.c", import.meta.url));

/** For each size, version and kernel. */
export function timeKernels(versions: readonly Version[], sizes: readonly number[]): Timing[][][] {
  const folder = mkdtempSync(join(tmpdir(), "loop-costs-"));
  try {
    const modules = versions.map(({ text }) => parseModule(text));
    for (const [index, module] of modules.entries())
      for (const fn of kernelsOf(module)) fn.setName(`v${index}_${fn.name}`);
    const timer = link(modules, 0, "-O2", join(folder, "timer"));
    let counters = 0;
    const firstCounters = modules.map((module) =>
      kernelsOf(module).map((fn) => {
        const first = counters;
        counters += countLoops(fn, first);
        return first;
      }),
    );
    const counter = link(modules, counters, "-O0", join(folder, "counter"));
    return sizes.map((n) => {
      const times = numbersFrom(timer, "time", n);
      const counts = numbersFrom(counter, "count", n);
      return modules.map((module, version) =>
        kernelsOf(module).map((fn, kernel) => ({
          ns: times.shift() as number,
          tripCounts: loopInfo(fn).loops.map((_, loop) => {
            const at = firstCounters[version][kernel] + 2 * loop;
            return counts[at] / Math.max(1, counts[at + 1]);
          }),
        })),
      );
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function numbersFrom(program: string, mode: string, n: number): number[] {
  return execFileSync(program, [mode, `${n}`], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map(Number);
}

/** Gives each loop a counter of its iterations and one of its entries. Returns how many counters that takes. */
function countLoops(fn: IRFunction, first: number): number {
  const module = fn.parent as Module;
  const { i64 } = fn.context;
  const counters = module.getGlobalVariable("counters") ?? GlobalVariable.create(module, "counters", i64);
  const { loops } = loopInfo(fn);
  for (const [index, loop] of loops.entries()) {
    const entered = PHINode.create(i64, [], { atStart: loop.header });
    for (const from of loop.header.predecessors) entered.addIncoming(ConstantInt.get(i64, !loop.contains(from)), from);
    const b = new IRBuilder({ before: loop.header.terminator ?? undefined });
    for (const [offset, amount] of [1, entered].entries()) {
      const slot = b.gep(i64, counters, [first + 2 * index + offset]);
      b.store(b.add(b.load(i64, slot), amount), slot);
    }
  }
  return 2 * loops.length;
}

function link(modules: readonly Module[], counters: number, level: string, program: string): string {
  const objects = modules.map((module, index) => {
    const object = `${program}${index}.o`;
    const flags = [level, "-relocation-model=pic", "-align-all-functions=6", "-filetype=obj", "-o", object];
    execFileSync(findTool("llc").path, flags, { input: `${module}` });
    return object;
  });
  const names = modules.flatMap(kernelsOf).map(({ name }) => name);
  const folder = join(program, "..");
  const header = `enum { COUNTERS = ${counters} };\nKernel ${names};\nstatic Kernel *const kernels[] = { ${names} };\n`;
  writeFileSync(join(folder, "kernels.h"), header);
  execFileSync(findTool("clang").path, ["-O2", "-I", folder, DRIVER, ...objects, "-lm", "-o", program]);
  return program;
}
