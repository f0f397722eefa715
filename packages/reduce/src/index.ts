// Every export is a lasting promise, so each is listed by name.

export { NotInterestingError, type ReduceProgress, type ReducerOptions, type ReduceTest, reduce } from "./reduce.js";
export type { Simplification } from "./reductions/simplifications.js";
