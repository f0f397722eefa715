// Casts and `getelementptr`: the operations that cross between numbers and pointers.

import {
  type CastOpcode,
  type ConstantExpr,
  type GEPStep,
  type GetElementPtrInst,
  gepSteps,
  type IRFlag,
  Scalar,
  type Type,
} from "sandbox-ir";
import { acrossLanes, bitsOf, floating, modelled, type Operation, strict } from "./arithmetic.js";
import { LOCAL_ADDRESS } from "./doubts.js";
import type { Machine } from "./machine.js";
import { isNaNLane, ones, type Shapes, valueFrom } from "./shape.js";
import { type Lane, lanesOf, NULL, Pointer, type RuntimeValue, unsupported } from "./values.js";

export function castOperation(
  opcode: CastOpcode,
  from: Type,
  to: Type,
  flags: readonly IRFlag[],
  shapes: Shapes,
): Operation {
  const source = shapes.lane(from);
  const result = shapes.lane(to);
  switch (opcode) {
    case "bitcast":
      return source.kind === "pointer"
        ? (_, a) => valueFrom(shapes.of(to), (_, i) => lanesOf(a)[i])
        : bitcast(from, to, shapes);
    case "addrspacecast":
      return unsupported("addrspacecast");
    case "inttoptr":
      return acrossLanes(to, (machine, a) => {
        if (a === "poison") return a;
        const address = BigInt.asUintN(result.bits, bitsOf(machine, a));
        return address === 0n ? NULL : new Pointer(null, address);
      });
    case "ptrtoint":
    case "ptrtoaddr":
      return acrossLanes(to, (machine, a) => {
        if (typeof a !== "object") return a === "poison" ? a : bitsOf(machine, a);
        if (a.object?.isLocal) machine.doubts.note(LOCAL_ADDRESS);
        if (opcode === "ptrtoint") machine.memory.expose(a.object);
        return BigInt.asUintN(result.bits, a.address);
      });
    default: {
      const operation = modelled(Scalar.cast(opcode, from, to, flags), opcode, source.bits > result.bits ? from : to);
      if (result.kind === "float")
        return acrossLanes(
          to,
          floating(opcode, (_, a) => operation(a), [source], result, flags),
        );
      const general = strict((_, a) => operation(a));
      return acrossLanes(to, (machine, a) => (typeof a === "bigint" ? (operation(a) as Lane) : general(machine, a)));
    }
  }
}

/** A lane with a poison bit in it is poison. */
function bitcast(from: Type, to: Type, shapes: Shapes): Operation {
  const source = shapes.lane(from);
  const result = shapes.of(to);
  const { isBigEndian } = shapes.layout;
  return (machine, a) => {
    const lanes = isBigEndian ? lanesOf(a).toReversed() : lanesOf(a);
    if (source.type !== to.scalarType && lanes.some((lane) => isNaNLane(source, lane))) machine.doubts.sawNaNBits();
    return valueFrom(result, ({ bits }, index) => {
      const start = bits * (isBigEndian ? result.lanes.length - 1 - index : index);
      const pieces = lanes.slice(Math.floor(start / source.bits), Math.ceil((start + bits) / source.bits));
      if (pieces.includes("poison")) return "poison";
      if (pieces.every((piece) => piece === "undef")) return "undef";
      const joined = pieces.reduceRight<bigint>(
        (all, piece) => (all << BigInt(source.bits)) | bitsOf(machine, piece),
        0n,
      );
      return BigInt.asUintN(bits, joined >> BigInt(start % source.bits));
    });
  };
}

export type Address = GetElementPtrInst | ConstantExpr;

/** One index of a `getelementptr`, with the width of its operand. */
export type IndexStep = GEPStep & { readonly bits: number };

export function indexSteps(gep: Address, { layout }: Shapes): IndexStep[] {
  const steps = gepSteps(gep, layout) ?? unsupported("an index into elements that are no fixed number of bytes");
  return steps.map((step) => ({ ...step, bits: gep.getOperand(step.operandNo).type.scalarSizeInBits }));
}

/** Reads the operands from `registers` at `slots`. */
export type AddressOperation = (
  machine: Machine,
  registers: readonly RuntimeValue[],
  slots: readonly number[],
) => RuntimeValue;

export function addressOperation(gep: Address, shapes: Shapes): AddressOperation {
  const { type: result, flags, operands } = gep;
  const steps = indexSteps(gep, shapes);
  const { bits } = shapes.lane(result);
  if (shapes.layout.getIndexType(result).bitWidth !== bits) unsupported("pointers that are wider than their index");
  const [inbounds, nusw, nuw] = (["inbounds", "nusw", "nuw"] as const).map((flag) => flags.includes(flag));
  const signed = inbounds || nusw;
  const mask = ones(bits);
  const half = 1n << BigInt(bits - 1);
  const lowest = -half;

  const strides = steps.map(({ bytes }) => Number(bytes));
  const limits = steps.map((step) => (step.kind === "index" ? 2 ** (Math.min(step.bits, 32) - 1) : 2));

  /** The usual case, in plain numbers: steps forwards that stay in the object break no flag. Otherwise null. */
  const forwards = (base: Pointer, registers: readonly RuntimeValue[], slots: readonly number[]): Pointer | null => {
    const { object, offset, route } = base;
    if (object === null || offset < 0) return null;
    let at = offset;
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i];
      const lane = step.kind === "index" ? registers[slots[step.operandNo]] : 1n;
      const index = typeof lane === "bigint" ? Number(lane) : Number.NaN;
      if (!(index < limits[i])) return null;
      at += index * strides[i];
    }
    if (at > object.size) return null;
    if (at === offset) return base;
    if (inbounds && object.kind === "buffer") object.use(offset, at);
    return new Pointer(object, object.base + BigInt(at), route);
  };

  const scalar: AddressOperation = (machine, registers, slots) => {
    const base = registers[slots[0]] as Lane;
    if (base === "poison") return base;
    const near = typeof base === "object" && bits >= 32 ? forwards(base, registers, slots) : null;
    if (near !== null) return near;
    const pointer = typeof base === "object" ? base : new Pointer(null, bitsOf(machine, base));
    let { address, object } = pointer;
    let total = 0n;
    for (const step of steps) {
      let offset = step.bytes;
      if (step.kind === "index") {
        const lane = registers[slots[step.operandNo]] as Lane;
        if (lane === "poison") return lane;
        if (lane === 0n) continue;
        const raw = bitsOf(machine, lane);
        const index = BigInt.asIntN(Math.min(step.bits, bits), raw);
        if (step.bits > bits && ((signed && index !== BigInt.asIntN(step.bits, raw)) || (nuw && raw > mask)))
          return "poison";
        offset = index * step.bytes;
        if (nuw && (index & mask) * step.bytes > mask) return "poison";
      }
      if (offset === 0n) continue;
      if (nuw && (address & mask) + (offset & mask) > mask) return "poison";
      total += offset;
      const next = address + offset;
      if (signed && (offset < lowest || offset >= half || total < lowest || total >= half || next < 0n || next > mask))
        return "poison";
      if (inbounds) {
        object ??= machine.memory.recover(address);
        if (object === null && address === 0n) return "poison";
        if (object !== null) {
          const [low, high] = offset < 0n ? [next, address] : [address, next];
          if (low < object.base || high > object.end) {
            if (object.symbol?.isOpenEnded) machine.doubts.note(`the size of ${object.name}`);
            return "poison";
          }
          if (object.kind === "buffer") object.use(Number(low - object.base), Number(high - object.base));
        }
      }
      address = next;
    }
    return address === pointer.address
      ? pointer
      : new Pointer(pointer.object, signed ? address : address & mask, pointer.route);
  };
  if (!result.isVector) return scalar;
  const shape = shapes.of(result);
  const inOrder = operands.map((_, i) => i);
  return (machine, registers, slots) =>
    shape.lanes.map((_, i) => {
      const lanes = slots.map((slot) => (Array.isArray(registers[slot]) ? registers[slot][i] : registers[slot]));
      return scalar(machine, lanes, inOrder) as Lane;
    });
}
