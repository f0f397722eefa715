// Rules for what chooses between values: select, phi, br and freeze.

import {
  type BranchInst,
  Constant,
  Fold,
  type Instruction,
  m,
  PHINode,
  SelectInst,
  UndefValue,
  type Value,
} from "sandbox-ir";
import { dominates, isGuaranteedNotPoison } from "#analysis";
import { integerOf, widthOf } from "../integers.js";
import { INTEGER_BINARY, INTEGER_CASTS, type Rule, rewrite, rule } from "./rule.js";

/** What an instruction gives when one of its operands is each of several constants, if all of them fold. */
function foldForEach(inst: Instruction, choice: Value, values: readonly Value[]): Constant[] | null {
  const results: Constant[] = [];
  for (const value of values) {
    const operands = inst.operands.map((operand) => (operand === choice ? value : operand));
    const result = integerOf(value) === null ? null : Fold.instruction(inst, operands);
    if (result === null) return null;
    results.push(result);
  }
  return results;
}

const FOLDABLE = [...INTEGER_BINARY, ...INTEGER_CASTS, "icmp"] as const;
const negation = m.not("c");

export const CHOICE_RULES: readonly Rule[] = [
  rule("select-on-constant", "select", ({ condition, trueValue, falseValue }: SelectInst) => {
    const bit = condition instanceof UndefValue ? 0n : integerOf(condition);
    return bit !== null && (bit === 1n ? trueValue : falseValue);
  }),

  rule("select-same-arms", "select", ({ trueValue, falseValue }: SelectInst) => trueValue === falseValue && trueValue),

  // Poison is worse than undef, so an undef arm gives way only to a value that cannot be poison.
  rule("select-undefined-arm", "select", ({ trueValue, falseValue }: SelectInst) => {
    const [gone, other] = trueValue instanceof UndefValue ? [trueValue, falseValue] : [falseValue, trueValue];
    return (gone.kind === "poison" || (gone.kind === "undef" && isGuaranteedNotPoison(other))) && other;
  }),

  rule("select-as-extension", "select", ({ type, condition, trueValue, falseValue }: SelectInst, b) => {
    if (integerOf(trueValue) !== 1n || integerOf(falseValue) !== 0n) return null;
    if (condition.type.isVector !== type.isVector) return null;
    return condition.type === type ? condition : b.zext(condition, type);
  }),

  // A select hides poison in the arm that it does not take, and `and` and `or` do not.
  rule("select-as-logic", "select", ({ type, condition, trueValue, falseValue }: SelectInst, b) => {
    if (condition.type !== type) return null;
    if (integerOf(falseValue) === 0n) return isGuaranteedNotPoison(trueValue) && b.and(condition, trueValue);
    return integerOf(trueValue) === 1n && isGuaranteedNotPoison(falseValue) && b.or(condition, falseValue);
  }),

  rule("select-as-not", "select", (inst: SelectInst, b) => {
    if (inst.condition.type !== inst.type || widthOf(inst) !== 1) return null;
    return integerOf(inst.trueValue) === 0n && integerOf(inst.falseValue) === 1n && b.not(inst.condition);
  }),

  rule("select-on-not", "select", (inst: SelectInst) => {
    const found = negation.match(inst.condition);
    if (found === null) return null;
    inst.setCondition(found.c);
    inst.swapValues();
    return inst;
  }),

  rule("select-within-select", "select", (inst: SelectInst) => {
    for (const arm of [1, 2]) {
      const inner = inst.getOperand(arm);
      if (!(inner instanceof SelectInst) || inner.condition !== inst.condition) continue;
      inst.setOperand(arm, inner.getOperand(arm));
      return inst;
    }
    return null;
  }),

  // Equal pointers may differ in what they may access, so this is for integers only.
  rewrite(
    "select-of-equals",
    "select",
    m.either(m.select(m.icmp("eq", "x", "y"), "x", "y"), m.select(m.icmp("ne", "x", "y"), "y", "x")),
    ({ y }) => y.type.isIntOrIntVector && y,
  ),

  rule("fold-into-select", FOLDABLE, (inst, b) => {
    const select = inst.operands.find((operand) => operand instanceof SelectInst);
    if (select === undefined || !(select.hasOneUse || inst.opcode === "icmp")) return null;
    const arms = foldForEach(inst, select, [select.trueValue, select.falseValue]);
    return arms && b.select(select.condition, arms[0], arms[1]);
  }),

  rule("fold-into-phi", FOLDABLE, (inst) => {
    const phi = inst.operands.find((operand) => operand instanceof PHINode);
    const values = phi?.hasOneUse ? foldForEach(inst, phi, phi.incomingValues) : null;
    if (phi === undefined || values === null) return null;
    const incoming = phi.incomingBlocks.map((block, i) => [values[i], block] as const);
    return PHINode.create(inst.type, incoming, { before: phi });
  }),

  rule("phi-of-one-value", "phi", (phi: PHINode) => {
    const others = phi.incomingValues.filter((value) => value !== phi);
    const value = others.find((each) => !(each instanceof UndefValue));
    if (value === undefined) return others.find(({ kind }) => kind === "undef") ?? null;
    if (others.every((each) => each === value)) return value;
    if (!others.every((each) => each === value || each instanceof UndefValue)) return null;
    if (others.some(({ kind }) => kind === "undef") && !isGuaranteedNotPoison(value)) return null;
    const sibling = value instanceof PHINode && value.parent === phi.parent;
    return (value instanceof Constant || (!sibling && dominates(value, phi))) && value;
  }),

  rule("branch-on-not", "br", (inst: BranchInst) => {
    const found = inst.condition && negation.match(inst.condition);
    if (found === null) return null;
    inst.setCondition(found.c);
    inst.swapSuccessors();
    return inst;
  }),

  rule("needless-freeze", "freeze", (inst) => isGuaranteedNotPoison(inst.getOperand(0)) && inst.getOperand(0)),
];
