// Jams several outer iterations into one inner loop, if they share an access or each has a recurrence to wait for.

import { loopAccesses } from "#analysis";
import {
  loopProperty,
  type RectangularNest,
  rectangularNest,
  type SimpleLoop,
  simplifyLoop,
  sizeOfBlocks,
  unrollAndJam,
} from "../../../utils/index.js";
import type { LoopMove } from "../move.js";

const FACTOR = 4;
/** The copies of a larger nest would not fit in the registers. */
const MAX_SIZE = 48;

export const jamOuterIterations: LoopMove = ({ loop, verdict }) => {
  if (
    verdict !== null ||
    sizeOfBlocks(loop.blocks) > MAX_SIZE ||
    loopProperty(loop, "llvm.loop.unroll_and_jam.disable")
  )
    return [];
  const nest = rectangularNest(loop);
  if (typeof nest === "string" || !mayGain(nest)) return [];
  const name = `unroll by ${FACTOR} and jam`;
  const staysScalar = (): [] | string => {
    const outcome = unrollAndJam(nest, FACTOR);
    return typeof outcome === "string" ? outcome : [];
  };
  // Sums of floats that must keep their order gain from running side by side, even without vectors.
  const hasFloatSum = nest.inner.liveOuts.some(({ type }) => type.isFPOrFPVector);
  return [{ name, apply: () => jam(nest) }, ...(hasFloatSum ? [{ name: `${name}, scalar`, apply: staysScalar }] : [])];
};

function mayGain({ outer, inner }: RectangularNest): boolean {
  if (inner.liveOuts.length > 0) return true;
  const accesses = loopAccesses(outer.snapshot, { assume: true });
  return accesses.some(({ inst, stride }) => inner.contains(inst) && stride?.constant === 0n);
}

function jam(nest: RectangularNest): SimpleLoop[] | string {
  const split = unrollAndJam(nest, FACTOR);
  if (typeof split === "string") return split;
  const nests = [...split.mains, split.remainder].filter((each) => each !== null);
  return nests
    .flatMap(({ snapshot }) => snapshot.children.map(simplifyLoop))
    .filter((inner) => typeof inner !== "string");
}
