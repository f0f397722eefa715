// What passes share. All of it is public, and the built-in passes reach it only through this list.

export { builderBefore } from "./builder.js";
export { constantFromBytes, loadFromConstant } from "./constant-memory.js";
export { eraseDeadCodeIn, eraseWithOperands, isTriviallyDead, wouldBeTriviallyDead } from "./dead-code.js";
export {
  type Declaration,
  declarePiece,
  killDebugValue,
  killVariablesSetIn,
  salvageDebugValues,
  takeDeclarations,
} from "./debug-info.js";
export { nameAfter, splitPredecessors } from "./edges.js";
export { areSameExpression, hashExpression, isDeterministic, isExpression, mergePromises } from "./expressions.js";
export { type Conditional, conditionalAt, flattenConditional, hoist, hoistBlock } from "./flatten.js";
export { integerOf } from "./integers.js";
export { calledIntrinsic, isLifetimeMarker, isPlainMemoryCall } from "./intrinsics.js";
export { planCheckedPromotion } from "./loops/checked-promotion.js";
export { closeLoop } from "./loops/closed-form.js";
export {
  cloneLoop,
  cloneLoopBefore,
  copyIterations,
  copyObstacle,
  type Iteration,
  type LoopCopy,
  type LoopVersions,
  peelLoop,
  versionLoop,
} from "./loops/copies.js";
export { planDistribution } from "./loops/distribute.js";
export { interchangeLoops, localityGain } from "./loops/interchange.js";
export type { MainLoop } from "./loops/main-loop.js";
export {
  type LoopWithLatches,
  loopLocation,
  loopProperty,
  removeLoopProperties,
  renewLoopIds,
  setEstimatedTripCount,
  setLoopProperty,
} from "./loops/metadata.js";
export { type NestGuard, type RectangularNest, rectangularNest } from "./loops/nest.js";
export { priceStage, type StagePrice } from "./loops/price-stage.js";
export {
  alwaysReaches,
  type InvariantLocation,
  invariantLocations,
  promoteLocation,
} from "./loops/promote.js";
export { reloadCarriedValues } from "./loops/reload.js";
export { planReordering } from "./loops/reorder.js";
export { planRerolling } from "./loops/reroll.js";
export type { LoopRewrite, RewrittenLoop } from "./loops/rewrite.js";
export { rotateLoop } from "./loops/rotate.js";
export type { SimpleLoop } from "./loops/simple-loop.js";
export { simplifyLoop, simplifyLoops } from "./loops/simplify.js";
export { type LoopSplit, type SplitOptions, splitLoop } from "./loops/split.js";
export { roundsOf, type Stage } from "./loops/splitter.js";
export { unrollByFactor, unrollFully } from "./loops/unroll.js";
export { unrollAndJam } from "./loops/unroll-and-jam.js";
export { invariantBranches, unswitchLoop } from "./loops/unswitch.js";
export { widenCounters } from "./loops/widen-counters.js";
export { type SimplifyOptions, simplifyInstructions } from "./peephole/combine.js";
export { removeTrivialPhis } from "./phis.js";
export { eliminateRedundancy } from "./redundancy.js";
export { CLEAN_UP_PIPELINE, costOfBlocks, simplifyBlocks, sizeOfBlocks } from "./simplify.js";
export { isPromotableSlot, promoteSlot, stackSlots } from "./slots.js";
export { SSAUpdater } from "./ssa-updater.js";
export { foldTerminator, mergeSuccessor } from "./terminators.js";
export { eraseUnreachableBlocks, removeUnreachableBlocks } from "./unreachable.js";
