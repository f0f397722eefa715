// Real code is full of pairs of stores and phis that look alike and gain nothing. A short, optimistic
// estimate weeds out most of them for far less than it costs to emit a plan.

import { Constant, ExtractElementInst, type Instruction, LoadInst, type Value } from "sandbox-ir";
import type { CostModel } from "#analysis";
import { keyOf } from "../shared/lanes.js";
import type { MemoryDependences } from "./dependences.js";
import { judgeBundle } from "./legality.js";
import { operandBundles } from "./operand-order.js";

const DEPTH = 4;
/** The saving assumed for operands deeper than DEPTH. */
const UNSEEN = 2;

/** About the most that putting two values into one vector could save, in simple operations. */
export function forecastSaving(pair: readonly Value[], dependences: MemoryDependences, costModel: CostModel): number {
  const seen = new Set<string>();
  const saving = (lanes: readonly Value[], depth: number): number => {
    const key = keyOf(lanes);
    if (seen.has(key) || lanes.every((lane) => lane instanceof ExtractElementInst)) return 0;
    seen.add(key);
    const verdict = judgeBundle(lanes, dependences);
    const sumOf = (bundles: readonly Value[][]): number =>
      depth === 0 ? UNSEEN : bundles.reduce((sum, bundle) => sum + saving(bundle, depth - 1), 0);
    switch (verdict.kind) {
      case "constant":
        return 0;
      case "splat":
        return lanes[0] instanceof LoadInst ? 0 : -1;
      case "fields":
        return 1;
      case "split":
      case "pack":
        return -lanes.filter((lane) => !(lane instanceof Constant)).length;
      case "load":
        return Math.abs(dependences.distance(verdict.loads[0], verdict.loads[1]) ?? 0) === 1 ? 1 : -1;
      case "phi": {
        const { phis } = verdict;
        return sumOf(
          phis[0].incomingBlocks.map((block) => phis.map((phi) => phi.getIncomingValueForBlock(block) as Value)),
        );
      }
      case "widen": {
        const { form, steps } = verdict.operation;
        const [{ source }] = steps;
        const ofOperands = sumOf(operandBundles(steps, dependences, () => undefined));
        if (form === "same") return costModel.instructionCost(source as Instruction) + ofOperands;
        // Alternating opcodes are still two operations, and need a blend.
        return form === "alternate" ? ofOperands - 1 : ofOperands;
      }
    }
  };
  return saving(pair, DEPTH);
}
