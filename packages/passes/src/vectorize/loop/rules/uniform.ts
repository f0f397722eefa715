// A value that is the same in all iterations is computed once, before the vector loop.

import { type BasicBlock, type Instruction, LoadInst, type Value } from "sandbox-ir";
import { dropUndefinedBehavior, isSafeToSpeculate } from "#analysis";
import type { VectorStage } from "../stage.js";
import type { WideningRule } from "../step.js";

export const widenUniform: WideningRule = (inst, { stage }) => {
  const scalar = hoisted(inst, stage);
  return scalar && stage.splat(scalar);
};

/** The copy of a value that the set-up holds, or null if the value may differ between iterations or may trap. */
export function hoisted(value: Value, stage: VectorStage): Value | null {
  if (stage.emission.legal.loop.isInvariant(value)) return value;
  const inst = value as Instruction;
  const copies = stage.once(hoisted, () => new Map<Instruction, Value | null>());
  if (!copies.has(inst)) copies.set(inst, inst instanceof LoadInst ? hoistLoad(inst, stage) : hoistPure(inst, stage));
  return copies.get(inst) as Value | null;
}

/** `LoopMemory` has seen to it that no store of the loop reaches a load whose stride is 0. */
function hoistLoad(load: LoadInst, { emission: { legal }, main, setup }: VectorStage): Value | null {
  const access = legal.memory.accesses.get(load);
  if (access?.stride !== 0 || access.address === null) return null;
  const isSureToRun = legal.unconditional.has(load.parent as BasicBlock) && legal.earlyExits.length === 0;
  if (!isSureToRun && !access.isAlwaysSafe) return null;
  return setup.load(load.type, main.invariant(access.address.start), {
    align: load.alignment,
    debugLoc: load.debugLoc,
  });
}

function hoistPure(inst: Instruction, stage: VectorStage): Value | null {
  if (!isSafeToSpeculate(inst)) return null;
  const operands = inst.operands.map((operand) => hoisted(operand, stage));
  if (operands.includes(null)) return null;
  const copy = inst.clone();
  for (const [i, operand] of operands.entries()) copy.setOperand(i, operand as Value);
  dropUndefinedBehavior(copy);
  return stage.setup.insert(copy);
}
