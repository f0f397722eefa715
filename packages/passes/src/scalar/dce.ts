import { eraseTogether, Instruction } from "sandbox-ir";
import { definePass } from "../manager/pass.js";
import { salvageDebugValues, wouldBeTriviallyDead } from "../utils/index.js";

/** Marks from the instructions that have effects, so a cycle of phis that feeds only itself goes too. */
export const dce = definePass({
  name: "dce",
  description: "Erase instructions that have no effect and whose results nothing needs",
  runOnFunction(fn, pass) {
    const { instructions } = fn;
    const live = new Set(instructions.filter((inst) => !wouldBeTriviallyDead(inst)));
    for (const inst of live) {
      for (let i = inst.numOperands - 1; i >= 0; i--) {
        const operand = inst.getOperand(i);
        if (operand instanceof Instruction) live.add(operand);
      }
    }
    if (live.size === instructions.length) return;
    const dead = instructions.filter((inst) => !live.has(inst)).reverse();
    for (const inst of dead) salvageDebugValues(inst);
    eraseTogether(dead);
    pass.count("instructions erased", dead.length);
  },
});
