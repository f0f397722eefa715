import type { Context } from "../context.js";
import { isNullValue, splatInt } from "../core/constant-pool.js";
import { handleOf, handleOrNull, type Node } from "../core/node.js";
import { isPacked } from "../core/packed.js";
import { bitsOf } from "../core/payloads.js";
import { decodeText, encodeText, fromBinary, toBinary } from "../text/bytes.js";
import type { ArrayType, ByteType, IntegerType, PointerType, VectorType } from "../types/derived-types.js";
import { bitWidthOf, elementCount, elementType } from "../types/elements.js";
import {
  decodeFloat,
  encodeFloat,
  type FloatFormat,
  type FloatParts,
  floatBits,
  floatValue,
  QUIET_NAN,
} from "../types/float-format.js";
import type { StructType } from "../types/struct-type.js";
import type { TargetExtType } from "../types/target-type.js";
import type { Type } from "../types/type.js";
import { checkIndex, checkString, fail, graphOfType, nodeOf, usableConstant } from "./checks.js";
import { readFloat, readInteger } from "./number-text.js";
import { User, type Value } from "./value.js";

/** A value that is known before the program runs. Constants are immutable and uniqued, so `===` compares them. */
export abstract class Constant extends User {
  /** The zero of a type: `0`, `0.0`, `null` or `zeroinitializer`. */
  static getNullValue(type: Type): Constant {
    const { constants } = graphOfType(type);
    if (type.kind === "target" && !(type as TargetExtType).hasZeroInit) fail(`${type} has no zero`);
    return handleOf(constants.nullValue(valueType(type)));
  }

  /** The integer or float, or the vector of them, with every bit set. */
  static getAllOnesValue(type: Type): Constant {
    return type?.isFPOrFPVector ? ConstantFP.fromBits(type, -1n) : ConstantInt.get(type, -1);
  }

  get isNullValue(): boolean {
    return isNullValue(this.node);
  }

  get isAllOnesValue(): boolean {
    const { type } = this;
    return (type.isIntOrIntVector || type.isFPOrFPVector) && this === Constant.getAllOnesValue(type);
  }

  get isOneValue(): boolean {
    return splatInt(this.node) === 1n;
  }

  /** The value of every lane of a vector, or null if they differ or it is no vector. */
  get splatValue(): Constant | null {
    const { node } = this;
    const uniform = node.type.isVector && node.operands.every(({ value }) => value === node.operands[0].value);
    return uniform ? this.getAggregateElement(0) : null;
  }

  /** One element of a struct, array or vector, or null if it is out of range or unknown. */
  getAggregateElement(index: number): Constant | null {
    return handleOrNull(this.node.graph.constants.element(this.node, index));
  }
}

function valueType(type: Type): Type {
  return type.isFirstClass && type.kind !== "label" && type.kind !== "metadata"
    ? type
    : fail(`no constant has type ${type}`);
}

export class ConstantInt extends Constant {
  /** An integer, which must fit the type as a signed or an unsigned number. A vector type gives a splat. */
  static get(type: IntegerType, value: bigint | number | boolean): ConstantInt;
  static get(type: Type, value: bigint | number | boolean): Constant;
  static get(type: Type, value: bigint | number | boolean): Constant {
    const { constants } = graphOfType(type);
    if (!type.isIntOrIntVector) fail(`an integer constant cannot have type ${type}`);
    const number = typeof value === "boolean" ? Number(value) : value;
    if (typeof number !== "bigint" && !Number.isSafeInteger(number))
      fail(`expected a safe integer or a bigint, but got ${value}`);
    if (!ConstantInt.isValueValidForType(type, number))
      fail(`${value} does not fit ${type}; wrap it with BigInt.asIntN`);
    return handleOf(constants.splat(type, constants.int(type.scalarType, number)));
  }

  /** From digits with an optional sign. */
  static fromString(type: IntegerType, text: string, radix = 10): ConstantInt {
    return ConstantInt.get(type, readInteger(checkString(text, "a number's text"), radix));
  }

  static getBool(context: Context, value: boolean): ConstantInt {
    return ConstantInt.get(context.i1, value);
  }

  /** Whether a number fits an integer type, as a signed or an unsigned number. */
  static isValueValidForType(type: Type, value: bigint | number): boolean {
    const bits = bitWidthOf(type);
    if (typeof value === "number" || bits <= 64) return value >= -(2 ** (bits - 1)) && value < 2 ** bits;
    return value === (value < 0n ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
  }

  override get type(): IntegerType {
    return this.node.type as IntegerType;
  }

  get bitWidth(): number {
    return this.type.bitWidth;
  }

  /** Its value as an unsigned number. */
  get zextValue(): bigint {
    return bitsOf(this.node);
  }

  /** Its value as a signed number. */
  get sextValue(): bigint {
    return BigInt.asIntN(this.bitWidth, bitsOf(this.node));
  }

  get isZero(): boolean {
    return this.node.data === 0n;
  }

  get isOne(): boolean {
    return this.node.data === 1n;
  }

  get isMinusOne(): boolean {
    return this.sextValue === -1n;
  }

  get isNegative(): boolean {
    return this.sextValue < 0n;
  }

  isMinValue(signed: boolean): boolean {
    return this.zextValue === (signed ? 1n << BigInt(this.bitWidth - 1) : 0n);
  }

  isMaxValue(signed: boolean): boolean {
    return signed ? this.zextValue + 1n === 1n << BigInt(this.bitWidth - 1) : this.isMinusOne;
  }

  /** Its unsigned value as a number, or `limit` if that is less. */
  getLimitedValue(limit = Number.MAX_SAFE_INTEGER): number {
    return this.zextValue > limit ? limit : Number(this.zextValue);
  }
}

function formatOf(type: Type): FloatFormat {
  graphOfType(type);
  return type.scalarType.floatFormat ?? fail(`a floating-point constant cannot have type ${type}`);
}

/** A constant of a byte type, such as `b8 42`. */
export class ConstantByte extends Constant {
  /** The bits of an integer, which must fit the type as a signed or an unsigned number. A vector type gives a splat. */
  static get(type: ByteType, value: bigint | number): ConstantByte;
  static get(type: Type, value: bigint | number): Constant;
  static get(type: Type, value: bigint | number): Constant {
    const { constants, types } = graphOfType(type);
    if (!type.scalarType.isByte) fail(`a byte constant cannot have type ${type}`);
    const { zextValue } = ConstantInt.get(types.int(bitWidthOf(type)), value);
    return handleOf(constants.splat(type, constants.byte(type.scalarType, zextValue)));
  }

  override get type(): ByteType {
    return this.node.type as ByteType;
  }

  /** As an unsigned number. */
  get bits(): bigint {
    return bitsOf(this.node);
  }
}

export class ConstantFP extends Constant {
  /** The nearest value of the type. A vector type gives a splat. */
  static get(type: Type, value: number): Constant {
    if (typeof value !== "number") fail(`expected a number, but got ${value}`);
    return ConstantFP.fromBits(type, floatBits(formatOf(type), value));
  }

  /** From a decimal, `inf` or `nan`, rounded once. A `ppc_fp128` gets the precision of a double. */
  static fromString(type: Type, text: string): Constant {
    return ConstantFP.fromBits(type, readFloat(checkString(text, "a number's text"), formatOf(type)));
  }

  /** `payload` fills the bits below the one that makes a NaN quiet. */
  static getNaN(type: Type, { negative = false, signaling = false, payload = 0n } = {}): Constant {
    const format = formatOf(type);
    const room = format.fractionBits - (format.explicitInteger ? 2 : 1);
    const bits = BigInt.asUintN(room, payload) << BigInt(127 - room);
    // Without any bit set, a signaling NaN would be an infinity.
    const nan = signaling ? bits || QUIET_NAN >> 1n : bits | QUIET_NAN;
    return ConstantFP.fromBits(type, encodeFloat(format, { kind: "nan", negative, payload: nan }));
  }

  static fromBits(type: Type, bits: bigint): Constant {
    const pattern = BigInt.asUintN(formatOf(type).bits, bits);
    const { constants } = graphOfType(type);
    return handleOf(constants.splat(type, constants.fp(type.scalarType, pattern)));
  }

  get bits(): bigint {
    return bitsOf(this.node);
  }

  /** The nearest number, which is exact up to `double`. */
  get value(): number {
    return floatValue(formatOf(this.type), this.bits);
  }

  get isZero(): boolean {
    const parts = this.parts();
    return parts.kind === "finite" && parts.significand === 0n;
  }

  /** Whether the sign bit is set. */
  get isNegative(): boolean {
    return this.parts().negative;
  }

  get isInfinity(): boolean {
    return this.parts().kind === "infinity";
  }

  get isNaN(): boolean {
    return this.parts().kind === "nan";
  }

  get isSignalingNaN(): boolean {
    const parts = this.parts();
    return parts.kind === "nan" && parts.payload < QUIET_NAN;
  }

  /** Whether it is, bit for bit, the nearest value of its type to a number. */
  isExactlyValue(value: number): boolean {
    return this.bits === floatBits(formatOf(this.type), value);
  }

  private parts(): FloatParts {
    return decodeFloat(formatOf(this.type), this.bits);
  }
}

export class ConstantPointerNull extends Constant {
  static get(type: PointerType): ConstantPointerNull {
    return (
      type?.isPointer ? Constant.getNullValue(type) : fail(`null cannot have type ${type}`)
    ) as ConstantPointerNull;
  }

  override get kind(): "null" {
    return "null";
  }
}

export class ConstantTokenNone extends Constant {
  static get(context: Context): ConstantTokenNone {
    return Constant.getNullValue(context.token) as ConstantTokenNone;
  }

  override get kind(): "none" {
    return "none";
  }
}

/** `zeroinitializer`, which is one object however large its type. */
export class ConstantAggregateZero extends Constant {
  static get(type: Type): ConstantAggregateZero {
    const zero = Constant.getNullValue(type);
    return zero instanceof ConstantAggregateZero ? zero : fail(`${type} is not a struct, an array or a vector`);
  }

  override get kind(): "zero" {
    return "zero";
  }
}

/** `undef`. As in LLVM, `poison` is one too. */
export class UndefValue extends Constant {
  static get(type: Type): UndefValue {
    return handleOf(graphOfType(type).constants.undef(valueType(type)));
  }

  override get kind(): "undef" | "poison" {
    return this.node.kind as "undef" | "poison";
  }
}

export class PoisonValue extends UndefValue {
  static override get(type: Type): PoisonValue {
    return handleOf(graphOfType(type).constants.poison(valueType(type)));
  }

  override get kind(): "poison" {
    return "poison";
  }
}

export function aggregate(type: Type, elements: readonly Constant[]): Constant {
  const graph = graphOfType(type);
  if (!(type.isAggregate || type.isVector) || !type.isFirstClass || elements.length !== elementCount(type)) {
    fail(`a constant of type ${type} cannot have ${elements.length} elements`);
  }
  const nodes = elements.map((element, i) => usableConstant(graph, element, elementType(type, i)));
  return handleOf(graph.constants.aggregate(type, nodes));
}

/** A struct, array or vector that is spelled out. One of zeros, undefs or poisons takes that simpler form instead. */
export abstract class ConstantAggregate extends Constant {
  get elements(): Constant[] {
    return Array.from({ length: elementCount(this.type) }, (_, i) => this.getAggregateElement(i) as Constant);
  }
}

export class ConstantStruct extends ConstantAggregate {
  static get(type: StructType, elements: readonly Constant[]): Constant {
    return aggregate(type, elements);
  }

  override get type(): StructType {
    return this.node.type as StructType;
  }
}

export class ConstantArray extends ConstantAggregate {
  static get(type: ArrayType, elements: readonly Constant[]): Constant {
    return aggregate(type, elements);
  }

  override get type(): ArrayType {
    return this.node.type as ArrayType;
  }

  // An array of numbers is packed, and these read it without giving it operands.

  override get numOperands(): number {
    return isPacked(this.node) ? elementCount(this.type) : super.numOperands;
  }

  override get operands(): Value[] {
    return isPacked(this.node) ? this.elements : super.operands;
  }

  override getOperand(index: number): Value {
    if (!isPacked(this.node)) return super.getOperand(index);
    return this.getAggregateElement(checkIndex(index, this.numOperands, "operand", this.node)) as Constant;
  }
}

/** An array of i8, written `c"…"`. It keeps bytes, and has no operands. */
export class ConstantDataArray extends ConstantArray {
  /** From bytes, or from a string as UTF-8. A null byte is added unless `addNull` is false. */
  static getString(context: Context, text: string | Uint8Array, addNull = true): Constant {
    const binary = toBinary(typeof text === "string" ? encodeText(text) : text);
    return handleOf(context.graph.constants.string(addNull ? `${binary}\0` : binary));
  }

  get bytes(): Uint8Array {
    return fromBinary(this.node.data as string);
  }

  /** Whether its only null byte is its last. */
  get isCString(): boolean {
    return (this.node.data as string).indexOf("\0") === this.type.numElements - 1;
  }

  /** Its bytes as text, without the null byte of a C string. */
  get text(): string {
    return decodeText(this.isCString ? this.bytes.subarray(0, -1) : this.bytes);
  }
}

export class ConstantVector extends ConstantAggregate {
  static get(elements: readonly Constant[]): Constant {
    const first: Node = nodeOf(elements[0]);
    return aggregate(first.graph.types.vector(first.type, elements.length, false), elements);
  }

  static getSplat(type: VectorType, element: Constant): Constant {
    const graph = graphOfType(type);
    if (!type.isVector) fail(`a splat cannot have type ${type}`);
    return handleOf(graph.constants.splat(type, usableConstant(graph, element, type.scalarType)));
  }

  override get type(): VectorType {
    return this.node.type as VectorType;
  }
}
