import { reversePostOrder } from "#analysis";
import { definePass } from "../manager/pass.js";
import { eliminateRedundancy } from "../utils/index.js";

export const earlyCSE = definePass({
  name: "early-cse",
  description: "Reuse expressions and loads that a dominating instruction has computed",
  runOnFunction(fn, pass) {
    eliminateRedundancy(reversePostOrder(fn), (statistic) => pass.count(statistic));
  },
});
