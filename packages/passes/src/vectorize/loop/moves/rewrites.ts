// The preparing moves that rewrite an innermost loop into one or several scalar loops.

import { recurrences } from "#analysis";
import {
  type LoopRewrite,
  loopProperty,
  planCheckedPromotion,
  planDistribution,
  planReordering,
  planRerolling,
  type SimpleLoop,
} from "../../../utils/index.js";
import { markVectorized } from "../hints.js";
import type { LoopMove, MoveRequest } from "../move.js";
import { LoopRefusal, type LoopRefusalReason } from "../refusal.js";

function moveFor(
  name: string,
  plan: (loop: SimpleLoop) => LoopRewrite | string,
  mayHelp: (request: MoveRequest) => boolean,
): LoopMove {
  return (request) => {
    const rewrite = request.verdict !== null && mayHelp(request) ? plan(request.loop) : null;
    if (typeof rewrite !== "function") return [];
    const apply = (): readonly SimpleLoop[] | string => {
      const result = rewrite();
      if (typeof result === "string") return result;
      if (result.fallback !== null) markVectorized(result.fallback);
      return result.loops;
    };
    return [{ name, apply }];
  };
}

/** Only rerolling makes a loop smaller or longer, and no rewrite here removes a call or an inner cycle. */
const LASTING: readonly LoopRefusalReason[] = ["side-effect", "control-flow", "too-large", "too-short"];
/** A dependence that allows so many lanes hardly holds a loop back. */
const ENOUGH_LANES = 32;

const isCurable = ({ verdict }: MoveRequest): boolean =>
  verdict instanceof LoopRefusal && !LASTING.includes(verdict.reason);

function isHeldBack(request: MoveRequest): boolean {
  const { verdict } = request;
  return verdict === null || verdict instanceof LoopRefusal
    ? isCurable(request)
    : verdict.memory.maxLanes < ENOUGH_LANES;
}

function mayGainFromDistribution(request: MoveRequest): boolean {
  const { loop } = request;
  if (loopProperty(loop, "llvm.loop.distribute.enable") === false) return false;
  if (request.verdict instanceof LoopRefusal) return isCurable(request);
  return isHeldBack(request) || recurrences(loop.snapshot).reductions.some(({ isOrdered }) => isOrdered);
}

/** A legal loop's invariant loads and stores are dealt with by the plans themselves. */
export const promoteFirst = moveFor("promote", planCheckedPromotion, isCurable);
export const reorderFirst = moveFor("reorder", planReordering, isHeldBack);
export const distributeFirst = moveFor("distribute", planDistribution, mayGainFromDistribution);
export const rerollFirst = moveFor("reroll", planRerolling, () => true);
