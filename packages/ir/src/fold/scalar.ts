import { castProblem } from "../instructions/cast-rules.js";
import type { IRFlag } from "../instructions/flags.js";
import { type BinaryOpcode, type CastOpcode, OPCODES, type OpcodeInfo } from "../instructions/opcodes.js";
import {
  FLOAT_PREDICATES,
  type FloatPredicate,
  INT_PREDICATES,
  type IntPredicate,
  type Predicate,
} from "../instructions/predicates.js";
import { flagBits } from "../instructions/typing.js";
import { lookupIntrinsic } from "../intrinsics/lookup.js";
import type { FunctionType } from "../types/derived-types.js";
import { bitWidthOf } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { checkChoice, fail } from "../values/checks.js";
import {
  FLOAT_INTRINSICS,
  Floats,
  floatBinary,
  floatCompare,
  floatToFloat,
  floatToInt,
  intToFloat,
  withFastMath,
} from "./floats.js";
import { INTEGER_INTRINSICS, integerBinary, integerCast, integerCompare, Width, withOverflow } from "./integers.js";
import type { ScalarOperation } from "./outcome.js";

export type Flags = readonly (IRFlag | "fast")[];

const widthOf = (type: Type): Width => new Width(bitWidthOf(type));

/** Null unless the type, or its lanes, are half, bfloat, float or double. */
export function floatsOf({ scalarType: { floatFormat } }: Type): Floats | null {
  return floatFormat === null || floatFormat.bits > 64 ? null : new Floats(floatFormat);
}

/** The bits of flags that an opcode must be able to carry. */
function checkedFlags(op: OpcodeInfo, flags: Flags): number {
  const stray = flags.find((flag) => (flagBits([flag]) & ~op.flags) !== 0);
  return stray === undefined ? flagBits(flags) : fail(`${op.name} cannot have the flag ${stray}`);
}

/** An intrinsic's name without `llvm.` and its type suffixes. It is empty for any other name. */
const shortName = (name: string): string => lookupIntrinsic(name)?.name.slice("llvm.".length) ?? "";

/**
 * What instructions compute, on plain bits. Each function settles types and flags once and returns
 * the operation, or null if it is not modelled: floats wider than `double`, and pointers, whose
 * addresses can be passed as integers. A vector type stands for one of its lanes.
 *
 * `nnan` and `ninf` give poison. The other fast-math flags allow several results, and the exact one is given.
 */
export const Scalar = Object.freeze({
  binary(opcode: BinaryOpcode, type: Type, flags: Flags = []): ScalarOperation | null {
    const op = OPCODES[opcode];
    if (op?.format !== "binary") fail(`'${opcode}' is not a binary opcode`);
    if (!(op.float ? type.isFPOrFPVector : type.isIntOrIntVector))
      fail(`${opcode} cannot have operands of type ${type}`);
    const bits = checkedFlags(op, flags);
    if (!op.float) return integerBinary(opcode, widthOf(type), bits);
    const floats = floatsOf(type);
    return floats && withFastMath(floatBinary(opcode, floats), bits, [floats, floats], floats);
  },

  fneg(type: Type, flags: Flags = []): ScalarOperation | null {
    if (!type.isFPOrFPVector) fail(`fneg cannot have an operand of type ${type}`);
    const bits = checkedFlags(OPCODES.fneg, flags);
    const floats = floatsOf(type);
    return floats && withFastMath((a) => a ^ floats.sign, bits, [floats], null);
  },

  /** A `bitcast` is modelled if it keeps the size of a lane. */
  cast(opcode: CastOpcode, from: Type, to: Type, flags: Flags = []): ScalarOperation | null {
    if (OPCODES[opcode]?.format !== "cast") fail(`'${opcode}' is not a cast opcode`);
    const problem = castProblem(opcode, from, to);
    if (problem !== null) fail(problem);
    const bits = checkedFlags(OPCODES[opcode], flags);
    const source = floatsOf(from);
    const result = floatsOf(to);
    switch (opcode) {
      case "trunc":
      case "zext":
      case "sext":
        return integerCast(opcode, widthOf(from), widthOf(to), bits);
      case "fptrunc":
      case "fpext":
        return source && result && withFastMath(floatToFloat(source, result), bits, [source], result);
      case "fptoui":
      case "fptosi":
        return source && floatToInt(source, widthOf(to), opcode === "fptosi", false);
      case "uitofp":
      case "sitofp":
        return result && intToFloat(widthOf(from), result, opcode === "sitofp", bits);
      default: {
        const numbers = (source !== null || from.isIntOrIntVector) && (result !== null || to.isIntOrIntVector);
        return numbers && from.scalarSizeInBits === to.scalarSizeInBits ? (a) => a : null;
      }
    }
  },

  /** An `fcmp` if `type`, that of the operands, is floating-point, and else an `icmp`. It gives 0n or 1n. */
  compare(predicate: Predicate, type: Type, flags: Flags = []): ScalarOperation | null {
    if (type.isFPOrFPVector) {
      const chosen = checkChoice(predicate as FloatPredicate, FLOAT_PREDICATES, "the predicate of fcmp");
      const bits = checkedFlags(OPCODES.fcmp, flags);
      const floats = floatsOf(type);
      return floats && withFastMath(floatCompare(chosen, floats), bits, [floats, floats], null);
    }
    const chosen = checkChoice(predicate as IntPredicate, INT_PREDICATES, "the predicate of icmp");
    const bits = checkedFlags(OPCODES.icmp, flags);
    if (!type.isIntOrIntVector && !type.isPtrOrPtrVector) fail(`icmp cannot have operands of type ${type}`);
    return type.isIntOrIntVector ? integerCompare(chosen, widthOf(type), bits) : null;
  },

  /** An intrinsic that works lane by lane, such as `llvm.smax` or `llvm.fma.f32`. It takes all the call's arguments. */
  intrinsic(name: string, { returnType, params }: FunctionType, flags: Flags = []): ScalarOperation | null {
    if (params.length === 0) return null;
    const key = shortName(name);
    if (Object.hasOwn(INTEGER_INTRINSICS, key)) {
      const fits = [returnType, ...params].every((type) => type.isIntOrIntVector);
      return fits ? INTEGER_INTRINSICS[key](widthOf(params[0]), widthOf(returnType)) : null;
    }
    const floats = floatsOf(params[0]);
    if (!Object.hasOwn(FLOAT_INTRINSICS, key) || floats === null) return null;
    const width = widthOf([returnType, ...params].find((type) => type.isIntOrIntVector) ?? returnType.context.i1);
    const operation = FLOAT_INTRINSICS[key](floats, width);
    return withFastMath(operation, flagBits(flags), params.map(floatsOf), floatsOf(returnType));
  },

  /** An intrinsic such as `llvm.sadd.with.overflow`, on operands of `type`. It gives the wrapped result, and 0n or 1n. */
  withOverflow(name: string, type: Type): ((a: bigint, b: bigint) => [bigint, bigint]) | null {
    const found = /^([su])(add|sub|mul)\.with\.overflow$/.exec(shortName(name));
    if (found === null || !type.isIntOrIntVector) return null;
    const [, sign, opcode] = found;
    return withOverflow(opcode, sign === "s", widthOf(type));
  },
});
