import type { Context } from "../context.js";
import { IRError } from "../errors.js";
import { Type } from "./type.js";

export class IntegerType extends Type {
  declare readonly kind: "integer";
  readonly bitWidth: number;

  /** @internal */
  constructor(context: Context, id: number, bitWidth: number) {
    super(context, id, "integer");
    this.bitWidth = bitWidth;
  }

  static get(context: Context, bitWidth: number): IntegerType {
    return context.graph.types.int(bitWidth);
  }

  override get primitiveSizeInBits(): number {
    return this.bitWidth;
  }
}

/** Raw memory. Unlike an integer, it keeps a pointer's provenance, and each of its bits may be poison on its own. */
export class ByteType extends Type {
  declare readonly kind: "byte";
  readonly bitWidth: number;

  /** @internal */
  constructor(context: Context, id: number, bitWidth: number) {
    super(context, id, "byte");
    this.bitWidth = bitWidth;
  }

  static get(context: Context, bitWidth: number): ByteType {
    return context.graph.types.byte(bitWidth);
  }

  override get primitiveSizeInBits(): number {
    return this.bitWidth;
  }
}

export class PointerType extends Type {
  declare readonly kind: "pointer";
  readonly addressSpace: number;

  /** @internal */
  constructor(context: Context, id: number, addressSpace: number) {
    super(context, id, "pointer");
    this.addressSpace = addressSpace;
  }

  static get(context: Context, addressSpace = 0): PointerType {
    return context.graph.types.pointer(addressSpace);
  }
}

export class FunctionType extends Type {
  declare readonly kind: "function";
  readonly returnType: Type;
  readonly params: readonly Type[];
  readonly isVarArg: boolean;

  /** @internal */
  constructor(id: number, returnType: Type, params: readonly Type[], isVarArg: boolean) {
    super(returnType.context, id, "function", [returnType, ...params]);
    this.returnType = returnType;
    this.params = Object.freeze([...params]);
    this.isVarArg = isVarArg;
  }

  static get(returnType: Type, params: readonly Type[] = [], isVarArg = false): FunctionType {
    return returnType.context.graph.types.function(returnType, params, isVarArg);
  }

  static isValidReturnType(type: Type): boolean {
    return type.kind !== "function" && type.kind !== "label" && type.kind !== "metadata";
  }

  static isValidArgumentType(type: Type): boolean {
    return type.isFirstClass && type.kind !== "label";
  }
}

export class ArrayType extends Type {
  declare readonly kind: "array";
  readonly elementType: Type;
  /** The length, rounded if it is past 2^53. */
  readonly numElements: number;
  readonly exactNumElements: bigint;

  /** @internal */
  constructor(id: number, elementType: Type, length: bigint) {
    super(elementType.context, id, "array", [elementType]);
    this.elementType = elementType;
    this.numElements = Number(length);
    this.exactNumElements = length;
  }

  static get(elementType: Type, numElements: number | bigint): ArrayType {
    return elementType.context.graph.types.array(elementType, numElements);
  }

  static isValidElementType(type: Type): boolean {
    return !["void", "label", "metadata", "function", "token", "x86_amx"].includes(type.kind);
  }

  override get isSized(): boolean {
    return this.elementType.isSized;
  }

  override get isScalable(): boolean {
    return this.elementType.isScalable;
  }

  override get isEmpty(): boolean {
    return this.numElements === 0 || this.elementType.isEmpty;
  }
}

/** The integer or the IEEE float whose size is `factor` times that of a type. */
function resized(type: Type, factor: number): Type {
  const { context } = type;
  const bits = type.primitiveSizeInBits * factor;
  if (type.isInteger) return IntegerType.get(context, bits);
  const found = [context.half, context.float, context.double, context.fp128].find(
    (each) => each.primitiveSizeInBits === bits,
  );
  if (found === undefined) throw new IRError(`no type is ${factor} times as wide as ${type}`);
  return found;
}

export abstract class VectorType extends Type {
  declare readonly kind: "vector";
  readonly elementType: Type;
  /** The number of lanes; of a scalable vector, per `vscale`. */
  readonly numElements: number;

  /** @internal */
  constructor(id: number, elementType: Type, numElements: number) {
    super(elementType.context, id, "vector", [elementType]);
    this.elementType = elementType;
    this.numElements = numElements;
  }

  static get(elementType: Type, numElements: number, scalable = false): VectorType {
    return elementType.context.graph.types.vector(elementType, numElements, scalable);
  }

  static isValidElementType(type: Type): boolean {
    if (type.kind === "target") return (type as Type & { canBeVectorElement: boolean }).canBeVectorElement;
    return type.isInteger || type.isFloatingPoint || type.isPointer || type.isByte;
  }

  override get primitiveSizeInBits(): number {
    return this.elementType.primitiveSizeInBits * this.numElements;
  }

  override get isSingleValue(): boolean {
    return true;
  }

  override withScalarType(scalar: Type): VectorType {
    return VectorType.get(scalar, this.numElements, this.isScalable);
  }

  /** With another number of lanes, such as half or twice as many. */
  withNumElements(numElements: number): VectorType {
    return VectorType.get(this.elementType, numElements, this.isScalable);
  }

  /** With integer lanes of the same size. */
  withIntegerElements(): VectorType {
    return this.withScalarType(IntegerType.get(this.context, this.scalarSizeInBits));
  }

  /** With lanes twice as wide. */
  withExtendedElements(): VectorType {
    return this.withScalarType(resized(this.elementType, 2));
  }

  /** With lanes half as wide. */
  withTruncatedElements(): VectorType {
    return this.withScalarType(resized(this.elementType, 1 / 2));
  }

  /** With each lane cut in two, `times` times over. */
  subdivided(times = 1): VectorType {
    return VectorType.get(resized(this.elementType, 2 ** -times), this.numElements * 2 ** times, this.isScalable);
  }
}

export class FixedVectorType extends VectorType {
  static override get(elementType: Type, numElements: number): FixedVectorType {
    return VectorType.get(elementType, numElements, false) as FixedVectorType;
  }

  override get isScalable(): false {
    return false;
  }
}

export class ScalableVectorType extends VectorType {
  static override get(elementType: Type, minNumElements: number): ScalableVectorType {
    return VectorType.get(elementType, minNumElements, true) as ScalableVectorType;
  }

  override get isScalable(): true {
    return true;
  }
}
