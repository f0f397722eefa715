// Turns instructions into expressions. An expression equals its value only where that is not poison, and this is
// how flags are used: `sext (add nsw a, b)` is read as `sext a + sext b`. A flag is never recorded on an expression,
// so another instruction that computes `a + b`, and may wrap, gains nothing from it.

import {
  type BasicBlock,
  BinaryOperator,
  ConstantExpr,
  ConstantInt,
  type DataLayout,
  gepSteps,
  ICmpInst,
  Instruction,
  IntegerType,
  IntPredicate,
  PHINode,
  type PointerType,
  SelectInst,
  type User,
  type Value,
} from "sandbox-ir";
import { bitLength } from "../values/bits.js";
import { intrinsicOf } from "../values/inspect.js";
import type { Atom } from "./atom.js";
import { Expression } from "./expression.js";
import { isPowerOfTwo, limits, modulusOf } from "./intervals.js";
import { Polynomial } from "./polynomial.js";

/** Past any of these bounds, a value is opaque. */
const MAX_DEPTH = 32;
const MAX_SIZE = 32;
const MAX_WIDTH = 128;

/** A result that was cut short by MAX_DEPTH serves only those who ask from at least as deep. */
type Memo<Result> = Map<Value, { readonly result: Result | null; readonly depth: number }>;

export const isWrapped = (atom: Atom): boolean => atom.kind === "wrapped";

export abstract class Reader {
  private readonly expressions: Memo<Expression> = new Map();
  private readonly signed: Memo<Polynomial> = new Map();
  private readonly unsigned: Memo<Polynomial> = new Map();

  constructor(
    protected readonly layout: DataLayout,
    /** Readers that call each other share it. */
    protected readonly walk = { depth: 0, cuts: 0 },
  ) {}

  protected abstract looksInto(value: Instruction, from: BasicBlock | null): boolean;

  protected readPhi(_phi: PHINode): Expression | null {
    return null;
  }

  protected readCounter(_phi: PHINode, _signed: boolean): Polynomial | null {
    return null;
  }

  /** A value whose result is refused is opaque. */
  protected accepts(polynomial: Polynomial): boolean {
    return polynomial.size <= MAX_SIZE;
  }

  /** A value as it is seen from a block. */
  expression(value: Value, from: BasicBlock | null): Expression {
    if (!this.isReadable(value, from)) return this.opaque(value);
    return this.remember(this.expressions, value, () => this.readExpression(value)) ?? this.opaque(value);
  }

  /** The unbounded integer that a value stands for. It has `wrapped` atoms where no flag rules out wrapping. */
  integer(value: Value, signed: boolean, from: BasicBlock | null): Polynomial {
    if (!this.isReadable(value, from)) return this.opaque(value).read(signed);
    const read = (): Polynomial => this.readInteger(value, signed) ?? this.expression(value, from).read(signed);
    return this.remember(signed ? this.signed : this.unsigned, value, read) ?? this.opaque(value).read(signed);
  }

  protected opaque(value: Value): Expression {
    return Expression.opaque(value, this.layout);
  }

  private isReadable(value: Value, from: BasicBlock | null): value is Instruction | ConstantExpr {
    const { type } = value;
    if (value instanceof ConstantExpr) return value.opcode === "getelementptr" && type.isPointer;
    const isScalar = type.isPointer || (type.isInteger && type.scalarSizeInBits <= MAX_WIDTH);
    return isScalar && value instanceof Instruction && this.looksInto(value, from);
  }

  private remember<Result extends Expression | Polynomial>(
    memo: Memo<Result>,
    value: Value,
    read: () => Result | null,
  ): Result | null {
    const { walk } = this;
    const known = memo.get(value);
    if (known !== undefined && known.depth <= walk.depth) {
      if (known.depth >= 0) walk.cuts++;
      return known.result;
    }
    if (walk.depth === MAX_DEPTH) {
      walk.cuts++;
      return null;
    }
    const { cuts } = walk;
    walk.depth++;
    let result: Result | null;
    try {
      result = read();
    } finally {
      walk.depth--;
    }
    if (result !== null && !this.accepts(result instanceof Expression ? result.polynomial : result)) result = null;
    memo.set(value, { result, depth: walk.cuts === cuts ? -1 : walk.depth });
    return result;
  }

  private readExpression(value: Instruction | ConstantExpr): Expression | null {
    const block = value instanceof Instruction ? value.parent : null;
    const operand = (index: number): Expression => this.expression(value.getOperand(index), block);
    if (value.opcode === "getelementptr") {
      const offset = this.offsetOf(value, block, null);
      return offset === null ? null : operand(0).with(operand(0).polynomial.plus(offset));
    }
    if (!(value instanceof Instruction)) return null;
    if (value instanceof PHINode) return this.readPhi(value);
    if (value.type.isPointer) return null;
    if (value instanceof BinaryOperator) return readBinary(value, operand(0), operand(1));
    if (value instanceof SelectInst) return this.readSelect(value);
    switch (value.opcode) {
      case "trunc":
        return operand(0).cast(value.type);
      case "sext":
      case "zext":
        return Expression.from(value.type, this.readExtension(value));
      case "ptrtoint":
        return this.layout.isStated && this.isAddress(value.getOperand(0)) ? operand(0).cast(value.type) : null;
      case "call":
        return readIntrinsic(intrinsicOf(value), operand);
      default:
        return null;
    }
  }

  /** Whether all the bits of a pointer are its address, so that it compares and converts as that does. */
  isAddress({ type }: Value): boolean {
    const { layout } = this;
    const { addressSpace } = type as PointerType;
    return !layout.isNonIntegralAddressSpace(addressSpace) && layout.getIndexType(type) === layout.getIntPtrType(type);
  }

  private readInteger(value: Instruction | ConstantExpr, signed: boolean): Polynomial | null {
    if (!(value instanceof Instruction)) return null;
    const direct = this.readWithFlags(value, signed);
    if (direct !== null || signed || value.type.isPointer) return direct;
    const asSigned = this.integer(value, true, value.parent);
    return asSigned.bounds().min >= 0n ? asSigned : null;
  }

  private readWithFlags(inst: Instruction, signed: boolean): Polynomial | null {
    const operand = (index: number): Polynomial => this.integer(inst.getOperand(index), signed, inst.parent);
    if (inst instanceof PHINode) return this.readCounter(inst, signed);
    if (inst.opcode === "zext" || (inst.opcode === "sext" && signed)) return this.readExtension(inst);
    if (inst.opcode === "getelementptr") {
      const indicesAreSigned = inst.hasFlag("nusw");
      if (signed || !(indicesAreSigned || inst.hasNoUnsignedWrap)) return null;
      return this.offsetOf(inst, inst.parent, indicesAreSigned)?.plus(operand(0)) ?? null;
    }
    if (inst.isDisjoint) return operand(0).plus(operand(1));
    if (!(signed ? inst.hasNoSignedWrap : inst.hasNoUnsignedWrap)) return null;
    switch (inst.opcode) {
      case "add":
        return operand(0).plus(operand(1));
      case "sub":
        return operand(0).minus(operand(1));
      case "mul":
        return operand(0).times(operand(1));
      case "shl": {
        const amount = shiftAmount(inst);
        return amount === null ? null : operand(0).times(modulusOf(amount));
      }
      case "trunc":
        return operand(0);
      default:
        return null;
    }
  }

  protected readExtension(cast: Instruction): Polynomial {
    const read = (signed: boolean): Polynomial => this.integer(cast.getOperand(0), signed, cast.parent);
    const stated = read(cast.opcode === "sext");
    // `zext nneg` is a `sext` too.
    return cast.hasNonNeg && stated.some(isWrapped) && !read(true).some(isWrapped) ? read(true) : stated;
  }

  /** The bytes that a `getelementptr` adds. With `signed` null, they are right only modulo the index width. */
  private offsetOf(gep: User, block: BasicBlock | null, signed: boolean | null): Polynomial | null {
    const steps = gepSteps(gep, this.layout);
    if (steps === null) return null;
    const width = this.layout.getIndexType(gep.type).bitWidth;
    let offset = Polynomial.constant(0n);
    for (const { kind, operandNo, bytes } of steps) {
      const index = gep.getOperand(operandNo);
      const isExtended = index.type.scalarSizeInBits < width;
      if (kind === "field") offset = offset.plus(bytes);
      else if (isExtended && signed === false) return null;
      else if (signed === null && !isExtended)
        offset = offset.plus(this.expression(index, block).polynomial.times(bytes));
      else offset = offset.plus(this.integer(index, signed ?? true, block).times(bytes));
    }
    return offset;
  }

  /** `a > b ? a + x : b + x` is `max(a, b) + x`, and with the arms exchanged it is the minimum. */
  private readSelect({ condition, trueValue, falseValue, type, parent }: SelectInst): Expression | null {
    if (!(condition instanceof ICmpInst) || condition.lhs.type !== type) return null;
    const { predicate, lhs, rhs } = condition;
    if (IntPredicate.isEquality(predicate)) return null;
    const operands = IntPredicate.isGreater(predicate) ? [lhs, rhs] : [rhs, lhs];
    const [a, b, ifTrue, ifFalse] = [...operands, trueValue, falseValue].map((each) => this.expression(each, parent));
    const signed = IntPredicate.isSigned(predicate);
    if (ifTrue.minus(a).equals(ifFalse.minus(b))) return a.max(b, signed).plus(ifTrue.minus(a));
    return ifTrue.minus(b).equals(ifFalse.minus(a)) ? a.min(b, signed).plus(ifTrue.minus(b)) : null;
  }
}

function shiftAmount(shift: Instruction): number | null {
  const amount = shift.getOperand(1);
  return amount instanceof ConstantInt && amount.zextValue < amount.bitWidth ? Number(amount.zextValue) : null;
}

function readBinary(inst: BinaryOperator, lhs: Expression, rhs: Expression): Expression | null {
  switch (inst.opcode) {
    case "add":
      return lhs.plus(rhs);
    case "sub":
      return lhs.minus(rhs);
    case "mul":
      return lhs.times(rhs);
    case "or":
      return inst.isDisjoint ? lhs.plus(rhs) : null;
    case "xor":
      return rhs.constant === -1n ? rhs.minus(lhs) : null;
    case "and":
      return rhs.unsignedConstant === null ? null : readMask(lhs, rhs.unsignedConstant);
    case "udiv":
      return lhs.udiv(rhs);
    case "urem":
      if (isPowerOfTwo(rhs.unsignedConstant ?? 0n)) return readMask(lhs, (rhs.unsignedConstant as bigint) - 1n);
      return rhs.constant === null ? null : lhs.minus(lhs.udiv(rhs).times(rhs));
    case "shl":
    case "lshr":
    case "ashr":
      return readShift(inst, lhs);
    default:
      return null;
  }
}

function readShift(inst: BinaryOperator, lhs: Expression): Expression | null {
  const amount = shiftAmount(inst);
  if (amount === null) return null;
  const factor = modulusOf(amount);
  if (inst.opcode !== "ashr") return inst.opcode === "shl" ? lhs.times(factor) : lhs.udiv(factor);
  // Shifting back what was shifted up extends the sign of the low bits.
  const { polynomial, type, width } = lhs;
  if (polynomial.commonFactor % factor !== 0n || polynomial.offset % factor !== 0n) return null;
  const low = polynomial.mapCoefficients((coefficient) => coefficient / factor);
  return Expression.from(IntegerType.get(type.context, width - amount), low).cast(type, true);
}

/** Understands a mask whose ones are next to each other. */
function readMask(value: Expression, mask: bigint): Expression | null {
  const unit = mask & -mask;
  if (mask === 0n || !isPowerOfTwo(mask + unit)) return null;
  const reachesTop = mask > limits(value.width, true).max;
  const low = reachesTop ? value : value.cast(IntegerType.get(value.type.context, bitLength(mask))).cast(value.type);
  return low.udiv(unit).times(unit);
}

function readIntrinsic(name: string | null, operand: (index: number) => Expression): Expression | null {
  switch (name) {
    case "smin":
    case "umin":
      return operand(0).min(operand(1), name === "smin");
    case "smax":
    case "umax":
      return operand(0).max(operand(1), name === "smax");
    case "abs":
      return operand(0).max(operand(0).times(-1), true);
    case "usub.sat":
      return operand(0).max(operand(1), false).minus(operand(1));
    default:
      return null;
  }
}
