import type { Argument } from "sandbox-ir";
import { changeSignatures, mayChangeSignature } from "../edits/signature.js";
import { byFunction, type Reduction } from "../reduction.js";

/** Callers stop passing them. A declaration uses none of its arguments. */
export const unusedArguments: Reduction<Argument> = {
  name: "arguments",
  find: (module) => module.functions.filter(mayChangeSignature).flatMap((fn) => fn.args.filter((arg) => !arg.hasUses)),
  apply(args) {
    const groups = byFunction(args, (arg) => arg.parent);
    changeSignatures([...groups].map(([fn, dropped]) => ({ fn, dropped })));
  },
};
