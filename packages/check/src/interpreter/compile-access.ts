// Instructions that allocate, read or write memory. There is one thread, so atomics are plain accesses.

import {
  AllocaInst,
  AtomicCmpXchgInst,
  AtomicRMWInst,
  type BinaryOpcode,
  CallBase,
  FunctionType,
  type Instruction,
  LoadInst,
  MDNode,
  MDString,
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
import { type Lane, type Pointer, unsupported } from "./values.js";

/** Metadata whose promises are not checked, so that a run may be undefined without showing it. */
const UNCHECKED = ["noalias", "alias.scope", "invariant.load", "invariant.group", "tbaa.struct"];

export function uncheckedMetadata(inst: Instruction): string | null {
  const kind = UNCHECKED.find((name) => inst.getMetadata(name) !== null);
  return kind === undefined ? null : `!${kind} metadata`;
}

/** The type-based alias tag, unless it is that of `char`, which may alias anything. */
function aliasTag(inst: Instruction): MDNode | null {
  const tag = inst.getMetadata("tbaa");
  const accessed = tag !== null && tag.numOperands > 1 ? tag.getOperand(1) : null;
  const name = accessed instanceof MDNode && accessed.numOperands > 0 ? accessed.getOperand(0) : null;
  return name instanceof MDString && name.value === "omnipotent char" ? null : tag;
}

function noteTag(machine: Machine, { object, address }: Pointer, size: number, tag: MDNode): void {
  if (object === null) return;
  object.tags ??= new Map();
  const at = Number(address - object.base);
  for (let i = at; i < at + size; i++) {
    if ((object.tags.get(i) ?? tag) !== tag) machine.doubts.allow("accesses whose !tbaa tags may rule each other out");
    object.tags.set(i, tag);
  }
}

/** Adds what only a test needs to know about an access. */
function observed(inst: MemoryAccessInst, pointer: number, size: number, op: Op): Op {
  const { isVolatile, opcode } = inst;
  const unchecked = uncheckedMetadata(inst);
  const tag = aliasTag(inst);
  if (size === 0 || (!isVolatile && unchecked === null && tag === null)) return op;
  return (machine, registers, frame) => {
    const address = registers[pointer] as Pointer;
    op(machine, registers, frame);
    if (!machine.world.isTest) return;
    if (isVolatile) machine.world.volatile(opcode, address, size);
    if (unchecked !== null) machine.doubts.allow(unchecked);
    if (tag !== null && machine.doubts.leeway === null) noteTag(machine, address, size, tag);
  };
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
  if (inst instanceof StoreInst) {
    const value = scope.slot(inst.valueOperand);
    return ({ memory }, registers) => memory.store(registers[pointer] as Lane, shape, registers[value], alignment);
  }
  const to = scope.slot(inst);
  if (inst instanceof LoadInst) {
    const check =
      inst.metadata.length === 0 ? null : compileCheck([metadataConstraints(inst)], shape, "the loaded value");
    return (machine, registers) => {
      const value = machine.memory.load(registers[pointer] as Lane, shape, alignment);
      registers[to] = check === null ? value : check(machine, value);
    };
  }
  if (inst instanceof AtomicRMWInst) {
    const value = scope.slot(inst.valueOperand);
    const operation = update(inst, scope.shapes);
    return (machine, registers) => {
      const old = machine.memory.load(registers[pointer] as Lane, shape, alignment);
      machine.memory.store(registers[pointer] as Lane, shape, operation(machine, old, registers[value]), alignment);
      registers[to] = old;
    };
  }
  if (!(inst instanceof AtomicCmpXchgInst)) unsupported(inst.opcode);
  const [expected, desired] = [scope.slot(inst.compareOperand), scope.slot(inst.newValueOperand)];
  const equal = comparison("eq", accessType, [], scope.shapes);
  return (machine, registers) => {
    const old = machine.memory.load(registers[pointer] as Lane, shape, alignment) as Lane;
    const same = requireDefined(machine, equal(machine, old, registers[expected]) as Lane, "the comparison");
    machine.memory.store(registers[pointer] as Lane, shape, same === 1n ? registers[desired] : old, alignment);
    registers[to] = [old, same];
  };
}

/** Null if the instruction is of another kind. */
export function compileAccess(inst: Instruction, scope: Scope): Op | null {
  if (inst instanceof AllocaInst) return compileAlloca(inst, scope);
  if (inst.opcode === "fence") return () => {};
  if (!(inst instanceof MemoryAccessInst)) return null;
  if (inst.pointerAddressSpace !== 0) {
    const op = access(inst, scope);
    return (machine, registers, frame) => {
      machine.doubts.note("a target's address spaces");
      op(machine, registers, frame);
    };
  }
  return observed(inst, scope.slot(inst.pointerOperand), scope.shapes.of(inst.accessType).size, access(inst, scope));
}
