// Every export is a lasting promise, so each is listed by name.

export { type CheckedChange, EachChecker, type EachCheckerOptions, type ProposedEdits } from "./guards/each-checker.js";
export { checkedTransaction, type FunctionVerdict, type GuardOptions, RefinementGuard } from "./guards/guard.js";
export {
  type ArgumentValue,
  Interpreter,
  interpret,
  type Outcome,
  type RunOptions,
} from "./interpreter/interpreter.js";
export { type Lane, Pointer, type RuntimeValue } from "./interpreter/values.js";
export { checkRefinement, type ProofOptions, proveRefinement } from "./proof/prover.js";
export { type TestOptions, testRefinement } from "./testing/tester.js";
export { type Counterexample, formatVerdict, type Skipped, type Verdict } from "./verdict.js";
