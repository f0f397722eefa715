// Masked accesses, and the intrinsics that make masks or move lanes about.

import type { CallInst } from "sandbox-ir";
import type { Shapes } from "../interpreter/shape.js";
import { laneOrder, type MaskedAccess, strideOf } from "../interpreter/vector-intrinsics.js";
import type { SymbolicMemory } from "./memory.js";
import { bv, FALSE, type Side, type SymbolicValue, type Term } from "./terms.js";

export interface MaskingSide extends Side {
  readonly memory: SymbolicMemory;
  /** Encodes what happens only if a condition holds. */
  onlyIf(condition: Term, encode: () => void): void;
}

export function maskedAccess(
  side: MaskingSide,
  { writes, placement }: MaskedAccess,
  call: CallInst,
  args: readonly SymbolicValue[],
  shapes: Shapes,
): SymbolicValue {
  const { terms: t, memory } = side;
  const element = (writes ? call.getArgOperand(0) : call).type.scalarType;
  const shape = shapes.of(element);
  const [base, mask] = args.slice(writes ? 1 : 0);
  const lanes = [...args[writes ? 0 : 2]];
  const stride = bv(strideOf(placement, element, shapes), shapes.layout.getPointerSizeInBits());
  let next = base[0];
  for (const [i, { bits, poison }] of mask.entries()) {
    side.undefinedIf(poison);
    const isActive = t.isSet(bits);
    const pointer = placement === "scattered" ? base[i] : next;
    side.onlyIf(isActive, () => {
      if (writes) memory.store(pointer, shape, [lanes[i]], 1);
      else lanes[i] = t.select(isActive, memory.load(pointer, shape, 1)[0], lanes[i]);
    });
    const moved = t.op("bvadd", next.bits, stride);
    next = { ...next, bits: placement === "compressed" ? t.ite(isActive, moved, next.bits) : moved };
  }
  return writes ? [] : lanes;
}

/** Null if it is no such intrinsic. */
export function laneIntrinsic(
  { terms: t }: Side,
  name: string,
  call: CallInst,
  args: readonly SymbolicValue[],
  shapes: Shapes,
): SymbolicValue | null {
  const order = laneOrder(name, call, shapes);
  const all = args.flat();
  if (order !== null) return order.map((lane) => all[lane]);
  const { lanes } = shapes.of(call.type);
  const poison = t.or(...all.map((lane) => lane.poison));
  if (name === "stepvector") return lanes.map(({ bits }, i) => ({ bits: bv(i, bits), poison: FALSE }));
  if (name === "get.active.lane.mask") {
    const { bits } = shapes.lane(call.getArgOperand(0).type);
    // No vector has so many lanes that the sum wraps.
    const wide = bits + 32;
    const [base, count] = all.map((lane) => t.resize(lane.bits, bits, wide));
    return lanes.map((_, i) => ({ bits: t.fromBool(t.op("bvult", t.op("bvadd", base, bv(i, wide)), count)), poison }));
  }
  if (name !== "experimental.cttz.elts" || args[0].length >= 2 ** lanes[0].bits) return null;
  const [vector, [zeroIsPoison]] = args;
  const [{ bits }] = lanes;
  const isZero = vector.map((lane) => t.eq(lane.bits, bv(0, shapes.lane(call.getArgOperand(0).type).bits)));
  const count = isZero.reduceRight((rest, zero, i) => t.ite(zero, rest, bv(i, bits)), bv(vector.length, bits));
  return [{ bits: count, poison: t.or(poison, t.and(t.isSet(zeroIsPoison.bits), ...isZero)) }];
}
