// The parts of `loop-vectorize`. A user may add to any list, or replace it.

import type { CarrierRule } from "./carrier.js";
import { carryExtreme } from "./carriers/extreme.js";
import { carryFloatInduction } from "./carriers/float-induction.js";
import { carryLinearRecurrence } from "./carriers/linear-recurrence.js";
import { carryNarrowSum } from "./carriers/narrow-sum.js";
import { carryOrderedReduction } from "./carriers/ordered-reduction.js";
import { carryPreviousValue } from "./carriers/previous-value.js";
import { carryReduction } from "./carriers/reduction.js";
import { carryScan } from "./carriers/scan.js";
import { carryAnyOf, carryFindLast } from "./carriers/selection.js";
import type { LoopMove } from "./move.js";
import { interchange } from "./moves/interchange.js";
import { vectorizeOuterLoop } from "./moves/outer-loop.js";
import { distributeFirst, promoteFirst, reorderFirst, rerollFirst } from "./moves/rewrites.js";
import { jamOuterIterations } from "./moves/unroll-and-jam.js";
import { vectorizeUnrolledBody } from "./moves/unrolled-slp.js";
import { unswitchNest } from "./moves/unswitch.js";
import { type LoopPlanner, standardLoopPlans } from "./plans.js";
import { widenConsecutive } from "./rules/consecutive.js";
import { widenDivision } from "./rules/division.js";
import { widenInterleaved } from "./rules/interleaved.js";
import { widenLinear } from "./rules/linear.js";
import { widenNarrowed } from "./rules/narrowing.js";
import { widenAddress, widenJoin, widenOperation } from "./rules/operations.js";
import { replicate, widenScattered } from "./rules/scattered.js";
import { widenUniform } from "./rules/uniform.js";
import type { WideningRule } from "./step.js";

export interface LoopVectorizerParts {
  /** Rewrites to try before vectorizing. */
  readonly moves: readonly LoopMove[];
  /** For the header's phis. The first rule that takes a phi has it. */
  readonly carriers: readonly CarrierRule[];
  /** For instructions. The first rule that returns a vector has made it. */
  readonly rules: readonly WideningRule[];
  readonly planner: LoopPlanner;
}

export const STANDARD_LOOP_PARTS: LoopVectorizerParts = {
  moves: [
    promoteFirst,
    reorderFirst,
    distributeFirst,
    rerollFirst,
    vectorizeOuterLoop,
    vectorizeUnrolledBody,
    interchange,
    jamOuterIterations,
    unswitchNest,
  ],
  carriers: [
    carryNarrowSum,
    carryReduction,
    carryOrderedReduction,
    carryExtreme,
    carryAnyOf,
    carryFindLast,
    carryFloatInduction,
    carryPreviousValue,
    carryLinearRecurrence,
    carryScan,
  ],
  rules: [
    widenLinear,
    widenUniform,
    widenJoin,
    widenConsecutive,
    widenInterleaved,
    widenScattered,
    widenAddress,
    widenNarrowed,
    widenDivision,
    widenOperation,
    replicate,
  ],
  planner: standardLoopPlans,
};
