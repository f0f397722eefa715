import {
  BinaryOperator,
  CastInst,
  Constant,
  Instruction,
  type IRBuilder,
  m,
  PHINode,
  SelectInst,
  type Type,
  type Value,
} from "sandbox-ir";
import { fitsSigned, fitsUnsigned, isKnownNonNegative, numSignBits } from "#analysis";
import { integerOf, lowBits, widthOf, wrapped } from "../integers.js";
import { INTEGER_CASTS, type Rule, rewrite, rule } from "./rule.js";

const MAX_DEPTH = 8;

const isIntegerCast = (value: Value): value is CastInst =>
  value instanceof CastInst && (INTEGER_CASTS as readonly string[]).includes(value.opcode);

/** Whether the low bits of a value can be computed in a narrower type, with no more instructions. */
function canNarrow(value: Value, type: Type, depth: number): boolean {
  if (value instanceof Constant) return integerOf(value) !== null || value.kind === "undef" || value.kind === "poison";
  if (isIntegerCast(value)) return value.srcType === type || value.hasOneUse;
  if (!(value instanceof Instruction) || !value.hasOneUse || depth > MAX_DEPTH) return false;
  const all = (values: Value[]): boolean => values.every((operand) => canNarrow(operand, type, depth + 1));
  if (value instanceof SelectInst) return all([value.trueValue, value.falseValue]);
  if (value instanceof PHINode) return all(value.incomingValues);
  if (!(value instanceof BinaryOperator)) return false;
  const { opcode, lhs, rhs } = value;
  const bits = type.scalarSizeInBits;
  if (["add", "sub", "mul", "and", "or", "xor"].includes(opcode)) return all([lhs, rhs]);
  const amount = integerOf(rhs);
  if (amount === null || amount >= bits || !all([lhs])) return false;
  if (opcode === "lshr") return fitsUnsigned(lhs, bits);
  return opcode === "shl" || (opcode === "ashr" && fitsSigned(lhs, bits));
}

/** Builds each narrow instruction where its wide one stands. Wrap flags do not carry over. */
function narrow(b: IRBuilder, value: Value, type: Type): Value {
  if (!(value instanceof Instruction)) return b.trunc(value, type);
  if (value instanceof PHINode) {
    const blocks = value.incomingBlocks;
    const incoming = value.incomingValues.map((each, i) => [narrow(b, each, type), blocks[i]] as const);
    return PHINode.create(type, incoming, { before: value });
  }
  const sources = value instanceof CastInst ? [] : value.operands.slice(-2);
  const [x, y] = sources.map((operand) => narrow(b, operand, type));
  b.setPosition({ before: value });
  if (value instanceof CastInst) return b.intCast(value.getOperand(0), type, value.opcode === "sext");
  return value instanceof SelectInst
    ? b.select(value.condition, x, y)
    : b.binary((value as BinaryOperator).opcode, x, y);
}

export const CAST_RULES: readonly Rule[] = [
  rule("bitcast-to-same-type", "bitcast", (inst: CastInst) => inst.srcType === inst.type && inst.getOperand(0)),

  // Bytes that have been through another type may have lost a pointer's provenance.
  rewrite(
    "bitcast-and-back",
    "bitcast",
    m.bitcast(m.bitcast("x")),
    ({ x }, _b, inst) => x.type === inst.type && !x.type.scalarType.isByte && x,
  ),

  rewrite(
    "extension-of-extension",
    ["zext", "sext"],
    m.either(m.zext(m.zext("x").as("inner")), m.sext(m.either(m.zext("x"), m.sext("x")).as("inner"))),
    ({ x, inner }, b, { type }) => b.cast((inner as CastInst).opcode, x, type, { flags: (inner as CastInst).flags }),
  ),

  // `nneg` says that the sext copied zeros.
  rewrite("non-negative-sext", "zext", m.zext(m.sext("x"), ["nneg"]), ({ x }, b, { type }) =>
    b.zext(x, type, { flags: ["nneg"] }),
  ),

  rule("trunc-of-cast", "trunc", (inst: CastInst, b) => {
    const inner = inst.getOperand(0);
    return isIntegerCast(inner) && b.intCast(inner.getOperand(0), inst.type, inner.opcode === "sext");
  }),

  // The trunc dropped only what the extension puts back.
  rewrite(
    "lossless-trunc",
    ["zext", "sext"],
    m.either(m.zext(m.trunc("x").as("cut")), m.sext(m.trunc("x").as("cut"))),
    ({ x, cut }, b, inst) => {
      const signed = inst.opcode === "sext";
      const lossless = signed
        ? cut.hasNoSignedWrap || numSignBits(x) > widthOf(x) - widthOf(cut)
        : cut.hasNoUnsignedWrap || fitsUnsigned(x, widthOf(cut));
      return lossless && b.intCast(x, inst.type, signed);
    },
  ),

  rewrite("zext-of-trunc", "zext", m.zext(m.trunc("x").as("cut")), ({ x, cut }, b, { type }) => {
    return x.type === type && b.and(x, wrapped(type, lowBits(widthOf(cut))));
  }),

  rule("sext-of-non-negative", "sext", (inst: CastInst, b) => {
    return isKnownNonNegative(inst.getOperand(0)) && b.zext(inst.getOperand(0), inst.type, { flags: ["nneg"] });
  }),

  // trunc(x & C), where C keeps all the low bits; and likewise for | and ^ with none of them.
  rule("trunc-ignores-mask", "trunc", (inst: CastInst, b) => {
    const inner = inst.getOperand(0);
    if (!(inner instanceof BinaryOperator) || !["and", "or", "xor", "add"].includes(inner.opcode)) return null;
    const [constant, low] = [integerOf(inner.rhs), lowBits(widthOf(inst))];
    return (
      constant !== null && (constant & low) === (inner.opcode === "and" ? low : 0n) && b.trunc(inner.lhs, inst.type)
    );
  }),

  // C promotes small integers before it computes with them; this takes the promotion back.
  rule("narrow-expression", "trunc", (inst: CastInst, b) => {
    const isUsual = (bits: number): boolean => [8, 16, 32].includes(bits) || inst.dataLayout.isLegalInteger(bits);
    const wide = inst.getOperand(0);
    const welcome = isUsual(widthOf(inst)) || !isUsual(widthOf(wide));
    return welcome && wide instanceof Instruction && canNarrow(wide, inst.type, 0) && narrow(b, wide, inst.type);
  }),

  // trunc(ext(x) op y) is x op trunc(y).
  rule("narrow-one-operand", "trunc", (inst: CastInst, b) => {
    const wide = inst.getOperand(0);
    if (!(wide instanceof BinaryOperator) || !wide.hasOneUse) return null;
    if (!["add", "sub", "mul", "and", "or", "xor"].includes(wide.opcode)) return null;
    if (!wide.operands.some((operand) => isIntegerCast(operand) && operand.srcType === inst.type)) return null;
    return b.binary(wide.opcode, b.trunc(wide.lhs, inst.type), b.trunc(wide.rhs, inst.type));
  }),
];
