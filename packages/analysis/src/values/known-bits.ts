// Facts about integers and integer vectors, which hold unless the value is poison. Each query looks
// a fixed number of steps up the operands of the live IR, so it is cheap between edits and needs no cache.

import {
  Argument,
  type AttributeSet,
  BinaryOperator,
  CallBase,
  Constant,
  ConstantInt,
  ConstantVector,
  Instruction,
  PHINode,
  type Value,
} from "sandbox-ir";
import {
  add,
  between,
  both,
  divide,
  either,
  exactly,
  isConstant,
  isNegative,
  isNonNegative,
  type KnownBits,
  leadingZeros,
  lowMask,
  masked,
  maxValue,
  multiply,
  nonNegative,
  not,
  remainderLowBits,
  shift,
  signExtend,
  trailingZeros,
  unknown,
  zeroExtend,
} from "./bits.js";
import { intrinsicOf, metadataInteger } from "./inspect.js";
import { isGuaranteedNotPoison } from "./poison.js";

const DEPTH = 6;
const MAX_PHI_INPUTS = 16;

/** Nothing is known of a value that is not an integer or a vector of them. */
export function knownBits(value: Value): KnownBits {
  return bitsOf(value, DEPTH);
}

export function isKnownNonNegative(value: Value): boolean {
  return isNonNegative(knownBits(value));
}

function bitsOf(value: Value, depth: number): KnownBits {
  if (value instanceof ConstantInt) return exactly(value.bitWidth, value.zextValue);
  const width = value.type.scalarSizeInBits;
  if (!value.type.isIntOrIntVector) return unknown(width);
  if (value instanceof Instruction) {
    return depth === 0 ? unknown(width) : (instructionBits(value, width, depth - 1) ?? unknown(width));
  }
  if (value instanceof Argument) return attributeBits(value.attributes, width);
  const splat = value instanceof Constant ? value.splatValue : null;
  const lanes = splat !== null ? [splat] : value instanceof ConstantVector ? value.elements : [];
  return lanes.length === 0 ? unknown(width) : lanes.map((lane) => bitsOf(lane, 0)).reduce(either);
}

function instructionBits(inst: Instruction, width: number, depth: number): KnownBits | null {
  const operand = (index: number): KnownBits => bitsOf(inst.getOperand(index), depth);
  if (inst instanceof BinaryOperator) return binaryBits(inst, operand(0), operand(1));
  if (inst instanceof PHINode) return phiBits(inst, Math.min(depth, 1));
  if (inst instanceof CallBase) {
    const stated = both(attributeBits(inst.attributes.ret, width), metadataBits(inst, width));
    return both(stated, intrinsicBits(intrinsicOf(inst), width, operand) ?? stated);
  }
  switch (inst.opcode) {
    case "trunc": {
      const { zero, one } = operand(0);
      return masked(width, zero, one);
    }
    case "zext": {
      const source = operand(0);
      return zeroExtend(inst.hasNonNeg ? both(source, nonNegative(source.width)) : source, width);
    }
    case "sext":
      return signExtend(operand(0), width);
    case "select":
      return either(operand(1), operand(2));
    case "freeze":
      return isGuaranteedNotPoison(inst.getOperand(0)) ? operand(0) : null;
    case "extractelement":
      return operand(0);
    case "insertelement":
    case "shufflevector":
      if (inst.getOperand(0).kind === "poison") return operand(1);
      return inst.getOperand(1).kind === "poison" ? operand(0) : either(operand(0), operand(1));
    case "load":
      return metadataBits(inst, width);
    default:
      return null;
  }
}

function binaryBits(inst: BinaryOperator, a: KnownBits, b: KnownBits): KnownBits | null {
  const { width } = a;
  /** Without signed overflow, operands of one sign give a result of that sign. */
  const keepingSign = (result: KnownBits, other: KnownBits, negativeToo: boolean): KnownBits => {
    if (!inst.hasNoSignedWrap) return result;
    if (isNonNegative(a) && isNonNegative(other)) return both(result, nonNegative(width));
    return negativeToo && isNegative(a) && isNegative(other) ? both(result, not(nonNegative(width))) : result;
  };
  switch (inst.opcode) {
    case "and":
      return { width, zero: a.zero | b.zero, one: a.one & b.one };
    case "or":
      return { width, zero: a.zero & b.zero, one: a.one | b.one };
    case "xor":
      return { width, zero: (a.zero & b.zero) | (a.one & b.one), one: (a.zero & b.one) | (a.one & b.zero) };
    case "add":
      return keepingSign(add(a, b, 0n), b, true);
    case "sub": {
      const difference = keepingSign(add(a, not(b), 1n), not(b), true);
      return inst.hasNoUnsignedWrap ? both(difference, between(width, 0n, maxValue(a))) : difference;
    }
    case "mul":
      return keepingSign(multiply(a, b), b, false);
    case "shl":
      return keepingSign(shift("shl", a, b), a, true);
    case "lshr":
    case "ashr":
      return shift(inst.opcode, a, b);
    case "udiv":
      return divide(a, b);
    case "sdiv":
      return isNonNegative(a) && isNonNegative(b) ? divide(a, b) : null;
    case "urem":
      return both(remainderLowBits(a, b), between(width, 0n, smaller(maxValue(a), maxValue(b) - 1n)));
    case "srem": {
      if (!isNonNegative(a)) return remainderLowBits(a, b);
      const greatest = isNonNegative(b) ? smaller(maxValue(a), maxValue(b) - 1n) : maxValue(a);
      return both(remainderLowBits(a, b), between(width, 0n, greatest));
    }
    default:
      return null;
  }
}

const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);

function phiBits(phi: PHINode, depth: number): KnownBits | null {
  if (phi.numIncoming > MAX_PHI_INPUTS) return null;
  const inputs = phi.incomingValues.filter((value) => value !== phi);
  const isStep = (value: Value): value is BinaryOperator =>
    value instanceof BinaryOperator && value.opcode === "add" && value.lhs === phi;
  const starts = inputs.filter((value) => !isStep(value));
  if (starts.length === 0) return null;
  let known = starts.map((value) => bitsOf(value, depth)).reduce(either);
  // What adding any number of steps leaves true: the low zeros, and without overflow the sign.
  for (const step of inputs.filter(isStep)) {
    const amount = bitsOf(step.rhs, depth);
    const kept = step.hasNoSignedWrap && isNonNegative(amount) ? nonNegative(known.width).zero : 0n;
    const low = lowMask(trailingZeros(amount));
    known = { width: known.width, zero: known.zero & (low | kept), one: known.one & low };
  }
  return known;
}

function intrinsicBits(name: string | null, width: number, operand: (index: number) => KnownBits): KnownBits | null {
  switch (name) {
    case "ctpop":
    case "ctlz":
    case "cttz":
      return between(width, 0n, BigInt(width));
    case "umin": {
      const [a, b] = [operand(0), operand(1)];
      return both(either(a, b), between(width, 0n, smaller(maxValue(a), maxValue(b))));
    }
    case "smax": {
      const [a, b] = [operand(0), operand(1)];
      return isNonNegative(a) || isNonNegative(b) ? both(either(a, b), nonNegative(width)) : either(a, b);
    }
    case "umax":
    case "smin":
      return either(operand(0), operand(1));
    case "abs":
      return operand(1).one === 1n ? nonNegative(width) : null;
    default:
      return null;
  }
}

function rangeBits(width: number, lower: bigint, upper: bigint): KnownBits {
  return between(width, BigInt.asUintN(width, lower), BigInt.asUintN(width, upper - 1n));
}

function attributeBits(attributes: AttributeSet, width: number): KnownBits {
  const range = attributes.get("range");
  return range === null ? unknown(width) : rangeBits(width, range.lower, range.upper);
}

function metadataBits(inst: Instruction, width: number): KnownBits {
  const [lower, upper, more] = inst.getMetadata("range")?.operands.map(metadataInteger) ?? [];
  return lower == null || upper == null || more !== undefined ? unknown(width) : rangeBits(width, lower, upper);
}

/** How many leading bits are known to equal the sign bit, which counts as one. */
export function numSignBits(value: Value): number {
  return signBits(value, DEPTH);
}

function signBits(value: Value, depth: number): number {
  const bits = bitsOf(value, depth);
  const known = Math.max(1, leadingZeros(bits), leadingZeros(not(bits)));
  if (depth === 0 || !(value instanceof Instruction) || !value.type.isIntOrIntVector) return known;
  const operand = (index: number): number => signBits(value.getOperand(index), depth - 1);
  const lesser = (a: number, b: number): number => {
    const first = operand(a);
    return first === 1 ? 1 : Math.min(first, operand(b));
  };
  const derived = (): number => {
    switch (value.opcode) {
      case "sext":
      case "trunc":
        return operand(0) + bits.width - value.getOperand(0).type.scalarSizeInBits;
      case "ashr":
        return operand(0) + Number(bitsOf(value.getOperand(1), 0).one);
      case "shl": {
        const amount = bitsOf(value.getOperand(1), 0);
        return isConstant(amount) ? operand(0) - Number(amount.one) : 1;
      }
      case "and":
      case "or":
      case "xor":
        return lesser(0, 1);
      case "add":
      case "sub":
        return lesser(0, 1) - 1;
      case "mul":
        return operand(0) + operand(1) - bits.width - 1;
      case "select":
        return lesser(1, 2);
      default:
        return 1;
    }
  };
  return Math.min(bits.width, Math.max(known, derived()));
}

/** Whether every lane of an integer or an integer vector differs from zero. */
export function isKnownNonZero(value: Value): boolean {
  return isNonZero(value, DEPTH);
}

function isNonZero(value: Value, depth: number): boolean {
  if (bitsOf(value, depth).one !== 0n) return true;
  if (value instanceof ConstantVector) return value.elements.every((lane) => isNonZero(lane, 0));
  if (depth === 0 || !(value instanceof Instruction)) return false;
  const operand = (index: number): boolean => isNonZero(value.getOperand(index), depth - 1);
  const noWrap = value.hasNoSignedWrap || value.hasNoUnsignedWrap;
  switch (value.opcode) {
    case "zext":
    case "sext":
      return operand(0);
    case "shl":
      return noWrap && operand(0);
    case "mul":
      return noWrap && operand(0) && operand(1);
    case "add":
      return value.hasNoUnsignedWrap && (operand(0) || operand(1));
    case "or":
      return operand(0) || operand(1);
    case "select":
      return operand(1) && operand(2);
    default:
      return false;
  }
}

/** Whether a value is known to be the zero extension of its low `bits`. */
export function fitsUnsigned(value: Value, bits: number): boolean {
  const { width, zero } = knownBits(value);
  return BigInt.asUintN(width, ~zero) >> BigInt(bits) === 0n;
}

/** Whether a value is known to be the sign extension of its low `bits`. */
export function fitsSigned(value: Value, bits: number): boolean {
  return numSignBits(value) > value.type.scalarSizeInBits - bits;
}
