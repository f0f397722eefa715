// Compiles a function: gives each value a register, and each instruction a closure.

import {
  type BasicBlock,
  BranchInst,
  CallBase,
  Constant,
  type GlobalValue,
  IndirectBrInst,
  type Instruction,
  type IRFunction,
  ReturnInst,
  SwitchInst,
  VAArgInst,
  type Value,
} from "sandbox-ir";
import { mayFlushDenormals } from "#ir";
import { declaredScopes, withAliasTags } from "./alias-tags.js";
import { passingFloat } from "./arithmetic.js";
import type { Code, Op, Parameter, Scope } from "./code.js";
import { compileAccess } from "./compile-access.js";
import { compileCall } from "./compile-call.js";
import { compileValue } from "./compile-value.js";
import { compileConstant, plainValue, type Thunk } from "./constants.js";
import { attributeConstraints, compileCheck, requireDefined } from "./constraints.js";
import type { Doubts } from "./doubts.js";
import { compileExceptional } from "./exceptions.js";
import { flagsOf, isRelaxed } from "./fast-math.js";
import { recordingMarkers } from "./marked-steps.js";
import { bodyMarkers, conventionOf, unenforcedPromise } from "./markers.js";
import type { Shapes } from "./shape.js";
import { recordingSubnormals } from "./subnormals.js";
import { type Lane, NOTHING, type Pointer, type RuntimeValue, Stop, undefinedBehavior, unsupported } from "./values.js";
import { compileVAArg } from "./varargs.js";

/** What cannot be compiled fails only if it is reached. */
function orFailing(compile: () => Op): Op {
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return () => {
      throw error;
    };
  }
}

class Compiler implements Scope {
  readonly slots = new Map<Value, number>();
  readonly registers: RuntimeValue[] = [];
  readonly constants: [number, Thunk][] = [];
  readonly references = new Set<GlobalValue>();
  readonly instructions: Instruction[] = [];
  private readonly starts = new Map<BasicBlock, number>();
  /** For each block with phis, their incoming values by predecessor. */
  private readonly incoming = new Map<BasicBlock, Map<BasicBlock, Map<Instruction, Value>>>();

  constructor(
    fn: IRFunction,
    readonly shapes: Shapes,
  ) {
    for (const arg of fn.args) this.slot(arg);
    for (const block of fn.blocks) {
      this.starts.set(block, this.instructions.length);
      for (const inst of block) if (inst.opcode !== "phi") this.instructions.push(inst);
      if (block.terminator === null) unsupported(`the block ${block.ref}, which has no terminator`);
      const edges = new Map<BasicBlock, Map<Instruction, Value>>();
      for (const phi of block.phis) {
        const values = phi.incomingValues;
        for (const [i, from] of phi.incomingBlocks.entries())
          edges.set(from, (edges.get(from) ?? new Map()).set(phi, values[i]));
      }
      this.incoming.set(block, edges);
    }
  }

  slot(value: Value): number {
    let slot = this.slots.get(value);
    if (slot === undefined) {
      slot = this.slots.size;
      const plain = value instanceof Constant ? plainValue(value, this.shapes) : NOTHING;
      if (plain === null) this.constants.push([slot, compileConstant(value as Constant, this)]);
      this.registers.push(plain ?? NOTHING);
      this.slots.set(value, slot);
    }
    return slot;
  }

  edge(from: Instruction, successor: number): Op {
    return this.jump(from.parent as BasicBlock, from.successors[successor]);
  }

  jump(from: BasicBlock, to: BasicBlock): Op {
    return orFailing(() => {
      const start = this.starts.get(to) ?? unsupported(`a branch to ${to.ref}, which is not in the function`);
      const values = this.incoming.get(to)?.get(from);
      const moves = to.phis.map((phi) => ({
        to: this.slot(phi),
        from: this.slot(values?.get(phi) ?? unsupported(`the phi ${phi.ref}, which has no value for ${from.ref}`)),
        pass: passingFloat(phi.type, phi.flags, this.shapes),
      }));
      if (moves.length === 0) {
        return (_machine, _registers, frame) => {
          frame.pc = start;
        };
      }
      return (machine, registers, frame) => {
        // The phis of a block read before any of them writes.
        const read = moves.map(({ from, pass }) => (pass === null ? registers[from] : pass(machine, registers[from])));
        for (let i = 0; i < moves.length; i++) registers[moves[i].to] = read[i];
        frame.pc = start;
      };
    });
  }
}

function compileTerminator(inst: Instruction, scope: Compiler): Op {
  const block = inst.parent as BasicBlock;
  if (inst instanceof BranchInst) {
    const [ifTrue, ifFalse] = inst.successors.map((to) => scope.jump(block, to));
    if (inst.condition === null) return ifTrue;
    const condition = scope.slot(inst.condition);
    return (machine, registers, frame) => {
      const taken =
        requireDefined(machine, registers[condition] as Lane, "the branch's condition") === 1n ? ifTrue : ifFalse;
      taken(machine, registers, frame);
    };
  }
  if (inst instanceof SwitchInst) {
    const condition = scope.slot(inst.condition);
    const otherwise = scope.jump(block, inst.defaultDest);
    const cases = new Map<Lane, Op>(inst.cases.map(({ value, dest }) => [value.zextValue, scope.jump(block, dest)]));
    return (machine, registers, frame) => {
      const value = requireDefined(machine, registers[condition] as Lane, "the switch's condition");
      const taken = cases.get(value) ?? otherwise;
      taken(machine, registers, frame);
    };
  }
  if (inst instanceof IndirectBrInst) {
    const address = scope.slot(inst.address);
    const targets = new Map(inst.successors.map((to) => [BigInt(to.id), scope.jump(block, to)]));
    return (machine, registers, frame) => {
      const pointer = requireDefined(machine, registers[address] as Lane, "the branch's address") as Pointer;
      const taken = targets.get(pointer.address) ?? undefinedBehavior("the address is none of the listed blocks");
      taken(machine, registers, frame);
    };
  }
  if (inst instanceof ReturnInst) {
    const { attributes } = inst.function as IRFunction;
    if (attributes.fn.has("noreturn")) undefinedBehavior("a noreturn function returns");
    const value = inst.returnValue;
    if (value === null) return (machine, _, frame) => machine.leave(frame, NOTHING);
    const slot = scope.slot(value);
    const check = compileCheck([attributeConstraints(attributes.ret)], scope.shapes.of(value.type), "the result");
    return (machine, registers, frame) =>
      machine.leave(frame, check === null ? registers[slot] : check(machine, registers[slot]));
  }
  return inst.opcode === "unreachable" ? undefinedBehavior("unreachable was reached") : unsupported(inst.opcode);
}

function compileInstruction(inst: Instruction, scope: Compiler): Op {
  if (inst instanceof CallBase) return compileCall(inst, scope);
  if (inst instanceof VAArgInst) return compileVAArg(inst, scope);
  if (inst.opcode === "landingpad" || inst.opcode === "resume") return compileExceptional(inst, scope);
  if (inst.isTerminator) return compileTerminator(inst, scope);
  return compileAccess(inst, scope) ?? compileValue(inst, scope);
}

function parametersOf(fn: IRFunction, shapes: Shapes): Parameter[] {
  return fn.args.map(({ type, attributes, ref }) => {
    const shape = shapes.of(type);
    const copied = attributes.get("byval")?.type;
    const copy = copied && {
      size: shapes.layout.getTypeAllocSize(copied),
      alignment: attributes.get("align")?.value ?? shapes.layout.getABITypeAlign(copied),
    };
    const check = compileCheck([attributeConstraints(attributes)], shape, `the argument ${ref}`);
    return { ref, shape, attributes, check, copy: copy ?? null };
  });
}

/** About what V8 needs for a frame with its arrays, and for a register with the bigint or pointer in it. */
const BYTES_PER_FRAME = 320;
const BYTES_PER_LANE = 64;

function frameBytesOf({ slots, shapes }: Compiler): number {
  const lanes = (value: Value): number =>
    value.type.isVector || value.type.isAggregate ? shapes.laneCount(value.type) : 1;
  // A constant is shared by all frames.
  const bytes = (value: Value): number =>
    value instanceof Constant || value.type.isVoid ? 8 : BYTES_PER_LANE * lanes(value);
  return [...slots.keys()].reduce((sum, value) => sum + bytes(value), BYTES_PER_FRAME);
}

function noting(op: Op, note: (doubts: Doubts) => void): Op {
  return (machine, registers, frame) => {
    note(machine.doubts);
    op(machine, registers, frame);
  };
}

export function compileFunction(fn: IRFunction, shapes: Shapes): Code {
  const head = {
    ref: fn.ref,
    type: fn.functionType,
    attributes: fn.attributes,
    convention: conventionOf(fn.callingConv, fn.attributes),
    neverUnwinds: fn.hasFnAttr("nounwind"),
    willReturn: fn.hasFnAttr("willreturn"),
  };
  try {
    if (fn.isDeclaration) unsupported(`${fn.ref}, which has no body`);
    if (fn.hasFnAttr("null_pointer_is_valid")) unsupported("null_pointer_is_valid");
    const compiler = new Compiler(fn, shapes);
    const flushes = mayFlushDenormals(fn.attributes.fn);
    const scopes = declaredScopes(compiler.instructions);
    const markers = bodyMarkers(fn);
    const ops = compiler.instructions.map((inst): Op => {
      let op = orFailing(() => compileInstruction(inst, compiler));
      if (flushes && inst.operands.some(({ type }) => type.isFPOrFPVector))
        op = noting(op, (doubts) => doubts.note("whether subnormal floats are flushed"));
      if (flushes) op = orFailing(() => recordingSubnormals(op, inst, compiler));
      const own = markers.marked.get(inst);
      if (own !== undefined) op = recordingMarkers(op, inst, own, compiler.slots);
      if (inst.metadata.length === 0) return op;
      const promise = unenforcedPromise(inst);
      return withAliasTags(inst, promise === null ? op : noting(op, (doubts) => doubts.allow(promise)), scopes);
    });
    const { instructions, slots, registers, constants, references } = compiler;
    return {
      ...head,
      markers,
      isRelaxed: instructions.some((inst) => isRelaxed(flagsOf(inst))),
      frameBytes: frameBytesOf(compiler),
      parameters: parametersOf(fn, shapes),
      ops,
      instructions,
      slots,
      registers,
      constants,
      references,
      problem: null,
    };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const empty = { parameters: [], ops: [], instructions: [], registers: [], constants: [] };
    const unknown = { markers: null, isRelaxed: false, frameBytes: 0 };
    return { ...head, ...empty, ...unknown, slots: new Map(), references: new Set(), problem: error };
  }
}
