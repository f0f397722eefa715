// Seeds that share scalar code must be planned together: vectorizing one alone would leave all of
// that code alive for the others, and look like a loss.

import { ExtractValueInst, Instruction, PHINode, type Value } from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import { groupBy } from "../shared/lanes.js";
import { combinationOf } from "../shared/reductions.js";
import type { Seed } from "./seeds.js";

const MAX_GROUP_LANES = 256;
const SCOPE_PER_LANE = 96;

export interface SeedGroup {
  readonly seeds: readonly Seed[];
  /** The seeds' instructions, and those that compute their lanes and could become vector code. */
  readonly scope: ReadonlySet<Instruction>;
}

function inputsOf(inst: Instruction): Value[] {
  if (inst instanceof PHINode) return inst.numIncoming > SCOPE_PER_LANE ? [] : inst.incomingValues;
  if (inst instanceof ExtractValueInst) return [inst.aggregateOperand];
  return shapeOf(inst) === null ? [] : laneOperands(inst);
}

export function groupOf(seeds: readonly Seed[]): SeedGroup {
  const lanes = seeds.flatMap((seed) => seed.lanes);
  const scope = new Set(lanes.filter((lane) => lane instanceof Instruction));
  for (const inst of scope) {
    if (scope.size > SCOPE_PER_LANE * lanes.length) break;
    for (const input of inputsOf(inst)) if (input instanceof Instruction) scope.add(input);
  }
  for (const { kind, nodes } of seeds) {
    for (const node of nodes) {
      const compare = kind === "reduction" ? combinationOf(node)?.compare : null;
      if (compare) scope.add(compare);
      scope.add(node);
    }
  }
  return { seeds, scope };
}

const countLanes = (seeds: readonly Seed[]): number => seeds.reduce((sum, { lanes }) => sum + lanes.length, 0);

/** Joins each seed to an earlier one with which it shares two instructions or more. Just one would be a broadcast. */
export function relatedSeeds(seeds: readonly Seed[]): Seed[][] {
  if (seeds.length < 2) return seeds.map((seed) => [seed]);
  const groups = new Set<Seed[]>();
  const owners = new Map<Instruction, Seed[]>();
  for (const seed of seeds) {
    const { scope } = groupOf([seed]);
    const owned = [...scope].filter((inst) => owners.has(inst));
    const shared = groupBy(owned, (inst) => owners.get(inst) as Seed[]);
    const accepts = (group: Seed[]): boolean =>
      (shared.get(group) ?? []).length > 1 && countLanes([...group, seed]) <= MAX_GROUP_LANES;
    const group = [...shared.keys()].find(accepts) ?? [];
    group.push(seed);
    groups.add(group);
    for (const inst of scope) owners.set(inst, group);
  }
  return [...groups];
}
