// Instructions that allocate, read or write memory. There is one thread, so a test takes each atomic
// operation as an event, at which other threads may read and write.

import {
  AllocaInst,
  AtomicCmpXchgInst,
  AtomicRMWInst,
  type BinaryOpcode,
  CallBase,
  FenceInst,
  FunctionType,
  type Instruction,
  LoadInst,
  MemoryAccessInst,
  StoreInst,
} from "sandbox-ir";
import {
  acrossLanes,
  binaryOperation,
  comparison,
  intrinsicLane,
  modelled,
  type Operation,
  strict,
} from "./arithmetic.js";
import type { Op, Scope } from "./code.js";
import { compileCheck, metadataConstraints, requireDefined } from "./constraints.js";
import type { Machine } from "./machine.js";
import type { MemoryObject } from "./memory-object.js";
import { ones, type Shapes } from "./shape.js";
import { type Lane, type Pointer, type RuntimeValue, unsupported } from "./values.js";

/** Tells a test of a volatile or atomic access. Returns what it reads, or null if that is what memory holds. */
type Observer = (machine: Machine, registers: readonly RuntimeValue[]) => RuntimeValue | null;

function observerOf(inst: MemoryAccessInst, scope: Scope): Observer | null {
  if (inst.isSimple) return null;
  const { isVolatile, opcode, accessType, operands, syncScope } = inst;
  const isExchange = inst instanceof AtomicCmpXchgInst;
  const words = [
    isVolatile && "volatile",
    isExchange && inst.isWeak && "weak",
    inst.ordering,
    isExchange && inst.failureOrdering,
    syncScope && `syncscope("${syncScope}")`,
    opcode,
    inst instanceof AtomicRMWInst && inst.isElementwise && "elementwise",
    inst instanceof AtomicRMWInst && inst.operation,
  ];
  const ordering = (isExchange ? inst.mergedOrdering : inst.ordering) ?? undefined;
  const observation = {
    kind: ordering === undefined ? "volatile access" : "atomic operation",
    text: `makes a ${words.filter(Boolean).join(" ")} of ${accessType}`,
    shapes: operands.map(({ type }) => scope.shapes.of(type)),
    ordering,
    mayTrap: !inst.willReturn,
    reads: inst instanceof StoreInst ? undefined : scope.shapes.of(accessType),
  } as const;
  const slots = operands.map((operand) => scope.slot(operand));
  return (machine, registers) =>
    machine.world.isTest
      ? machine.world.observe({ ...observation, args: slots.map((slot) => registers[slot]) }, machine)
      : null;
}

function claimInvariant({ doubts, world }: Machine, { object }: Pointer): void {
  if (!world.isTest) return;
  doubts.allow("!invariant.load");
  if (object?.symbol?.isConstant !== true)
    doubts.claim(`!invariant.load on ${object?.isLocal ? "a local object" : object?.name}`);
}

const RMW_INTRINSICS: Readonly<Record<string, string>> = {
  max: "smax",
  min: "smin",
  umax: "umax",
  umin: "umin",
  fmax: "maxnum",
  fmin: "minnum",
  fmaximum: "maximum",
  fminimum: "minimum",
  fmaximumnum: "maximumnum",
  fminimumnum: "minimumnum",
  usub_sat: "usub.sat",
};

const RMW_FORMULAS: Readonly<Record<string, (old: bigint, value: bigint) => bigint>> = {
  nand: (old, value) => ~(old & value),
  uinc_wrap: (old, value) => (old >= value ? 0n : old + 1n),
  udec_wrap: (old, value) => (old === 0n || old > value ? value : old - 1n),
  usub_cond: (old, value) => (old >= value ? old - value : old),
};

function update({ operation, type }: AtomicRMWInst, shapes: Shapes): Operation {
  if (operation === "xchg") return (_machine, _old, value) => value as Lane;
  if (operation in RMW_FORMULAS) {
    const mask = ones(type.scalarSizeInBits);
    return acrossLanes(
      type,
      strict((_, old, value) => RMW_FORMULAS[operation](old, value) & mask),
    );
  }
  if (!(operation in RMW_INTRINSICS)) return binaryOperation(operation as BinaryOpcode, type, [], shapes);
  const lane = intrinsicLane(RMW_INTRINSICS[operation], FunctionType.get(type, [type, type]), [], shapes);
  return acrossLanes(type, modelled(lane, operation, type));
}

function compileAlloca(inst: AllocaInst, scope: Scope): Op {
  const { allocatedType, alignment, name } = inst;
  if (allocatedType.isScalable) unsupported("scalable vectors");
  const each = scope.shapes.layout.getTypeAllocSize(allocatedType);
  const count = scope.slot(inst.arraySize);
  const to = scope.slot(inst);
  const startsDead = inst.users.some(
    (user) => user instanceof CallBase && user.calledFunction?.name.startsWith("llvm.lifetime.start"),
  );
  const label = name === "" ? "an alloca" : `%${name}`;
  return (machine, registers, frame) => {
    const size = each * Number(requireDefined(machine, registers[count] as Lane, "the number of elements"));
    const pointer = machine.memory.allocate("stack", label, size, alignment);
    const object = pointer.object as MemoryObject;
    object.alive = !startsDead;
    frame.allocas.push(object);
    registers[to] = pointer;
  };
}

function access(inst: MemoryAccessInst, scope: Scope): Op {
  const { alignment, accessType } = inst;
  const shape = scope.shapes.of(accessType);
  const pointer = scope.slot(inst.pointerOperand);
  const observe = observerOf(inst, scope);
  if (inst instanceof StoreInst) {
    const value = scope.slot(inst.valueOperand);
    return (machine, registers) => {
      observe?.(machine, registers);
      machine.memory.store(registers[pointer] as Lane, shape, registers[value], alignment);
    };
  }
  const read = (machine: Machine, registers: readonly RuntimeValue[]): RuntimeValue => {
    const held = machine.memory.load(registers[pointer] as Lane, shape, alignment);
    return observe?.(machine, registers) ?? held;
  };
  const to = scope.slot(inst);
  if (inst instanceof LoadInst) {
    const check =
      inst.metadata.length === 0 ? null : compileCheck([metadataConstraints(inst)], shape, "the loaded value", true);
    const isInvariant = inst.getMetadata("invariant.load") !== null;
    return (machine, registers) => {
      const value = read(machine, registers);
      if (isInvariant) claimInvariant(machine, registers[pointer] as Pointer);
      registers[to] = check === null ? value : check(machine, value);
    };
  }
  if (inst instanceof AtomicRMWInst) {
    const value = scope.slot(inst.valueOperand);
    const operation = update(inst, scope.shapes);
    return (machine, registers) => {
      const old = read(machine, registers);
      machine.memory.store(registers[pointer] as Lane, shape, operation(machine, old, registers[value]), alignment);
      registers[to] = old;
    };
  }
  if (!(inst instanceof AtomicCmpXchgInst)) unsupported(inst.opcode);
  const [expected, desired] = [scope.slot(inst.compareOperand), scope.slot(inst.newValueOperand)];
  const equal = comparison("eq", accessType, [], scope.shapes);
  return (machine, registers) => {
    const old = read(machine, registers) as Lane;
    const same = requireDefined(machine, equal(machine, old, registers[expected]) as Lane, "the comparison");
    machine.memory.store(registers[pointer] as Lane, shape, same === 1n ? registers[desired] : old, alignment);
    registers[to] = [old, same];
  };
}

function compileFence({ ordering, syncScope }: FenceInst): Op {
  const text = `makes a ${ordering} fence${syncScope && ` in the scope "${syncScope}"`}`;
  return (machine) =>
    void machine.world.observe({ kind: "atomic operation", text, shapes: [], args: [], ordering }, machine);
}

/** Null if the instruction is of another kind. */
export function compileAccess(inst: Instruction, scope: Scope): Op | null {
  if (inst instanceof AllocaInst) return compileAlloca(inst, scope);
  if (inst instanceof FenceInst) return compileFence(inst);
  if (!(inst instanceof MemoryAccessInst)) return null;
  const op = access(inst, scope);
  if (inst.pointerAddressSpace === 0) return op;
  return (machine, registers, frame) => {
    machine.doubts.note("a target's address spaces");
    op(machine, registers, frame);
  };
}
