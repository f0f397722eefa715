// The search: each plan is emitted as real IR, cleaned up, priced and stashed. The cheapest is then
// applied again, unless the scalar code is cheaper still.

import type { BasicBlock, Instruction, IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { blockFrequencies } from "#analysis";
import type { CandidateReport } from "../../manager/instrumentation.js";
import type { FunctionPass, PassContext } from "../../manager/pass.js";
import { floorPowerOfTwo, Refusal, range } from "../shared/lanes.js";
import { VectorContext } from "./context.js";
import { forecastSaving } from "./forecast.js";
import { groupOf, relatedSeeds, type SeedGroup } from "./groups.js";
import { objectionTo } from "./legality.js";
import { type Plan, type Planner, type PlanRequest, standardPlans } from "./plans.js";
import { Pricer } from "./price.js";
import { obstacleTo } from "./roots.js";
import { refreshSeed, SEED_COLLECTORS, type Seed, type SeedCollector, storeSeed } from "./seeds.js";

const OPTIONS = z.strictObject({
  /** The width of a vector in bits. By default, that of the cost model's registers. */
  width: z.optional(z.int().check(z.gte(16), z.lte(4096))),
  /** How much cheaper than the scalar code a plan must be. */
  threshold: z._default(z.number(), 0),
  /** How many plans are tried for one group of seeds. */
  budget: z._default(z.int().check(z.gte(1)), 16),
  /** Keeps the best legal plan whatever it costs. */
  force: z._default(z.boolean(), false),
});

export type VectorizeOptions = z.infer<typeof OPTIONS>;

/** The stages of a vectorizer that can be replaced. */
export interface VectorizerParts {
  readonly name?: string;
  readonly description?: string;
  readonly collectors?: readonly SeedCollector[];
  readonly planners?: readonly Planner[];
}

/** Makes a searching vectorizer. With no parts given, it is `vectorize`. */
export function createVectorizer(parts: VectorizerParts = {}): FunctionPass<VectorizeOptions> {
  const { name = "vectorize", collectors = SEED_COLLECTORS, planners = [standardPlans] } = parts;
  return {
    name,
    description: parts.description ?? "Tries several vector plans for straight-line code, and keeps the cheapest",
    options: OPTIONS,
    runOnFunction(fn, pass) {
      const objection = objectionTo(fn);
      if (objection !== null) return pass.remark(objection);
      const search = new Search(fn, pass, planners);
      const blocks = fn.blocks.filter((block) => search.context.scheduler.isReachable(block));
      for (const collect of collectors) {
        for (const block of blocks) search.runOnSeeds(collect(block, search.context.dependences));
      }
    },
  };
}

/** The instructions of the seed itself that a vector of two lanes saves. */
const SAVED_BY_PAIR = { stores: 1, inserts: 2, reduction: 0, phis: 0 };

class Search {
  readonly context: VectorContext;
  private knownFrequencies: ReadonlyMap<BasicBlock, number> | null = null;

  constructor(
    private readonly fn: IRFunction,
    private readonly pass: PassContext<VectorizeOptions>,
    private readonly planners: readonly Planner[],
  ) {
    this.context = new VectorContext(fn, pass.options.force);
  }

  private get frequencies(): ReadonlyMap<BasicBlock, number> {
    this.knownFrequencies ??= blockFrequencies(this.fn);
    return this.knownFrequencies;
  }

  /** Drops the seeds that no plan could start from, and searches for the others, group by group. */
  runOnSeeds(seeds: readonly Seed[]): void {
    for (const related of relatedSeeds(seeds.filter((seed) => this.isPromising(seed)))) this.run(related);
  }

  private isPromising(seed: Seed): boolean {
    // Another planner may see a chance where the standard one sees none.
    if (!this.planners.every((planner) => planner === standardPlans)) return true;
    const reason = obstacleTo(seed, this.context) ?? (this.mayGain(seed) ? null : "nothing-to-gain");
    if (reason !== null) this.pass.remark(`left ${summary([seed])} alone: ${reason}`, seed.nodes[0]);
    return reason === null;
  }

  /** Longer seeds spread the cost of a pack or a shuffle over more lanes, so they always get their plans. */
  private mayGain({ kind, lanes }: Seed): boolean {
    const { options, costModel } = this.pass;
    if (options.force || options.threshold < 0 || (kind !== "phis" && lanes.length > 3)) return true;
    const own = SAVED_BY_PAIR[kind];
    const gains = (lane: number): boolean =>
      own + forecastSaving(lanes.slice(lane, lane + 2), this.context.dependences, costModel) > 0;
    return range(lanes.length - 1).some(gains);
  }

  /** What loses as a whole may still have a part that wins. */
  private run(given: readonly Seed[]): void {
    const seeds = given.flatMap((seed) => refreshSeed(seed) ?? []);
    if (seeds.length === 0 || this.attempt(groupOf(seeds))) return;
    const [seed] = seeds;
    if (seeds.length > 1) for (const single of seeds) this.run([single]);
    else if (seed.kind === "stores" && seed.nodes.length > 2) {
      const half = floorPowerOfTwo(seed.nodes.length - 1);
      for (const part of [seed.nodes.slice(0, half), seed.nodes.slice(half)])
        if (part.length > 1) this.runOnSeeds([storeSeed(part)]);
    }
  }

  private attempt(group: SeedGroup): boolean {
    const { fn, pass } = this;
    const [at] = group.seeds[0].nodes;
    const { force, threshold } = pass.options;
    // Prices are per run of the seeds' block.
    const unit = this.frequencies.get(at.parent as BasicBlock) || 1;
    const priceIn = (inst: Instruction, block: BasicBlock): number =>
      (pass.costModel.instructionCost(inst) * (this.frequencies.get(block) ?? 0)) / unit;
    const pricer = new Pricer(fn.context, group.scope, priceIn);
    try {
      return pass.attempt(`vectorize ${summary(group.seeds)}`, () => this.applyBestPlan(group, pricer), {
        cost: () => pricer.price(),
        threshold: force ? Number.NEGATIVE_INFINITY : threshold,
        at,
      });
    } finally {
      pricer.dispose();
    }
  }

  /** Applies the cheapest plan, even if the scalar code is cheaper. If there is none, it returns the reason. */
  private applyBestPlan(group: SeedGroup, pricer: Pricer): string | undefined {
    const { fn, pass, planners, context } = this;
    const { tracker } = fn.context;
    const { version } = tracker;
    const plans: Plan[] = [];
    const costs = new Map<Plan, number>();
    const request: PlanRequest = {
      group,
      context,
      costModel: pass.costModel,
      vectorBits: pass.options.width ?? pass.costModel.vectorBits,
      scalarCost: pricer.baseline,
      costOf: (plan) => costs.get(plan) ?? Number.POSITIVE_INFINITY,
    };
    function* candidates(): Generator<() => string | null> {
      for (const planner of planners) {
        let tried = 0;
        for (const plan of planner(request)) {
          plans.push(plan);
          yield () => refusalOf(plan);
          if (++tried === pass.options.budget) break;
        }
      }
    }
    const price = (): number => {
      if (tracker.version === version) return Number.POSITIVE_INFINITY;
      const cost = pricer.price();
      costs.set(plans[plans.length - 1], cost);
      return cost;
    };
    const { best, attempts } = fn.context.bestOf(candidates(), price, { guard: (refusal) => refusal === null });
    for (const { index, cost, result } of attempts) {
      const { name } = plans[index];
      const outcome = cost === null ? { refusal: result ?? "nothing-to-gain" } : { cost };
      const candidate = { name, index, count: plans.length, best: index === best?.index, ...outcome };
      pass.remark(
        `plan '${name}' ${fate(candidate, best && plans[best.index].name)}`,
        group.seeds[0].nodes[0],
        candidate,
      );
    }
    if (best === null) return attempts.length === 0 ? "no plan" : (attempts[0].result ?? "nothing-to-gain");
    pass.count("groups vectorized");
    return undefined;
  }
}

function refusalOf(plan: Plan): string | null {
  try {
    plan.emit();
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.reason;
    throw error;
  }
}

function fate({ refusal, cost, best }: CandidateReport, winner: string | null): string {
  if (refusal !== undefined) return `is refused: ${refusal}`;
  return `costs ${cost}, ${best ? "the least" : `and loses to '${winner}'`}`;
}

function summary(seeds: readonly Seed[]): string {
  return seeds.map(({ kind, lanes }) => `${kind} of ${lanes.length} x ${lanes[0].type}`).join(" and ");
}
