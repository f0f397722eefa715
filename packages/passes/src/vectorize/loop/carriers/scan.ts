// A prefix scan: a running total that the loop also reads. Each step combines its terms in a few rounds of
// shuffles, so that every lane has the total of the lanes up to it, and then adds what came before the step.

import {
  type BasicBlock,
  type FastMathFlag,
  Instruction,
  type IRBuilder,
  identityOf,
  type PHINode,
  type Value,
} from "sandbox-ir";
import { computedFrom } from "#analysis";
import { floorPowerOfTwo, range } from "../../shared/lanes.js";
import { createOperation } from "../../shared/widen.js";
import type { CarrierCode, CarrierRule } from "../carrier.js";
import type { VectorStage } from "../stage.js";
import type { VectorStep } from "../step.js";

/** Shuffles within so many bits are cheaper than those across. */
const BLOCK_BITS = 128;

export interface Scan {
  readonly phi: PHINode;
  readonly update: Value;
  /** Changes nothing when it is combined with a term. */
  readonly identity: Value;
  termsOf(step: VectorStep): Value;
  /** Combines each lane of `later` with the lane of `earlier`, which ends `distances[lane]` iterations before it. */
  combine(b: IRBuilder, earlier: Value, later: Value, distances: readonly number[]): Value;
}

export const carryScan: CarrierRule = (phi, _, loop) => {
  const update = phi.getIncomingValueForBlock(loop.latch as BasicBlock);
  if (!(update instanceof Instruction) || !update.operands.includes(phi)) return null;
  const { name, regroupsWith } = update.facts;
  const term = update.operands.slice(0, 2).find((operand) => operand !== phi);
  // Partial results may overflow where the running one does not.
  const flags: FastMathFlag[] = update.fastMathFlags.filter((flag) => flag !== "nnan" && flag !== "ninf");
  const mayRegroup = regroupsWith?.every((flag) => flags.includes(flag));
  if (!mayRegroup || term === undefined || computedFrom(phi, loop).has(term)) return null;
  const scan: Scan = {
    phi,
    update,
    identity: identityOf(name, phi.type, flags) as Value,
    termsOf: (step) => step.vector(term),
    combine: (b, x, y) => createOperation(name, [x, y], { ...b.position, flags, debugLoc: b.debugLoc }),
  };
  return { phis: [phi], begin: (stage, [initial]) => scanCode(scan, stage, initial) };
};

export function scanCode(scan: Scan, stage: VectorStage, initial: Value): CarrierCode {
  const { phi, update } = scan;
  const { lanes } = stage;
  return {
    state: [stage.splat(initial)],
    enter(step, [before]) {
      step.define(update, () => scan.combine(step.b, before, prefixes(scan, step), range(lanes, 1)));
      step.define(phi, () => step.b.shuffleVector(before, step.vector(update), range(lanes, lanes - 1), phi.name));
    },
    leave: (step) => [step.b.shuffleVector(step.vector(update), null, Array(lanes).fill(lanes - 1))],
    finish: (b, [totals]) => [b.extractElement(totals, 0)],
  };
}

function prefixes(scan: Scan, step: VectorStep): Value {
  const { b, lanes } = step;
  const identities = step.vector(scan.identity);
  const block = floorPowerOfTwo(Math.max(1, BLOCK_BITS / scan.phi.type.scalarSizeInBits));
  let totals = scan.termsOf(step);
  for (let reach = 1; reach < lanes; reach *= 2) {
    // Within a block each lane takes the one `reach` before it. Then each upper half takes the last lane of its lower half.
    const distances = range(lanes).map((lane) => {
      if (reach < block) return lane % block >= reach ? reach : 0;
      return lane % (2 * reach) >= reach ? (lane % reach) + 1 : 0;
    });
    const mask = distances.map((distance, lane) => (distance === 0 ? lanes + lane : lane - distance));
    totals = scan.combine(b, b.shuffleVector(totals, identities, mask), totals, distances);
  }
  return totals;
}
