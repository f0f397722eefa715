// -print-changed, -print-before and -print-after show the passes that the pipeline names. A pass such as `speculate`
// is seen through the passes inside it. The helpers that a pass runs count as its own work, as do a search's moves.

import { type Module, printModule, StablePrinter } from "sandbox-ir";
import type { Instrumentation, PassRegistry, PassRun } from "sandbox-ir/passes";
import { unifiedDiff } from "../diff.js";
import { writeDiff, writeErr } from "../terminal.js";
import { isShown, shownFunctions } from "./filter.js";
import type { OptOptions } from "./options.js";

export function irPrinter(module: Module, registry: PassRegistry, options: OptOptions): Instrumentation {
  const { tracker } = module.context;
  const printer = new StablePrinter(module);
  /** The running pass that is shown as a whole, with the text before it. */
  let current: { depth: number; before: string } | null = null;
  /** The tracker's version after the last change that was shown. */
  let seen: number | null = null;
  /** Most passes change nothing, and start from the text at which the one before ended. */
  let last: { version: number; function: PassRun["function"]; text: string } | null = null;

  function print({ function: fn }: PassRun): string {
    if (fn !== null) return fn.parent === null ? "" : printer.print(fn);
    if (options.filterPrintFuncs === undefined) return printModule(module);
    return shownFunctions(module, options)
      .map((each) => printer.print(each))
      .join("\n");
  }

  function textOf(run: PassRun): string {
    if (last?.version !== tracker.version || last.function !== run.function)
      last = { version: tracker.version, function: run.function, text: print(run) };
    return last.text;
  }

  const isHidden = (run: PassRun): boolean =>
    (current !== null && run.depth > current.depth) || (run.function !== null && !isShown(run.function, options));
  const placeOf = (run: PassRun): string => `${run.pass} on ${run.function?.ref ?? "the module"}`;

  function dump(moment: string, run: PassRun, names: readonly string[] = [], showsAll = false): void {
    const isNamed = names.length > 0 && registry.spellingsOf(run.pass).some((name) => names.includes(name));
    if (isNamed || (showsAll && current !== null))
      writeErr(`; *** IR Dump ${moment} ${placeOf(run)} ***\n${textOf(run)}`);
  }

  return {
    beforePass(run) {
      if (isHidden(run)) return;
      if (registry.get(run.pass)?.nested === undefined || run.pass === "search")
        current = { depth: run.depth, before: options.printChanged ? textOf(run) : "" };
      dump("Before", run, options.printBefore, options.printBeforeAll);
    },
    afterPass(run) {
      // A pass may have renamed the function that it was shown for.
      if (current?.depth !== run.depth && isHidden(run)) return;
      if (current !== null && run.changed) {
        const diff = options.printChanged ? unifiedDiff(current.before, textOf(run)) : "";
        if (diff !== "") writeDiff(`; *** IR Changed By ${placeOf(run)} ***\n${diff}`);
        if (options.printChanged || options.printAfterAll) seen = tracker.version;
      }
      dump("After", run, options.printAfter, options.printAfterAll);
      current = null;
    },
    remark({ kind, pass, function: fn }) {
      if (kind !== "reverted" || current !== null || seen === null || seen === tracker.version) return;
      if (fn !== null && !isShown(fn, options)) return;
      seen = tracker.version;
      writeErr(`; *** IR Reverted By ${pass} on ${fn?.ref ?? "the module"} ***`);
    },
  };
}
