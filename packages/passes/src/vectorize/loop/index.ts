// What `sandbox-ir/passes` exports of the loop vectorizer.

export type { Carrier, CarrierCode, CarrierRule } from "./carrier.js";
export { emitPlan, type VectorPlan } from "./emit.js";
export type { PlanEstimate } from "./estimates.js";
export { judgeLoop, type LegalLoop } from "./legality.js";
export type { Masks } from "./masks.js";
export type { LoopMemory, MemoryPlan, VectorAccess } from "./memory.js";
export type { LoopMove, MoveRequest, Preparation } from "./move.js";
export type { LoopVectorizeOptions } from "./options.js";
export { type LoopVectorizerParts, STANDARD_LOOP_PARTS } from "./parts.js";
export type { LoopPlanner, LoopPlanRequest } from "./plans.js";
export { LoopRefusal, type LoopRefusalReason } from "./refusal.js";
export { createLoopVectorizer } from "./search.js";
export type { Emission, StageShape, VectorStage } from "./stage.js";
export type { VectorStep, WideningRule } from "./step.js";
