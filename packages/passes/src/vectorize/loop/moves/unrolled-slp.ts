// Unrolls a loop and runs the SLP vectorizer on the copies. That keeps their order, so it suits a loop of which
// only a part can be done in lanes, such as one that adds the output of a scalar generator to an array.

import { type Instruction, type IRFunction, LoadInst, StoreInst } from "sandbox-ir";
import { aliasAnalysis, loopInfo, scalarEvolution, underlyingObject } from "#analysis";
import { copyObstacle, loopProperty, type SimpleLoop, simplifyBlocks, unrollByFactor } from "../../../utils/index.js";
import { shapeOf } from "../../shared/lane-wise.js";
import { floorPowerOfTwo, isLaneType } from "../../shared/lanes.js";
import { vectorizeBlocks } from "../../slp/search.js";
import { findStoreSeeds } from "../../slp/seeds.js";
import { hintsOf, markVectorized } from "../hints.js";
import type { LoopMove, MoveRequest } from "../move.js";
import { LoopRefusal, type LoopRefusalReason } from "../refusal.js";

/** The refusals that concern one part of the body, or the order of whole iterations. */
const PARTIAL: readonly LoopRefusalReason[] = [
  "unknown-recurrence",
  "strict-order",
  "dependence",
  "cyclic-order",
  "unsupported-type",
];
/** The most instructions in the unrolled body. */
const MAX_COPIED = 400;

export const vectorizeUnrolledBody: LoopMove = ({ loop, verdict, pass }) => {
  if (verdict === null || (verdict instanceof LoopRefusal && !PARTIAL.includes(verdict.reason))) return [];
  const limit = verdict instanceof LoopRefusal ? 1 : verdict.memory.maxLanes;
  if (
    limit >= pass.costModel.vectorBits / 8 ||
    loop.blocks.length > 1 ||
    loopProperty(loop, "llvm.loop.unroll.disable")
  )
    return [];
  const strides = stridesOfSeeds(loop);
  if (strides.length === 0 || copyObstacle(loop) !== null) return [];
  const filling = pass.costModel.vectorBits / 8 / Math.min(...strides);
  const affordable = MAX_COPIED / loop.header.instructions.length;
  const factor = pass.options.lanes ?? hintsOf(loop).lanes ?? floorPowerOfTwo(Math.min(filling, affordable));
  if (factor <= limit) return [];
  return [{ name: `unroll by ${factor}, then SLP`, apply: () => unrollAndVectorize(loop, factor, pass) }];
};

/** The bytes from one iteration to the next, for each store whose copies SLP could merge with some gain. */
function stridesOfSeeds(loop: SimpleLoop): number[] {
  const { header, snapshot } = loop;
  const fn = header.parent as IRFunction;
  const accesses = header.instructions.filter((inst) => inst instanceof LoadInst || inst instanceof StoreInst);
  const stores = accesses.filter((access) => access instanceof StoreInst);
  const carried = header.phis.map((phi) => loop.nextValue(phi));
  return stores.flatMap((store) => {
    const { valueOperand: value, pointerOperand: pointer, dataLayout } = store;
    // The lanes of a recurrence can only be packed.
    const isWork = (value instanceof LoadInst || shapeOf(value) !== null) && !carried.includes(value);
    if (!isWork || !store.isSimple || !isLaneType(value.type)) return [];
    const step = scalarEvolution(fn).recurrence(pointer, snapshot)?.step.constant;
    const [own, others] = [true, false].map((same) =>
      accesses.filter((access) => (underlyingObject(access.pointerOperand) === underlyingObject(pointer)) === same),
    );
    const stride = Math.abs(Number(step ?? 0));
    const stored = own.filter((access) => access instanceof StoreInst).length * dataLayout.getTypeStoreSize(value.type);
    // SLP makes no run-time checks, so it cannot move the store past what may overlap it.
    const isApart = (other: Instruction): boolean => aliasAnalysis(fn).modRef(other, store) === "none";
    return stride > 0 && stride <= stored && others.every(isApart) ? [stride] : [];
  });
}

function unrollAndVectorize(loop: SimpleLoop, factor: number, pass: MoveRequest["pass"]): [] | string {
  const fn = loop.header.parent as IRFunction;
  const copies = unrollByFactor(loop, factor);
  if (typeof copies === "string") return copies;
  const blocks = simplifyBlocks(copies);
  // Other seeds, such as a pair of counters, owe nothing to the unrolling.
  if (!vectorizeBlocks(blocks, pass, { force: pass.options.force }, [findStoreSeeds]))
    return "SLP merges no stores of the copies";
  const main = loopInfo(fn).loopFor(blocks[0]);
  // Where the copies do all the iterations, the clean-up leaves no loop of theirs.
  if (main?.header === blocks[0]) markVectorized(main);
  markVectorized(loop);
  return [];
}
