// What a plan would cost, from the real code of its stages. Each stage is emitted and priced on its own, once, however
// many plans have it. The run-time checks are left out, since they are much the same for all the plans of a loop.

import type { CostModel, LoopPrice, PartPrice } from "#analysis";
import { priceStage, roundsOf, type StagePrice } from "../../utils/index.js";
import { checkShapes, emissionFor, stageFor, type VectorPlan } from "./emit.js";
import type { LegalLoop } from "./legality.js";
import { LoopRefusal, orRefusal } from "./refusal.js";
import type { StageShape } from "./stage.js";
import type { WideningRule } from "./step.js";

/** The parts are those of a `PartPrice`. */
export interface PlanEstimate extends Omit<PartPrice, "loops"> {
  /** The first stage: how often it goes round, what holds an iteration back, and its share of `size`. */
  readonly main: Pick<LoopPrice, "tripCount" | "limit" | "spills"> & { readonly size: number };
}

/** The tests before and after a stage that may leave iterations, and their number of instructions with their phis. */
const GUARDS = { cost: 7, instructions: 12 };

/** What moving the index back adds to each round of an overlapped stage. */
const OVERLAP_COST = 2;

interface PricedStage {
  readonly price: StagePrice | LoopRefusal;
  readonly consulted: ReadonlySet<string>;
}

export class PlanEstimator {
  private readonly stages = new Map<string, PricedStage>();

  /** `scalar` is the price of the loop as it stands. */
  constructor(
    private readonly legal: LegalLoop,
    private readonly rules: readonly WideningRule[],
    private readonly model: CostModel,
    private readonly scalar: PartPrice,
  ) {}

  /** Throws a `LoopRefusal` if a stage does not fit. The tactics that could matter are added to `consulted`, also then. */
  estimate({ stages, tactics }: VectorPlan, consulted: Set<string>): PlanEstimate {
    checkShapes(stages);
    const { machine, sizeWeight } = this.model.data;
    const run = ({ cycles }: LoopPrice, rounds: number): number =>
      rounds === 0 ? 0 : (rounds * cycles + machine.loopEntryCycles) * machine.issueWidth;
    // A loop that is not expected to run has no price.
    const [scalarLoop] = this.scalar.loops as (LoopPrice | undefined)[];
    let left = scalarLoop?.tripCount ?? 0;
    let most = this.legal.maxTripCount;
    const parts = { setup: this.scalar.setup, body: 0, remainder: 0, size: 0 };
    let main: PlanEstimate["main"] | undefined;
    for (const shape of stages) {
      const { setup, size, loops, once } = this.priceOf(shape, tactics, consulted);
      const [step, masked] = [shape.lanes * shape.interleave, shape.tail !== undefined];
      const rounds = roundsOf({ step, masked }, Math.min(left - (this.legal.keepsLast ? 1 : 0), most));
      // The price of code without a backedge knows no latency, but a carried value takes as long there.
      const waits = loops[0].limit === "latency" && this.legal.carriers.length > 0;
      const cost = waits || roundsOf({ step, masked }, most) > 1 ? run(loops[0], rounds) : once * rounds;
      left = Math.max(0, left - rounds * step);
      most = Math.min(most, step - 1);
      // An overlapped stage has nothing to hand on after its body.
      parts.setup += (rounds > 0 && shape.tail !== "overlapped" ? setup : 0) + (masked ? 0 : GUARDS.cost);
      parts.size += size + (masked ? 0 : GUARDS.instructions * sizeWeight);
      parts[main === undefined ? "body" : "remainder"] +=
        cost + (shape.tail === "overlapped" ? OVERLAP_COST * rounds : 0);
      main ??= { tripCount: rounds, limit: loops[0].limit, spills: loops[0].spills, size };
    }
    if (scalarLoop !== undefined) parts.remainder += run(scalarLoop, left);
    if (stages.at(-1)?.tail !== "masked" || this.legal.memory.mayOverlap) parts.size += this.scalar.size;
    const total = parts.setup + parts.body + parts.remainder + parts.size;
    return { total, ...parts, main: main as PlanEstimate["main"] };
  }

  private priceOf(
    { lanes, interleave, tail }: StageShape,
    tactics: readonly string[],
    consulted: Set<string>,
  ): StagePrice {
    // An overlapped stage differs from a plain one only in its index.
    const shape: StageShape = { lanes, interleave, tail: tail === "masked" ? tail : undefined };
    const key = `${lanes} ${interleave} ${shape.tail} ${tactics.toSorted()}`;
    const stage = this.stages.get(key) ?? this.emit(shape, tactics);
    this.stages.set(key, stage);
    for (const tactic of stage.consulted) consulted.add(tactic);
    if (stage.price instanceof LoopRefusal) throw stage.price;
    return stage.price;
  }

  private emit(shape: StageShape, tactics: readonly string[]): PricedStage {
    const { legal, rules, model } = this;
    const consulted = new Set<string>();
    const stage = stageFor(emissionFor(legal, shape.lanes, tactics, rules, consulted), shape);
    return { price: orRefusal(() => priceStage(legal.loop, stage, model)), consulted };
  }
}
