import type { CallInst } from "../instructions/calls.js";
import type { BinaryOpcode } from "../instructions/opcodes.js";
import { identityOf, operationFacts } from "../instructions/operation-queries.js";
import type { CreateOptions } from "../instructions/position.js";
import { VectorType } from "../types/derived-types.js";
import { bitWidthOf, sameShape } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { checkAlignment, fail, graphOfType, nodeOf } from "../values/checks.js";
import { Constant, ConstantInt, ConstantVector, PoisonValue } from "../values/constants.js";
import type { Value } from "../values/value.js";
import { type BuildOperand, typed } from "./arithmetic.js";
import { type BuildOptions, optionsOf } from "./cursor.js";
import { IntrinsicBuilder } from "./intrinsics.js";

export interface MaskedStoreOptions extends CreateOptions {
  /** What each pointer is aligned to. The default is a lane's ABI alignment, or 1 if the module states no layout. */
  readonly align?: number;
}

export interface MaskedLoadOptions extends MaskedStoreOptions {
  /** The value of the lanes that are masked off. The default is poison. */
  readonly passthru?: Value;
}

export interface ReduceOptions extends CreateOptions {
  /** A scalar that comes before the first lane. */
  readonly start?: BuildOperand;
}

function vectorType(type: Type, what: string): VectorType {
  graphOfType(type);
  return type instanceof VectorType ? type : fail(`${what} needs a vector type, but has ${type}`);
}

/** The part of a builder that works on whole vectors, fixed or scalable. A mask of `true` enables every lane. */
export class VectorBuilder extends IntrinsicBuilder {
  /** A vector with a value in each lane. `lanes` is their number, or a vector type that has as many. */
  splat(value: Value, lanes: number | Type, name = ""): Value {
    const element = nodeOf(value).type;
    const type =
      typeof lanes === "number" ? VectorType.get(element, lanes) : vectorType(lanes, "a splat").withScalarType(element);
    if (this.folds && value instanceof Constant) return ConstantVector.getSplat(type, value);
    return this.atomically(() => {
      const first = this.insertElement(PoisonValue.get(type), value, 0);
      return this.shuffleVector(first, null, new Array(type.numElements).fill(0), name);
    });
  }

  /** The integers 0, 1, 2 and so on, which wrap at the lanes' width. For a fixed vector it is a constant. */
  stepVector(type: Type, name = ""): Value {
    const { elementType, numElements, isScalable } = vectorType(type, "a step vector");
    if (!elementType.isInteger) fail(`a step vector needs integer lanes, but has ${type}`);
    const bits = bitWidthOf(type);
    if (!isScalable) {
      const step = (lane: number): Constant => ConstantInt.get(elementType, BigInt.asUintN(bits, BigInt(lane)));
      return ConstantVector.get(Array.from({ length: numElements }, (_, lane) => step(lane)));
    }
    if (bits >= 8) return this.intrinsic("llvm.stepvector", [], { overloads: [type], name });
    // The intrinsic has no lanes narrower than a byte.
    return this.atomically(() => this.trunc(this.stepVector(type.withScalarType(this.context.i8)), type, name));
  }

  /** Reads the enabled lanes of a vector in memory. */
  maskedLoad(type: Type, pointer: Value, mask: Value | true, options: BuildOptions<MaskedLoadOptions> = ""): CallInst {
    return this.maskedRead("llvm.masked.load", type, pointer, mask, options);
  }

  /** Writes the enabled lanes of a vector to memory. */
  maskedStore(
    value: Value,
    pointer: Value,
    mask: Value | true,
    options: BuildOptions<MaskedStoreOptions> = "",
  ): CallInst {
    return this.maskedWrite("llvm.masked.store", value, pointer, mask, options);
  }

  /** Reads each enabled lane through its own pointer. */
  gather(type: Type, pointers: Value, mask: Value | true, options: BuildOptions<MaskedLoadOptions> = ""): CallInst {
    return this.maskedRead("llvm.masked.gather", type, pointers, mask, options);
  }

  /** Writes each enabled lane through its own pointer, from the first lane to the last. */
  scatter(value: Value, pointers: Value, mask: Value | true, options: BuildOptions<MaskedStoreOptions> = ""): CallInst {
    return this.maskedWrite("llvm.masked.scatter", value, pointers, mask, options);
  }

  /**
   * Combines a vector's lanes with an operation such as `"add"` or `"llvm.smax"`. `fadd` and `fmul` go through the
   * lanes in order, unless the flags include `reassoc`.
   */
  reduce(operation: string, vector: Value, options: BuildOptions<ReduceOptions> = ""): Value {
    const { name: combine, reduction } = operationFacts(operation);
    if (reduction === null) fail(`LLVM has no reduction with ${combine}`);
    const { elementType } = vectorType(nodeOf(vector).type, "a reduction");
    const onFloats = reduction.startsWith("llvm.vector.reduce.f");
    if (onFloats ? !elementType.isFloatingPoint : !elementType.isInteger) {
      fail(`${combine} needs ${onFloats ? "floating-point" : "integer"} lanes, but has ${vector.type}`);
    }
    const { start, ...given } = optionsOf(options);
    if (operationFacts(reduction).takesStart) {
      const first = typed(start ?? (identityOf(combine, elementType) as Constant), elementType);
      return this.intrinsic(reduction, [first, vector], given);
    }
    if (start === undefined) return this.intrinsic(reduction, [vector], given);
    // The other reductions take no start, and their order does not matter.
    return this.atomically(() => {
      const lanes = this.intrinsic(reduction, [vector], { ...given, name: "" });
      if (combine.startsWith("llvm.")) return this.intrinsic(combine, [typed(start, elementType), lanes], given);
      return this.binary(combine as BinaryOpcode, start, lanes, given);
    });
  }

  private maskedRead(
    intrinsic: string,
    type: Type,
    address: Value,
    mask: Value | true,
    options: BuildOptions<MaskedLoadOptions>,
  ): CallInst {
    const { passthru = PoisonValue.get(vectorType(type, intrinsic)), ...rest } = optionsOf(options);
    return this.maskedAccess(intrinsic, type, [address, mask, passthru], 0, rest);
  }

  private maskedWrite(
    intrinsic: string,
    value: Value,
    address: Value,
    mask: Value | true,
    options: BuildOptions<MaskedStoreOptions>,
  ): CallInst {
    return this.maskedAccess(intrinsic, nodeOf(value).type, [value, address, mask], 1, optionsOf(options));
  }

  /** In LLVM 22 the alignment is an attribute of the address, which is argument `at`. */
  private maskedAccess(
    intrinsic: string,
    type: Type,
    args: BuildOperand[],
    at: number,
    { align, ...given }: MaskedStoreOptions,
  ): CallInst {
    const { elementType } = vectorType(type, intrinsic);
    const layout = this.module.dataLayout;
    const alignment = checkAlignment(align ?? (layout.isStated ? layout.getABITypeAlign(elementType) : 1));
    const address = nodeOf(args[at] as Value).type;
    const perLane = intrinsic === "llvm.masked.gather" || intrinsic === "llvm.masked.scatter";
    if (perLane ? !(address.isPtrOrPtrVector && sameShape(address, type)) : !address.isPointer) {
      fail(`${intrinsic} of ${type} needs ${perLane ? "a pointer for each lane" : "a pointer"}, but has ${address}`);
    }
    return this.atomically(() => {
      const call = this.intrinsic(intrinsic, args, { ...given, overloads: [type, address] }) as CallInst;
      call.addParamAttr(at, { kind: "align", value: alignment });
      return call;
    });
  }
}
