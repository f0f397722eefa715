// Which public class stands for which node.

import type { Node, NodeKind } from "./core/node.js";
import { ExtractValueInst, InsertValueInst } from "./instructions/aggregates.js";
import {
  BinaryOperator,
  CastInst,
  FCmpInst,
  FreezeInst,
  ICmpInst,
  SelectInst,
  UnaryOperator,
} from "./instructions/arithmetic.js";
import { AtomicCmpXchgInst, AtomicRMWInst, FenceInst } from "./instructions/atomics.js";
import { CallBrInst, CallInst, InvokeInst, VAArgInst } from "./instructions/calls.js";
import {
  CatchPadInst,
  CatchReturnInst,
  CatchSwitchInst,
  CleanupPadInst,
  CleanupReturnInst,
  LandingPadInst,
  ResumeInst,
} from "./instructions/exceptions.js";
import { AllocaInst, GetElementPtrInst, LoadInst, StoreInst } from "./instructions/memory.js";
import { perOpcode } from "./instructions/opcodes.js";
import { PHINode } from "./instructions/phi.js";
import { BranchInst, IndirectBrInst, ReturnInst, SwitchInst, UnreachableInst } from "./instructions/terminators.js";
import { ExtractElementInst, InsertElementInst, ShuffleVectorInst } from "./instructions/vectors.js";
import { DbgRecord } from "./metadata/debug-record.js";
import { BasicBlock } from "./values/basic-block.js";
import { InlineAsm, MetadataAsValue } from "./values/call-operands.js";
import {
  ConstantAggregateZero,
  ConstantArray,
  ConstantByte,
  ConstantDataArray,
  ConstantFP,
  ConstantInt,
  ConstantPointerNull,
  ConstantStruct,
  ConstantTokenNone,
  ConstantVector,
  PoisonValue,
  UndefValue,
} from "./values/constants.js";
import { Argument, IRFunction } from "./values/function.js";
import { GlobalAlias, GlobalIFunc } from "./values/global-value.js";
import { GlobalVariable } from "./values/global-variable.js";
import { Module } from "./values/module.js";
import {
  BlockAddress,
  ConstantExpr,
  ConstantPtrAuth,
  DSOLocalEquivalent,
  NoCFIValue,
} from "./values/symbolic-constants.js";

type HandleClass = new (node: Node) => object;

const INSTRUCTIONS = perOpcode<HandleClass>({
  ret: ReturnInst,
  br: BranchInst,
  switch: SwitchInst,
  indirectbr: IndirectBrInst,
  invoke: InvokeInst,
  callbr: CallBrInst,
  resume: ResumeInst,
  unreachable: UnreachableInst,
  cleanupret: CleanupReturnInst,
  catchret: CatchReturnInst,
  catchswitch: CatchSwitchInst,
  unary: UnaryOperator,
  binary: BinaryOperator,
  cast: CastInst,
  cmp: ICmpInst,
  alloca: AllocaInst,
  load: LoadInst,
  store: StoreInst,
  fence: FenceInst,
  cmpxchg: AtomicCmpXchgInst,
  atomicrmw: AtomicRMWInst,
  getelementptr: GetElementPtrInst,
  phi: PHINode,
  select: SelectInst,
  freeze: FreezeInst,
  call: CallInst,
  va_arg: VAArgInst,
  extractelement: ExtractElementInst,
  insertelement: InsertElementInst,
  shufflevector: ShuffleVectorInst,
  extractvalue: ExtractValueInst,
  insertvalue: InsertValueInst,
  landingpad: LandingPadInst,
  pad: CleanupPadInst,
});

const OTHERS: Readonly<Record<Exclude<NodeKind, "instruction">, HandleClass>> = {
  module: Module,
  function: IRFunction,
  variable: GlobalVariable,
  alias: GlobalAlias,
  ifunc: GlobalIFunc,
  argument: Argument,
  block: BasicBlock,
  record: DbgRecord,
  int: ConstantInt,
  fp: ConstantFP,
  byte: ConstantByte,
  null: ConstantPointerNull,
  none: ConstantTokenNone,
  zero: ConstantAggregateZero,
  undef: UndefValue,
  poison: PoisonValue,
  placeholder: PoisonValue,
  aggregate: ConstantArray,
  string: ConstantDataArray,
  splat: ConstantVector,
  expr: ConstantExpr,
  blockaddress: BlockAddress,
  dso_local_equivalent: DSOLocalEquivalent,
  no_cfi: NoCFIValue,
  ptrauth: ConstantPtrAuth,
  asm: InlineAsm,
  metadata: MetadataAsValue,
};

function classOf({ kind, op, type }: Node): HandleClass {
  if (op.name === "fcmp") return FCmpInst;
  if (op.name === "catchpad") return CatchPadInst;
  if (kind === "aggregate" && type.kind === "struct") return ConstantStruct;
  if (kind === "aggregate" && type.kind === "vector") return ConstantVector;
  return kind === "instruction" ? INSTRUCTIONS[op.index] : OTHERS[kind];
}

export function makeHandle(node: Node): object {
  const Handle = classOf(node);
  return new Handle(node);
}
