import type { Instruction } from "sandbox-ir";
import { Refusal } from "../../manager/errors.js";

/** For each reason, what is the matter and what the program's author could change. */
const REASONS = {
  disabled: ["a pragma turns vectorization off", "remove the pragma"],
  "function-attribute": ["an attribute of the function rules vector code out", "compile it without that option"],
  "control-flow": ["the loop's control flow cannot become masks", "use only if, switch and break in it"],
  "too-large": ["the loop is too large", "split it into smaller loops"],
  "side-effect": ["an instruction has an effect that lanes cannot share", "move it out of the loop, or inline it"],
  "unsupported-type": ["a value cannot be a lane of a vector", "work on integers, floats or pointers"],
  "unknown-trip-count": [
    "the number of iterations is not known on entry",
    "compare a counter with a bound that the loop does not change",
  ],
  "unknown-recurrence": [
    "each iteration needs a value that the one before computes",
    "compute that value in a loop of its own",
  ],
  "strict-order": ["the order of these floating-point operations must stay", "allow reassociation"],
  dependence: [
    "an iteration may touch memory that a nearby one writes",
    "write to an array that the loop does not read",
  ],
  "uncheckable-overlap": ["accesses may overlap, and no run-time check can tell", "declare the pointers restrict"],
  "too-many-checks": ["too many run-time checks are needed", "declare the pointers restrict"],
  "unsafe-early-exit": [
    "testing for the early exit would run code past it that may trap",
    "give the array a known size, and write to it only after the test",
  ],
  "cyclic-order": ["no order of the vector instructions keeps every dependence", "load values before storing any"],
  "no-vector-form": [
    "an instruction has no vector form that is safe here",
    "move it out of the loop or of its condition",
  ],
  "too-short": [
    "it has too few iterations to pay for the tests in front of a vector loop",
    "if it is what unrolling has left, vectorize before unrolling",
  ],
  "too-costly": ["no vector loop would be much cheaper than the scalar one", "see the estimates of its plans"],
  "nothing-to-gain": [
    "its lanes would be loaded and stored one by one",
    "keep what neighbouring iterations use side by side in memory",
  ],
  "unsupported-plan": ["this plan does not fit the loop", "leave the choice of plan to the vectorizer"],
} as const;

export type LoopRefusalReason = keyof typeof REASONS;

/** Thrown to give up a loop, or one plan for it. The search reverts whatever was emitted. */
export class LoopRefusal extends Refusal<LoopRefusalReason> {
  /** `at` is the instruction to blame. `detail` narrows the reason down. */
  constructor(
    reason: LoopRefusalReason,
    readonly at?: Instruction,
    detail?: string,
  ) {
    super(reason);
    const [problem, advice] = REASONS[reason];
    this.message = `${reason}: ${problem}${detail === undefined ? "" : ` (${detail})`}; ${advice}`;
  }
}

/** What `judge` returns, or the refusal that it throws. */
export function orRefusal<Result>(judge: () => Result): Result | LoopRefusal {
  try {
    return judge();
  } catch (error) {
    if (error instanceof LoopRefusal) return error;
    throw error;
  }
}
