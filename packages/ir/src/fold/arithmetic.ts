// Folds arithmetic, casts, comparisons and intrinsics of constants. Where an operand is undef, the
// result is one that some choice of it gives, and is undef only if every result can be had.

import { FP_CLASSES } from "../attributes/attribute.js";
import { isNullValue, isNumber } from "../core/constant-pool.js";
import type { Node } from "../core/node.js";
import { bitsOf, globalData } from "../core/payloads.js";
import { type BinaryOpcode, type CastOpcode, OPCODES } from "../instructions/opcodes.js";
import { factsNamed } from "../instructions/operations.js";
import { FloatPredicate, IntPredicate, type Predicate } from "../instructions/predicates.js";
import { comparisonType } from "../instructions/typing.js";
import type { DataLayout } from "../types/data-layout.js";
import type { FunctionType } from "../types/derived-types.js";
import { addressSpaceOf, bitWidthOf, elementCount, sameShape } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { assemble, byLane, compute, constantOf, isPoison, isUndef, lanesOf } from "./lanes.js";
import { bit } from "./outcome.js";
import { type Flags, floatsOf, Scalar } from "./scalar.js";

export function foldBinary(opcode: BinaryOpcode, a: Node, b: Node, flags: Flags): Node | null {
  return compute(a.type, [a, b], Scalar.binary(opcode, a.type, flags), (x, y) => binaryOfUndef(opcode, x, y));
}

function binaryOfUndef(opcode: BinaryOpcode, a: Node, b: Node): Node | null {
  const { type } = a;
  const { constants } = a.graph;
  const undef = constants.undef(type);
  if (OPCODES[opcode].float) {
    const floats = floatsOf(type);
    return a === b ? undef : floats && constants.fp(type, floats.infinity | floats.quiet);
  }
  const other = isUndef(a) ? b : a;
  const known = other.kind === "int" ? bitsOf(other) : null;
  const zero = constants.int(type, 0);
  const ones = constants.int(type, -1);
  switch (opcode) {
    case "add":
    case "sub":
      return undef;
    case "xor":
      return a === b ? zero : undef;
    case "and":
      return a === b || other === ones ? undef : zero;
    case "or":
      return a === b || other === zero ? undef : ones;
    case "mul":
      return a === b || (known !== null && known % 2n === 1n) ? undef : zero;
    case "shl":
    case "lshr":
    case "ashr":
      if (isUndef(b) || (known !== null && known >= bitWidthOf(type))) return constants.poison(type);
      return known === 0n ? undef : zero;
    default:
      if (isUndef(b) || known === 0n) return constants.poison(type);
      return known === 1n && opcode.endsWith("div") ? undef : zero;
  }
}

export function foldFNeg(a: Node, flags: Flags): Node | null {
  return compute(a.type, [a], Scalar.fneg(a.type, flags), (undef) => undef);
}

const REACH_EVERY_RESULT: readonly CastOpcode[] = ["trunc", "fptrunc", "fptoui", "fptosi", "bitcast", "addrspacecast"];

export function foldCast(opcode: CastOpcode, a: Node, to: Type, flags: Flags, layout?: DataLayout): Node | null {
  const operation = Scalar.cast(opcode, a.type, to, flags);
  const { constants } = a.graph;
  if (a.type === to) return a;
  if (to.kind === "x86_amx" || to.kind === "target") return null;
  if (isPoison(a)) return constants.poison(to);
  const nulls = layout ?? constants;
  if (!nulls.isNullZero(a.type) || !nulls.isNullZero(to)) return null;
  if (isUndef(a)) return REACH_EVERY_RESULT.includes(opcode) ? constants.undef(to) : constants.nullValue(to);
  if (isNullValue(a) && opcode !== "addrspacecast") return constants.nullValue(to);
  if (!sameShape(a.type, to)) return layout?.isStated ? regroup(a, to, layout.isBigEndian) : null;
  if (to.isVector) return byLane(to, [a], (lane) => foldCast(opcode, lane, to.scalarType, flags, layout));
  return operation !== null && isNumber(a) ? constantOf(to, operation(bitsOf(a))) : null;
}

/** A bitcast that changes the number of lanes. A lane with a poison bit in it is poison. */
function regroup(a: Node, to: Type, bigEndian: boolean): Node | null {
  const lanes = lanesOf(a);
  const isModelled = (type: Type): boolean => type.isIntOrIntVector || floatsOf(type) !== null;
  if (lanes === null || !isModelled(a.type) || !isModelled(to)) return null;
  if (!lanes.every((lane) => isNumber(lane) || isPoison(lane))) return null;
  const fromBits = a.type.scalarSizeInBits;
  const toBits = to.scalarSizeInBits;
  const lowFirst = bigEndian ? lanes.toReversed() : lanes;
  const lane = (index: number): Node => {
    const start = toBits * (bigEndian ? (elementCount(to) || 1) - 1 - index : index);
    const pieces = lowFirst.slice(Math.floor(start / fromBits), Math.ceil((start + toBits) / fromBits));
    if (pieces.some(isPoison)) return constantOf(to.scalarType, "poison");
    const joined = pieces.reduceRight((bits, piece) => (bits << BigInt(fromBits)) | bitsOf(piece), 0n);
    return constantOf(to.scalarType, BigInt.asUintN(toBits, joined >> BigInt(start % fromBits)));
  };
  return to.isVector ? assemble(to, lane) : lane(0);
}

export function foldCompare(predicate: Predicate, a: Node, b: Node, flags: Flags): Node | null {
  const operation = Scalar.compare(predicate, a.type, flags);
  const type = comparisonType(a.type);
  const { constants, context } = a.graph;
  const truth = (on: boolean): Node => constants.int(context.i1, bit(on));
  if (predicate === "true" || predicate === "false") return constants.splat(type, truth(predicate === "true"));
  const isEquality = predicate === "eq" || predicate === "ne";
  const ifEqual = truth(!a.type.isFPOrFPVector && IntPredicate.isTrueWhenEqual(predicate as IntPredicate));
  const ifUndef = (x: Node, y: Node): Node => {
    // Choose a NaN, or the other operand.
    if (a.type.isFPOrFPVector) return truth(FloatPredicate.isUnordered(predicate as FloatPredicate));
    return isEquality || x === y ? constants.undef(context.i1) : ifEqual;
  };
  if (!a.type.isPtrOrPtrVector) return compute(type, [a, b], operation, ifUndef);
  return byLane(type, [a, b], (x, y) => {
    if (x === y && (x.kind === "null" || isNeverNull(x))) return ifEqual;
    const differ = (x.kind === "null" && isNeverNull(y)) || (y.kind === "null" && isNeverNull(x));
    return differ && isEquality ? truth(predicate === "ne") : compute(context.i1, [x, y], null, ifUndef);
  });
}

function isNeverNull(pointer: Node): boolean {
  if (pointer.kind !== "function" && pointer.kind !== "variable") return false;
  const isAbsolute = pointer.attachments?.some(({ kind }) => kind === "absolute_symbol") ?? false;
  return addressSpaceOf(pointer.type) === 0 && globalData(pointer).linkage !== "extern_weak" && !isAbsolute;
}

const unknown = (): null => null;

export function foldIntrinsic(name: string, type: FunctionType, args: readonly Node[], flags: Flags): Node | null {
  const { returnType } = type;
  const facts = name.startsWith("llvm.") ? factsNamed(name) : null;
  if (args.length === 0 || facts === null) return null;
  if (facts.reducesWith !== null) return foldReduction(facts.reducesWith, args[0]);
  const overflow = Scalar.withOverflow(name, args[0].type);
  if (overflow !== null) {
    return assemble(returnType, (i) => compute(returnType.parts[i], args, (a, b) => overflow(a, b)[i], unknown));
  }
  // Targets disagree about what these two do with a signalling NaN.
  const isMinOrMaxNum = facts.name === "llvm.minnum" || facts.name === "llvm.maxnum";
  if (isMinOrMaxNum && args.some((arg) => hasClass(arg, FP_CLASSES.snan))) return null;
  const operation = Scalar.intrinsic(name, type, flags);
  return operation && compute(returnType, args, operation, unknown);
}

function foldReduction(name: string, vector: Node): Node | null {
  const type = vector.type.scalarType;
  const lanes = lanesOf(vector);
  if (lanes === null || !type.isInteger) return null;
  const operation = Object.hasOwn(OPCODES, name)
    ? Scalar.binary(name as BinaryOpcode, type)
    : Scalar.intrinsic(name, vector.graph.types.function(type, [type, type], false));
  return lanes.reduce<Node | null>(
    (sum, lane, i) => (i === 0 ? lane : sum && compute(type, [sum, lane], operation, unknown)),
    null,
  );
}

/** Whether a float, or any lane of a vector, is in one of the classes of `llvm.is.fpclass`. */
export function hasClass(constant: Node, classes: number): boolean {
  if (constant.kind === "fp") return ((floatsOf(constant.type)?.classOf(bitsOf(constant)) ?? 0) & classes) !== 0;
  return constant.type.isFPOrFPVector && constant.operands.some(({ value }) => hasClass(value, classes));
}
