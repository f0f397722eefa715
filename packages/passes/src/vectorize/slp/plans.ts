import type { CostModel } from "#analysis";
import { elementsOf, floorPowerOfTwo } from "../shared/lanes.js";
import type { VectorContext } from "./context.js";
import { Emitter, TACTICS, type Tactic } from "./emitter.js";
import type { SeedGroup } from "./groups.js";
import { emitSeeds } from "./roots.js";

/** One way to vectorize a group of seeds. It edits the IR freely, or throws a `Refusal`; the search takes it back. */
export interface Plan {
  readonly name: string;
  emit(): void;
}

export interface PlanRequest {
  readonly group: SeedGroup;
  readonly context: VectorContext;
  readonly costModel: CostModel;
  /** The width of a vector register. */
  readonly vectorBits: number;
  /** What the group's code costs as it is. */
  readonly scalarCost: number;
  /** What a plan that was yielded has cost. It is infinite if the plan was refused. */
  costOf(plan: Plan): number;
}

/** Yields plans one by one. Each has been priced by the time that the next is asked for. */
export type Planner = (request: PlanRequest) => Iterable<Plan>;

/** The lane counts worth trying: those that fill a register with the narrowest or the widest values, and around them. */
function widthsFor({ seeds, scope }: SeedGroup, vectorBits: number): number[] {
  const layout = seeds[0].nodes[0].dataLayout;
  const types = new Set([...seeds.map(({ lanes }) => lanes[0].type), ...Array.from(scope, ({ type }) => type)]);
  const sizes = [...types].flatMap((type) =>
    type.isSingleValue && !type.isScalable && type.scalarSizeInBits !== 1 ? layout.getTypeSizeInBits(type) : [],
  );
  const longest = Math.max(...seeds.map(({ lanes }) => lanes.length));
  const lanesOf = (bits: number): number => floorPowerOfTwo(Math.max(2, vectorBits / bits));
  const ofNarrowest = lanesOf(Math.min(...sizes, vectorBits));
  const ofWidest = lanesOf(Math.max(...sizes, 8));
  const most = Math.min(ofNarrowest, floorPowerOfTwo(longest));
  const least = Math.max(2, Math.min(ofWidest, most) / 2);
  const widths: number[] = [];
  for (let width = most; width >= least; width /= 2) widths.push(width);
  // A count that is no power of two may fit a register whole, or repeat with a period of three, as coordinates do.
  if (longest > most && longest <= ofNarrowest) widths.push(longest);
  if (longest % 3 === 0 && longest % 2 !== 0 && !widths.includes(3) && elementsOf(seeds[0].lanes[0].type) === 1)
    widths.push(3);
  return widths;
}

/** No tactic can save a plan that costs this many times the scalar code. Wider plans have more shuffles to lose. */
const hopelessAt = (width: number): number => 0.75 + width / 4;

interface TacticalPlan extends Plan {
  readonly width: number;
  readonly tactics: readonly Tactic[];
  consulted: ReadonlySet<Tactic>;
}

/** Tries each width, and then, from the cheapest on, switches on one tactic at a time while that helps. */
export function* standardPlans({ group, context, vectorBits, scalarCost, costOf }: PlanRequest): Generator<Plan> {
  const planFor = (width: number, tactics: readonly Tactic[]): TacticalPlan => ({
    name: [`${width} lanes`, ...tactics].join(", "),
    width,
    tactics,
    consulted: new Set(),
    emit() {
      const emitter = new Emitter(context, group.scope, tactics);
      this.consulted = emitter.consulted;
      emitSeeds(emitter, group.seeds, width);
      emitter.finish();
    },
  });

  const starts = widthsFor(group, vectorBits).map((width) => planFor(width, []));
  yield* starts;
  const legal = starts.filter((plan) => Number.isFinite(costOf(plan)));
  for (let best of legal.sort((a, b) => costOf(a) - costOf(b))) {
    if (costOf(best) > hopelessAt(best.width) * scalarCost) continue;
    for (const tactic of TACTICS) {
      if (!best.consulted.has(tactic)) continue;
      const plan = planFor(best.width, [...best.tactics, tactic]);
      yield plan;
      if (costOf(plan) < costOf(best)) best = plan;
    }
  }
}
