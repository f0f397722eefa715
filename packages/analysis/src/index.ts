// `#analysis`: private to the workspace. Users reach the analyses through `sandbox-ir/passes`.

export { type AnalysisInput, defineAnalysis } from "./cache.js";
export { type DominatorTree, dominates, dominatorTree, postDominatorTree } from "./cfg/dominators.js";
export { isReachable, postOrder, reversePostOrder } from "./cfg/order.js";
export {
  type CompleteCostData,
  type CostModelData,
  CostModelError,
  type CostTable,
  type Machine,
  type Port,
} from "./cost/cost-data.js";
export { CostModel } from "./cost/cost-model.js";
export type { LoopLimit } from "./cost/iteration.js";
export type { LoopPrice, PartPrice } from "./cost/price.js";
export { COST_MODEL_NAMES, costModelFor, costModelNamed } from "./cost/targets.js";
export type { LoopAccess } from "./dependences/accesses.js";
export {
  type Dependence,
  type DependenceOptions,
  type Dependences,
  dependences,
  loopAccesses,
} from "./dependences/dependences.js";
export { isDereferenceableInLoop } from "./dependences/dereferenceable.js";
export type { Direction } from "./dependences/directions.js";
export { type Condition, formatCondition } from "./evolution/conditions.js";
export type { AssumedCount } from "./evolution/exit-count.js";
export type { Expander } from "./evolution/expander.js";
export { Expression, type Recurrence, type WrapFlag } from "./evolution/expression.js";
export type { Interval } from "./evolution/intervals.js";
export { mustEnd } from "./evolution/progress.js";
export {
  type AssumedRecurrence,
  type ExpandOptions,
  type ScalarEvolution,
  scalarEvolution,
} from "./evolution/scalar-evolution.js";
export { blockFrequencies, estimatedTripCount } from "./loops/frequency.js";
export {
  type ExitTest,
  exitTest,
  type InductionVariable,
  inductionVariables,
  maxTripCount,
  tripCount,
} from "./loops/induction.js";
export { type Loop, type LoopInfo, loopInfo } from "./loops/loops.js";
export {
  type Address,
  type AddressTerm,
  addressOf,
  type Extension,
  pointerDifference,
  underlyingObject,
} from "./memory/address.js";
export { type AliasAnalysis, type AliasOptions, type AliasResult, aliasAnalysis } from "./memory/alias.js";
export { scopesAreDisjoint, typesAreDisjoint } from "./memory/alias-metadata.js";
export {
  atLowerAddress,
  expectedType,
  expectedValue,
  type MemoryLocation,
  memoryBase,
  memoryLocation,
  numBits,
  pointerDiffInBytes,
} from "./memory/memory.js";
export { mayEscape } from "./memory/objects.js";
export {
  type CarriedValue,
  type FloatInduction,
  type Induction,
  type PhiRecurrence,
  type Recurrences,
  recurrences,
} from "./recurrences/recurrences.js";
export { choicesOf, computedFrom, extremeChosenBy, type Reduction } from "./recurrences/reductions.js";
export { nearestName, suggestion } from "./settings/nearest-name.js";
export { validate } from "./settings/validate.js";
export type { KnownBits } from "./values/bits.js";
export { intrinsicOf, metadataInteger } from "./values/inspect.js";
export {
  fitsSigned,
  fitsUnsigned,
  isKnownNonNegative,
  isKnownNonZero,
  knownBits,
  numSignBits,
} from "./values/known-bits.js";
export { isGuaranteedNotPoison } from "./values/poison.js";
export {
  dropUndefinedBehavior,
  isDereferenceable,
  isSafeToSpeculate,
  transfersExecution,
} from "./values/speculation.js";
