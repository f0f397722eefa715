// Passes and steps that decide how other passes run.

import { verifyFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { InvalidIR } from "./errors.js";
import { defineJudge, definePass, type Pass } from "./pass.js";

const THRESHOLD = z.object({ threshold: z._default(z.number(), 0) });

/** The manager runs these itself, because a pass must end at the checkpoint depth at which it began. */
export const TRANSACTION_STEPS: ReadonlyMap<string, Pick<Pass, "description" | "options">> = new Map([
  ["tr-save", { description: "Opens a transaction" }],
  ["tr-accept", { description: "Closes it and keeps its edits" }],
  ["tr-revert", { description: "Closes it and undoes its edits" }],
  ["tr-accept-or-revert", { description: "Closes it and keeps its edits if the cost fell", options: THRESHOLD }],
]);

export const CONTROL_PASSES: readonly Pass[] = [
  defineJudge(
    {
      name: "speculate",
      description: "Keeps what its passes do to a function only if the cost falls",
      options: THRESHOLD,
    },
    (unit, pass) => pass.attempt(pass.nestedText, () => pass.runNested(unit), pass.options),
  ),
  definePass({
    name: "function",
    description: "Runs all its passes on one function before the next",
    nested: "function",
    required: true,
    runOnFunction(fn, pass) {
      pass.runNested(fn);
    },
  }),
  definePass({
    name: "repeat",
    description: "Runs its passes on a function until they change nothing, up to a number of times",
    options: z.object({ times: z._default(z.int().check(z.gte(1), z.lte(1000)), 8) }),
    nested: "function",
    required: true,
    runOnFunction(fn, pass) {
      for (let round = 0; round < pass.options.times; round++) if (!pass.runNested(fn)) return;
    },
  }),
  definePass({
    name: "verify",
    description: "Stops the pipeline if a function is invalid at this point",
    required: true,
    runOnFunction(fn) {
      const errors = verifyFunction(fn).flatMap(({ severity, message }) => (severity === "error" ? message : []));
      if (errors.length > 0) throw new InvalidIR(`it found invalid IR: ${errors.join("\n")}`);
    },
  }),
  definePass({
    name: "strip-optnone",
    description: "Removes the optnone attribute that clang -O0 puts on every function",
    required: true,
    runOnFunction(fn) {
      if (fn.hasFnAttr("optnone")) fn.removeFnAttr("optnone");
    },
  }),
];
