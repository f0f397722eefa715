import { Instruction, type IRFunction } from "sandbox-ir";
import { addIdleArguments, eraseWithStandIns } from "../edits/stand-ins.js";
import { instructionsOf, type Reduction } from "../reduction.js";
import { isRemovable } from "./instructions.js";

function deadIn({ instructions }: IRFunction): Instruction[] {
  const live = new Set(instructions.filter((inst) => inst.mayHaveSideEffects || !isRemovable(inst)));
  for (const inst of live) for (const value of inst.operands) if (value instanceof Instruction) live.add(value);
  return instructions.filter((inst) => !live.has(inst));
}

/** A test of what the code does allows all of these at once, however they are strewn among those that it needs. */
export const deadCode: Reduction<Instruction> = {
  name: "dead code",
  find: (module) => module.functions.flatMap(deadIn).reverse(),
  apply: (instructions) => eraseWithStandIns(instructions, "argument"),
};

/** These keep all else alive, so each that goes makes much code dead. */
export const sideEffects: Reduction<Instruction> = {
  name: "side effects",
  find: (module) => instructionsOf(module).filter((inst) => inst.mayHaveSideEffects && isRemovable(inst)),
  apply: (instructions) => eraseWithStandIns(instructions, "argument"),
  premise: addIdleArguments,
};
