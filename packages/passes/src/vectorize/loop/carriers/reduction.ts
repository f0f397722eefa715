// Each lane of each step keeps a partial result of its own, and they are combined after the loop.

import { type FastMathFlag, Instruction, identityOf, type Value } from "sandbox-ir";
import type { Reduction } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import { Reducer } from "../../shared/reductions.js";
import type { CarrierRule } from "../carrier.js";

export const carryReduction: CarrierRule = (phi, reduction) => {
  if (reduction?.kind !== "reduction" || reduction.isOrdered) return null;
  const { operation, update, chain, stores } = reduction;
  if (operation === "any-of" || operation === "find-last") return null;
  const flags = flagsAfterRegrouping(reduction);
  return {
    phis: [phi],
    stores,
    allowsMask: true,
    begin(stage, [initial]) {
      const identity = identityOf(operation, widen(phi.type, stage.lanes), reduction.flags) as Value;
      const first = stage.setup.insertElement(identity, initial, 0);
      return {
        state: range(stage.interleave).map((part) => (part === 0 ? first : identity)),
        enter: (step, state) => step.define(phi, () => state[step.part]),
        leave(step, state) {
          const next = step.vector(update);
          for (const link of chain) {
            const vector = step.vector(link);
            if (vector instanceof Instruction) vector.setFlags(flags.filter((flag) => vector.hasFlag(flag)));
          }
          return state.with(step.part, step.whereActive(next, state[step.part]));
        },
        finish(b, state) {
          const reducer = new Reducer(operation, b, flags);
          return [reducer.reduce(reducer.combine(state))];
        },
      };
    },
  };
};

/** Partial results differ from the scalar loop's running ones, so a sum or product may overflow where that did not. */
function flagsAfterRegrouping({ operation, flags }: Reduction): FastMathFlag[] {
  const mayOverflow = operation === "fadd" || operation === "fmul";
  return flags.filter((flag) => !mayOverflow || (flag !== "nnan" && flag !== "ninf"));
}
