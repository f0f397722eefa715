import { verifyFunction } from "sandbox-ir";
import { InvalidIR } from "../manager/errors.js";
import { definePass, type Pass } from "../manager/pass.js";

export const verify: Pass = definePass({
  name: "verify",
  description: "Stops the pipeline if a function is invalid at this point",
  required: true,
  runOnFunction(fn) {
    const errors = verifyFunction(fn).filter(({ severity }) => severity === "error");
    if (errors.length > 0)
      throw new InvalidIR(`it found invalid IR: ${errors.map(({ message }) => message).join("\n")}`);
  },
});
