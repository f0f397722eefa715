// C does the arithmetic of bytes and shorts in `int`. Where only the low bits of a result are used, or a
// comparison's operands are small, the vector code does it in the narrowest type that gives the same bits.

import {
  ConstantInt,
  ICmpInst,
  type Instruction,
  IntegerType,
  IntPredicate,
  PHINode,
  SelectInst,
  type Value,
} from "sandbox-ir";
import { choicesOf, fitsSigned, fitsUnsigned } from "#analysis";
import { laneOperands } from "../../shared/lane-wise.js";
import { widen } from "../../shared/lanes.js";
import { canNarrow } from "../../shared/narrowing.js";
import { widenInstruction } from "../../shared/widen.js";
import type { LegalLoop } from "../legality.js";
import type { VectorStep, WideningRule } from "../step.js";
import { choose } from "./operations.js";

const WIDTHS = [8, 16, 32];
const EXTENSIONS: readonly string[] = ["zext", "sext"];

export const widenNarrowed: WideningRule = (inst, step) => {
  const isTruncation = inst.opcode === "trunc";
  if (!isTruncation && !(inst instanceof ICmpInst)) return null;
  const { operands } = inst;
  const { type } = operands[0];
  if (!type.isInteger || (isTruncation && EXTENSIONS.includes((operands[0] as Instruction).opcode))) return null;
  const bits = WIDTHS.find((width) => {
    const used = isTruncation ? inst.type.scalarSizeInBits : width;
    if (used > width || width >= type.scalarSizeInBits) return false;
    const tree = new NarrowTree(width, step.legal);
    return (isTruncation || comparesAlike(inst as ICmpInst, width)) && operands.every((each) => tree.gives(each, used));
  });
  if (bits === undefined || step.stage.emission.uses("keep-wide")) return null;
  const [lhs, rhs] = operands.map((operand) => narrowVector(operand, bits, step));
  if (inst instanceof ICmpInst) return step.b.icmp(inst.predicate, lhs, rhs, inst.name);
  return step.b.intCast(lhs, widen(inst.type, step.lanes), false, inst.name);
};

/** Extending by the sign keeps both orders, and extending by zeros only the unsigned one. */
function comparesAlike({ operands, predicate }: ICmpInst, bits: number): boolean {
  if (operands.every((operand) => fitsSigned(operand, bits))) return true;
  return !IntPredicate.isSigned(predicate) && operands.every((operand) => fitsUnsigned(operand, bits));
}

/** Finds out whether values can be computed in `bits` bits from narrow inputs alone. */
class NarrowTree {
  private readonly known = new Map<string, boolean>();

  constructor(
    private readonly bits: number,
    private readonly legal: LegalLoop,
  ) {}

  /** Whether the narrow form of `value` has the right low `used` bits. */
  gives(value: Value, used: number): boolean {
    if (this.legal.loop.isInvariant(value)) return true;
    const key = `${value.id} ${used}`;
    if (!this.known.has(key)) this.known.set(key, this.computes(value as Instruction, used));
    return this.known.get(key) as boolean;
  }

  private computes(inst: Instruction, used: number): boolean {
    const { bits } = this;
    if (EXTENSIONS.includes(inst.opcode)) return inst.getOperand(0).type.scalarSizeInBits <= bits;
    if (inst instanceof PHINode && inst.parent === this.legal.loop.header) return false;
    if (inst instanceof PHINode || inst instanceof SelectInst)
      return choicesOf(inst).every((choice) => this.gives(choice, used));
    const { name } = inst.facts;
    const operands = laneOperands(inst);
    const [shifted, amount] = operands;
    // The bits that a right shift brings in from above the narrow type do not matter if nobody uses them.
    if (
      (name === "lshr" || name === "ashr") &&
      amount instanceof ConstantInt &&
      used + Number(amount.zextValue) <= bits
    )
      return this.gives(shifted, used + Number(amount.zextValue));
    const carriesUpwards = ["add", "sub", "mul", "and", "or", "xor"].includes(name);
    return canNarrow(name, operands, bits) && operands.every((each) => this.gives(each, carriesUpwards ? used : bits));
  }
}

function narrowVector(value: Value, bits: number, step: VectorStep): Value {
  const { b, stage } = step;
  const element = IntegerType.get(b.context, bits);
  const type = widen(element, step.lanes);
  const inst = value as Instruction;
  const narrow = (operand: Value): Value => narrowVector(operand, bits, step);
  if (step.legal.loop.isInvariant(value))
    return stage.once(`${value.id} in i${bits}`, () => stage.splat(stage.setup.trunc(value, element)));
  return stage.once(`${value.id} in i${bits}, step ${step.part}`, () => {
    if (EXTENSIONS.includes(inst.opcode))
      return b.intCast(step.vector(inst.getOperand(0)), type, inst.opcode === "sext");
    if (inst instanceof PHINode || inst instanceof SelectInst) return choose(inst, step, narrow);
    return widenInstruction([inst], laneOperands(inst).map(narrow), type, { ...b.position, name: inst.name });
  });
}
