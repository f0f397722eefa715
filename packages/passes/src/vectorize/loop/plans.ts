// Which plans are worth emitting. The planner settles one choice at a time, on the prices of the plans before:
// the width with its tactics, then the interleave count, then the remainder.

import type { CostModel } from "#analysis";
import { floorPowerOfTwo } from "../shared/lanes.js";
import { allowsTail, type VectorPlan } from "./emit.js";
import { isScattered } from "./forecast.js";
import type { LegalLoop } from "./legality.js";
import type { VectorAccess } from "./memory.js";
import type { StageShape } from "./stage.js";

export interface LoopPlanRequest {
  readonly legal: LegalLoop;
  readonly costModel: CostModel;
  /** What an option or a pragma has fixed. */
  readonly lanes: number | null;
  readonly interleave: number | null;
  readonly masked: boolean;
  /** What a plan must cost less than, to be kept. */
  readonly scalarCost: number;
  /** What a plan that was yielded has cost. It is infinite if the plan was refused. */
  costOf(plan: VectorPlan): number;
  /** The tactics that the rules asked about while they emitted that plan. */
  tacticsOf(plan: VectorPlan): Iterable<string>;
}

/** Yields plans one by one. Each has been priced by the time that the next is asked for. */
export type LoopPlanner = (request: LoopPlanRequest) => Iterable<VectorPlan>;

/** A remainder loop has at most so many lanes, so that short runs are vectorized too. */
const MAX_REMAINDER_LANES = { overlapped: 16, plain: 8 };
/** No narrower plan, interleave count or remainder makes up for a plan that costs this many times the scalar loop. */
const HOPELESS = 1.1;
/** A body of so many instructions has enough independent work without interleaving, unless it carries values. */
const LARGE_BODY = 40;
/** The interleave count doubles again only if the last doubling saved this share. */
const WORTH_DOUBLING = 0.08;

export function* standardLoopPlans(request: LoopPlanRequest): Generator<VectorPlan> {
  const { legal, costOf } = request;
  let best: VectorPlan | undefined;
  function* consider(plan: VectorPlan): Generator<VectorPlan> {
    yield plan;
    if (best === undefined || costOf(plan) < costOf(best)) best = plan;
  }
  const isHopeless = (plan: VectorPlan): boolean => !(costOf(plan) < HOPELESS * request.scalarCost);
  const stagesFor = (lanes: number, interleave: number): StageShape[][] =>
    remaindersFor(request, { lanes, interleave }).map((remainder) => [{ lanes, interleave }, ...remainder]);

  for (const lanes of widthsFor(request)) {
    let plan: VectorPlan = { stages: stagesFor(lanes, request.interleave ?? 1)[0], tactics: [] };
    yield* consider(plan);
    const tactics = new Set(request.tacticsOf(plan));
    for (const tactic of tactics) {
      // Where the target has no gather, the back end would only do the same as the plan without it.
      if (tactic === "gather" && !request.costModel.data.vector["llvm.masked.gather"]) continue;
      const other = { ...plan, tactics: [...plan.tactics, tactic] };
      yield* consider(other);
      if (costOf(other) >= costOf(plan) && Number.isFinite(costOf(plan))) continue;
      plan = other;
      for (const next of request.tacticsOf(plan)) tactics.add(next);
    }
    // Once fewer lanes have lost, fewer still will too.
    if (Number.isFinite(costOf(plan)) && (best?.stages[0].lanes !== lanes || isHopeless(plan))) break;
  }
  if (best === undefined || isHopeless(best)) return;

  const { tactics, stages } = best;
  const [{ lanes }] = stages;
  const interleaves =
    request.interleave === null && (legal.carriers.length > 0 || legal.instructions.length < LARGE_BODY);
  for (const interleave of interleaves ? [2, 4, 8] : []) {
    if (lanes * interleave > legal.maxTripCount) break;
    const before = costOf(best);
    yield* consider({ stages: stagesFor(lanes, interleave)[0], tactics });
    if (costOf(best) > (1 - WORTH_DOUBLING) * before) break;
  }
  for (const others of stagesFor(lanes, best.stages[0].interleave).slice(1))
    yield* consider({ stages: others, tactics });
}

/** From the count that fills a register with the narrowest values in memory, down to that for the widest. */
function widthsFor({ legal, costModel, lanes }: LoopPlanRequest): number[] {
  const limit = floorPowerOfTwo(Math.min(legal.memory.maxLanes, legal.maxTripCount));
  if (lanes !== null) return [Math.min(lanes, legal.memory.maxLanes)];
  const accesses = [...legal.memory.accesses.values()];
  const types = [
    ...accesses.map(({ type }) => type),
    ...legal.carriers.flatMap(({ phis }) => phis.map(({ type }) => type)),
  ];
  const { dataLayout } = legal.instructions[0];
  const fill = (bits: number): number => Math.min(limit, floorPowerOfTwo(Math.max(2, costModel.vectorBits / bits)));
  const counts = types.map((type) => fill(Math.max(8, dataLayout.getTypeSizeInBits(type))));
  // More lanes do not make scattered accesses any cheaper.
  const hasScattered = accesses.some((access) => isScattered(access, legal));
  const most = Math.min(counts.length === 0 ? fill(32) : Math.max(...counts), hasScattered ? fill(32) : limit);
  // Shuffles are cheaper within half a register, and a short loop may fit a narrow vector better.
  const isPlain = ({ stride, size }: VectorAccess): boolean => stride === size || stride === 0;
  const triesHalf = legal.maxTripCount < 4 * most || (!hasScattered && !accesses.every(isPlain));
  // Bytes and shorts are often computed in 32 bits.
  const least = Math.max(2, Math.min(...counts, fill(32), triesHalf ? most / 2 : most));
  const widths: number[] = [];
  for (let width = most; width >= least; width /= 2) widths.push(width);
  return widths;
}

/** The ways to do what a main loop leaves, the likeliest first. What the last stage leaves is done by the scalar loop. */
function remaindersFor({ legal, masked }: LoopPlanRequest, main: StageShape): StageShape[][] {
  const { lanes } = main;
  const step = lanes * main.interleave;
  const loopOf = (width: number, tail?: StageShape["tail"]): StageShape => ({ lanes: width, interleave: 1, tail });
  const underMask = allowsTail(legal, "masked") ? [[loopOf(lanes, "masked")]] : [];
  if (masked && underMask.length > 0) return underMask;
  const count = legal.count.unsignedConstant;
  if (count !== null && !legal.keepsLast && (count + 1n) % BigInt(step) === 0n) return [[]];

  // Nothing beats repeating a few iterations, where that is harmless.
  if (allowsTail(legal, "overlapped")) return [[loopOf(Math.min(lanes, MAX_REMAINDER_LANES.overlapped), "overlapped")]];
  const options: StageShape[][] = [];
  const narrow = Math.min(lanes, MAX_REMAINDER_LANES.plain);
  if (narrow < lanes && lanes < step) options.push([loopOf(lanes), loopOf(narrow)]);
  if (narrow < step) options.push([loopOf(narrow)]);
  if (narrow === step || count !== null) options.push([]);
  return [...options, ...underMask];
}
