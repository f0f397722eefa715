// Real code is full of pairs of stores and phis that look alike and gain nothing. A short, hopeful
// count weeds out most of them for far less than it costs to emit a plan.

import { Constant, ExtractElementInst, LoadInst, type Value } from "sandbox-ir";
import type { CostModel } from "#analysis";
import { keyOf } from "../shared/lanes.js";
import type { MemoryDependences } from "./dependences.js";
import { judgeBundle } from "./legality.js";
import { operandBundles } from "./operand-order.js";

const DEPTH = 4;
/** What is hoped for from the code above that depth. */
const UNSEEN = 2;

/** About the most that putting two values into one vector could save, in simple operations. */
export function forecastSaving(pair: readonly Value[], dependences: MemoryDependences, costModel: CostModel): number {
  const seen = new Set<string>();
  const saving = (lanes: readonly Value[], depth: number): number => {
    if (seen.size === seen.add(keyOf(lanes)).size || lanes.every((lane) => lane instanceof ExtractElementInst))
      return 0;
    const verdict = judgeBundle(lanes, dependences);
    const sumOf = (bundles: readonly Value[][]): number =>
      depth === 0 ? UNSEEN : bundles.reduce((sum, bundle) => sum + saving(bundle, depth - 1), 0);
    switch (verdict.kind) {
      case "constant":
        return 0;
      case "splat":
        return lanes[0] instanceof LoadInst ? 0 : -1;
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
        const own =
          form === "same" && source !== null ? costModel.instructionCost(source) : form === "alternate" ? -1 : 0;
        return own + sumOf(operandBundles(steps, dependences, () => undefined));
      }
    }
  };
  return saving(pair, DEPTH);
}
