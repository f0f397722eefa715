// The search: each plan is emitted as real IR, cleaned up, priced and stashed. The cheapest is then
// applied again, unless the scalar code is cheaper still.

import type { BasicBlock, Instruction, IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { blockFrequencies } from "#analysis";
import type { Candidate, FunctionPass, PassContext } from "../../manager/pass.js";
import { elementsOf, floorPowerOfTwo, range } from "../shared/lanes.js";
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
      new Search(fn, pass, pass.options, planners).runOnBlocks(fn.blocks, collectors);
    },
  };
}

/** Runs the standard search on some blocks of one function, from within another pass. Returns whether it kept a plan. */
export function vectorizeBlocks(
  blocks: readonly BasicBlock[],
  pass: PassContext<unknown>,
  options: Partial<VectorizeOptions> = {},
  collectors: readonly SeedCollector[] = SEED_COLLECTORS,
): boolean {
  const fn = blocks[0].parent as IRFunction;
  const { version } = fn.context.tracker;
  new Search(fn, pass, OPTIONS.parse(options), [standardPlans]).runOnBlocks(blocks, collectors);
  return fn.context.tracker.version !== version;
}

/** The instructions of the seed itself that a vector of two lanes saves. */
const SAVED_BY_PAIR = { stores: 1, inserts: 2, fields: 1, reduction: 0, phis: 0 };

class Search {
  private readonly context: VectorContext;
  private knownFrequencies: ReadonlyMap<BasicBlock, number> | null = null;

  constructor(
    private readonly fn: IRFunction,
    private readonly pass: PassContext<unknown>,
    private readonly options: VectorizeOptions,
    private readonly planners: readonly Planner[],
  ) {
    this.context = new VectorContext(fn, options.force);
  }

  private get frequencies(): ReadonlyMap<BasicBlock, number> {
    this.knownFrequencies ??= blockFrequencies(this.fn);
    return this.knownFrequencies;
  }

  runOnBlocks(blocks: readonly BasicBlock[], collectors: readonly SeedCollector[]): void {
    const objection = objectionTo(this.fn);
    if (objection !== null) {
      this.pass.remark(objection);
      return;
    }
    const { scheduler, dependences } = this.context;
    const reachable = blocks.filter((block) => scheduler.isReachable(block));
    for (const collect of collectors) for (const block of reachable) this.runOnSeeds(collect(block, dependences));
  }

  /** Drops the seeds that no plan could start from, and searches for the others, group by group. */
  private runOnSeeds(seeds: readonly Seed[]): void {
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
    const { options, pass } = this;
    if (options.force || options.threshold < 0) return true;
    const { type } = lanes[0];
    // Vectors that fill a register each would only be split again.
    if (type.isVector && elementsOf(type) * type.scalarSizeInBits >= (options.width ?? pass.costModel.vectorBits))
      return false;
    if (kind !== "phis" && lanes.length > 3) return true;
    const own = SAVED_BY_PAIR[kind];
    const gains = (lane: number): boolean =>
      own + forecastSaving(lanes.slice(lane, lane + 2), this.context.dependences, pass.costModel) > 0;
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
    const { force, threshold } = this.options;
    // Prices are per run of the seeds' block.
    const unit = this.frequencies.get(at.parent as BasicBlock) || 1;
    const priceIn = (inst: Instruction, block: BasicBlock): number =>
      (pass.costModel.instructionCost(inst) * (this.frequencies.get(block) ?? 0)) / unit;
    const pricer = new Pricer(fn.context, group.scope, priceIn);
    try {
      const { best } = pass.bestOf(`vectorize ${summary(group.seeds)}`, this.plansFor(group, pricer.baseline), {
        cost: () => pricer.price(),
        threshold: force ? Number.NEGATIVE_INFINITY : threshold,
        at,
      });
      if (best !== null) pass.count("groups vectorized");
      return best !== null;
    } finally {
      pricer.dispose();
    }
  }

  private *plansFor(group: SeedGroup, scalarCost: number): Generator<Candidate<void>> {
    const { options } = this;
    const { costModel } = this.pass;
    const costs = new Map<Plan, number>();
    const request: PlanRequest = {
      group,
      context: this.context,
      costModel,
      vectorBits: options.width ?? costModel.vectorBits,
      scalarCost,
      costOf: (plan) => costs.get(plan) ?? Number.POSITIVE_INFINITY,
    };
    for (const planner of this.planners) {
      let tried = 0;
      for (const plan of planner(request)) {
        yield { name: plan.name, run: () => plan.emit(), priced: (cost) => costs.set(plan, cost) };
        if (++tried === options.budget) break;
      }
    }
  }
}

function summary(seeds: readonly Seed[]): string {
  return seeds.map(({ kind, lanes }) => `${kind} of ${lanes.length} x ${lanes[0].type}`).join(" and ");
}
