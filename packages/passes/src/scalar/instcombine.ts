import { reversePostOrder } from "#analysis";
import { definePass } from "../manager/pass.js";
import { simplifyInstructions } from "../utils/index.js";

export const instcombine = definePass({
  name: "instcombine",
  description: "Fold constants and apply peephole rules",
  runOnFunction(fn, pass) {
    simplifyInstructions(reversePostOrder(fn), { onRewrite: (rule) => pass.count(rule) });
  },
});
