// The search: each plan is emitted as real IR, cleaned up, priced and stashed. The cheapest is then
// applied again, unless the scalar code is cheaper still.

import type { BasicBlock, Instruction, IRFunction, Stash } from "sandbox-ir";
import * as z from "zod/mini";
import { blockFrequencies } from "#analysis";
import type { FunctionPass, PassContext } from "../../manager/pass.js";
import { floorPowerOfTwo, Refusal, range } from "../shared/lanes.js";
import { VectorContext } from "./context.js";
import { forecastSaving } from "./forecast.js";
import { groupOf, relatedSeeds, type SeedGroup } from "./groups.js";
import { objectionTo } from "./legality.js";
import { type Plan, type Planner, standardPlans } from "./plans.js";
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

interface Outcome {
  readonly plan: Plan;
  readonly cost: number;
  readonly stash: Stash;
  readonly refusal: string | null;
}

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
    const own = kind === "stores" ? 1 : kind === "inserts" ? 2 : 0;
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
    const body = (): string | undefined => {
      const outcomes = this.tryPlans(group, pricer);
      const best = outcomes.reduce<Outcome | null>(
        (leader, next) => (next.cost < (leader?.cost ?? Number.POSITIVE_INFINITY) ? next : leader),
        null,
      );
      for (const outcome of outcomes) pass.remark(`plan '${outcome.plan.name}' ${fate(outcome, best)}`, at);
      if (best === null) return outcomes[0]?.refusal ?? "no plan";
      fn.context.apply(best.stash);
      pass.count("groups vectorized");
      return undefined;
    };
    try {
      return pass.attempt(`vectorize ${summary(group.seeds)}`, body, {
        cost: () => pricer.price(),
        threshold: force ? Number.NEGATIVE_INFINITY : threshold,
        at,
      });
    } finally {
      pricer.dispose();
    }
  }

  private tryPlans(group: SeedGroup, pricer: Pricer): Outcome[] {
    const { costModel, options } = this.pass;
    const outcomes: Outcome[] = [];
    const costOf = (plan: Plan): number =>
      outcomes.find((outcome) => outcome.plan === plan)?.cost ?? Number.POSITIVE_INFINITY;
    const request = {
      group,
      context: this.context,
      costModel,
      vectorBits: options.width ?? costModel.vectorBits,
      scalarCost: pricer.baseline,
      costOf,
    };
    for (const planner of this.planners) {
      let tried = 0;
      for (const plan of planner(request)) {
        outcomes.push(this.tryPlan(plan, pricer));
        if (++tried === options.budget) break;
      }
    }
    return outcomes;
  }

  private tryPlan(plan: Plan, pricer: Pricer): Outcome {
    const { context } = this.fn;
    let refusal: string | null = null;
    context.save();
    try {
      plan.emit();
    } catch (error) {
      if (!(error instanceof Refusal)) {
        context.revert();
        throw error;
      }
      refusal = error.reason;
    }
    const cost = refusal === null ? pricer.price() : Number.POSITIVE_INFINITY;
    const stash = context.stash();
    return stash.isEmpty
      ? { plan, cost: Number.POSITIVE_INFINITY, stash, refusal: refusal ?? "nothing-to-gain" }
      : { plan, cost, stash, refusal };
  }
}

function fate(outcome: Outcome, best: Outcome | null): string {
  if (outcome.refusal !== null) return `is refused: ${outcome.refusal}`;
  return `costs ${outcome.cost}, ${outcome === best ? "the least" : `and loses to '${best?.plan.name}'`}`;
}

function summary(seeds: readonly Seed[]): string {
  return seeds.map(({ kind, lanes }) => `${kind} of ${lanes.length} x ${lanes[0].type}`).join(" and ");
}
