// Lifts the constant folder's scalar semantics to lanes that may be poison or undef, and to vectors,
// and adds the freedom that fast-math flags and NaNs give.

import {
  type BinaryOpcode,
  type FunctionType,
  IntegerType,
  type IRFlag,
  operationFacts,
  type Predicate,
  Scalar,
  type ScalarOperation,
  type ScalarResult,
  type Type,
} from "sandbox-ir";
import { LOCAL_ADDRESS } from "./doubts.js";
import { isRelaxed, valueFlags } from "./fast-math.js";
import type { Machine } from "./machine.js";
import { isNaNLane, type LaneType, landmarks, type Shapes } from "./shape.js";
import { type Lane, type Pointer, type RuntimeValue, undefinedBehavior, unsupported } from "./values.js";

export type Operation = (machine: Machine, a: RuntimeValue, b?: RuntimeValue, c?: RuntimeValue) => RuntimeValue;
export type LaneOperation = (machine: Machine, a: Lane, b?: Lane, c?: Lane) => Lane;
/** Operands that the operation does not have are 0. */
export type BitsOperation = (machine: Machine, a: bigint, b: bigint, c: bigint) => ScalarResult;

/** Whether a mask of float classes has signalling NaNs (bit 0) or quiet ones (bit 1), but not both. */
export const tellsNaNsApart = (mask: number): boolean => (mask & 3) === 1 || (mask & 3) === 2;

/** Applies an operation to each lane. A scalar operand of a vector operation goes to every lane. */
export function acrossLanes(result: Type, operation: LaneOperation): Operation {
  if (!result.isVector) return operation as Operation;
  const at = (value: RuntimeValue | undefined, i: number): Lane => (Array.isArray(value) ? value[i] : (value as Lane));
  return (machine, a, b, c) => (a as readonly Lane[]).map((lane, i) => operation(machine, lane, at(b, i), at(c, i)));
}

export function bitsOf(machine: Machine, lane: Lane): bigint {
  return typeof lane === "bigint" ? lane : machine.doubts.resolveUndef();
}

/** Poison in any operand gives poison. */
export function strict(operation: BitsOperation): LaneOperation {
  return (machine, a, b = 0n, c = 0n) => {
    if (a === "poison" || b === "poison" || c === "poison") return "poison";
    return operation(machine, bitsOf(machine, a), bitsOf(machine, b), bitsOf(machine, c)) as Lane;
  };
}

function strictPair(operation: ScalarOperation): LaneOperation {
  const general = strict((_, a, b) => operation(a, b));
  return (machine, a, b) =>
    typeof a === "bigint" && typeof b === "bigint" ? (operation(a, b) as Lane) : general(machine, a, b);
}

export function modelled<Found>(operation: Found | null, what: string, type: Type): Found {
  return operation ?? unsupported(`${what} on ${type.scalarType}`);
}

/** Under `nsz`, a zero may have either sign. */
export function eitherZero(machine: Machine, { format }: LaneType, bits: bigint): bigint {
  if (format === null || BigInt.asUintN(format.bits - 1, bits) !== 0n) return bits;
  return machine.doubts.choose(1) === 0n ? bits : bits ^ landmarks(format).sign;
}

/** These leave the payload of a NaN alone. */
const COPYING = ["fneg", "fabs", "copysign"];

/** `name` is that of the opcode or intrinsic. */
export function floating(
  name: string,
  operation: BitsOperation,
  operands: readonly LaneType[],
  result: LaneType,
  flags: readonly IRFlag[],
): LaneOperation {
  const copiesBits = COPYING.includes(name);
  const relaxed = isRelaxed(flags);
  const signless = flags.includes("nsz");
  return strict((machine, a, b, c) => {
    const loosen = (bits: bigint, type?: LaneType): bigint =>
      signless && type !== undefined ? eitherZero(machine, type, bits) : bits;
    let value = operation(machine, loosen(a, operands[0]), loosen(b, operands[1]), loosen(c, operands[2]));
    if (relaxed) {
      machine.doubts.relaxed = true;
      const unrounded = result.format && machine.rounding?.unrounded?.get(result.format);
      if (unrounded) value = unrounded.result(name, flags, [a, b, c], value);
    }
    if (result.format !== null) machine.rounding?.note(name, flags, result.format, [a, b, c], value);
    if (typeof value !== "bigint") return value;
    if (!copiesBits && isNaNLane(result, value)) machine.doubts.madeNaN = true;
    return loosen(value, result);
  });
}

function dividing(operation: ScalarOperation, signed: boolean, bits: number): LaneOperation {
  const lowest = 1n << BigInt(bits - 1);
  return (machine, a, b = 0n) => {
    if (b === "poison") undefinedBehavior("division by poison");
    const divisor = bitsOf(machine, b);
    // A poison dividend could be the one that overflows.
    const result = operation(a === "poison" ? (signed ? lowest : 0n) : bitsOf(machine, a), divisor);
    if (result === "ub") undefinedBehavior(divisor === 0n ? "division by zero" : "signed division overflows");
    return a === "poison" ? a : result;
  };
}

export function binaryLane(opcode: BinaryOpcode, type: Type, flags: readonly IRFlag[], shapes: Shapes): LaneOperation {
  const lane = shapes.lane(type);
  const operation = modelled(Scalar.binary(opcode, type, flags), opcode, type);
  if (lane.kind === "float") return floating(opcode, (_, a, b) => operation(a, b), [lane, lane], lane, flags);
  if (!operationFacts(opcode).mayTrap) return strictPair(operation);
  return dividing(operation, opcode === "sdiv" || opcode === "srem", lane.bits);
}

export function binaryOperation(opcode: BinaryOpcode, type: Type, flags: readonly IRFlag[], shapes: Shapes): Operation {
  return acrossLanes(type, binaryLane(opcode, type, flags, shapes));
}

export function negation(type: Type, flags: readonly IRFlag[], shapes: Shapes): Operation {
  const lane = shapes.lane(type);
  const operation = modelled(Scalar.fneg(type, flags), "fneg", type);
  return acrossLanes(
    type,
    floating("fneg", (_, a) => operation(a), [lane], lane, flags),
  );
}

export function comparison(predicate: Predicate, type: Type, flags: readonly IRFlag[], shapes: Shapes): Operation {
  const lane = shapes.lane(type);
  if (lane.kind !== "pointer") {
    const compare = strictPair(modelled(Scalar.compare(predicate, type, flags), "fcmp", type));
    if (predicate !== "true" && predicate !== "false") return acrossLanes(type, compare);
    return acrossLanes(type, (machine, a, b) => {
      if (a === "poison" || b === "poison") machine.doubts.note(`whether fcmp ${predicate} passes poison on`);
      return compare(machine, a, b);
    });
  }
  const compare = strictPair(
    modelled(Scalar.compare(predicate, IntegerType.get(type.context, lane.bits), flags), "icmp", type),
  );
  const isEquality = predicate === "eq" || predicate === "ne";
  const isInside = ({ object, address }: Pointer): boolean =>
    object === null ? address === 0n : object.alive && address >= object.base && address < object.end;
  const addressOf = (pointer: Lane): Lane => (typeof pointer === "object" ? pointer.address : pointer);
  return acrossLanes(type, (machine, a, b = 0n) => {
    if (typeof a === "object" && typeof b === "object" && a.object !== b.object) {
      const placed = a.object?.isLocal || b.object?.isLocal;
      if (placed && !(isEquality && isInside(a) && isInside(b))) machine.doubts.note(LOCAL_ADDRESS);
      if (a.object?.symbol?.isConstant && b.object?.symbol?.isConstant)
        machine.doubts.allow("whether two constants share an address");
    }
    return compare(machine, addressOf(a), addressOf(b));
  });
}

/** What `nnan`, `ninf` and `nsz` do to the value that a `select`, `phi` or call passes on. Null if nothing. */
export function passingFloat(type: Type, flags: readonly IRFlag[], shapes: Shapes): Operation | null {
  if (valueFlags(flags).length === 0) return null;
  const shape = shapes.of(type);
  const [lane] = shape.lanes;
  const test = modelled(Scalar.fneg(lane.type, flags), "fast-math flags", lane.type);
  const pass = (machine: Machine, value: Lane): Lane => {
    if (typeof value !== "bigint") return value;
    if (test(value) === "poison") return "poison";
    return flags.includes("nsz") ? eitherZero(machine, lane, value) : value;
  };
  return (machine, a) => (Array.isArray(a) ? a.map((value) => pass(machine, value)) : pass(machine, a as Lane));
}

/** An intrinsic that works lane by lane, or null if it is not one. `name` has no `llvm.` and no type suffixes. */
export function intrinsicLane(
  name: string,
  type: FunctionType,
  flags: readonly IRFlag[],
  shapes: Shapes,
): LaneOperation | null {
  const operation = Scalar.intrinsic(`llvm.${name}`, type, flags);
  if (operation === null) return null;
  const operands = type.params.map((param) => shapes.lane(param));
  const [lane] = operands;
  let compute: BitsOperation = (_, a, b, c) => operation(a, b, c);
  if (lane.format === null) return strict(compute);
  const { sign, quiet } = landmarks(lane.format);
  if (name === "fmuladd") {
    const [multiply, add] = (["fmul", "fadd"] as const).map((op) =>
      modelled(Scalar.binary(op, lane.type, flags), op, lane.type),
    );
    compute = (machine, a, b, c) => {
      const product = multiply(a, b);
      const apart = typeof product === "bigint" ? add(product, c) : product;
      const fused = operation(a, b, c);
      return apart === fused || machine.doubts.choose(1) === 0n ? apart : fused;
    };
  } else if (name === "minnum" || name === "maxnum") {
    compute = (machine, a, b) => {
      if ([a, b].some((bits) => isNaNLane(lane, bits) && (bits & quiet) === 0n))
        machine.doubts.note(`what llvm.${name} does with a signalling NaN`);
      const result = operation(a, b);
      const areBothZeros = (a | b) === sign && a !== b;
      return areBothZeros && typeof result === "bigint" ? eitherZero(machine, lane, result) : result;
    };
  } else if (name === "copysign" || name === "is.fpclass") {
    compute = (machine, a, b) => {
      const readsNaNBits = name === "copysign" ? isNaNLane(lane, b) : isNaNLane(lane, a) && tellsNaNsApart(Number(b));
      if (readsNaNBits) machine.doubts.sawNaNBits();
      return operation(a, b);
    };
  }
  return floating(name, compute, operands, shapes.lane(type.returnType), flags);
}
