// Encodes one function, with its loops unrolled: its result, its stores, and when it has undefined behaviour.

import {
  AllocaInst,
  type BasicBlock,
  BranchInst,
  CallInst,
  type CastOpcode,
  Constant,
  ConstantAggregate,
  ConstantExpr,
  ConstantInt,
  GetElementPtrInst,
  GlobalValue,
  type Instruction,
  type IRFunction,
  LoadInst,
  MemoryAccessInst,
  PHINode,
  ReturnInst,
  type StoreInst,
  SwitchInst,
  type Type,
  type Value,
} from "sandbox-ir";
import { loopInfo } from "#analysis";
import { type Address, indexSteps } from "../interpreter/addresses.js";
import { ALIAS_KINDS } from "../interpreter/alias-tags.js";
import { plainValue } from "../interpreter/constants.js";
import { attributeConstraints, type Constraints, metadataConstraints } from "../interpreter/constraints.js";
import { flagsOf } from "../interpreter/fast-math.js";
import { baseName } from "../interpreter/intrinsics.js";
import { unenforcedPromise } from "../interpreter/markers.js";
import type { Program } from "../interpreter/program.js";
import type { Shapes } from "../interpreter/shape.js";
import { lanesOf, unsupported } from "../interpreter/values.js";
import { MASKED_ACCESSES } from "../interpreter/vector-intrinsics.js";
import { mayAccess } from "../judging/callee-effects.js";
import { Floats } from "./floats.js";
import { SymbolicMemory } from "./memory.js";
import { laneOf, Operations } from "./operations.js";
import type { Regions } from "./regions.js";
import {
  bv,
  FALSE,
  poisonOf,
  type Side,
  type Symbolic,
  type SymbolicValue,
  type Term,
  type Terms,
  TRUE,
} from "./terms.js";
import { type LoopBounds, unrolled } from "./unrolling.js";
import { laneIntrinsic, type MaskingSide, maskedAccess } from "./vectors.js";

/** The most bytes of a `memcpy` or `memset`, each of which is a term. */
const MAX_BYTES = 256;

/** An edge that may be taken, with the values that it gives the phis at its end. */
interface Edge {
  readonly when: Term;
  readonly values: ReadonlyMap<Instruction, SymbolicValue>;
}

export class Encoder implements MaskingSide {
  readonly memory: SymbolicMemory;
  result: SymbolicValue;
  /** When it ends in `llvm.trap`. */
  traps: Term = FALSE;
  /** When a loop runs more often than it was unrolled. */
  overruns: Term = FALSE;
  private readonly undefinedWhen: Term[] = [];
  private readonly shapes: Shapes;
  private readonly operations: Operations;
  private readonly values = new Map<Value, SymbolicValue>();
  /** For each block, the edges into its next visit. */
  private readonly edges = new Map<BasicBlock, Edge[]>();
  private reached: Term = TRUE;

  constructor(
    readonly terms: Terms,
    readonly isSource: boolean,
    private readonly fn: IRFunction,
    private readonly program: Program,
    private readonly regions: Regions,
    readonly choose: Side["choose"],
    readonly unspecified: Side["unspecified"],
  ) {
    this.shapes = program.shapes;
    this.memory = new SymbolicMemory(this, regions, fn, this.shapes.layout.isBigEndian, () => this.reached);
    this.operations = new Operations(this, this.shapes, regions);
    this.result = poisonOf(this.shapes.of(fn.returnType));
  }

  get isUndefined(): Term {
    return this.terms.or(...this.undefinedWhen);
  }

  undefinedIf(condition: Term): void {
    this.undefinedWhen.push(this.terms.and(this.reached, condition));
  }

  onlyIf(condition: Term, encode: () => void): void {
    const { reached } = this;
    this.reached = this.terms.and(reached, condition);
    encode();
    this.reached = reached;
  }

  encode(args: readonly SymbolicValue[], bounds: LoopBounds): void {
    const t = this.terms;
    for (const [i, arg] of this.fn.args.entries())
      this.values.set(arg, this.constrained(args[i], arg.type, [attributeConstraints(arg.attributes)]));
    for (const visit of unrolled(this.fn, bounds)) {
      const block = "block" in visit ? visit.block : visit.lastOf.header;
      const edges = this.edges.get(block) ?? [];
      this.edges.delete(block);
      this.reached = block.isEntryBlock ? TRUE : t.or(...edges.map(({ when }) => when));
      if ("lastOf" in visit) this.overruns = t.or(this.overruns, this.reached);
      else {
        for (const inst of block) {
          if (inst.isTerminator) this.terminator(inst);
          else this.define(inst, inst instanceof PHINode ? this.merged(inst, edges) : this.instruction(inst));
        }
      }
    }
  }

  /** After a loop, an instruction has its value from the last iteration that ran it. */
  private define(inst: Instruction, value: SymbolicValue): void {
    const earlier = this.values.get(inst);
    const loop = earlier && loopInfo(this.fn).loopFor(inst.parent as BasicBlock);
    const isLiveOut = loop && inst.users.some((user) => !loop.contains((user as Instruction).parent as BasicBlock));
    this.values.set(
      inst,
      isLiveOut ? value.map((lane, i) => this.terms.select(this.reached, lane, earlier[i])) : value,
    );
  }

  private merged(phi: PHINode, edges: readonly Edge[]): SymbolicValue {
    let merged = poisonOf(this.shapes.of(phi.type));
    for (const { when, values } of edges)
      merged = (values.get(phi) as SymbolicValue).map((lane, i) => this.terms.select(when, lane, merged[i]));
    return this.operations.passed(phi, merged);
  }

  private value(value: Value): SymbolicValue {
    const { shapes } = this;
    for (const { type } of shapes.of(value.type).lanes)
      if (type.isPointer && type !== type.context.ptr) unsupported("address spaces");
    if (!(value instanceof Constant)) return this.values.get(value) ?? unsupported(`the operand ${value}`);
    const plain = plainValue(value, shapes);
    if (plain !== null) {
      const { lanes } = shapes.of(value.type);
      return lanesOf(plain).map((lane, i) =>
        lane === "undef"
          ? this.memory.undef(lanes[i].bits)
          : { bits: bv(typeof lane === "bigint" ? lane : 0, lanes[i].bits), poison: lane === "poison" ? TRUE : FALSE },
      );
    }
    if (value instanceof GlobalValue) return [this.regions.global(this.program.symbol(value))];
    if (value instanceof ConstantAggregate) return value.elements.flatMap((element) => this.value(element));
    if (!(value instanceof ConstantExpr)) unsupported(`the constant ${value}`);
    const { opcode, flags, operands, type, sourceElementType } = value;
    if (value.inRange !== null) unsupported("inrange");
    if (sourceElementType !== null) return this.address(value);
    if (opcode.includes("element") || opcode === "shufflevector") unsupported(`a constant ${opcode} of an address`);
    const [a, b] = operands.map((operand) => this.value(operand));
    if (b !== undefined)
      return a.map((lane, i) => this.operations.binary(opcode, flags, shapes.lane(type), lane, b[i]));
    return this.operations.cast(opcode as CastOpcode, flags, shapes.of(operands[0].type), shapes.of(type), a);
  }

  /** The bits of a scalar that must not be poison. */
  private defined(value: Value): Term {
    const [{ bits, poison }] = this.value(value);
    this.undefinedIf(poison);
    return bits;
  }

  private constrained(value: SymbolicValue, type: Type, all: readonly Constraints[]): SymbolicValue {
    const { terms: t, regions } = this;
    return this.shapes.of(type).lanes.map((laneType, i) => {
      const { bits } = laneType;
      let lane = value[i];
      const isNull = t.eq(lane.bits, bv(0, bits));
      for (const { ranges, nonnull, align, nofpclass } of all) {
        const within = ranges?.map(([from, to]) =>
          t.op("bvult", t.op("bvsub", lane.bits, bv(from, bits)), bv(to - from, bits)),
        );
        if (within !== undefined) lane = t.poisonIf(lane, t.not(t.or(...within)));
        if (nonnull) lane = t.poisonIf(lane, isNull);
        if (align > 1) lane = t.poisonIf(lane, t.not(regions.isAligned(lane.bits, align)));
        if (nofpclass !== 0) lane = t.poisonIf(lane, new Floats(this, laneType).inClasses(lane, bv(nofpclass, 10)));
      }
      const covers = (size: number): Term =>
        regions.holds(lane, (region) => t.and(region.alive, regions.contains(region, lane.bits, size)));
      for (const { dereferenceable, dereferenceableOrNull } of all) {
        if (dereferenceable > 0) this.undefinedIf(t.not(covers(dereferenceable)));
        if (dereferenceableOrNull > 0) this.undefinedIf(t.not(t.or(isNull, covers(dereferenceableOrNull))));
      }
      if (!all.some((each) => each.noundef || each.dereferenceable + each.dereferenceableOrNull > 0)) return lane;
      this.undefinedIf(lane.poison);
      return { ...lane, poison: FALSE };
    });
  }

  private address(gep: Address): SymbolicValue {
    const { operands, type, flags } = gep;
    if (this.shapes.layout.getIndexSizeInBits() !== this.regions.bits)
      unsupported("pointers that are wider than their index");
    const steps = indexSteps(gep, this.shapes);
    const values = operands.map((operand) => this.value(operand));
    return this.shapes.of(type).lanes.map((_, i) => {
      const lanes = values.map((value) => laneOf(value, i));
      return this.memory.address(lanes[0], steps, lanes, flags);
    });
  }

  private instruction(inst: Instruction): SymbolicValue {
    const { shapes } = this;
    if (!this.isSource) {
      const kind = [...ALIAS_KINDS, "invariant.load"].find((each) => inst.getMetadata(each) !== null);
      const promise = kind === undefined ? unenforcedPromise(inst) : `!${kind}`;
      if (promise !== null) unsupported(`${promise} in the target`);
    }
    if (inst instanceof GetElementPtrInst) return this.address(inst);
    if (inst instanceof AllocaInst) {
      const { arraySize, allocatedType, alignment } = inst;
      if (!(arraySize instanceof ConstantInt) || allocatedType.isScalable) unsupported("an alloca of variable size");
      return [
        this.regions.local(Number(arraySize.zextValue) * shapes.layout.getTypeAllocSize(allocatedType), alignment),
      ];
    }
    if (inst instanceof CallInst) return this.call(inst);
    if (!(inst instanceof MemoryAccessInst))
      return this.operations.instruction(
        inst,
        inst.operands.map((operand) => this.value(operand)),
      );
    if (!inst.isSimple) unsupported("volatile and atomic accesses");
    const [pointer] = this.value(inst.pointerOperand);
    const shape = shapes.of(inst.accessType);
    if (inst instanceof LoadInst)
      return this.constrained(this.memory.load(pointer, shape, inst.alignment), inst.type, [metadataConstraints(inst)]);
    this.memory.store(pointer, shape, this.value((inst as StoreInst).valueOperand), inst.alignment);
    return [];
  }

  private call(call: CallInst): SymbolicValue {
    const { terms: t, shapes, memory } = this;
    const callee = call.calledFunction;
    if (!callee?.isIntrinsic) unsupported("calls");
    if (call.bundles.length > 0) unsupported("operand bundles");
    if ((call.attributes.fn.has("noreturn") && callee.name !== "llvm.trap") || call.attributes.fn.has("memory"))
      unsupported("a call's own attributes");
    const name = baseName(callee);
    const args = call.args.map((arg, i) =>
      this.constrained(
        this.value(arg),
        arg.type,
        [call.attributes.param(i), callee.attributes.param(i)].map(attributeConstraints),
      ),
    );
    const isTail = call.tailKind === "tail" || call.tailKind === "musttail";
    if (isTail && args.flat().some((lane) => this.regions.mayBeLocal(lane)))
      unsupported("a tail call that is given a slot");
    const masked = MASKED_ACCESSES.get(name);
    let result: SymbolicValue = [];
    if (name === "assume") this.undefinedIf(t.or(args[0][0].poison, t.not(t.isSet(args[0][0].bits))));
    else if (masked !== undefined) result = maskedAccess(this, masked, call, args, shapes);
    else if (name === "trap") {
      if (this.fn.hasFnAttr("willreturn") || call.hasFnAttr("willreturn")) this.undefinedIf(TRUE);
      else if (!this.isSource && !mayAccess(this.fn.attributes.fn, "inaccessiblemem", "write"))
        unsupported("a trap that the target's memory attribute rules out");
      this.traps = t.or(this.traps, this.reached);
      this.reached = FALSE;
    } else if (name === "expect") result = args[0];
    else if (name === "memcpy" || name === "memmove" || name === "memset") {
      const [, , length, isVolatile] = call.args;
      if (!(length instanceof ConstantInt) || length.zextValue > MAX_BYTES || !(isVolatile as Constant).isNullValue)
        unsupported(`llvm.${name} that is volatile, or not of a small constant size`);
      const [[to], [from]] = args;
      const size = Number(length.zextValue);
      if (name === "memcpy") this.undefinedIf(t.and(memory.overlap(to, size, from, size), t.ne(to.bits, from.bits)));
      memory.write(to, name === "memset" ? new Array<Symbolic>(size).fill(from) : memory.read(from, size, 1), 1);
    } else
      result =
        laneIntrinsic(this, name, call, args, shapes) ??
        this.operations.intrinsic(
          name,
          flagsOf(call),
          call.args.map(({ type }) => shapes.of(type)),
          shapes.of(call.type),
          args,
        );
    const promises = [
      attributeConstraints(call.attributes.ret),
      attributeConstraints(callee.attributes.ret),
      metadataConstraints(call),
    ];
    return this.constrained(result, call.type, promises);
  }

  private terminator(inst: Instruction): void {
    const { terms: t, fn } = this;
    const from = inst.parent as BasicBlock;
    const promise = this.isSource ? null : unenforcedPromise(inst);
    if (promise !== null) unsupported(`${promise} in the target`);
    const go = (to: BasicBlock, when: Term): void => {
      const values = new Map(to.phis.map((phi) => [phi, this.value(phi.getIncomingValueForBlock(from) as Value)]));
      this.edges.set(to, [...(this.edges.get(to) ?? []), { when: t.and(this.reached, when), values }]);
    };
    if (inst instanceof BranchInst) {
      const holds = inst.condition === null ? TRUE : t.isSet(this.defined(inst.condition));
      for (const [i, to] of inst.successors.entries()) go(to, i === 0 ? holds : t.not(holds));
    } else if (inst instanceof SwitchInst) {
      const value = this.defined(inst.condition);
      const matches = inst.cases.map((each) => t.eq(value, bv(each.value.zextValue, each.value.bitWidth)));
      for (const [i, { dest }] of inst.cases.entries()) go(dest, matches[i]);
      go(inst.defaultDest, t.not(t.or(...matches)));
    } else if (inst instanceof ReturnInst && !fn.hasFnAttr("noreturn")) {
      const given = inst.returnValue === null ? [] : this.value(inst.returnValue);
      if (given.some((lane) => this.regions.mayBeLocal(lane))) unsupported("the address of an alloca");
      const value = this.constrained(given, fn.returnType, [attributeConstraints(fn.attributes.ret)]);
      this.result = value.map((lane, i) => t.select(this.reached, lane, this.result[i]));
    } else if (inst instanceof ReturnInst || inst.opcode === "unreachable") this.undefinedIf(TRUE);
    else unsupported(inst.opcode);
  }
}
