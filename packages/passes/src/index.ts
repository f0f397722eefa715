// Every export is a lasting promise, so each is listed by name.

export {
  type Address,
  type AddressTerm,
  addressOf,
  type Extension,
  pointerDifference,
  underlyingObject,
} from "./analysis/address.js";
export { type AliasAnalysis, type AliasOptions, type AliasResult, aliasAnalysis } from "./analysis/alias.js";
export type { KnownBits } from "./analysis/bits.js";
export { type AnalysisInput, defineAnalysis } from "./analysis/cache.js";
export { isReachable, postOrder, reversePostOrder } from "./analysis/cfg.js";
export { type DominatorTree, dominates, dominatorTree, postDominatorTree } from "./analysis/dominators.js";
export { blockFrequencies, estimatedTripCount } from "./analysis/frequency.js";
export {
  type ExitTest,
  exitTest,
  type InductionVariable,
  inductionVariables,
  maxTripCount,
  tripCount,
} from "./analysis/induction.js";
export { isKnownNonNegative, isKnownNonZero, knownBits, numSignBits } from "./analysis/known-bits.js";
export { type Loop, type LoopInfo, loopInfo } from "./analysis/loops.js";
export {
  atLowerAddress,
  expectedType,
  expectedValue,
  type MemoryLocation,
  memoryBase,
  memoryLocation,
  numBits,
  pointerDiffInBytes,
} from "./analysis/memory.js";
export { mayEscape } from "./analysis/objects.js";
export { isGuaranteedNotPoison } from "./analysis/poison.js";
export {
  dropUndefinedBehavior,
  isDereferenceable,
  isSafeToSpeculate,
  transfersExecution,
} from "./analysis/speculation.js";
export { type CostModelData, CostModelError, type CostTable } from "./cost/cost-data.js";
export { CostModel } from "./cost/cost-model.js";
export { COST_MODEL_NAMES, costModelFor, costModelNamed } from "./cost/targets.js";
export { PassError, PipelineError } from "./manager/errors.js";
export { cfgToDot, defUseToDot } from "./manager/graphviz.js";
export {
  type FinishedPassRun,
  formatRemark,
  type Instrumentation,
  type PassRun,
  type Proposal,
  type Remark,
} from "./manager/instrumentation.js";
export { nearestName } from "./manager/nearest-name.js";
export {
  type AttemptOptions,
  definePass,
  type FunctionPass,
  type ModulePass,
  type Pass,
  type PassContext,
  type RegionPass,
  type Unit,
} from "./manager/pass.js";
export { type Pipeline, parsePipeline, printPipeline } from "./manager/pipeline.js";
export type { Statistic, Timing } from "./manager/recorder.js";
export { PassRegistry } from "./manager/registry.js";
export { type RunOptions, type RunReport, runPipeline } from "./manager/runner.js";
export { Region } from "./region/region.js";
export { VectorContext } from "./vectorize/context.js";
export type { Access, Extent, MemoryDependences } from "./vectorize/dependences.js";
export { Emitter, type Tactic } from "./vectorize/emitter.js";
export type { SeedGroup } from "./vectorize/groups.js";
export { Refusal, type RefusalReason } from "./vectorize/lanes.js";
export { type BundleVerdict, judgeBundle } from "./vectorize/legality.js";
export { type Plan, type Planner, type PlanRequest, standardPlans } from "./vectorize/plans.js";
export { emitSeeds } from "./vectorize/roots.js";
export type { Scheduler } from "./vectorize/scheduler.js";
export { createVectorizer, type VectorizeOptions, type VectorizerParts } from "./vectorize/search.js";
export { SEED_COLLECTORS, type Seed, type SeedCollector } from "./vectorize/seeds.js";
