// Which plans are worth emitting. The planner settles one choice at a time, on the estimates of the plans before: the
// width with its tactics, then the interleave count, then the remainder. It skips a choice that a bound rules out, and
// only the plan with the least estimate is emitted whole.

import type { CostModel } from "#analysis";
import { floorPowerOfTwo } from "../shared/lanes.js";
import { allowsTail, type VectorPlan } from "./emit.js";
import type { PlanEstimate } from "./estimates.js";
import { isScattered, leastIfMasked, leastIfUngrouped } from "./forecast.js";
import type { LegalLoop } from "./legality.js";
import { SEPARATE_ARRAYS, type VectorAccess } from "./memory.js";
import { LoopRefusal } from "./refusal.js";
import type { StageShape } from "./stage.js";

export interface LoopPlanRequest {
  readonly legal: LegalLoop;
  readonly costModel: CostModel;
  /** What an option or a pragma has fixed. */
  readonly lanes: number | null;
  readonly interleave: number | null;
  readonly masked: boolean;
  /** What a plan must cost less than, to be kept. */
  readonly ceiling: number;
  /** Emits and prices each stage of a plan on its own, which is much quicker than yielding it. */
  estimate(plan: VectorPlan): PlanEstimate | LoopRefusal;
  /** What a plan that was yielded has cost. It is infinite if the plan was refused. */
  costOf(plan: VectorPlan): number;
  /** The tactics that the rules asked about while they emitted a plan that was estimated or yielded. */
  tacticsOf(plan: VectorPlan): Iterable<string>;
}

/** Yields plans one by one. Each has been priced by the time that the next is asked for. */
export type LoopPlanner = (request: LoopPlanRequest) => Iterable<VectorPlan>;

/** A remainder loop has at most so many lanes, so that short runs are vectorized too. */
const MAX_REMAINDER_LANES = { overlapped: 16, plain: 8 };
/** Interleaving does not make up for a plan that waits on latency and costs this many times the ceiling. */
const HOPELESS = 1.25;
/** A body of so many instructions has enough independent work without interleaving, unless it carries values. */
const LARGE_BODY = 40;
/** The most that a vector loop pays for going round: its counters, its test and its branch. */
const ROUND_COST = 3.5;
/** A choice is tried only if it could save this share. */
const WORTH_TRYING = 0.03;
/** The interleave count doubles again only if the last doubling saved this share. */
const WORTH_DOUBLING = 0.08;

interface Estimated extends PlanEstimate {
  readonly plan: VectorPlan;
}

const cheapest = (plans: readonly (Estimated | null)[]): Estimated | null =>
  plans.reduce((best, each) => (each !== null && (best === null || each.total < best.total) ? each : best), null);

export function* standardLoopPlans(request: LoopPlanRequest): Generator<VectorPlan> {
  const ranked = new Planner(request).plans().toSorted((a, b) => a.total - b.total);
  for (const { plan, total, setup } of ranked) {
    // The set-up is the least certain part of an estimate.
    if (total - setup >= request.ceiling) return;
    yield plan;
    if (Number.isFinite(request.costOf(plan))) return;
  }
}

class Planner {
  private readonly estimated: Estimated[] = [];
  /** A dependence ties only the accesses of lanes that are near enough. The other refusals hold at every width. */
  private lanesWereInTheWay = false;

  constructor(private readonly request: LoopPlanRequest) {}

  /** The plans that have a remainder. */
  plans(): Estimated[] {
    const { request } = this;
    for (const lanes of widthsFor(request)) {
      const alone = this.bestTactics({ lanes, interleave: request.interleave ?? 1 });
      if (alone !== null && !this.isHopeless(alone))
        this.withLikeliestRemainder(alone.plan.stages[0], alone.plan.tactics);
      if (alone === null ? !this.lanesWereInTheWay : !mayGainFromFewerLanes(alone)) break;
    }
    this.interleave();
    this.otherRemainders();
    return this.estimated;
  }

  private estimate(plan: VectorPlan): Estimated | null {
    const estimate = this.request.estimate(plan);
    if (!(estimate instanceof LoopRefusal)) return { ...estimate, plan };
    this.lanesWereInTheWay ||= estimate.reason === "cyclic-order";
    return null;
  }

  private add(plan: VectorPlan): void {
    const whole = this.estimate(plan);
    if (whole !== null) this.estimated.push(whole);
  }

  private withLikeliestRemainder(main: StageShape, tactics: readonly string[]): void {
    this.add({ stages: [main, ...remaindersFor(this.request, main)[0]], tactics });
  }

  /** The interleave counts of the best width share the stages of their remainders, so trying all costs little more. */
  private otherRemainders(): void {
    const { request } = this;
    const best = cheapest(this.estimated);
    if (best === null || best.remainder < WORTH_TRYING * best.total) return;
    const [{ lanes }] = best.plan.stages;
    const mayMask = lanes * leastIfMasked(request.legal, request.costModel) < best.remainder;
    for (const { plan, body } of [...this.estimated]) {
      const [main] = plan.stages;
      if (main.lanes !== lanes || body >= best.total) continue;
      for (const remainder of remaindersFor(request, main).slice(1))
        if (mayMask || remainder[0]?.tail !== "masked") this.add({ ...plan, stages: [main, ...remainder] });
    }
  }

  /** The cheapest plan of one stage. Each tactic that a rule asks about is kept if it helps. */
  private bestTactics(main: StageShape): Estimated | null {
    const { request } = this;
    let plan: VectorPlan = { stages: [main], tactics: [] };
    let best = this.estimate(plan);
    // Separating the arrays leaves the body as it is, so it is the first remedy for a refusal.
    const asked = [...request.tacticsOf(plan)];
    const tactics = new Set([...asked.filter((tactic) => tactic === SEPARATE_ARRAYS), ...asked]);
    for (const tactic of tactics) {
      if (!this.mayHelp(tactic, best)) continue;
      const other = { ...plan, tactics: [...plan.tactics, tactic] };
      const estimate = this.estimate(other);
      if (best !== null && cheapest([best, estimate]) === best) continue;
      for (const next of request.tacticsOf(other)) tactics.add(next);
      [plan, best] = [other, estimate];
    }
    return best;
  }

  private mayHelp(tactic: string, best: Estimated | null): boolean {
    const { legal, costModel, ceiling } = this.request;
    // Where the target has no gather, the back end would only do the same as the plan without it.
    if (tactic === "gather") return Boolean(costModel.data.vector["llvm.masked.gather"]);
    if (best === null) return true;
    if (tactic !== "ungrouped") return tactic !== SEPARATE_ARRAYS;
    const [{ lanes, interleave }] = best.plan.stages;
    const least = leastIfUngrouped(legal, costModel) * lanes * interleave * best.main.tripCount;
    return least < Math.min(best.body, ceiling);
  }

  /** Whether no interleave count and no remainder could bring a plan of one stage below the ceiling. */
  private isHopeless({ body, main }: Estimated): boolean {
    const { ceiling } = this.request;
    return main.limit === "latency" ? body >= HOPELESS * ceiling : body - ROUND_COST * main.tripCount >= ceiling;
  }

  private interleave(): void {
    const { legal, interleave: given } = this.request;
    if (given !== null || (legal.carriers.length === 0 && legal.instructions.length >= LARGE_BODY)) return;
    for (const interleave of [2, 4, 8]) {
      const best = cheapest(this.estimated);
      if (best === null) return;
      const { plan, main, total } = best;
      const [{ lanes }] = plan.stages;
      // Unless it waits on latency, a loop twice as long saves only half of its rounds.
      const most = main.limit === "latency" ? total : (ROUND_COST * main.tripCount) / 2;
      if (lanes * interleave > legal.maxTripCount || most < WORTH_TRYING * total) return;
      this.withLikeliestRemainder({ lanes, interleave }, plan.tactics);
      if ((cheapest(this.estimated) as Estimated).total > (1 - WORTH_DOUBLING) * total) return;
    }
  }
}

/** Half the lanes take at least half the work. So they gain only by shorter waits, fewer spills or a better fit. */
const mayGainFromFewerLanes = ({ main }: Estimated): boolean =>
  main.limit === "latency" || main.spills > 0 || main.tripCount < 4;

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
