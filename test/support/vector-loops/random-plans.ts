// A loop vectorizer that takes moves and plans by chance, so that those which never win on cost are tested too.
// It counts the parts that made the code which it keeps.

import type { Module } from "sandbox-ir";
import {
  createLoopVectorizer,
  type Instrumentation,
  type LoopMove,
  type LoopPlanner,
  type Pass,
  PassRegistry,
  runPipeline,
  STANDARD_LOOP_PARTS,
  type StageShape,
  type VectorPlan,
} from "sandbox-ir/passes";
import type { Random } from "../../../packages/analysis/test/seeded.js";

export type Counts = Map<string, number>;

const TACTICS = ["gather", "ungrouped", "divide-integers", "keep-wide", "wide-sums", "separate-arrays"];
const REMAINDERS = ["scalar", "narrower", "masked", "overlapped"] as const;
const PLANS_PER_LOOP = 6;
const { moves, carriers, rules } = STANDARD_LOOP_PARTS;

const nameOfMove = (index: number): string => `move ${index + 1} ${moves[index].name}`.trim();

/** What a long run must reach. */
export const PARTS: readonly string[] = [
  ...moves.map((_, i) => nameOfMove(i)),
  ...carriers.map(({ name }) => `carrier ${name}`),
  ...rules.map(({ name }) => `rule ${name}`),
  ...TACTICS.map((tactic) => `tactic ${tactic}`),
  ...REMAINDERS.map((remainder) => `remainder ${remainder}`),
  ...["early exit", "several exits", "run-time checks"].map((feature) => `loop with ${feature}`),
];

export function count(counts: Counts, name: string): void {
  counts.set(name, (counts.get(name) ?? 0) + 1);
}

function randomPlan({ pick, chance }: Random): [VectorPlan, (typeof REMAINDERS)[number]] {
  const lanes = pick([2, 2, 4, 4, 4, 8, 8, 16]);
  const main = { lanes, interleave: lanes > 4 ? pick([1, 1, 2]) : pick([1, 2, 2, 4]) };
  const remainder = pick(REMAINDERS);
  const last = { lanes: pick([2, lanes]), interleave: remainder === "masked" ? pick([1, 1, 2]) : 1 };
  let stages: StageShape[];
  if (remainder === "scalar") stages = [main];
  else if (remainder === "narrower") stages = [main, last];
  else stages = [...(chance(0.7) ? [main] : []), { ...last, tail: remainder }];
  return [{ stages, tactics: TACTICS.filter(() => chance(0.3)) }, remainder];
}

/** Keeps the first random plan that fits a loop. */
function randomPlans(random: Random, counts: Counts): Pass {
  /** The parts that have had a hand in the plan that is being emitted. */
  const used = new Set<string>();
  const carriedBy = new WeakMap<object, string>();

  const planner: LoopPlanner = function* ({ legal, costOf, tacticsOf }) {
    for (let tries = 0; tries < PLANS_PER_LOOP; tries++) {
      const [plan, remainder] = randomPlan(random);
      used.clear();
      yield plan;
      if (costOf(plan) === Number.POSITIVE_INFINITY) continue;
      // It is the only plan that fits, so `force` keeps it.
      for (const tactic of tacticsOf(plan)) if (plan.tactics.includes(tactic)) used.add(`tactic ${tactic}`);
      for (const carrier of legal.carriers) used.add(`carrier ${carriedBy.get(carrier)}`);
      if (legal.earlyExits.length > 0) used.add("loop with early exit");
      else if (legal.loop.exitingBlocks.length > 1) used.add("loop with several exits");
      if (legal.memory.mayOverlap) used.add("loop with run-time checks");
      if (legal.memory.mayOverlap && plan.tactics.includes("separate-arrays")) used.add("tactic separate-arrays");
      if (legal.loop.header.parent?.name.startsWith("kernel"))
        for (const name of [...used, `remainder ${remainder}`]) count(counts, name);
      return;
    }
  };
  return createLoopVectorizer({
    name: "planned",
    moves: [],
    planner,
    carriers: carriers.map((rule) => (...given) => {
      const carrier = rule(...given);
      if (carrier !== null) carriedBy.set(carrier, rule.name);
      return carrier;
    }),
    rules: rules.map((rule) => (...given) => {
      const vector = rule(...given);
      if (vector !== null) used.add(`rule ${rule.name}`);
      return vector;
    }),
  });
}

/** Makes one random move in a function. No loop gets a plan before that, since the plan would often be cheaper. */
function randomMoves(random: Random, counts: Counts): [Pass, Instrumentation] {
  let moved: { name: string; index: number } | null = null;
  const oneMove: LoopMove = (request) => {
    const offers = moves.flatMap((move, index) => Array.from(move(request), (offer) => ({ ...offer, index })));
    if (offers.length === 0 || random.chance(0.3)) return [];
    const offer = random.pick(offers);
    const apply = (): ReturnType<typeof offer.apply> => {
      if (moved !== null) return "another move was made";
      moved = offer;
      return offer.apply();
    };
    return [{ name: offer.name, apply }];
  };
  const planner: LoopPlanner = () =>
    moved === null ? [] : [2, 4].map((lanes) => ({ stages: [{ lanes, interleave: 1 }], tactics: [] }));
  const watcher: Instrumentation = {
    beforePass({ pass }) {
      if (pass === "moved") moved = null;
    },
    remark({ candidate }) {
      if (candidate?.best && candidate.name === moved?.name) count(counts, nameOfMove(moved.index));
    },
  };
  return [createLoopVectorizer({ name: "moved", moves: [oneMove], planner }), watcher];
}

export function vectorizeAtRandom(module: Module, random: Random, counts: Counts): void {
  const [moved, watcher] = randomMoves(random, counts);
  const registry = new PassRegistry().add(moved).add(randomPlans(random, counts));
  runPipeline(module, "moved(force),planned(force)", { registry, instrumentation: [watcher], verifyEach: true });
}
