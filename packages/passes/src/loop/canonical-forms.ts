// The passes that only give loops the shape that other loop passes want. Each brings its loops into simple form first.

import type { IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { loopInfo } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { closeLoop, rotateLoop, type SimpleLoop, simplifyLoops, widenCounters } from "../utils/index.js";

/** `simplifyLoops`, with a remark for each loop that is left out. */
export function simpleLoopsOf(fn: IRFunction, pass: Pick<PassContext, "remark">): SimpleLoop[] {
  return simplifyLoops(fn, (reason, { header }) =>
    pass.remark(`loop left alone: ${reason}`, header.terminator ?? undefined),
  );
}

export const loopSimplify = definePass({
  name: "loop-simplify",
  description: "Give each loop a preheader, one latch, dedicated exits and closed SSA",
  runOnFunction(fn, pass) {
    simpleLoopsOf(fn, pass);
  },
});

export const lcssa = definePass({
  name: "lcssa",
  description: "Make values leave their loops only through phis in the exit blocks",
  runOnFunction(fn, pass) {
    // An exit of one loop may lie in another, which then has a new phi to close.
    let added: number;
    do {
      added = loopInfo(fn).loops.reduce((sum, loop) => sum + closeLoop(loop), 0);
      pass.count("phis added", added);
    } while (added > 0);
  },
});

export const loopRotate = definePass({
  name: "loop-rotate",
  description: "Move the exit test of each loop from its header to its latch",
  options: z.object({
    /** In instructions. The header is copied once. */
    "max-header": z._default(z.int().check(z.gte(0)), 16),
  }),
  runOnFunction(fn, pass) {
    const limit = pass.options["max-header"];
    for (const loop of simpleLoopsOf(fn, pass)) {
      const { header, latch } = loop;
      if (latch.successors.length > 1) continue;
      const size = header.instructions.length - header.phis.length;
      const outcome = size > limit ? `its header has more than ${limit} instructions` : rotateLoop(loop);
      if (typeof outcome === "string") pass.remark(`not rotated: ${outcome}`, header.terminator ?? undefined);
      else pass.count("loops rotated");
    }
  },
});

export const indvars = definePass({
  name: "indvars",
  description: "Widen the counters that are extended in every iteration",
  runOnFunction(fn, pass) {
    for (const loop of simpleLoopsOf(fn, pass)) pass.count("counters widened", widenCounters(loop));
  },
});
