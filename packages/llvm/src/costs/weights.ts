// How often the blocks of a sample run. Versions of a loop are comparable only if they do the same work. Our own passes
// state the trip counts that they leave; LLVM's do not, so those are worked out from the shapes that they make.

import { Constant, type IRFunction } from "sandbox-ir";
import {
  blockFrequencies,
  estimatedTripCount,
  exitTest,
  knownBits,
  type Loop,
  loopInfo,
  loopProperty,
  setEstimatedTripCount,
  tripCount,
} from "sandbox-ir/passes";

/**
 * For each block: how often the loops around it are entered, outermost first, and then how often it runs. Code that is
 * hoisted out of the block to a depth of `d` runs as often as entry `d` says. It edits the function's loop ids.
 */
export function blockWeights(fn: IRFunction): number[][] {
  stateTripCounts(fn);
  const frequencies = blockFrequencies(fn);
  const loops = loopInfo(fn);
  return fn.blocks.map((block) => {
    const weights = [frequencies.get(block) ?? 0];
    for (let loop = loops.loopFor(block); loop !== null; loop = loop.parent)
      weights.unshift((frequencies.get(loop.header) ?? 0) / (estimatedTripCount(loop) || 1));
    return weights;
  });
}

function stateTripCounts(fn: IRFunction): void {
  /** Within each parent, the iterations that the latest vector loop did at once. */
  const widths = new Map<Loop | null, number>();
  const counts = new Map<Loop, number>();
  for (const loop of loopInfo(fn).loops) {
    const test = loop.latch && exitTest(loop, loop.latch);
    // The vectorizer and the unroller count the original iterations up to an exact bound.
    const counter = test?.predicate === "ne" ? test : null;
    const step = Math.abs(Number(counter?.induction.step ?? 1));
    const startsAfresh = counter?.induction.start instanceof Constant;
    let work = estimatedTripCount(loop);
    if (loopProperty(loop, "llvm.loop.isvectorized")) {
      const before = widths.get(loop.parent) ?? 0;
      if (!startsAfresh && step < before) work = Math.min(work, before - 1);
      if (step > 1) widths.set(loop.parent, step);
    }
    if (isKnown(loop)) continue;
    if (counter !== null && startsAfresh && counter.induction.step > 0n) {
      // The unroller's remainder counts to `n & 3` or the like.
      const { width, zero } = knownBits(counter.bound);
      work = Math.min(work, Number(BigInt.asUintN(width, ~zero)));
    }
    counts.set(loop, Math.max(1, Math.floor(work / step)));
  }
  for (const [loop, count] of counts) setEstimatedTripCount(loop, count);
}

function isKnown(loop: Loop): boolean {
  return (
    loopProperty(loop, "llvm.loop.estimated_trip_count") !== null ||
    tripCount(loop) !== null ||
    [loop.latch, loop.header].some((block) => block?.terminator?.branchWeights)
  );
}
