// Meets goals by testing regions on their own. A rewrite may rely on what comes before a region or after it, so a
// region that differs is widened and tried again.

import { blockGoal, type Change, changesEffects, type Goal, isDead, type Version } from "../changes/change.js";
import { mergedHints } from "../changes/hints.js";
import { type Block, successorsOf } from "../changes/outline.js";
import { Probe } from "../changes/probe.js";
import { regionSubject } from "../changes/region-code.js";
import { type Reach, type Region, Regions, reachedFrom } from "../changes/regions.js";
import { aliasedVariants, poisonedVariants } from "../inputs/variants.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import { Stop } from "../interpreter/values.js";
import { Judge } from "../judging/judge.js";
import { Search } from "./search.js";

export interface RegionOptions {
  readonly seed: number;
  readonly inputs: number;
  readonly maxSteps: number;
  /** Whether a callee is the same in both sides, so that a call of it need not be entered. */
  readonly isUnchanged: (callee: GlobalSymbol) => boolean;
}

/** What the regions around a goal showed. */
export type RegionOutcome =
  | { readonly kind: "agrees"; readonly isWidened: boolean }
  | { readonly kind: "differs"; readonly reason: string }
  | { readonly kind: "unreached"; readonly unsupported: string | undefined };

const REACHES: readonly Reach[] = [
  { up: 0, down: 0 },
  { up: 0, down: 1 },
  { up: 1, down: 0 },
  { up: 0, down: 3 },
  { up: 3, down: 0 },
  { up: 2, down: 2 },
  { up: 8, down: 0 },
  { up: 8, down: 4 },
  { up: Number.POSITIVE_INFINITY, down: 0 },
];
const WIDE_REACHES = REACHES.filter(({ up }) => up > 0);
/** A region is tested until this share of its inputs has met its goal. */
const WANTED_SHARE = 0.16;
/** A region has the steps to go past the limits of a byte. */
const MAX_LIMIT = 256;
/** With fewer, a region that is wider than one that differed may only have missed that difference. */
const LEAST_HITS_AFTER_DIFFERENCE = 8;
const MAX_POINTS = 3;
/** Most runs of a region that need more steps are in a loop over a huge count, so they wait for the others. */
const SHORT_STEPS = 1500;
const SPARE_STEPS = 20;
const STEPS_PER_INPUT = 500;

/** How often a side of a region calls each function. */
function callCounts({ blocks, version }: Region[number]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { callee } of blocks.flatMap(({ body }) => body)) {
    if (callee === null) continue;
    const { key } = version.subject.program.symbol(callee);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** The numbers of the inputs that decide when a loop of a region ends. */
function countInputs(region: Region): number[] {
  return region.flatMap(({ version, blocks, inputs }) => {
    const inside = new Set(blocks);
    const exits = version.outline.loops
      .filter((loop) => [...loop.blocks].every((block) => inside.has(block)))
      .flatMap((loop) => [...loop.blocks].filter(({ successors }) => successors.some((to) => !loop.blocks.has(to))));
    const deciding = reachedFrom(
      exits.flatMap(({ body }) => body[body.length - 1].operands),
      (item) => (item.isPure || (item.operation === "phi" && !inputs.includes(item)) ? item.operands : []),
    );
    return [...inputs.keys()].filter((i) => deciding.has(inputs[i]));
  });
}

export class RegionTester {
  private readonly regions: Regions;
  /** By the blocks of a region and by whether it enters all callees. Null if it cannot be run. */
  private readonly searches = new Map<string, Search | null>();
  private readonly blockGoals = new Map<Block, Goal>();
  private readonly agreeing = new Set<Search>();

  constructor(
    private readonly change: Change,
    private readonly options: RegionOptions,
  ) {
    this.regions = new Regions(change);
  }

  /** The number of regions that met a goal, and the inputs on which they agreed. */
  get totals(): { regions: number; inputs: number } {
    return { regions: this.agreeing.size, inputs: [...this.agreeing].reduce((sum, each) => sum + each.compared, 0) };
  }

  /** Any one of a goal's points will do. The last come first, since a loop is most easily left at its latch. */
  test(goal: Goal): RegionOutcome {
    const [first, ...others] = [...new Set(goal.points.map(({ from }) => from))].reverse().slice(0, MAX_POINTS);
    let outcome = this.testAt(goal, first);
    for (const block of others) if (outcome.kind === "unreached") outcome = this.testAt(goal, block);
    // The code before a region may set up values that are hard to guess, such as a counter's start and its end.
    if (outcome.kind === "unreached" && !isDead(goal)) outcome = this.testAt(goal, first, WIDE_REACHES);
    return outcome;
  }

  private testAt(goal: Goal, block: Block, reaches = REACHES): RegionOutcome {
    let difference: string | null = null;
    let unsupported: string | undefined;
    for (const reach of reaches) {
      const region = this.regions.around(block, reach);
      let search = this.explored(region, goal, false);
      if (search?.doubt && this.callsBodies(region)) search = this.explored(region, goal, true);
      if (search === null) break;
      const found = search.finding?.difference.reason ?? search.doubt;
      if (found !== null) {
        const { start, version } = region[goal.version.role === "source" ? 0 : 1];
        difference ??= `in the region of the ${version.role} that starts at ${start.ref}, tested on its own, ${found}`;
        continue;
      }
      if (
        (search.coverage.hits.get(goal) ?? 0) >= (difference === null ? 1 : LEAST_HITS_AFTER_DIFFERENCE) &&
        (difference === null || this.runsAllAfter(goal, block, region, search))
      ) {
        this.agreeing.add(search);
        return { kind: "agrees", isWidened: difference !== null };
      }
      unsupported ??= search.skipReasons.get("unsupported");
      if (difference === null || reach.up > 1) break;
    }
    if (reaches === REACHES && this.agreesOnNewEdge(goal, block)) return { kind: "agrees", isWidened: true };
    return difference === null ? { kind: "unreached", unsupported } : { kind: "differs", reason: difference };
  }

  /**
   * A new branch may lead into new code, which has goals of its own, or along this edge to old code. An example is the
   * check for a trip count too large to run. Then only the runs that take the edge need to line up with the source.
   */
  private agreesOnNewEdge(goal: Goal, from: Block): boolean {
    if (goal.kind !== "edge" || goal.version.role !== "target" || this.change.matching?.keepsEdges(from)) return false;
    const region = this.regions.around(from, { up: 0, down: 0, stopsAtLoops: true });
    const search = this.searchIn(region, false, goal);
    if (search === null) return false;
    // Runs that enter a new loop are of no use here, so they are cut short.
    const size = region[0].blocks.reduce((sum, { body }) => sum + body.length, region[0].recomputed.length);
    search.judge.limits = { ...search.judge.limits, maxSteps: size + SPARE_STEPS };
    this.pursue(search, goal);
    const hits = search.coverage.hits.get(goal) ?? 0;
    if (search.finding !== null || search.doubt !== null || hits < LEAST_HITS_AFTER_DIFFERENCE) return false;
    this.agreeing.add(search);
    return true;
  }

  /** The difference of a narrower region may surface in any block after the goal, so all of those must run too. */
  private runsAllAfter(goal: Goal, from: Block, region: Region, search: Search): boolean {
    const inside = new Set(region[goal.version.role === "source" ? 0 : 1].blocks);
    const after = reachedFrom([from], (block) => successorsOf(block).filter((to) => inside.has(to)));
    const goals = [...after].filter(({ last }) => last !== null).map((block) => this.goalOfBlock(goal.version, block));
    const isMet = (each: Goal): boolean => search.coverage.hits.get(each) !== 0;
    const { inputs } = this.options;
    const isDone = (): boolean => search.doubt !== null || goals.every(isMet);
    search.explore({ inputs, steps: inputs * STEPS_PER_INPUT, goals, isDone });
    return search.finding === null && search.doubt === null && goals.every((each) => isMet(each) || isDead(each));
  }

  private goalOfBlock(version: Version, block: Block): Goal {
    if (!this.blockGoals.has(block)) this.blockGoals.set(block, blockGoal(version, block));
    return this.blockGoals.get(block) as Goal;
  }

  private callsBodies(region: Region): boolean {
    return region.some((side) =>
      [...callCounts(side).keys()].some((key) => side.version.subject.symbols.get(key)?.callee?.isDefined),
    );
  }

  private explored(region: Region, goal: Goal, entersAll: boolean): Search | null {
    const key = `${entersAll} ${region.map(({ blocks, exits }) => `${blocks.map(({ ref }) => ref)} ${exits.length}`)}`;
    const isNew = !this.searches.has(key);
    if (isNew) this.searches.set(key, this.searchIn(region, entersAll));
    const search = this.searches.get(key) as Search | null;
    if (search === null) return null;
    if (isNew && this.regions.hasLoneLoop(region)) this.exploreLoop(search);
    this.pursue(search, goal);
    if (isNew && search.doubt === null) this.tryCorners(search, goal);
    return search;
  }

  /** A region gets too few inputs to come upon these by chance. */
  private tryCorners(search: Search, goal: Goal): void {
    const { change, options } = this;
    search.tryBoundaries(options.inputs * STEPS_PER_INPUT);
    search.vary(goal, poisonedVariants);
    const reordered = change.goals.find((each) => search.coverage.hits.get(each) && changesEffects(each, change));
    if (reordered !== undefined) search.vary(reordered, (...given) => aliasedVariants(...given, true));
    this.withAllSteps(search, () => search.passLimits(MAX_LIMIT, change.goals));
  }

  private withAllSteps({ judge }: Search, work: () => void): void {
    const { limits } = judge;
    judge.limits = { ...limits, maxSteps: this.options.maxSteps };
    work();
    judge.limits = limits;
  }

  /** A new loop gets what it would get from the entry, which is many trip counts. */
  private exploreLoop(search: Search): void {
    const { inputs } = this.options;
    const goals = this.change.goals.filter((goal) => search.coverage.hits.has(goal));
    const steps = 2 * inputs * STEPS_PER_INPUT;
    search.explore({ inputs, steps, goals, isDone: () => search.doubt !== null });
  }

  private pursue(search: Search, goal: Goal): void {
    if (!search.coverage.hits.has(goal)) return;
    const { inputs } = this.options;
    const hits = (): number => search.coverage.hits.get(goal) as number;
    const isDone = (): boolean => search.doubt !== null || hits() >= WANTED_SHARE * inputs;
    const effort = { inputs, steps: inputs * STEPS_PER_INPUT, goals: [goal], isDone };
    search.explore(effort);
    if (hits() >= LEAST_HITS_AFTER_DIFFERENCE || search.tooLong === 0 || search.space.only !== undefined) return;
    this.withAllSteps(search, () => search.explore(effort));
  }

  private searchIn(region: Region, entersAll: boolean, only?: Goal): Search | null {
    const { seed, maxSteps, isUnchanged } = this.options;
    const probes = region.map(({ version, blocks }) => new Probe(version, blocks));
    const [before, after] = region.map(callCounts);
    // A callee that the target calls less often may have been inlined.
    const isInlined = ({ key }: GlobalSymbol): boolean => (after.get(key) ?? 0) < Math.max(1, before.get(key) ?? 0);
    const enters = (callee: GlobalSymbol): boolean => entersAll || isInlined(callee) || !isUnchanged(callee);
    const [ours, theirs] = region.map(({ version }) => version.outline.hints);
    const hints = { ...mergedHints(ours, theirs), countArguments: countInputs(region) };
    try {
      const [source, target] = region.map((side, i) => regionSubject(side, probes[i]));
      return new Search({
        judge: new Judge(source, target, { maxSteps: Math.min(maxSteps, SHORT_STEPS), enters }),
        probes: new Map(probes.map((probe, i) => [probe, region[i].inputs])),
        goals: [
          ...this.change.goals,
          ...region.flatMap(({ version, blocks }) => blocks.map((block) => this.goalOfBlock(version, block))),
        ],
        hints,
        seed,
        only,
      });
    } catch (error) {
      // A value that crosses the region's border has a type that is not modelled.
      if (error instanceof Stop) return null;
      throw error;
    }
  }
}
