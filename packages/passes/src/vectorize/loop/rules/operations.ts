// Instructions that work lane by lane, and the phis that join the arms of a branch.

import {
  type BasicBlock,
  BranchInst,
  CallInst,
  GetElementPtrInst,
  PHINode,
  SelectInst,
  SwitchInst,
  type Value,
} from "sandbox-ir";
import { laneOperands, shapeOf } from "../../shared/lane-wise.js";
import { widen } from "../../shared/lanes.js";
import { widenInstruction } from "../../shared/widen.js";
import { LoopRefusal } from "../refusal.js";
import type { VectorStep, WideningRule } from "../step.js";
import { hoisted } from "./uniform.js";

export const widenOperation: WideningRule = (inst, step) => {
  if (shapeOf(inst) === null) return null;
  const varies = (index: number): boolean => !step.legal.loop.isInvariant(inst.getOperand(index));
  if (inst instanceof CallInst && inst.facts.scalarOperands.some(varies)) return null;

  const operands = laneOperands(inst).map((operand) => step.vector(operand));
  const mask = inst.facts.mayTrap ? step.maskFor(inst) : null;
  if (mask !== null && inst instanceof CallInst) return null;
  // A lane that is masked off divides by 1, whatever it holds.
  if (mask !== null) operands[1] = step.b.select(mask, operands[1], 1);
  return widenInstruction([inst], operands, widen(inst.type, step.lanes), { ...step.b.position, name: inst.name });
};

export const widenAddress: WideningRule = (inst, step) => {
  if (!(inst instanceof GetElementPtrInst)) return null;
  // The index of a struct's field must stay a scalar, and the back end prefers a scalar base.
  const [base, ...indices] = inst.operands.map((operand) => hoisted(operand, step.stage) ?? step.vector(operand));
  return step.b.gep(inst.sourceElementType, base, indices, { name: inst.name, flags: inst.flags });
};

export const widenJoin: WideningRule = (phi, step) => {
  if (!(phi instanceof PHINode)) return null;
  // Only a later step's test for an early exit asks for a header phi before its carrier has defined it.
  if (phi.parent === step.legal.loop.header)
    throw new LoopRefusal("unsupported-plan", phi, "the early exit depends on the step before");
  return choose(phi, step, (value) => step.vector(value));
};

/** Chooses in each lane as a select or a joining phi does, but among `vectorOf` of its choices. */
export function choose(inst: PHINode | SelectInst, step: VectorStep, vectorOf: (choice: Value) => Value): Value {
  const { b, masks } = step;
  if (inst instanceof SelectInst)
    return b.select(step.vector(inst.condition), vectorOf(inst.trueValue), vectorOf(inst.falseValue));
  const join = inst.parent as BasicBlock;
  const entries = [...new Set(inst.incomingBlocks)].filter((from) => step.legal.loop.contains(from));
  const valueFrom = (from: BasicBlock): Value => inst.getIncomingValueForBlock(from) as Value;
  // One value needs no mask, so it should be the one whose mask is a negation.
  const otherwise = valueFrom(entries.findLast((from) => isOtherwise(from, join)) ?? entries[0]);
  let blend = vectorOf(otherwise);
  for (const from of entries.filter((each) => valueFrom(each) !== otherwise)) {
    const mask = masks.ofEdge(from, join);
    const value = vectorOf(valueFrom(from));
    blend = mask === null ? value : b.select(mask, value, blend, inst.name);
  }
  return blend;
}

/** Whether an edge is taken when no condition of the nearest branch holds. */
function isOtherwise(from: BasicBlock, to: BasicBlock): boolean {
  const { terminator, singlePredecessor } = from;
  if (terminator instanceof SwitchInst) return terminator.defaultDest === to;
  if (terminator instanceof BranchInst && terminator.isConditional) return from.successors[1] === to;
  return singlePredecessor !== null && isOtherwise(singlePredecessor, from);
}
