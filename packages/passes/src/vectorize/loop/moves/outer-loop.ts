// Vectorizes a loop around other loops. A vector of several registers keeps that many
// inner recurrences going at once, as unrolling and jamming would.

import { type MainLoop, splitLoop } from "../../../utils/index.js";
import { floorPowerOfTwo } from "../../shared/lanes.js";
import { countIs, MAX_CHECKS } from "../emit.js";
import { markVectorized } from "../hints.js";
import { isRepeatable } from "../memory.js";
import type { LoopMove } from "../move.js";
import { judgeNest, type LegalNest } from "../outer/legality.js";
import { NestWidener } from "../outer/widen.js";
import { LoopRefusal, orRefusal } from "../refusal.js";
import { overlappingIndex } from "../stage.js";

export const vectorizeOuterLoop: LoopMove = ({ loop, verdict, pass }) => {
  const nest = verdict === null ? orRefusal(() => judgeNest(loop)) : null;
  if (nest === null || nest instanceof LoopRefusal) return [];
  const { options, costModel } = pass;
  const lanes =
    options.lanes ?? floorPowerOfTwo(Math.max(2, costModel.vectorBits / 8 / Math.max(...nest.consecutive.values())));
  const registers = options.interleave === undefined ? [1, 2, 4] : [options.interleave];
  return registers.map((count) => ({
    name: `outer loop, ${lanes} lanes${count > 1 ? ` x ${count}` : ""}`,
    apply: () => emitNest(nest, lanes, count),
  }));
};

function emitNest(nest: LegalNest, lanes: number, registers: number): [] | string {
  const { loop, count, dependences } = nest;
  const checks = dependences.checksFor(lanes * registers);
  if (checks === null) throw new LoopRefusal("dependence");
  const conditions = [...dependences.assumptions, ...checks];
  if (conditions.length > MAX_CHECKS) throw new LoopRefusal("too-many-checks");
  const keepLast = loop.liveOuts.length > 0;
  const overlaps = !keepLast && isRepeatable(loop, dependences);
  if (overlaps) conditions.push(countIs("uge", lanes - 1, count));

  const widths = registers > 1 ? [lanes * registers, lanes] : [lanes];
  const stages = widths.map((step, i) => {
    const masked = overlaps && i === widths.length - 1;
    const build = (main: MainLoop): void => {
      new NestWidener(nest, main, step, masked ? overlappingIndex(main, count, step) : main.index).emit();
    };
    return { name: "vector", step, masked, build };
  });
  const split = splitLoop(loop, stages, { count, conditions, keepLast, straighten: true });
  if (typeof split === "string") return split;
  for (const each of [...split.mains, split.remainder]) if (each !== null) markVectorized(each);
  return [];
}
