// A plug-in with three bugs, for reduce-plugins.ts.

import { BinaryOperator, ConstantInt, ICmpInst, type Instruction } from "sandbox-ir";
import { createLoopVectorizer, definePass, loopInfo, STANDARD_LOOP_PARTS, type WideningRule } from "sandbox-ir/passes";

/** Takes for granted that a quotient that is compared has a constant divisor. */
export const throws = definePass({
  name: "planted-throw",
  runOnFunction(fn, pass) {
    for (const inst of fn.instructions) {
      if (inst.opcode !== "udiv" || !inst.users.some((user) => user instanceof ICmpInst)) continue;
      const divisor = inst.getOperand(1);
      if ((divisor as ConstantInt).sextValue.toString(2).endsWith("0")) pass.count("even divisors");
    }
  },
});

/** Hoists a product out of its loop, having looked at only one of its operands. */
export const breaksDominance = definePass({
  name: "planted-hoist",
  runOnFunction(fn) {
    for (const loop of loopInfo(fn).loops) {
      const end = loop.preheader?.terminator;
      for (const inst of end ? loop.blocks.flatMap((block) => block.instructions) : []) {
        const isInvariant = inst.opcode === "mul" && loop.isInvariant(inst.getOperand(1));
        if (isInvariant && !(inst.getOperand(1) instanceof ConstantInt)) inst.moveBefore(end as Instruction);
      }
    }
  },
});

/** Widens a sum as if its operands had no bits in common. */
const addAsOr: WideningRule = (inst, step) =>
  inst instanceof BinaryOperator && inst.opcode === "add"
    ? step.b.or(step.vector(inst.getOperand(0)), step.vector(inst.getOperand(1)))
    : null;

export const wrongVectorLoop = createLoopVectorizer({
  name: "planted-vectorize",
  rules: [addAsOr, ...STANDARD_LOOP_PARTS.rules],
});
