// The preparing moves that rewrite an innermost loop into one or several scalar loops.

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
import { LoopRefusal } from "../refusal.js";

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

const isRefused = ({ verdict }: MoveRequest): boolean => verdict instanceof LoopRefusal;

/** A legal loop's invariant loads and stores are dealt with by the plans themselves. */
export const promoteFirst = moveFor("promote", planCheckedPromotion, isRefused);
export const reorderFirst = moveFor("reorder", planReordering, () => true);
export const distributeFirst = moveFor(
  "distribute",
  planDistribution,
  ({ loop }) => loopProperty(loop, "llvm.loop.distribute.enable") !== false,
);
export const rerollFirst = moveFor("reroll", planRerolling, () => true);
