// What attributes and metadata promise about a value, and what happens when it is not so.

import {
  type AttributeSet,
  ConstantInt,
  FunctionType,
  type Instruction,
  type MDNode,
  Scalar,
  type Type,
  ValueAsMetadata,
} from "sandbox-ir";
import { modelled, tellsNaNsApart } from "./arithmetic.js";
import { UNDEF_USED } from "./doubts.js";
import type { Machine } from "./machine.js";
import { isNaNLane, type Shape } from "./shape.js";
import { type Lane, lanesOf, type RuntimeValue, undefinedBehavior } from "./values.js";

export interface Constraints {
  // Breaking one of these gives poison.
  /** Each is from `lower` up to `upper`, wrapping. The value must be in one. */
  readonly ranges: readonly (readonly [bigint, bigint])[] | null;
  readonly nonnull: boolean;
  readonly align: number;
  readonly nofpclass: number;
  // Breaking one of these is undefined behaviour.
  readonly noundef: boolean;
  readonly dereferenceable: number;
  readonly dereferenceableOrNull: number;
}

export function attributeConstraints(attributes: AttributeSet): Constraints {
  const range = attributes.get("range");
  return {
    ranges: range && [[range.lower, range.upper]],
    nonnull: attributes.has("nonnull"),
    // On `byval` it is the alignment of the copy.
    align: attributes.has("byval") ? 1 : (attributes.get("align")?.value ?? 1),
    nofpclass: attributes.get("nofpclass")?.mask ?? 0,
    noundef: attributes.has("noundef"),
    dereferenceable: Number(attributes.get("dereferenceable")?.bytes ?? 0),
    dereferenceableOrNull: Number(attributes.get("dereferenceable_or_null")?.bytes ?? 0),
  };
}

function integersOf(node: MDNode | null): bigint[] {
  return (node?.operands ?? []).flatMap((operand) =>
    operand instanceof ValueAsMetadata && operand.value instanceof ConstantInt ? [operand.value.zextValue] : [],
  );
}

export function metadataConstraints(inst: Instruction): Constraints {
  const number = (kind: string): number => Number(integersOf(inst.getMetadata(kind))[0] ?? 0);
  const bounds = integersOf(inst.getMetadata("range"));
  return {
    ranges:
      bounds.length === 0 ? null : bounds.flatMap((lower, i) => (i % 2 === 0 ? [[lower, bounds[i + 1]] as const] : [])),
    nonnull: inst.getMetadata("nonnull") !== null,
    align: number("align") || 1,
    nofpclass: number("nofpclass"),
    noundef: inst.getMetadata("noundef") !== null,
    dereferenceable: number("dereferenceable"),
    dereferenceableOrNull: number("dereferenceable_or_null"),
  };
}

/** Returns the value, with poison in the lanes that break a promise. */
export type Check = (machine: Machine, value: RuntimeValue) => RuntimeValue;

export function requireDefined(machine: Machine, lane: Lane, what: string): Exclude<Lane, string> {
  if (typeof lane !== "string") return lane;
  if (lane === "undef") machine.doubts.note(UNDEF_USED);
  return undefinedBehavior(`${what} is ${lane}`);
}

export function requireDereferenceable(machine: Machine, pointer: Lane, bytes: number, what: string): void {
  if (typeof pointer !== "object") return;
  const object = pointer.object ?? machine.memory.recover(pointer.address);
  const at = object === null ? -1 : Number(pointer.address - object.base);
  if (object === null || at < 0 || at + bytes > object.size) {
    if (object?.symbol?.isOpenEnded) machine.doubts.note(`the size of ${object.name}`);
    undefinedBehavior(`${what} is ${pointer}, which is not dereferenceable for ${bytes} byte(s)`);
  }
  if (object.isFreed && object.kind !== "stack") undefinedBehavior(`${what} is ${pointer}, which has been freed`);
  if (!object.alive) machine.doubts.allow("whether a dead object is dereferenceable");
  object.use(at, at + bytes);
  object.neededAt = machine.steps;
}

function classTest(type: Type, mask: number): (bits: bigint) => boolean {
  const { i1, i32 } = type.context;
  const test = modelled(Scalar.intrinsic("llvm.is.fpclass", FunctionType.get(i1, [type, i32])), "nofpclass", type);
  return (bits) => test(bits, BigInt(mask)) === 1n;
}

/**
 * Null if there is nothing to check. `what` names the value in messages. If it `lasts`, a dereferenceable pointer
 * stays so until the function ends, in LLVM 22.
 */
export function compileCheck(all: readonly Constraints[], shape: Shape, what: string, lasts = false): Check | null {
  const [type] = shape.lanes;
  if (type === undefined) return null;
  const tests: ((lane: Exclude<Lane, string>, machine: Machine) => boolean)[] = [];
  for (const { ranges, nonnull, align, nofpclass } of all) {
    const wrap = (value: bigint): bigint => BigInt.asUintN(type.bits, value);
    if (ranges !== null)
      tests.push((lane) => ranges.some(([from, to]) => wrap((lane as bigint) - from) < wrap(to - from)));
    if (nonnull) tests.push((lane) => typeof lane === "object" && lane.address !== 0n);
    if (align > 1) tests.push((lane) => typeof lane === "object" && lane.address % BigInt(align) === 0n);
    if (nofpclass !== 0) {
      const isBanned = classTest(type.type, nofpclass);
      tests.push((lane, machine) => {
        if (tellsNaNsApart(nofpclass) && isNaNLane(type, lane)) machine.doubts.sawNaNBits();
        return !isBanned(lane as bigint);
      });
    }
  }
  const always = Math.max(0, ...all.map((each) => each.dereferenceable));
  const unlessNull = Math.max(always, ...all.map((each) => each.dereferenceableOrNull));
  const noundef = unlessNull > 0 || all.some((each) => each.noundef);
  if (tests.length === 0 && !noundef) return null;
  const noundefWhat = `${what}, which must be defined,`;
  const check = (machine: Machine, given: Lane): Lane => {
    let lane = given;
    if (typeof given !== "string") for (const test of tests) if (!test(given, machine)) lane = "poison";
    if (noundef) requireDefined(machine, lane, noundefWhat);
    if (typeof lane !== "object") return lane;
    const bytes = lane.address === 0n ? always : unlessNull;
    if (bytes > 0) requireDereferenceable(machine, lane, bytes, what);
    if (bytes > 0 && lasts && lane.object !== null && machine.program.llvmVersion === 22) lane.object.isPinned = true;
    return lane;
  };
  return shape.isScalar ? (check as Check) : (machine, value) => lanesOf(value).map((lane) => check(machine, lane));
}
