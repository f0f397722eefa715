// Walking up from stores asks for lanes in the order in which they are used. Walking down from loads
// gives them in the order in which they lie in memory, where they need no shuffle to be computed.

import { Instruction, LoadInst, type Value } from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import type { LoadRuns } from "./load-runs.js";

const MAX_DEPTH = 24;
/** A value with more users than this is a broadcast, and tells nothing about lanes. */
const MAX_USERS = 8;

export class MemoryOrder {
  private readonly bundles = new Map<Value, readonly Value[] | null>();

  constructor(
    private readonly loads: LoadRuns,
    private readonly width: number,
  ) {}

  /** A value and its like: those that are computed in the same way from the neighbouring addresses. */
  bundleOf(value: Value, depth = MAX_DEPTH): readonly Value[] | null {
    if (!this.bundles.has(value) && depth > 0) {
      const bundle = value instanceof LoadInst ? this.loads.windowOf(value, this.width) : this.follow(value, depth);
      this.bundles.set(value, bundle !== null && bundle.length > 1 ? bundle : null);
      if (!(value instanceof LoadInst)) for (const lane of bundle ?? []) this.bundles.set(lane, bundle);
    }
    return this.bundles.get(value) ?? null;
  }

  private follow(value: Value, depth: number): Value[] | null {
    const shape = shapeOf(value);
    if (shape === null || !(value instanceof Instruction)) return null;
    const isAlike = (user: Value): user is Instruction =>
      user instanceof Instruction &&
      user.parent === value.parent &&
      user.type === value.type &&
      shapeOf(user) === shape;
    const likeUsers = (operand: Value): Instruction[] =>
      operand.hasNUsesOrMore(MAX_USERS)
        ? []
        : operand.users.filter(isAlike).sort((a, b) => (a.comesBefore(b) ? -1 : 1));
    for (const operand of laneOperands(value)) {
      // Where an operand has several such users, the same one is taken in each lane.
      const rank = likeUsers(operand).indexOf(value);
      const lanes = rank < 0 ? [] : (this.bundleOf(operand, depth - 1) ?? []).map((lane) => likeUsers(lane)[rank]);
      if (lanes.length > 0 && lanes.every((lane) => lane !== undefined) && new Set(lanes).size === lanes.length)
        return lanes;
    }
    return null;
  }
}
