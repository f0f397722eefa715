// Exchanges two loops if the outer one walks through memory in order, so that it is the one to be vectorized.

import { interchangeLoops, localityGain, rectangularNest } from "../../../utils/index.js";
import type { LoopMove } from "../move.js";

export const interchange: LoopMove = ({ loop, verdict }) => {
  const nest = verdict === null && loop.liveOuts.length === 0 ? rectangularNest(loop) : null;
  if (nest === null || typeof nest === "string" || nest.inner.liveOuts.length > 0 || localityGain(nest) < 0) return [];
  const apply = () => {
    const outcome = interchangeLoops(nest);
    return typeof outcome === "string" ? outcome : [nest.outer];
  };
  return [{ name: "interchange", apply }];
};
