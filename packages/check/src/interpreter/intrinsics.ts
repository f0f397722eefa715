// The intrinsics that the interpreter knows.

import {
  type BinaryOpcode,
  type CallBase,
  FunctionType,
  type IRFlag,
  type IRFunction,
  operationFacts,
  Scalar,
  type Type,
} from "sandbox-ir";
import { lookupIntrinsic } from "#ir";
import { acrossLanes, binaryLane, bitsOf, intrinsicLane, type LaneOperation, modelled } from "./arithmetic.js";
import type { Frame, Op, Scope } from "./code.js";
import { requireDefined, requireDereferenceable } from "./constraints.js";
import { LOCAL_ADDRESS } from "./doubts.js";
import { selectorOf } from "./exceptions.js";
import { flagsOf } from "./fast-math.js";
import { mathLane } from "./libc/libm.js";
import { copyBytes, fillBytes } from "./libc/library.js";
import type { Machine } from "./machine.js";
import type { Shapes } from "./shape.js";
import {
  type Lane,
  lanesOf,
  NOTHING,
  Pointer,
  type RuntimeValue,
  Stop,
  undefinedBehavior,
  unsupported,
} from "./values.js";
import { copyList, startList } from "./varargs.js";
import { vectorIntrinsic } from "./vector-intrinsics.js";

/** Gives null to leave the call to the world outside. */
export type Intrinsic = (machine: Machine, args: readonly RuntimeValue[], frame: Frame) => RuntimeValue | null;

/** The name of a called intrinsic, without `llvm.` and the suffixes that spell out types. */
export function baseName({ name }: IRFunction): string {
  return (lookupIntrinsic(name)?.name ?? name).slice("llvm.".length);
}

/** The operation that a `vector.reduce` intrinsic folds with: an opcode, or else an intrinsic. */
export function reducedWith(name: string): { opcode: BinaryOpcode } | { intrinsic: string } | null {
  const step = name.startsWith("vector.reduce.") ? operationFacts(`llvm.${name}`).reducesWith : null;
  if (step === null) return null;
  return step.startsWith("llvm.") ? { intrinsic: step.slice("llvm.".length) } : { opcode: step as BinaryOpcode };
}

function reduction(name: string, type: Type, flags: readonly IRFlag[], shapes: Shapes): Intrinsic | null {
  const step = reducedWith(name);
  if (step === null) return null;
  const combine: LaneOperation =
    "opcode" in step
      ? binaryLane(step.opcode, type, flags, shapes)
      : modelled(intrinsicLane(step.intrinsic, FunctionType.get(type, [type, type]), flags, shapes), name, type);
  // A start value, if there is one, comes first.
  return (machine, args) => args.flat().reduce((sum, lane) => combine(machine, sum, lane));
}

function withOverflow(operation: (a: bigint, b: bigint) => [bigint, bigint]): Intrinsic {
  return (machine, [left, right]) => {
    const pairs = lanesOf(left).map((a, i): Lane[] => {
      const b = lanesOf(right)[i];
      return a === "poison" || b === "poison"
        ? ["poison", "poison"]
        : operation(bitsOf(machine, a), bitsOf(machine, b));
    });
    return [...pairs.map(([result]) => result), ...pairs.map(([, overflows]) => overflows)];
  };
}

function lifetime(alive: boolean): Intrinsic {
  return (machine, args) => {
    const pointer = args[args.length - 1];
    if (pointer instanceof Pointer && pointer.object?.kind === "stack") {
      machine.memory.forget(pointer.object);
      pointer.object.alive = alive;
    }
    return NOTHING;
  };
}

const effect =
  (action: (machine: Machine, ...args: Lane[]) => void): Intrinsic =>
  (machine, args) => {
    action(machine, ...(args as Lane[]));
    return NOTHING;
  };
const first: Intrinsic = (_, args) => args[0];
const nothing: Intrinsic = () => NOTHING;
const trap: Intrinsic = () => {
  throw new Stop("trapped", "a trap");
};
const memcpy = effect((machine, to, from, size) => copyBytes(machine, to, from, size, false));

const FIXED: Readonly<Record<string, Intrinsic>> = {
  memcpy,
  "memcpy.inline": memcpy,
  memmove: effect((machine, to, from, size) => copyBytes(machine, to, from, size, true)),
  memset: effect(fillBytes),
  "memset.inline": effect(fillBytes),
  "lifetime.start": lifetime(true),
  "lifetime.end": lifetime(false),
  expect: first,
  "expect.with.probability": first,
  "ssa.copy": first,
  "threadlocal.address": first,
  "launder.invariant.group": first,
  "strip.invariant.group": first,
  "arithmetic.fence": first,
  "eh.typeid.for": (_, [type]) => selectorOf(type as Lane),
  va_start(machine, [list], frame) {
    // The function under test may have been given any arguments.
    if (machine.world.isTest && frame.caller === null) return null;
    startList(machine, list as Lane, frame);
    return NOTHING;
  },
  va_copy: effect(copyList),
  va_end: nothing,
  donothing: nothing,
  sideeffect: nothing,
  prefetch: nothing,
  "fake.use": nothing,
  "experimental.noalias.scope.decl": nothing,
  trap,
  ubsantrap: trap,
  "is.constant": (machine) => machine.doubts.choose(1),
  ptrmask: (machine, [pointer, mask]) => {
    if (Array.isArray(pointer)) unsupported("llvm.ptrmask on vectors");
    if (mask === "poison") return mask;
    if (!(pointer instanceof Pointer)) return pointer;
    if (pointer.object?.isLocal) machine.doubts.note(LOCAL_ADDRESS);
    return new Pointer(pointer.object, pointer.address & bitsOf(machine, mask as Lane));
  },
  stacksave: (_machine, _args, frame) => new Pointer(null, BigInt(frame.allocas.length + 1)),
  stackrestore: (machine, [saved], frame) => {
    const { address } = requireDefined(machine, saved as Lane, "the saved stack") as Pointer;
    for (const object of frame.allocas.splice(Number(address) - 1)) machine.memory.release(object);
    return NOTHING;
  },
};

/** Null if it is not modelled. */
export function compileIntrinsic(callee: IRFunction, call: CallBase, shapes: Shapes): Intrinsic | null {
  const name = baseName(callee);
  if (Object.hasOwn(FIXED, name)) return FIXED[name];
  const { functionType, type } = call;
  const flags = flagsOf(call);
  const overflow = functionType.params.length === 2 ? Scalar.withOverflow(callee.name, functionType.params[0]) : null;
  if (overflow !== null) return withOverflow(overflow);
  const lane = intrinsicLane(name, functionType, flags, shapes) ?? mathLane(name, functionType, flags, shapes);
  if (lane === null) return reduction(name, type, flags, shapes) ?? vectorIntrinsic(name, call, shapes);
  const operation = acrossLanes(type, lane);
  return (machine, [a, b, c]) => operation(machine, a, b, c);
}

type Assumption = (machine: Machine, inputs: readonly Exclude<Lane, string>[]) => void;

const BUNDLES: Readonly<Record<string, Assumption>> = {
  cold() {},
  noundef() {},
  nonnull(_, [pointer]) {
    if ((pointer as Pointer).address === 0n) undefinedBehavior("a pointer that is assumed nonnull is null");
  },
  dereferenceable(machine, [pointer, size]) {
    if (size !== 0n) requireDereferenceable(machine, pointer, Number(size), "the assumed pointer");
  },
  dereferenceable_or_null(machine, inputs) {
    if ((inputs[0] as Pointer).address !== 0n) BUNDLES.dereferenceable(machine, inputs);
  },
  align(_, inputs) {
    const [pointer, alignment, offset = 0n] = inputs as [Pointer, bigint, bigint?];
    // Only null has an alignment that is no power of two.
    const isPower = alignment > 0n && (alignment & (alignment - 1n)) === 0n;
    if (isPower ? (pointer.address - offset) % alignment !== 0n : pointer.address !== offset)
      undefinedBehavior(`${pointer} lacks the assumed alignment of ${alignment}`);
  },
};

export function compileAssumption(call: CallBase, scope: Scope): Op {
  const condition = scope.slot(call.getArgOperand(0));
  const bundles = call.bundles
    .filter(({ tag }) => tag !== "ignore")
    .map(({ tag, inputs }) => ({ tag, slots: inputs.map((input) => scope.slot(input)) }));
  return (machine, registers) => {
    if (requireDefined(machine, registers[condition] as Lane, "the assumption") === 0n)
      undefinedBehavior("the assumption is false");
    for (const { tag, slots } of bundles) {
      const inputs = slots.flatMap((slot) => registers[slot]);
      if (!Object.hasOwn(BUNDLES, tag)) {
        machine.doubts.allow(`the assumption "${tag}"`);
        machine.doubts.claim(`it assumes "${tag}", which is not modelled`, `assume ${tag} ${inputs}`);
      } else {
        BUNDLES[tag](
          machine,
          inputs.map((lane) => requireDefined(machine, lane, `an operand of "${tag}"`)),
        );
      }
    }
  };
}
