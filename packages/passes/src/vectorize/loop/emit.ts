// Turns a plan into IR: run-time checks, one vector loop for each stage, and the scalar loop as the remainder.

import type { BasicBlock } from "sandbox-ir";
import { type Condition, Expression } from "#analysis";
import { eraseDeadCodeIn, type Stage, splitLoop } from "../../utils/index.js";
import { markVectorized } from "./hints.js";
import type { LegalLoop } from "./legality.js";
import { SEPARATE_ARRAYS } from "./memory.js";
import { isVectorCount } from "./options.js";
import { LoopRefusal } from "./refusal.js";
import { type Emission, type StageShape, VectorStage } from "./stage.js";
import type { WideningRule } from "./step.js";

export const MAX_CHECKS = 24;

export interface VectorPlan {
  /** The main loop, and then narrower loops for what it leaves. */
  readonly stages: readonly StageShape[];
  /** The alternatives that rules are to take, such as `gather`. */
  readonly tactics: readonly string[];
}

export function nameOfPlan({ stages, tactics }: VectorPlan): string {
  const shapes = stages.map(({ lanes, interleave, tail }) =>
    [`${lanes} lanes`, interleave > 1 ? `x ${interleave}` : "", tail ?? ""].filter(Boolean).join(" "),
  );
  return [shapes.join(", then "), ...tactics].join(", ");
}

/**
 * Throws a `LoopRefusal` if the plan does not fit, after which the edits must be reverted. The tactics
 * that could make a difference are added to `consulted`, also then. Returns the new blocks.
 */
export function emitPlan(
  legal: LegalLoop,
  { stages, tactics }: VectorPlan,
  rules: readonly WideningRule[],
  consulted = new Set<string>(),
): BasicBlock[] {
  checkShapes(stages);
  const lanes = Math.max(...stages.map((shape) => shape.lanes));
  const emission = emissionFor(legal, lanes, tactics, rules, consulted);
  const conditions = [...legal.assumptions, ...legal.memory.checks(lanes, tactics.includes(SEPARATE_ARRAYS))];
  if (conditions.length > MAX_CHECKS) throw new LoopRefusal("too-many-checks", undefined, `${conditions.length}`);
  const limit = Math.min(...legal.carriers.map(({ maxTripCount }) => maxTripCount ?? Number.POSITIVE_INFINITY));
  if (legal.maxTripCount > limit) conditions.push(countIs("ult", limit, legal.count));
  for (const shape of stages) conditions.push(...tailConditions(emission, shape));

  const split = splitLoop(
    legal.loop,
    stages.map((shape) => stageFor(emission, shape)),
    { count: legal.count, conditions, keepLast: legal.keepsLast, straighten: true },
  );
  if (typeof split === "string") throw new LoopRefusal("control-flow", undefined, split);
  for (const loop of [...split.mains, split.remainder]) if (loop !== null) markVectorized(loop);
  // The preheader comes first, and what was dead in it before is not this plan's gain.
  eraseDeadCodeIn(split.blocks.slice(1));
  return split.blocks;
}

export function emissionFor(
  legal: LegalLoop,
  lanes: number,
  tactics: readonly string[],
  rules: readonly WideningRule[],
  consulted: Set<string>,
): Emission {
  const uses = (tactic: string): boolean => {
    consulted.add(tactic);
    return tactics.includes(tactic);
  };
  return { legal, memory: legal.memory.plan(lanes, tactics.includes(SEPARATE_ARRAYS)), rules, uses };
}

export function stageFor(emission: Emission, shape: StageShape): Stage {
  return {
    name: "vector",
    step: shape.lanes * shape.interleave,
    masked: shape.tail !== undefined,
    build: (main) => new VectorStage(emission, shape, main).emit(),
  };
}

/** Plans may come from a user's planner. */
export function checkShapes(stages: readonly StageShape[]): void {
  const refuse = (problem: string): never => {
    throw new LoopRefusal("unsupported-plan", undefined, problem);
  };
  if (stages.length === 0) refuse("it has no stage");
  for (const [i, { lanes, interleave, tail }] of stages.entries()) {
    if (lanes < 2 || !isVectorCount(lanes) || !isVectorCount(interleave))
      refuse("its counts must be powers of two up to 64, with at least 2 lanes");
    if (tail !== undefined && i < stages.length - 1) refuse("only its last stage can finish the loop");
  }
}

/** Whether a stage may finish the loop in this way. */
export function allowsTail(legal: LegalLoop, tail: "masked" | "overlapped"): boolean {
  if (legal.keepsLast) return false;
  if (tail === "masked") return legal.carriers.every(({ allowsMask }) => allowsMask);
  // Doing an iteration twice is harmless only if it reads nothing that any iteration changes.
  return legal.carriers.length === 0 && legal.memory.isIndependent;
}

function tailConditions({ legal }: Emission, { tail, lanes, interleave }: StageShape): Condition[] {
  if (tail === undefined) return [];
  if (!allowsTail(legal, tail)) throw new LoopRefusal("unsupported-plan", undefined, `the remainder cannot be ${tail}`);
  if (tail === "masked") return [];
  if (interleave > 1 || lanes > legal.maxTripCount) throw new LoopRefusal("unsupported-plan");
  return [countIs("uge", lanes - 1, legal.count)];
}

/** A run-time check on how often the backedge is taken. */
export function countIs(predicate: "ult" | "uge", bound: number, count: Expression): Condition {
  const lhs = count.width < 32 ? count.cast(count.type.context.i32) : count;
  return { predicate, lhs, rhs: Expression.constant(lhs.type, bound), reason: "guard" };
}
