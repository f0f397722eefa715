import type { Module } from "sandbox-ir";
import { outputOf } from "../jobs.js";
import type { MachineCostOptions } from "../options.js";
import type { Work } from "../parallel.js";
import { type Batch, compile, makeBatches } from "./batch.js";
import { cachedCost } from "./cache.js";
import { symbolSizes } from "./elf.js";
import type { MachineCost } from "./machine-cost.js";
import type { MachineSample } from "./sample.js";

/** The targets whose object files `symbolSizes` reads. */
const LITTLE_ELF64 = /^(x86_64|aarch64|riscv64)-(\w+-)?(linux(-(?!\w*32$)\w+)?|(free|net|open)bsd[\d.]*|none|elf)$/;
const SECTION_PER_SYMBOL = ["-function-sections", "-data-sections", "-save-temp-labels"];

/**
 * The bytes that `llc` makes of a function: its code, jump tables, constant pool and unwind tables, and the local
 * constants that nothing else uses. The padding between functions is not counted.
 */
export function llcSize(options: MachineCostOptions = {}): MachineCost {
  return cachedCost(function* (samples): Work<Map<MachineSample, number>> {
    const sizes = new Map<MachineSample, number>();
    const batches = makeBatches(samples, ({ fn }) => (isReadable(fn.parent as Module) ? "" : null), options);
    const objects = yield* compile(batches, ["-filetype=obj", ...SECTION_PER_SYMBOL], options);
    const others: [Batch, Buffer][] = [];
    for (const [i, batch] of batches.entries()) {
      if (!isReadable(batch.module)) {
        others.push([batch, objects[i]]);
        continue;
      }
      const emitted = batch.module.functions.filter((fn) => !fn.isDeclaration).map(({ name }) => name);
      const bySymbol = symbolSizes(objects[i], emitted);
      for (const { sample, fn, data } of batch.members)
        sizes.set(
          sample,
          [fn, ...data].reduce((sum, { name }) => sum + (bySymbol.get(name) ?? 0), 0),
        );
    }

    // Any other object file holds one sample, and is measured whole.
    const outcomes = yield others.map(([, input]) => ({ name: "llvm-size", args: ["--format=berkeley", "-"], input }));
    for (const [i, [{ members }]] of others.entries()) {
      const [{ sample }] = members;
      const table = outputOf("llvm-size", outcomes[i], { ...options, fileName: sample.ref }).toString();
      const [text, data] = table.split("\n")[1].trim().split(/\s+/).map(Number);
      sizes.set(sample, text + data);
    }
    return sizes;
  }, options);
}

function isReadable({ targetTriple }: Module): boolean {
  // Without a triple, `llc` compiles for this machine.
  if (targetTriple === "") return process.platform === "linux" && ["x64", "arm64"].includes(process.arch);
  return LITTLE_ELF64.test(targetTriple);
}
