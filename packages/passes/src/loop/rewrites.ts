// The rewrites that `loop-vectorize` tries before vectorizing, as passes that apply them wherever they are legal.

import { definePass, type FunctionPass } from "../manager/pass.js";
import {
  type LoopRewrite,
  loopProperty,
  planCheckedPromotion,
  planDistribution,
  planReordering,
  planRerolling,
  type SimpleLoop,
  setLoopProperty,
} from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

/** LLVM's mark for a loop that is to get no transformation that a pragma does not ask for. */
const LEAVE_ALONE = "llvm.loop.disable_nonforced";

function rewritingPass(
  name: string,
  description: string,
  plan: (loop: SimpleLoop) => LoopRewrite | string,
): FunctionPass<Record<string, never>> {
  return definePass({
    name,
    description,
    runOnFunction(fn, pass) {
      for (const loop of simpleLoopsOf(fn, pass).filter(({ snapshot }) => snapshot.children.length === 0)) {
        const at = loop.latch.terminator ?? undefined;
        const rewrite = loopProperty(loop, LEAVE_ALONE) ? "its metadata forbids it" : plan(loop);
        if (typeof rewrite === "string") {
          pass.remark(`loop left alone: ${rewrite}`, at);
          continue;
        }
        const body = (): string | undefined => {
          const result = rewrite();
          if (typeof result === "string") return result;
          if (result.fallback !== null) setLoopProperty(result.fallback, LEAVE_ALONE);
          pass.count("loops rewritten");
          return undefined;
        };
        pass.attempt(`rewrite loop ${loop.header.ref}`, body, {
          at,
          cost: () => 0,
          threshold: Number.NEGATIVE_INFINITY,
        });
      }
    },
  });
}

export const LOOP_REWRITES: readonly FunctionPass<Record<string, never>>[] = [
  rewritingPass("loop-versioning-licm", "Do what licm cannot prove safe, behind run-time checks", planCheckedPromotion),
  rewritingPass("loop-reorder", "Reorder a loop's body so that its dependences point down", planReordering),
  rewritingPass("loop-distribute", "Split the sequential work of a loop off into loops of its own", planDistribution),
  rewritingPass("loop-reroll", "Turn a loop that was unrolled by hand back into one copy", planRerolling),
];
