// -print-changed and -print-after-all show the passes that the pipeline names. A pass such as `speculate`
// is seen through the passes inside it, and the helpers that a pass runs count as its own work.

import { type Module, printModule } from "sandbox-ir";
import type { Instrumentation, PassRegistry, PassRun } from "sandbox-ir/passes";
import { unifiedDiff } from "../diff.js";
import { writeDiff, writeErr } from "../terminal.js";
import { isShown, shownFunctions } from "./filter.js";
import type { OptOptions } from "./options.js";

export function irPrinter(module: Module, registry: PassRegistry, options: OptOptions): Instrumentation {
  const { tracker } = module.context;
  /** The running pass that will be shown, with the text before it. */
  let current: { depth: number; before: string } | null = null;
  /** The tracker's version after the last change that was shown. */
  let seen: number | null = null;

  function textOf({ function: fn }: PassRun): string {
    if (fn !== null) return fn.parent === null ? "" : fn.toString();
    return options.filterPrintFuncs ? shownFunctions(module, options).join("\n") : printModule(module);
  }

  return {
    beforePass(run) {
      if (current !== null || registry.get(run.pass)?.nested !== undefined) return;
      if (run.function !== null && !isShown(run.function, options)) return;
      current = { depth: run.depth, before: options.printChanged ? textOf(run) : "" };
    },
    afterPass(run) {
      if (current?.depth !== run.depth) return;
      const { before } = current;
      current = null;
      const place = `${run.pass} on ${run.function?.ref ?? "the module"}`;
      const diff = options.printChanged && run.changed ? unifiedDiff(before, textOf(run)) : "";
      if (diff !== "") writeDiff(`; *** IR Changed By ${place} ***\n${diff}`);
      if (options.printAfterAll) writeErr(`; *** IR Dump After ${place} ***\n${textOf(run)}`);
      if (run.changed) seen = tracker.version;
    },
    remark({ kind, pass, function: fn }) {
      if (kind !== "reverted" || current !== null || seen === null || seen === tracker.version) return;
      if (fn !== null && !isShown(fn, options)) return;
      seen = tracker.version;
      writeErr(`; *** IR Reverted By ${pass} on ${fn?.ref ?? "the module"} ***`);
    },
  };
}
