// Runs a planner on one loop. It answers the planner's questions, reports each estimate, and turns the plans that
// the planner yields into candidates for `pass.bestOf`.

import type { Instruction } from "sandbox-ir";
import type { PartPrice } from "#analysis";
import { formatCost } from "../../manager/instrumentation.js";
import type { Candidate, PassContext } from "../../manager/pass.js";
import { emitPlan, nameOfPlan, type VectorPlan } from "./emit.js";
import { type PlanEstimate, PlanEstimator } from "./estimates.js";
import { hintsOf } from "./hints.js";
import type { LegalLoop } from "./legality.js";
import type { LoopVectorizeOptions } from "./options.js";
import type { LoopVectorizerParts } from "./parts.js";
import { LoopRefusal, orRefusal } from "./refusal.js";

export class LoopPlanning {
  private readonly estimator: PlanEstimator;
  private readonly costs = new Map<VectorPlan, number>();
  private readonly consulted = new Map<VectorPlan, Set<string>>();
  /** By the name of the plan. */
  private readonly estimates = new Map<string, PlanEstimate | LoopRefusal>();
  /** The plans that have an estimate and were not refused, by name. */
  private readonly estimated = new Map<string, VectorPlan>();

  /** `scalar` is the price of the loop as it stands. */
  constructor(
    private readonly legal: LegalLoop,
    private readonly parts: LoopVectorizerParts,
    private readonly pass: PassContext<LoopVectorizeOptions>,
    scalar: PartPrice,
  ) {
    this.estimator = new PlanEstimator(legal, parts.rules, pass.costModel, scalar);
  }

  /** The planner's plans, or the reason why it has none. */
  candidates(ceiling: number): Iterable<Candidate<void>> | LoopRefusal {
    const plans = this.run(ceiling);
    const first = plans.next();
    if (first.done) {
      const all = [...this.estimates.values()];
      return all.length > 0 && all.every((each) => each instanceof LoopRefusal)
        ? all[0]
        : new LoopRefusal("too-costly");
    }
    return (function* () {
      yield first.value;
      yield* plans;
    })();
  }

  private *run(ceiling: number): Generator<Candidate<void>, void> {
    const { legal, parts, pass, costs } = this;
    const hints = hintsOf(legal.loop);
    const plans = parts.planner({
      legal,
      costModel: pass.costModel,
      lanes: pass.options.lanes ?? hints.lanes,
      interleave: pass.options.interleave ?? hints.interleave,
      masked: hints.masked,
      ceiling,
      estimate: (plan) => this.estimate(plan),
      costOf: (plan) => costs.get(plan) ?? Number.POSITIVE_INFINITY,
      tacticsOf: (plan) => this.consulted.get(plan) ?? [],
    });
    for (const plan of pass.options["build-all"] ? this.withUnbuilt(plans) : plans) {
      const run = (): void => {
        emitPlan(legal, plan, parts.rules, this.tacticsOf(plan));
        pass.count("loops vectorized");
      };
      yield { name: nameOfPlan(plan), run, priced: (cost) => costs.set(plan, cost) };
    }
  }

  private *withUnbuilt(plans: Iterable<VectorPlan>): Generator<VectorPlan, void> {
    const built = new Set<string>();
    for (const plan of plans) {
      built.add(nameOfPlan(plan));
      yield plan;
    }
    for (const [name, plan] of this.estimated) if (!built.has(name)) yield plan;
  }

  private tacticsOf(plan: VectorPlan): Set<string> {
    const tactics = this.consulted.get(plan) ?? new Set();
    this.consulted.set(plan, tactics);
    return tactics;
  }

  private estimate(plan: VectorPlan): PlanEstimate | LoopRefusal {
    const name = nameOfPlan(plan);
    const outcome = orRefusal(() => this.estimator.estimate(plan, this.tacticsOf(plan)));
    if (!this.estimates.has(name))
      this.pass.remark(`plan '${name}' ${describe(outcome)}`, this.legal.loop.latch.terminator as Instruction);
    this.estimates.set(name, outcome);
    if (!(outcome instanceof LoopRefusal)) this.estimated.set(name, plan);
    return outcome;
  }
}

function describe(outcome: PlanEstimate | LoopRefusal): string {
  if (outcome instanceof LoopRefusal) return `is refused: ${outcome.message}`;
  const [total, setup, body, remainder, size] = (["total", "setup", "body", "remainder", "size"] as const).map((part) =>
    formatCost(outcome[part]),
  );
  return `is estimated at ${total} (set-up ${setup}, body ${body}, remainder ${remainder}, size ${size})`;
}
