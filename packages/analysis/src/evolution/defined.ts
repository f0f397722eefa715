// Values that cannot be poison at some point, because the program would have undefined behaviour if they were.

import {
  type BasicBlock,
  BinaryOperator,
  BranchInst,
  CastInst,
  Instruction,
  MemoryAccessInst,
  SwitchInst,
  type Value,
} from "sandbox-ir";
import { type DominatorTree, dominates } from "../cfg/dominators.js";
import { intrinsicOf } from "../values/inspect.js";
import { isGuaranteedNotPoison } from "../values/poison.js";
import { transfersExecution } from "../values/speculation.js";

const MAX_USERS = 48;
const LOOK_AHEAD = 64;
const STRICT_INTRINSICS = ["smin", "smax", "umin", "umax", "abs"];

/** The operand for which poison is undefined behaviour. */
function criticalOperand(inst: Instruction): Value | null {
  if (inst instanceof MemoryAccessInst) return inst.pointerOperand;
  return inst instanceof BranchInst || inst instanceof SwitchInst ? inst.condition : null;
}

/** The operands whose poison makes the result poison. */
function strictOperands(inst: Instruction): Value[] {
  if (inst.opcode === "select") return [inst.getOperand(0)];
  if (inst.type.isVector) return [];
  const isArithmetic = inst instanceof BinaryOperator || inst instanceof CastInst;
  const isStrict = isArithmetic || inst.opcode === "icmp" || inst.opcode === "getelementptr";
  return isStrict || STRICT_INTRINSICS.includes(intrinsicOf(inst) ?? "") ? inst.operands : [];
}

/** Whether a value that is available in a block is not poison there, just before an instruction or at the end. */
export function isDefinedAt(value: Value, block: BasicBlock, before: Instruction | null, tree: DominatorTree): boolean {
  if (isGuaranteedNotPoison(value)) return true;
  if (!value.hasUseList || !tree.contains(block)) return false;
  const ahead = certainToRun(before, value);
  const hasRun = (inst: Instruction): boolean =>
    before === null ? tree.dominates(inst.parent as BasicBlock, block) : dominates(inst, before, tree);
  const poisoned = new Set([value]);
  let budget = MAX_USERS;
  for (const each of poisoned) {
    if (each.hasNUsesOrMore(budget + 1)) return false;
    for (const user of each.users) {
      budget--;
      if (!(user instanceof Instruction) || user.parent === null) continue;
      if (criticalOperand(user) === each && (ahead.has(user) || hasRun(user))) return true;
      if (strictOperands(user).includes(each)) poisoned.add(user);
    }
  }
  return false;
}

/** The instructions that run from `first` on, whatever happens, until `value` is computed anew. */
function certainToRun(first: Instruction | null, value: Value): Set<Instruction> {
  const ahead = new Set<Instruction>();
  for (let inst = first, steps = 0; inst !== null && inst !== value && steps < LOOK_AHEAD; steps++) {
    ahead.add(inst);
    if (!transfersExecution(inst)) break;
    inst = inst instanceof BranchInst && !inst.isConditional ? inst.successors[0].front : inst.next;
  }
  return ahead;
}
