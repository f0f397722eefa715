import { type BasicBlock, ConstantFP, ConstantInt, Fold, type Instruction, UndefValue } from "sandbox-ir";
import { addIdleArguments, eraseWithStandIns, hasStandIn } from "../edits/stand-ins.js";
import { eachEdit, instructionsOf, type Reduction } from "../reduction.js";

/** Terminators and exception pads go with their edges. */
export function isRemovable(inst: Instruction): boolean {
  return !inst.isTerminator && !inst.isEHPad && (hasStandIn(inst.type) || !inst.hasUses);
}

/** What a test needs tends to lie together, so blocks are emptied before single instructions are tried. */
export const blockContents: Reduction<BasicBlock> = {
  name: "blocks",
  find: (module) => module.functions.flatMap((fn) => fn.blocks.filter((block) => block.instructions.some(isRemovable))),
  apply(blocks) {
    const contents = blocks.flatMap((block) => block.instructions.filter(isRemovable));
    eraseWithStandIns(contents, "argument");
  },
  premise: addIdleArguments,
};

export const instructionsToArguments: Reduction<Instruction> = {
  name: "instructions",
  // Users come first, so that their operands need no stand-in.
  find: (module) => instructionsOf(module).filter(isRemovable).reverse(),
  apply: (instructions) => eraseWithStandIns(instructions, "argument"),
  premise: addIdleArguments,
};

/** For a test that needs a constant, or a signature as it is. */
export const instructionsToZero: Reduction<Instruction> = {
  name: "instructions",
  find: instructionsToArguments.find,
  apply: (instructions) => eraseWithStandIns(instructions, "zero"),
};

/** For a condition that must hold, a divisor or a count. */
export const instructionsToOne = eachEdit("instructions", function* (module) {
  for (const inst of instructionsToArguments.find(module)) {
    const { type } = inst;
    if (!inst.hasUses) continue;
    if (type.isIntOrIntVector) yield () => inst.replaceWith(ConstantInt.get(type, 1));
    else if (type.isFPOrFPVector) yield () => inst.replaceWith(ConstantFP.get(type, 1));
  }
});

/** For a test that runs the program, and needs the very value. */
export const constantFolding = eachEdit("instructions", function* (module) {
  for (const inst of instructionsOf(module).filter(isRemovable)) {
    const value = Fold.instruction(inst);
    if (value !== null && !(value instanceof UndefValue)) yield () => inst.replaceWith(value);
  }
});
