// What the rewrites that prepare a loop for a vectorizer have in common. Each is planned without an edit.

import { type Instruction, type IRFunction, LoadInst, StoreInst } from "sandbox-ir";
import { type Condition, type Dependence, type Dependences, dependences, scalarEvolution } from "#analysis";
import { copyObstacle, versionLoop } from "./copies.js";
import type { SimpleLoop } from "./simple-loop.js";

const MAX_INSTRUCTIONS = 600;
const MAX_CHECKS = 24;

/** What a rewrite leaves in the place of a loop. */
export interface RewrittenLoop {
  /** The new loops, in the order in which they run. */
  readonly loops: readonly SimpleLoop[];
  /** The copy of the old loop that runs if a run-time check fails, or null if there is no check. */
  readonly fallback: SimpleLoop | null;
}

/** Carries out a plan, on the IR as it was when the plan was made. If it returns a reason, revert its edits. */
export type LoopRewrite = () => RewrittenLoop | string;

export const instructionsOf = (loop: SimpleLoop): Instruction[] => loop.blocks.flatMap((block) => block.instructions);

/** Why a loop is not one that these rewrites take: an innermost loop whose only effects are plain stores. */
export function rewriteObstacle(loop: SimpleLoop): string | null {
  if (loop.snapshot.children.length > 0) return "it has an inner loop";
  const instructions = instructionsOf(loop);
  if (instructions.length > MAX_INSTRUCTIONS) return `it has more than ${MAX_INSTRUCTIONS} instructions`;
  const hasEffect = (inst: Instruction): boolean => {
    if (inst instanceof LoadInst || inst instanceof StoreInst) return !inst.isSimple;
    if (inst.isTerminator) return inst.opcode !== "br" && inst.opcode !== "switch";
    return inst.mayHaveSideEffects || inst.mayReadFromMemory;
  };
  const culprit = instructions.find(hasEffect);
  return culprit === undefined
    ? copyObstacle(loop)
    : `a ${culprit.opcode} in it has an effect other than a plain access`;
}

/** The dependences of a loop, with the options that a vectorizer asks with, so that they are worked out once. */
export function dependencesOf(loop: SimpleLoop): Dependences | string {
  const found = dependences(loop.snapshot, { assume: true, unitStrides: true });
  return found.unanalyzed.length === 0 ? found : "not all of its accesses are understood";
}

/** Sorts dependences into those that must be kept, and mere suspicions that a run-time check can clear. */
export function sortDependences(all: readonly Dependence[]): { certain: Dependence[]; suspected: Dependence[] } {
  const isSuspected = ({ isCheckable, source, sink }: Dependence): boolean =>
    isCheckable && sink.address.minus(source.address).constant === null;
  const suspected = new Set(all.filter(isSuspected));
  return { certain: all.filter((each) => !suspected.has(each)), suspected: [...suspected] };
}

/** Runs `edit` on the loop, behind run-time checks if there are any. It returns the loops that it leaves. */
export function behindChecks(
  loop: SimpleLoop,
  checks: readonly Condition[],
  edit: () => SimpleLoop[],
): RewrittenLoop | string {
  if (checks.length > MAX_CHECKS) return `it would need more than ${MAX_CHECKS} run-time checks`;
  const evolution = scalarEvolution(loop.header.parent as IRFunction);
  const position = { before: loop.preheader.terminator as Instruction };
  if (!checks.every(({ lhs, rhs }) => evolution.canExpand(lhs, position) && evolution.canExpand(rhs, position)))
    return "a run-time check cannot be computed before it";
  const fallback = checks.length === 0 ? null : versionLoop(loop, checks).fallback;
  return { loops: edit(), fallback };
}
