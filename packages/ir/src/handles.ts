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

/** Each class has a `new` of its own, which V8 can compile to a plain allocation, as it cannot a shared one. */
type Maker = (node: Node) => object;

const INSTRUCTIONS = perOpcode<Maker>({
  ret: (node) => new ReturnInst(node),
  br: (node) => new BranchInst(node),
  switch: (node) => new SwitchInst(node),
  indirectbr: (node) => new IndirectBrInst(node),
  invoke: (node) => new InvokeInst(node),
  callbr: (node) => new CallBrInst(node),
  resume: (node) => new ResumeInst(node),
  unreachable: (node) => new UnreachableInst(node),
  cleanupret: (node) => new CleanupReturnInst(node),
  catchret: (node) => new CatchReturnInst(node),
  catchswitch: (node) => new CatchSwitchInst(node),
  unary: (node) => new UnaryOperator(node),
  binary: (node) => new BinaryOperator(node),
  cast: (node) => new CastInst(node),
  cmp: (node) => (node.op.float ? new FCmpInst(node) : new ICmpInst(node)),
  alloca: (node) => new AllocaInst(node),
  load: (node) => new LoadInst(node),
  store: (node) => new StoreInst(node),
  fence: (node) => new FenceInst(node),
  cmpxchg: (node) => new AtomicCmpXchgInst(node),
  atomicrmw: (node) => new AtomicRMWInst(node),
  getelementptr: (node) => new GetElementPtrInst(node),
  phi: (node) => new PHINode(node),
  select: (node) => new SelectInst(node),
  freeze: (node) => new FreezeInst(node),
  call: (node) => new CallInst(node),
  va_arg: (node) => new VAArgInst(node),
  extractelement: (node) => new ExtractElementInst(node),
  insertelement: (node) => new InsertElementInst(node),
  shufflevector: (node) => new ShuffleVectorInst(node),
  extractvalue: (node) => new ExtractValueInst(node),
  insertvalue: (node) => new InsertValueInst(node),
  landingpad: (node) => new LandingPadInst(node),
  pad: (node) => (node.op.name === "catchpad" ? new CatchPadInst(node) : new CleanupPadInst(node)),
});

const OTHERS: Readonly<Record<Exclude<NodeKind, "instruction">, Maker>> = {
  module: (node) => new Module(node),
  function: (node) => new IRFunction(node),
  variable: (node) => new GlobalVariable(node),
  alias: (node) => new GlobalAlias(node),
  ifunc: (node) => new GlobalIFunc(node),
  argument: (node) => new Argument(node),
  block: (node) => new BasicBlock(node),
  record: (node) => new DbgRecord(node),
  int: (node) => new ConstantInt(node),
  fp: (node) => new ConstantFP(node),
  byte: (node) => new ConstantByte(node),
  null: (node) => new ConstantPointerNull(node),
  none: (node) => new ConstantTokenNone(node),
  zero: (node) => new ConstantAggregateZero(node),
  undef: (node) => new UndefValue(node),
  poison: (node) => new PoisonValue(node),
  placeholder: (node) => new PoisonValue(node),
  aggregate: aggregateHandle,
  string: (node) => new ConstantDataArray(node),
  splat: (node) => new ConstantVector(node),
  expr: (node) => new ConstantExpr(node),
  blockaddress: (node) => new BlockAddress(node),
  dso_local_equivalent: (node) => new DSOLocalEquivalent(node),
  no_cfi: (node) => new NoCFIValue(node),
  ptrauth: (node) => new ConstantPtrAuth(node),
  asm: (node) => new InlineAsm(node),
  metadata: (node) => new MetadataAsValue(node),
};

function aggregateHandle(node: Node): object {
  if (node.type.kind === "struct") return new ConstantStruct(node);
  return node.type.kind === "vector" ? new ConstantVector(node) : new ConstantArray(node);
}

export function makeHandle(node: Node): object {
  return node.kind === "instruction" ? INSTRUCTIONS[node.op.index](node) : OTHERS[node.kind](node);
}
