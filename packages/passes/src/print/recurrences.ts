import type { PHINode } from "sandbox-ir";
import { loopInfo, type PhiRecurrence, recurrences } from "#analysis";
import { definePass, type Pass } from "../manager/pass.js";

function describe(found: PhiRecurrence | null): string {
  switch (found?.kind) {
    case "induction":
      return `induction from ${found.start} by ${found.step}`;
    case "float-induction":
      return `float induction by ${found.update.opcode} of ${found.step.ref}`;
    case "reduction":
      return `${found.isOrdered ? "ordered " : ""}reduction by ${found.operation}, in ${found.update.ref}`;
    case "carried":
      return `${found.previous.ref} of the iteration before`;
    default:
      return "unknown";
  }
}

export const printRecurrences: Pass = definePass({
  name: "print<recurrences>",
  description: "Prints what each phi of a loop's header does from one iteration to the next",
  required: true,
  runOnFunction(fn, pass) {
    for (const loop of loopInfo(fn).loops) {
      const line = (phi: PHINode): string => `${phi.ref}: ${describe(recurrences(loop).of(phi))}`;
      pass.print([`Loop ${loop.header.ref} in ${fn.ref}:`, ...loop.header.phis.map(line)].join("\n  "));
    }
  },
});
