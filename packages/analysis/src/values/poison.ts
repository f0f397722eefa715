import {
  Argument,
  CallBase,
  Constant,
  ConstantAggregate,
  ConstantDataArray,
  ConstantExpr,
  ConstantInt,
  Instruction,
  UndefValue,
  type Value,
} from "sandbox-ir";

const DEPTH = 5;

/** Without flags, these give a defined result for all defined operands. */
const TOTAL: ReadonlySet<string> = new Set(
  `add sub mul and or xor udiv sdiv urem srem icmp select getelementptr extractvalue insertvalue
  trunc zext sext ptrtoint inttoptr bitcast uitofp sitofp fpext fptrunc fneg fadd fsub fmul fdiv frem fcmp`.split(
    /\s+/,
  ),
);

/** Whether no part of a value can be `poison` or `undef`. */
export function isGuaranteedNotPoison(value: Value): boolean {
  return isDefined(value, DEPTH);
}

function isDefined(value: Value, depth: number): boolean {
  if (value instanceof Argument) return value.hasAttr("noundef");
  const operandsDefined = (operands: Value[]): boolean =>
    depth > 0 && operands.every((operand) => isDefined(operand, depth - 1));
  if (value instanceof ConstantAggregate) return value instanceof ConstantDataArray || operandsDefined(value.elements);
  if (value instanceof Constant) return !(value instanceof UndefValue || value instanceof ConstantExpr);
  if (!(value instanceof Instruction)) return false;
  if (value instanceof CallBase) return value.hasRetAttr("noundef");
  switch (value.opcode) {
    case "freeze":
    case "alloca":
      return true;
    case "load":
      return value.getMetadata("noundef") !== null;
    case "shl":
    case "lshr":
    case "ashr": {
      const amount = value.getOperand(1);
      const inRange = amount instanceof ConstantInt && amount.zextValue < amount.bitWidth;
      return inRange && !value.hasPoisonGeneratingFlags && operandsDefined(value.operands);
    }
    default:
      return TOTAL.has(value.opcode) && !value.hasPoisonGeneratingFlags && operandsDefined(value.operands);
  }
}
