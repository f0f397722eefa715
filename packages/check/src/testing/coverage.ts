// Which goals the inputs so far have met, and which earlier input to change in order to meet the others.

import type { Goal } from "../changes/change.js";
import { type Block, type Item, successorsOf } from "../changes/outline.js";
import type { Probe, Trace } from "../changes/probe.js";
import type { Input } from "../inputs/input.js";
import type { Random } from "../inputs/random.js";

/** An input, and what one version of a function did on it. */
export interface Sample {
  readonly input: Input;
  readonly probe: Probe;
  readonly trace: Trace;
  readonly agrees: boolean;
}

/** A sample to start from, and the branch or comparison to flip in it. With null, any change will do. */
export interface Lead {
  readonly sample: Sample;
  readonly decision: Item | null;
}

const SAMPLES_PER_POINT = 4;

const branchOf = (block: Block): Item | null =>
  successorsOf(block).length > 1 ? block.body[block.body.length - 1] : null;

export class Coverage {
  /** For each goal, the number of different inputs that met it. */
  readonly hits = new Map<Goal, number>();
  /** For each goal that has been met, the first input that did so, which tends to be the plainest. */
  readonly firstInputs = new Map<Goal, Input>();
  /** By probe and point. */
  private readonly goalsAt = new Map<Probe, Goal[][]>();
  private readonly samplesAt = new Map<Probe, Sample[][]>();

  /** Goals that lie outside the probes' blocks are left out. */
  constructor(
    private readonly probes: readonly Probe[],
    goals: readonly Goal[],
    private readonly random: Random,
  ) {
    for (const probe of probes) {
      const goalsAt = probe.points.map((): Goal[] => []);
      for (const goal of goals.filter(({ version }) => version === probe.version)) {
        for (const point of goal.points.flatMap((each) => probe.numberOf(each) ?? [])) {
          goalsAt[point].push(goal);
          this.hits.set(goal, 0);
        }
      }
      this.goalsAt.set(probe, goalsAt);
      this.samplesAt.set(
        probe,
        probe.points.map(() => []),
      );
    }
  }

  /** Whether the traces that the probes hold pass a goal. */
  passes(goal: Goal): boolean {
    return this.probes.some((probe) =>
      probe.trace.points.some((point) => this.goalsAt.get(probe)?.[point].includes(goal)),
    );
  }

  passesAny(): boolean {
    return this.probes.some((probe) => probe.trace.points.some((point) => this.goalsAt.get(probe)?.[point].length));
  }

  /** Takes the traces that the probes hold. Returns whether an agreeing input passed a point for the first time. */
  record(input: Input, agrees: boolean): boolean {
    const met = new Set<Goal>();
    let isNew = false;
    for (const probe of this.probes) {
      const sample = { input, probe, trace: probe.trace, agrees };
      const [goalsAt, samplesAt] = [this.goalsAt.get(probe) as Goal[][], this.samplesAt.get(probe) as Sample[][]];
      for (const point of probe.trace.points) {
        const samples = samplesAt[point];
        const hadAgreeing = samples[0]?.agrees === true;
        // A skipped input is a lead only until an agreeing one gets as far.
        if (!agrees && hadAgreeing) continue;
        if (agrees && !hadAgreeing) {
          samples.length = 0;
          isNew = true;
        }
        samples[samples.length < SAMPLES_PER_POINT ? samples.length : this.random.below(SAMPLES_PER_POINT)] = sample;
        if (agrees) for (const goal of goalsAt[point]) met.add(goal);
      }
    }
    for (const goal of met) {
      this.hits.set(goal, (this.hits.get(goal) as number) + 1);
      if (!this.firstInputs.has(goal)) this.firstInputs.set(goal, input);
    }
    return isNew;
  }

  /** The blocks from which a block can be reached that no agreeing input has run. A difference may surface only there. */
  beforeUnreached(): Set<Block> {
    const isUnreached = (probe: Probe, block: Block): boolean =>
      block.last !== null && !this.samples(probe, block, null)[0]?.agrees;
    const blocks = new Set(this.probes.flatMap((probe) => probe.blocks.filter((block) => isUnreached(probe, block))));
    for (const { predecessors } of blocks) for (const from of predecessors) blocks.add(from);
    return blocks;
  }

  /** A lead towards one of the goals that have been met least often. */
  lead(goals: readonly Goal[]): Lead | null {
    const { random, hits } = this;
    const drawn = goals.length === 0 ? [] : Array.from({ length: 4 }, () => random.pick(goals));
    const unmet = goals.filter((goal) => hits.get(goal) === 0);
    const [rarest] = drawn.sort((a, b) => (hits.get(a) as number) - (hits.get(b) as number));
    const goal = unmet.length > 0 && !random.oneIn(4) ? random.pick(unmet) : rarest;
    const probe = this.probes.find(({ version }) => version === goal?.version);
    if (probe === undefined) return this.anywhere();
    const { from, to } = random.pick(goal.points);
    const arrived = this.samples(probe, from, to);
    if (arrived.length > 0 && (arrived[0].agrees || random.oneIn(2))) return this.onwards(random.pick(arrived), from);
    return this.towards(probe, from) ?? this.anywhere();
  }

  /** The comparisons in changed blocks, each with the agreeing samples that ran it and got furthest. */
  changedComparisons(): { readonly comparison: Item; readonly samples: readonly Sample[] }[] {
    return this.probes.flatMap((probe) => {
      const all = [...new Set(this.samplesAt.get(probe)?.flat())].filter(({ agrees }) => agrees);
      all.sort((a, b) => b.trace.points.length - a.trace.points.length);
      return probe.points.flatMap(({ from, to }, point) => {
        if (to !== null || this.goalsAt.get(probe)?.[point].length === 0) return [];
        const samples = all.filter(({ trace }) => trace.points.includes(point)).slice(0, SAMPLES_PER_POINT);
        const comparisons = from.body.filter(({ operation, type }) => operation === "icmp" && !type.isVector);
        return samples.length === 0 ? [] : comparisons.map((comparison) => ({ comparison, samples }));
      });
    });
  }

  private samples(probe: Probe, from: Block, to: Block | null): readonly Sample[] {
    return this.samplesAt.get(probe)?.[probe.numberOf({ from, to }) ?? -1] ?? [];
  }

  /** Flips one of the nearest branches before `block` that some input has reached. */
  private towards(probe: Probe, block: Block): Lead | null {
    let lead: Lead | null = null;
    const reached = new Set([block]);
    for (const at of reached) {
      const [samples, decision] = [this.samples(probe, at, null), branchOf(at)];
      if (samples.length > 0 && decision !== null) {
        lead = { sample: this.random.pick(samples), decision };
        if (!this.random.oneIn(3)) break;
      }
      for (const from of at.predecessors) reached.add(from);
    }
    return lead;
  }

  /** Varies a sample: at a comparison in `block`, at one elsewhere on its path, or anywhere. */
  private onwards(sample: Sample, block: Block): Lead {
    const { random } = this;
    if (random.oneIn(3)) return { sample, decision: null };
    const { body } = random.oneIn(3) ? block : sample.probe.points[random.pick(sample.trace.points)].from;
    const decisions = body.filter(
      ({ operation, uses }) =>
        ["icmp", "fcmp", "switch"].includes(operation) || (operation === "br" && uses.length > 1),
    );
    return { sample, decision: decisions.length === 0 ? null : random.pick(decisions) };
  }

  private anywhere(): Lead | null {
    const probe = this.random.pick(this.probes);
    const lists = this.samplesAt.get(probe) as Sample[][];
    const reached = [...lists.keys()].filter((point) => lists[point].length > 0);
    if (reached.length === 0) return null;
    const point = this.random.pick(reached);
    return this.onwards(this.random.pick(lists[point]), probe.points[point].from);
  }
}
