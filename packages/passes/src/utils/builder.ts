import { type Instruction, IRBuilder } from "sandbox-ir";

/** A builder whose instructions go before one, and take its debug location. */
export function builderBefore(inst: Instruction): IRBuilder {
  const builder = new IRBuilder({ before: inst });
  builder.setDebugLoc(inst.debugLoc);
  return builder;
}
