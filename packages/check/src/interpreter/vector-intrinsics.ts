// Intrinsics that move lanes about, make masks, or access memory under a mask.

import { type CallBase, ConstantInt, type Type } from "sandbox-ir";
import { binaryLane, bitsOf } from "./arithmetic.js";
import { requireDefined } from "./constraints.js";
import { LOCAL_ADDRESS } from "./doubts.js";
import type { Intrinsic } from "./intrinsics.js";
import type { Machine } from "./machine.js";
import type { Shapes } from "./shape.js";
import { type Lane, lanesOf, NOTHING, Pointer, type RuntimeValue, undefinedBehavior, unsupported } from "./values.js";

/** Where a lane lies: at its own pointer, at its place in the vector, or right after the last active lane. */
export type Placement = "scattered" | "consecutive" | "compressed";

export interface MaskedAccess {
  readonly writes: boolean;
  readonly placement: Placement;
}

/** A load takes a pointer, a mask and a pass-through value. A store takes a value, a pointer and a mask. */
export const MASKED_ACCESSES: ReadonlyMap<string, MaskedAccess> = new Map([
  ["masked.load", { writes: false, placement: "consecutive" }],
  ["masked.store", { writes: true, placement: "consecutive" }],
  ["masked.gather", { writes: false, placement: "scattered" }],
  ["masked.scatter", { writes: true, placement: "scattered" }],
  ["masked.expandload", { writes: false, placement: "compressed" }],
  ["masked.compressstore", { writes: true, placement: "compressed" }],
]);

/** The bytes from one lane to the next. */
export function strideOf(placement: Placement, element: Type, shapes: Shapes): number {
  if (placement !== "consecutive") return shapes.layout.getTypeAllocSize(element);
  const { bits } = shapes.lane(element);
  return bits % 8 === 0 ? bits / 8 : unsupported(`a masked access to lanes of ${element}`);
}

function maskedAccess({ writes, placement }: MaskedAccess, call: CallBase, shapes: Shapes): Intrinsic {
  const element = (writes ? call.getArgOperand(0) : call).type.scalarType;
  const shape = shapes.of(element);
  const stride = strideOf(placement, element, shapes);
  const first = writes ? 1 : 0;
  const moved = (base: Lane, lanes: number): Lane =>
    typeof base === "object" ? new Pointer(base.object, base.address + BigInt(lanes * stride), base.route) : base;
  return (machine, args) => {
    const [base, mask] = [args[first], args[first + 1] as readonly Lane[]];
    const lanes = (args[writes ? 0 : 2] as readonly Lane[]).slice();
    let active = 0;
    for (let i = 0; i < mask.length; i++) {
      // A target without masks branches on each lane.
      if (requireDefined(machine, mask[i], "a lane of the mask") === 0n) continue;
      const pointer =
        placement === "scattered" ? lanesOf(base)[i] : moved(base as Lane, placement === "consecutive" ? i : active++);
      // The `align` attribute has already made a misaligned pointer poison.
      if (writes) machine.memory.store(pointer, shape, lanes[i], 1);
      else lanes[i] = machine.memory.load(pointer, shape, 1) as Lane;
    }
    return writes ? NOTHING : lanes;
  };
}

/** For an intrinsic that only rearranges lanes: where each lane of the result lies among those of all arguments. */
export function laneOrder(name: string, call: CallBase, shapes: Shapes): number[] | null {
  const { length } = shapes.of(call.type).lanes;
  const from = (pick: (lane: number) => number): number[] => Array.from({ length }, (_, lane) => pick(lane));
  const immediate = (argument: number): number => Number((call.getArgOperand(argument) as ConstantInt).zextValue);
  // LLVM 23 allows a splice any offset.
  const offset = (): number =>
    call.getArgOperand(2) instanceof ConstantInt && immediate(2) <= length
      ? immediate(2)
      : unsupported("a splice whose offset is variable or past the end");
  const weaving = /^vector\.(de)?interleave(\d)$/.exec(name);
  if (weaving !== null) {
    const factor = Number(weaving[2]);
    const [rows, columns] = weaving[1] === undefined ? [factor, length / factor] : [length / factor, factor];
    return from((lane) => (lane % rows) * columns + Math.floor(lane / rows));
  }
  switch (name) {
    case "vector.reverse":
      return from((lane) => length - 1 - lane);
    case "vector.splice.left":
      return from((lane) => lane + offset());
    case "vector.splice.right":
      return from((lane) => lane + length - offset());
    case "vector.extract":
      return from((lane) => lane + immediate(1));
    case "vector.insert": {
      const [start, count] = [immediate(2), shapes.of(call.getArgOperand(1).type).lanes.length];
      return from((lane) => (lane >= start && lane < start + count ? length + lane - start : lane));
    }
    default:
      return null;
  }
}

/** Null if a lane of the mask is poison. */
function activeLanes(machine: Machine, vector: RuntimeValue, mask: RuntimeValue): Lane[] | null {
  const bits = lanesOf(mask);
  return bits.includes("poison") ? null : lanesOf(vector).filter((_, i) => bitsOf(machine, bits[i]) === 1n);
}

function countTrailingZeros(bits: number): Intrinsic {
  return (machine, [vector, zeroIsPoison]) => {
    const lanes = lanesOf(vector);
    if (BigInt(lanes.length) >> BigInt(bits) !== 0n) undefinedBehavior("the result cannot hold the number of lanes");
    if (lanes.includes("poison")) return "poison";
    const first = lanes.findIndex((lane) => bitsOf(machine, lane) !== 0n);
    if (first >= 0) return BigInt(first);
    return zeroIsPoison === 1n ? "poison" : BigInt(lanes.length);
  };
}

/** A lane is active if accessing it through both pointers at once keeps the scalar order. */
function dependenceMask(isReadFirst: boolean, indices: readonly bigint[]): Intrinsic {
  return (machine, [first, second, size]) => {
    if (first === "poison" || second === "poison") return indices.map(() => "poison");
    const [from, to] = [first, second].map((pointer) => {
      // In LLVM 23 the addresses are integers.
      if (typeof pointer === "bigint") return pointer;
      if (!(pointer instanceof Pointer)) return machine.doubts.resolveUndef();
      if (pointer.object?.isLocal) machine.doubts.note(LOCAL_ADDRESS);
      return pointer.address;
    });
    const distance = to < from && !isReadFirst ? from - to : to - from;
    return indices.map((lane) => (distance <= 0n || lane * (size as bigint) < distance ? 1n : 0n));
  };
}

/** Null if it is no such intrinsic. `name` has no `llvm.` and no type suffixes. */
export function vectorIntrinsic(name: string, call: CallBase, shapes: Shapes): Intrinsic | null {
  const access = MASKED_ACCESSES.get(name);
  if (access !== undefined) return maskedAccess(access, call, shapes);
  const order = laneOrder(name, call, shapes);
  if (order !== null) {
    return (_, args) => {
      const lanes = args.flat();
      return order.map((lane) => lanes[lane]);
    };
  }
  const { lanes } = shapes.of(call.type);
  const indices = lanes.map((_, i) => BigInt(i));
  const poison = lanes.map((): Lane => "poison");
  switch (name) {
    case "stepvector":
      return () => indices.map((i) => BigInt.asUintN(lanes[0].bits, i));
    case "get.active.lane.mask":
      return (machine, [base, count]) => {
        if (base === "poison" || count === "poison") return poison;
        const left = bitsOf(machine, count as Lane) - bitsOf(machine, base as Lane);
        return indices.map((i) => (i < left ? 1n : 0n));
      };
    case "loop.dependence.war.mask":
      return dependenceMask(true, indices);
    case "loop.dependence.raw.mask":
      return dependenceMask(false, indices);
    case "experimental.cttz.elts":
      return countTrailingZeros(lanes[0].bits);
    case "experimental.vector.compress":
      return (machine, [vector, mask, rest]) => {
        const active = activeLanes(machine, vector, mask);
        return active === null ? poison : lanesOf(rest).map((lane, i) => active[i] ?? lane);
      };
    case "experimental.vector.extract.last.active":
      return (machine, [vector, mask, otherwise]) => {
        const active = activeLanes(machine, vector, mask);
        return active === null ? "poison" : (active.at(-1) ?? otherwise);
      };
    case "vector.partial.reduce.add": {
      const add = binaryLane("add", call.type, [], shapes);
      return (machine, [start, terms]) => {
        machine.doubts.note("which lane of a partial reduction takes which term");
        const sums = lanesOf(start).slice();
        for (const [i, term] of lanesOf(terms).entries())
          sums[i % sums.length] = add(machine, sums[i % sums.length], term);
        return sums;
      };
    }
    default:
      return null;
  }
}
