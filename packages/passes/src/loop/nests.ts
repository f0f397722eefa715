// The passes that rearrange the iterations of two nested loops.

import type { IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { definePass, type PassContext } from "../manager/pass.js";
import {
  CLEAN_UP_PIPELINE,
  interchangeLoops,
  localityGain,
  loopProperty,
  type RectangularNest,
  rectangularNest,
  sizeOfBlocks,
  unrollAndJam,
} from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

/** Offers each loop around innermost loops to `edit`, which returns whether it changed the nest, or why it cannot. */
function forEachNest(
  fn: IRFunction,
  pass: Pick<PassContext, "remark" | "run">,
  refusal: string,
  edit: (nest: RectangularNest) => boolean | string,
): void {
  // The canonical form is only worth keeping along with some other change.
  fn.context.transaction((tx) => {
    const outers = simpleLoopsOf(fn, pass).filter(
      ({ snapshot: { children } }) => children.length > 0 && children.every((child) => child.children.length === 0),
    );
    let changed = false;
    for (const outer of outers) {
      const at = outer.latch.terminator ?? undefined;
      const nest = loopProperty(outer, "llvm.loop.disable_nonforced")
        ? "its metadata forbids it"
        : rectangularNest(outer);
      const outcome = typeof nest === "string" ? nest : edit(nest);
      if (typeof outcome === "string") pass.remark(`${refusal}: ${outcome}`, at);
      else changed ||= outcome;
    }
    if (changed) pass.run(CLEAN_UP_PIPELINE, fn);
    else tx.revert();
  });
}

export const loopInterchange = definePass({
  name: "loop-interchange",
  description: "Exchange two nested loops if more accesses then walk through memory in order",
  options: z.object({
    /** Exchanges every pair that may be. */
    force: z._default(z.boolean(), false),
  }),
  runOnFunction(fn, pass) {
    forEachNest(fn, pass, "not interchanged", (nest) => {
      if (!pass.options.force && localityGain(nest) <= 0) return "no more accesses would walk through memory in order";
      const outcome = interchangeLoops(nest);
      if (typeof outcome === "string") return outcome;
      pass.count("nests interchanged");
      return true;
    });
  },
});

export const loopUnrollAndJam = definePass({
  name: "loop-unroll-and-jam",
  description: "Try doing several iterations of an outer loop with one inner loop, and keep that if it pays",
  options: z.object({
    factor: z._default(z.int().check(z.gte(2), z.lte(64)), 4),
    /** Keeps every attempt, for an enclosing `speculate` to judge. */
    force: z._default(z.boolean(), false),
    /** The most instructions that one attempt copies. */
    "max-copied": z._default(z.int().check(z.gte(0)), 1000),
  }),
  runOnFunction(fn, pass) {
    const { factor, force, "max-copied": limit } = pass.options;
    forEachNest(fn, pass, "not unrolled and jammed", (nest) => {
      const { preheader, exitBlocks, blocks, latch } = nest.outer;
      if (loopProperty(nest.outer, "llvm.loop.unroll_and_jam.disable")) return "its metadata forbids it";
      if (factor * sizeOfBlocks(blocks) > limit) return `that would copy more than ${limit} instructions`;
      const body = (): string | undefined => {
        const split = unrollAndJam(nest, factor);
        if (typeof split === "string") return split;
        pass.count("nests unrolled and jammed");
        return undefined;
      };
      const cost = (): number => pass.costModel.priceBetween(preheader, exitBlocks).total;
      const threshold = force ? Number.NEGATIVE_INFINITY : 0;
      return pass.attempt(`unroll and jam by ${factor}`, body, { cost, threshold, at: latch.terminator ?? undefined });
    });
  },
});
