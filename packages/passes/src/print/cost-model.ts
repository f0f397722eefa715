import { definePass, type Pass } from "../manager/pass.js";

/** The lines are LLVM's, and the costs ours. */
export const printCostModel: Pass = definePass({
  name: "print<cost-model>",
  description: "Prints what the cost model charges for each instruction",
  required: true,
  runOnFunction(fn, pass) {
    const lines = fn.instructions.map((inst) => {
      const cost = Number(pass.costModel.instructionCost(inst).toFixed(2));
      return `Cost Model: Found an estimated cost of ${cost} for instruction:   ${pass.textOf(inst)}`;
    });
    pass.print([`Printing analysis 'Cost Model Analysis' for function '${fn.name}':`, ...lines].join("\n"));
  },
});
