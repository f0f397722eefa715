// Every export is a lasting promise, so each is listed by name.

export type { KnownBits } from "#analysis";
export {
  type Address,
  type AddressTerm,
  type AliasAnalysis,
  type AliasOptions,
  type AliasResult,
  type AnalysisInput,
  type AssumedCount,
  type AssumedRecurrence,
  addressOf,
  aliasAnalysis,
  atLowerAddress,
  blockFrequencies,
  type CarriedValue,
  COST_MODEL_NAMES,
  type CompleteCostData,
  type Condition,
  CostModel,
  type CostModelData,
  CostModelError,
  type CostTable,
  choicesOf,
  computedFrom,
  costModelFor,
  costModelNamed,
  type Dependence,
  type DependenceOptions,
  type Dependences,
  type Direction,
  type DominatorTree,
  defineAnalysis,
  dependences,
  dominates,
  dominatorTree,
  dropUndefinedBehavior,
  type ExitTest,
  type Expander,
  type ExpandOptions,
  Expression,
  type Extension,
  estimatedTripCount,
  exitTest,
  expectedType,
  expectedValue,
  extremeChosenBy,
  type FloatInduction,
  fitsSigned,
  fitsUnsigned,
  formatCondition,
  type Induction,
  type InductionVariable,
  type Interval,
  inductionVariables,
  isDereferenceable,
  isDereferenceableInLoop,
  isGuaranteedNotPoison,
  isKnownNonNegative,
  isKnownNonZero,
  isReachable,
  isSafeToSpeculate,
  knownBits,
  type Loop,
  type LoopAccess,
  type LoopInfo,
  type LoopLimit,
  type LoopPrice,
  loopAccesses,
  loopInfo,
  type Machine,
  type MemoryLocation,
  maxTripCount,
  mayEscape,
  memoryBase,
  memoryLocation,
  nearestName,
  numBits,
  numSignBits,
  type PartPrice,
  type PhiRecurrence,
  type Port,
  pointerDifference,
  pointerDiffInBytes,
  postDominatorTree,
  postOrder,
  type Recurrence,
  type Recurrences,
  type Reduction,
  recurrences,
  reversePostOrder,
  type ScalarEvolution,
  scalarEvolution,
  transfersExecution,
  tripCount,
  underlyingObject,
  type WrapFlag,
} from "#analysis";
export type { AsyncBatchCost, BatchCost } from "./manager/cost.js";
export { PassError, PipelineError, Refusal } from "./manager/errors.js";
export { cfgToDot, defUseToDot } from "./manager/graphviz.js";
export {
  type CandidateReport,
  type FinishedPassRun,
  formatCost,
  formatRemark,
  type Instrumentation,
  type PassRun,
  type Proposal,
  type Remark,
} from "./manager/instrumentation.js";
export type { Price } from "./manager/meters.js";
export {
  type AttemptOptions,
  type Candidate,
  type Decision,
  definePass,
  type FunctionPass,
  type ModulePass,
  type Pass,
  type PassContext,
  type RegionPass,
  type Unit,
} from "./manager/pass.js";
export { type Pipeline, printPipeline, smallerPipelines } from "./manager/pipeline.js";
export type { Statistic, Timing } from "./manager/recorder.js";
export { Region } from "./manager/region.js";
export type { RunReport, RunSettings } from "./manager/runner.js";
export type { Move, SearchLimits, SearchResult } from "./manager/search/beam.js";
export { PassRegistry, parsePipeline, type RunOptions, runPipeline } from "./registry.js";
export { type AsyncSearchOptions, type Moves, type SearchOptions, search, searchAsync } from "./search.js";
export * from "./utils/index.js";
export * from "./vectorize/loop/index.js";
export { laneOperands, shapeOf } from "./vectorize/shared/lane-wise.js";
export { canNarrow } from "./vectorize/shared/narrowing.js";
export { Placer } from "./vectorize/shared/placement.js";
export { type Combination, combinationOf, Reducer } from "./vectorize/shared/reductions.js";
export { Shuffler } from "./vectorize/shared/shuffles.js";
export { inheritMetadata, widenInstruction } from "./vectorize/shared/widen.js";
export { VectorContext } from "./vectorize/slp/context.js";
export type { Access, Extent, MemoryDependences } from "./vectorize/slp/dependences.js";
export { Emitter, type Tactic } from "./vectorize/slp/emitter.js";
export type { SeedGroup } from "./vectorize/slp/groups.js";
export { type BundleVerdict, judgeBundle, type RefusalReason } from "./vectorize/slp/legality.js";
export { type Plan, type Planner, type PlanRequest, standardPlans } from "./vectorize/slp/plans.js";
export { emitSeeds } from "./vectorize/slp/roots.js";
export type { Scheduler } from "./vectorize/slp/scheduler.js";
export {
  createVectorizer,
  type VectorizeOptions,
  type VectorizerParts,
  vectorizeBlocks,
} from "./vectorize/slp/search.js";
export { SEED_COLLECTORS, type Seed, type SeedCollector } from "./vectorize/slp/seeds.js";
