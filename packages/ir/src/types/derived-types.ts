import type { Context } from "../context.js";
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
    return type.isInteger || type.isFloatingPoint || type.isPointer;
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
