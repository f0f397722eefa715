// A value of the iteration before is that value's vector moved up by one lane, with the last lane of the step before.

import { PoisonValue } from "sandbox-ir";
import { range, widen } from "../../shared/lanes.js";
import type { CarrierRule } from "../carrier.js";

export const carryPreviousValue: CarrierRule = (phi, recurrence) => {
  if (recurrence?.kind !== "carried") return null;
  const { previous } = recurrence;
  return {
    phis: [phi],
    begin: ({ setup, lanes }, [initial]) => ({
      state: [setup.insertElement(PoisonValue.get(widen(phi.type, lanes)), initial, lanes - 1)],
      enter(step, [before]) {
        step.define(phi, () => step.b.shuffleVector(before, step.vector(previous), range(lanes, lanes - 1), phi.name));
      },
      leave: (step) => [step.vector(previous)],
      finish: (b, [last]) => [b.extractElement(last, lanes - 1)],
    }),
  };
};
