import type { AtomicOrdering, AtomicRMWOperation } from "../core/payloads.js";
import { ExtractValueInst, InsertValueInst } from "../instructions/aggregates.js";
import { AtomicCmpXchgInst, AtomicRMWInst, type CmpXchgOptions, FenceInst } from "../instructions/atomics.js";
import { CallInst, type CallOptions, InvokeInst, VAArgInst } from "../instructions/calls.js";
import { LandingPadInst, ResumeInst } from "../instructions/exceptions.js";
import {
  type AccessOptions,
  AllocaInst,
  type AllocaOptions,
  GetElementPtrInst,
  LoadInst,
  StoreInst,
} from "../instructions/memory.js";
import { PHINode } from "../instructions/phi.js";
import type { CreateOptions } from "../instructions/position.js";
import { BranchInst, IndirectBrInst, ReturnInst, SwitchInst, UnreachableInst } from "../instructions/terminators.js";
import { ExtractElementInst, InsertElementInst, ShuffleVectorInst } from "../instructions/vectors.js";
import { elementType } from "../types/elements.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import { nodeOf } from "../values/checks.js";
import { type Constant, ConstantInt, PoisonValue } from "../values/constants.js";
import { IRFunction } from "../values/function.js";
import type { Value } from "../values/value.js";
import { ArithmeticBuilder, alike, type BuildOperand, typed } from "./arithmetic.js";
import type { BuildOptions } from "./cursor.js";

function typedArgs(callee: Value, args: readonly BuildOperand[], { functionType }: CallOptions): Value[] {
  const params = (functionType ?? (callee instanceof IRFunction ? callee.functionType : null))?.params;
  return args.map((arg, i) => typed(arg, params?.[i]));
}

/** The part of a builder that makes the other instructions. Those of funclets, and `callbr`, go through `insert`. */
export class InstructionBuilder extends ArithmeticBuilder {
  alloca(type: Type, options: BuildOptions<AllocaOptions> = ""): AllocaInst {
    return AllocaInst.create(type, this.place(options));
  }

  load(type: Type, pointer: Value, options: BuildOptions<AccessOptions> = ""): LoadInst {
    return LoadInst.create(type, pointer, this.place(options));
  }

  store(value: Value, pointer: Value, options: BuildOptions<AccessOptions> = ""): StoreInst {
    return StoreInst.create(value, pointer, this.place(options));
  }

  /** A number becomes an i32 where it picks a field of a struct, and the pointer's index type elsewhere. */
  gep(sourceType: Type, pointer: Value, indices: readonly BuildOperand[], options: BuildOptions = ""): Value {
    const placed = this.place(options);
    const { type } = nodeOf(pointer);
    const indexType = type.isPtrOrPtrVector ? this.module.dataLayout.getIndexType(type) : this.context.i64;
    let outer: Type | undefined;
    const values = indices.map((index, i) => {
      const value = typed(index, outer?.kind === "struct" ? this.context.i32 : indexType);
      outer =
        i === 0 ? sourceType : outer && elementType(outer, value instanceof ConstantInt ? Number(value.zextValue) : 0);
      return value;
    });
    return GetElementPtrInst.create(sourceType, pointer, values, placed);
  }

  /** The address of a field, as an `inbounds nuw` GEP. */
  structGep(type: Type, pointer: Value, field: number, name = ""): Value {
    return this.gep(type, pointer, [ConstantInt.get(this.context.i32, 0), field], { name, flags: ["inbounds", "nuw"] });
  }

  fence(ordering: AtomicOrdering, syncScope = ""): FenceInst {
    return FenceInst.create(this.context, ordering, { ...this.place(""), syncScope });
  }

  atomicRMW(
    operation: AtomicRMWOperation,
    pointer: Value,
    value: Value,
    options: BuildOptions<AccessOptions> = "",
  ): AtomicRMWInst {
    return AtomicRMWInst.create(operation, pointer, value, this.place(options));
  }

  cmpxchg(
    pointer: Value,
    expected: BuildOperand,
    desired: BuildOperand,
    options: BuildOptions<CmpXchgOptions> = "",
  ): AtomicCmpXchgInst {
    return AtomicCmpXchgInst.create(pointer, ...alike(expected, desired), this.place(options));
  }

  extractElement(vector: Value, index: BuildOperand, options: BuildOptions = ""): Value {
    return ExtractElementInst.create(vector, typed(index, this.context.i64), this.place(options));
  }

  insertElement(vector: Value, element: BuildOperand, index: BuildOperand, options: BuildOptions = ""): Value {
    const lane = typed(element, nodeOf(vector).type.scalarType);
    return InsertElementInst.create(vector, lane, typed(index, this.context.i64), this.place(options));
  }

  /** A second vector of null is poison. */
  shuffleVector(first: Value, second: Value | null, mask: readonly number[], options: BuildOptions = ""): Value {
    return ShuffleVectorInst.create(first, second ?? PoisonValue.get(nodeOf(first).type), mask, this.place(options));
  }

  extractValue(aggregate: Value, indices: readonly number[], options: BuildOptions = ""): Value {
    return ExtractValueInst.create(aggregate, indices, this.place(options));
  }

  insertValue(aggregate: Value, value: BuildOperand, indices: readonly number[], options: BuildOptions = ""): Value {
    const type = ExtractValueInst.getIndexedType(nodeOf(aggregate).type, [indices].flat());
    return InsertValueInst.create(aggregate, typed(value, type ?? this.context.i64), indices, this.place(options));
  }

  phi(
    type: Type,
    incoming: readonly (readonly [BuildOperand, BasicBlock])[] = [],
    options: BuildOptions = "",
  ): PHINode {
    const entries = incoming.map(([value, block]) => [typed(value, type), block] as const);
    return PHINode.create(type, entries, { ...this.place(options), fold: undefined });
  }

  call(callee: Value, args: readonly BuildOperand[] = [], options: BuildOptions<CallOptions> = ""): CallInst {
    const placed = this.place(options);
    return CallInst.create(callee, typedArgs(callee, args, placed), { ...placed, fold: undefined });
  }

  invoke(
    callee: Value,
    args: readonly BuildOperand[],
    normalDest: BasicBlock,
    unwindDest: BasicBlock,
    options: BuildOptions<CallOptions> = "",
  ): InvokeInst {
    const placed = this.place(options);
    return InvokeInst.create(callee, typedArgs(callee, args, placed), normalDest, unwindDest, placed);
  }

  vaArg(list: Value, type: Type, options: BuildOptions = ""): VAArgInst {
    return VAArgInst.create(list, type, this.place(options));
  }

  landingPad(
    type: Type,
    clauses: readonly Constant[],
    options: BuildOptions<CreateOptions & { cleanup?: boolean }> = "",
  ): LandingPadInst {
    return LandingPadInst.create(type, clauses, this.place(options));
  }

  resume(exception: Value): ResumeInst {
    return ResumeInst.create(exception, this.place(""));
  }

  /** Without a value, `ret void`. */
  ret(value?: BuildOperand): ReturnInst {
    if (value === undefined) return ReturnInst.createVoid(this.context, this.place(""));
    return ReturnInst.create(typed(value, this.block.parent?.returnType), this.place(""));
  }

  br(destination: BasicBlock): BranchInst {
    return BranchInst.create(destination, this.place(""));
  }

  condBr(condition: BuildOperand, ifTrue: BasicBlock, ifFalse: BasicBlock): BranchInst {
    return BranchInst.createConditional(typed(condition, this.context.i1), ifTrue, ifFalse, this.place(""));
  }

  switch(
    value: Value,
    defaultDest: BasicBlock,
    cases: readonly (readonly [BuildOperand, BasicBlock])[] = [],
  ): SwitchInst {
    const { type } = nodeOf(value);
    const typedCases = cases.map(([key, dest]) => ({ value: typed(key, type) as ConstantInt, dest }));
    return SwitchInst.create(value, defaultDest, typedCases, this.place(""));
  }

  indirectBr(address: Value, destinations: readonly BasicBlock[]): IndirectBrInst {
    return IndirectBrInst.create(address, destinations, this.place(""));
  }

  unreachable(): UnreachableInst {
    return UnreachableInst.create(this.context, this.place(""));
  }
}
