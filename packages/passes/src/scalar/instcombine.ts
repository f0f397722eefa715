import { reversePostOrder } from "#analysis";
import { definePass } from "../manager/pass.js";
import { combine } from "./instcombine/combine.js";

export const instcombine = definePass({
  name: "instcombine",
  description: "Fold constants and apply peephole rules",
  runOnFunction(fn, pass) {
    combine(reversePostOrder(fn), { onRewrite: (rule) => pass.count(rule) });
  },
});
