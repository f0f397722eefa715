import { isCall } from "../core/payloads.js";
import type { ExtractValueInst, InsertValueInst } from "../instructions/aggregates.js";
import type {
  BinaryOperator,
  CastInst,
  CmpInst,
  FCmpInst,
  FreezeInst,
  ICmpInst,
  SelectInst,
  UnaryOperator,
} from "../instructions/arithmetic.js";
import type { AtomicCmpXchgInst, AtomicRMWInst, FenceInst } from "../instructions/atomics.js";
import type { CallBase, CallBrInst, CallInst, InvokeInst, VAArgInst } from "../instructions/calls.js";
import type {
  CatchPadInst,
  CatchReturnInst,
  CatchSwitchInst,
  CleanupPadInst,
  CleanupReturnInst,
  LandingPadInst,
  ResumeInst,
} from "../instructions/exceptions.js";
import type { Instruction } from "../instructions/instruction.js";
import type { AllocaInst, GetElementPtrInst, LoadInst, StoreInst } from "../instructions/memory.js";
import type { BinaryOpcode, CastOpcode } from "../instructions/opcodes.js";
import type { PHINode } from "../instructions/phi.js";
import type {
  BranchInst,
  IndirectBrInst,
  ReturnInst,
  SwitchInst,
  UnreachableInst,
} from "../instructions/terminators.js";
import type { ExtractElementInst, InsertElementInst, ShuffleVectorInst } from "../instructions/vectors.js";
import type { BasicBlock } from "../values/basic-block.js";
import { fail, nodeOf } from "../values/checks.js";
import type { IRFunction } from "../values/function.js";
import type { Module } from "../values/module.js";

interface Classes extends Record<BinaryOpcode | "binary", BinaryOperator>, Record<CastOpcode | "cast", CastInst> {
  ret: ReturnInst;
  br: BranchInst;
  switch: SwitchInst;
  indirectbr: IndirectBrInst;
  invoke: InvokeInst;
  callbr: CallBrInst;
  resume: ResumeInst;
  unreachable: UnreachableInst;
  cleanupret: CleanupReturnInst;
  catchret: CatchReturnInst;
  catchswitch: CatchSwitchInst;
  fneg: UnaryOperator;
  alloca: AllocaInst;
  load: LoadInst;
  store: StoreInst;
  fence: FenceInst;
  cmpxchg: AtomicCmpXchgInst;
  atomicrmw: AtomicRMWInst;
  getelementptr: GetElementPtrInst;
  extractelement: ExtractElementInst;
  insertelement: InsertElementInst;
  shufflevector: ShuffleVectorInst;
  extractvalue: ExtractValueInst;
  insertvalue: InsertValueInst;
  icmp: ICmpInst;
  fcmp: FCmpInst;
  phi: PHINode;
  select: SelectInst;
  freeze: FreezeInst;
  call: CallInst;
  va_arg: VAArgInst;
  landingpad: LandingPadInst;
  catchpad: CatchPadInst;
  cleanuppad: CleanupPadInst;
  cmp: CmpInst;
  callBase: CallBase;
  terminator: Instruction;
  instruction: Instruction;
  block: BasicBlock;
  function: IRFunction;
}

/**
 * Handlers by opcode. An instruction goes to the most specific one that there is: its opcode's, then
 * `binary`, `cast`, `cmp` or `callBase`, then `terminator`, then `instruction`.
 */
export type Visitor = { readonly [Key in keyof Classes]?: (value: Classes[Key]) => void };

/** Walks in layout order, parents first. A handler may erase or replace what it is given. */
export function visit(root: Module | IRFunction | BasicBlock | Instruction, visitor: Visitor): void {
  const node = nodeOf(root);
  const visitAll = (children: Iterable<IRFunction | BasicBlock | Instruction>): void => {
    for (const child of children) if (!child.isErased) visit(child, visitor);
  };
  if (node.kind === "module") visitAll((root as Module).functions);
  else if (node.kind === "function") {
    visitor.function?.(root as IRFunction);
    visitAll(root as IRFunction);
  } else if (node.kind === "block") {
    visitor.block?.(root as BasicBlock);
    visitAll(root as BasicBlock);
  } else if (node.kind === "instruction") {
    const handlers = visitor as Readonly<Record<string, ((inst: Instruction) => void) | undefined>>;
    const { name, format, terminator } = node.op;
    const family = handlers[isCall(node) ? "callBase" : format];
    const handler = handlers[name] ?? family ?? (terminator ? visitor.terminator : undefined) ?? visitor.instruction;
    handler?.call(visitor, root as Instruction);
  } else fail(`expected a module, function, block or instruction to visit, but got a ${node.kind}`);
}
