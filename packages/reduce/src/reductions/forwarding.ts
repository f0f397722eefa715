// Replaces an instruction with a value that it was computed from, which shortens a chain and keeps it connected.

import { Argument, Instruction, LoadInst, StoreInst, type Value } from "sandbox-ir";
import { dominates } from "#analysis";
import { eachEdit, instructionsOf, type Reduction } from "../reduction.js";
import { isRemovable } from "./instructions.js";

/** How far to look past operands of other types, as through a `zext` and a `trunc`. */
const MAX_DEPTH = 2;

/** The values that are stored where a load reads. */
function storedValues(load: LoadInst): Value[] {
  const pointer = load.pointerOperand;
  return pointer.users.flatMap((user) =>
    user instanceof StoreInst && user.pointerOperand === pointer ? user.valueOperand : [],
  );
}

function operandsOfType(user: Instruction, inst: Instruction, depth: number): Value[] {
  return user.operands.flatMap((value) => {
    if (value.type === inst.type) return value instanceof Instruction || value instanceof Argument ? value : [];
    return value instanceof Instruction && depth < MAX_DEPTH ? operandsOfType(value, inst, depth + 1) : [];
  });
}

function sourcesOf(inst: Instruction): Value[] {
  const values = inst instanceof LoadInst ? storedValues(inst) : operandsOfType(inst, inst, 0);
  const isAvailable = (value: Value): boolean =>
    value.type === inst.type && value !== inst && inst.uses.every((use) => dominates(value, use));
  return [...new Set(values)].filter(isAvailable);
}

function forwardingTo(pick: (sources: Value[]) => Value | undefined): Reduction {
  return eachEdit("instructions", function* (module) {
    for (const inst of instructionsOf(module)) {
      if (!inst.hasUses || !isRemovable(inst) || pick(sourcesOf(inst)) === undefined) continue;
      yield () => {
        // Earlier edits of the same step may have replaced the source.
        const source = pick(sourcesOf(inst));
        if (source !== undefined) inst.replaceWith(source);
      };
    }
  });
}

export const forwardingToFirst = forwardingTo((sources) => sources[0]);
export const forwardingToLast = forwardingTo((sources) => (sources.length > 1 ? sources.at(-1) : undefined));
