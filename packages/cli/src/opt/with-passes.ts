// What `opt` needs only if it runs passes. They take longer to load than a small file takes to read.

export { withReduceHint } from "../reduce/hint.js";
export { makePlan } from "./plan.js";
export { runPlan } from "./run.js";
