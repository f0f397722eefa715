// A strict floating-point sum or product takes its terms in order. They are still computed in vectors.

import type { BasicBlock, Value } from "sandbox-ir";
import type { CarrierRule } from "../carrier.js";

export const carryOrderedReduction: CarrierRule = (phi, reduction, loop) => {
  if (reduction?.kind !== "reduction" || !reduction.isOrdered || reduction.chain.length > 1) return null;
  const { operation, update, stores, flags } = reduction;
  const name = update.facts.name;
  const keepsOrder = operation === "fadd" || operation === "fmul";
  // `fma` must not round its product, and `fmuladd` may.
  if (!keepsOrder || name === "llvm.fma" || !loop.runsEveryIteration(update.parent as BasicBlock)) return null;
  return {
    phis: [phi],
    stores,
    begin: (_, initial) => ({
      state: initial,
      enter() {},
      leave(step, [running]) {
        const { b } = step;
        const [x, y] = update.operands.slice(0, 2).filter((operand) => operand !== phi);
        let terms: Value = step.vector(x);
        if (name === "fsub") terms = b.fneg(terms);
        if (name === "llvm.fmuladd") terms = b.fmul(terms, step.vector(y));
        return [b.reduce(operation, terms, { start: running, flags, debugLoc: update.debugLoc })];
      },
      finish: (_, state) => state,
    }),
  };
};
