import type { IRFunction, Module } from "sandbox-ir";
import { cfgToDot, defUseToDot } from "sandbox-ir/passes";
import { writeOutput } from "../output.js";
import { shownFunctions } from "./filter.js";
import type { OptOptions } from "./options.js";

/** One file holds a graph for each function. */
export function writeGraphs(module: Module, options: OptOptions): void {
  const functions = shownFunctions(module, options);
  const write = (path: string | undefined, toDot: (fn: IRFunction) => string): void => {
    if (path !== undefined) writeOutput(path, functions.map((fn) => `${toDot(fn).trimEnd()}\n`).join(""));
  };
  write(options.dotCfg, cfgToDot);
  write(options.dotDefUse, defUseToDot);
}
