import type { IRFunction, Module } from "sandbox-ir";
import { cfgToDot, defUseToDot } from "sandbox-ir/passes";
import { writeOutput } from "../output.js";
import { shownFunctions } from "./filter.js";
import type { OptOptions } from "./options.js";

/** One file holds a graph for each function. */
export async function writeGraphs(module: Module, options: OptOptions): Promise<void> {
  const functions = shownFunctions(module, options);
  const graphs = (toDot: (fn: IRFunction) => string): string =>
    functions.map((fn) => `${toDot(fn).trimEnd()}\n`).join("");
  if (options.dotCfg !== undefined) await writeOutput(options.dotCfg, graphs(cfgToDot));
  if (options.dotDefUse !== undefined) await writeOutput(options.dotDefUse, graphs(defUseToDot));
}
