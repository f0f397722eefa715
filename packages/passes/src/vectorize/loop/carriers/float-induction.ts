// A float counter that may be reassociated becomes a vector of counters, each of which takes `lanes` steps at once.

import { type BinaryOpcode, ConstantFP, ConstantVector } from "sandbox-ir";
import { range } from "../../shared/lanes.js";
import type { CarrierRule } from "../carrier.js";

export const carryFloatInduction: CarrierRule = (phi, induction) => {
  if (induction?.kind !== "float-induction" || !induction.update.hasFlag("reassoc")) return null;
  const opcode = induction.update.opcode as BinaryOpcode;
  const options = { flags: ["reassoc"] } as const;
  return {
    phis: [phi],
    begin(stage, [initial]) {
      const { setup, lanes } = stage;
      const [starts, steps] = [stage.splat(initial), stage.splat(induction.step)];
      const numbers = ConstantVector.get(range(lanes).map((lane) => ConstantFP.get(phi.type, lane)));
      const later = setup.binary(opcode, starts, setup.fmul(numbers, steps, options), options);
      const stride = setup.fmul(steps, lanes, options);
      return {
        // Lane 0 takes no step, and 0 times an infinite step is not 0.
        state: [setup.insertElement(later, initial, 0)],
        enter: (step, [counters]) => step.define(phi, () => counters),
        leave: ({ b }, [counters]) => [b.binary(opcode, counters, stride, options)],
        finish: (b, [counters]) => [b.extractElement(counters, 0)],
      };
    },
  };
};
