// Every export is a lasting promise, so each is listed by name.

export {
  type Attempt,
  type BestOfOptions,
  type Choice,
  type Stash,
  TrackerError,
  type Transaction,
  UndoHistory,
  type UndoHistoryOptions,
} from "sandbox-ir/tracker";
export {
  type AllocKind,
  type Attribute,
  type AttributeKind,
  type AttributeLike,
  type AttributeOf,
  type CaptureComponents,
  type DenormalKind,
  type DenormalMode,
  type MemoryEffects,
  type MemoryLocationKind,
  type ModRef,
  memoryEffects,
} from "./attributes/attribute.js";
export { AttributeList } from "./attributes/attribute-list.js";
export { AttributeSet } from "./attributes/attribute-set.js";
export type { BuildOperand } from "./builder/arithmetic.js";
export { IRBuilder } from "./builder/builder.js";
export type { BuilderOptions, BuildOptions } from "./builder/cursor.js";
export type { IntrinsicOptions } from "./builder/intrinsics.js";
export type { MaskedLoadOptions, MaskedStoreOptions, ReduceOptions } from "./builder/vectors.js";
export { Context } from "./context.js";
export type { ValueKind } from "./core/node.js";
export type {
  AtomicOrdering,
  AtomicRMWOperation,
  CodeModel,
  Comdat,
  DbgRecordKind,
  DLLStorage,
  InlineAsmBlock,
  Linkage,
  SanitizerFlag,
  TailKind,
  ThreadLocalMode,
  UnnamedAddr,
  Visibility,
} from "./core/payloads.js";
export { IRError } from "./errors.js";
export type { Container, Entity, Field, IREvent, Listener } from "./events.js";
export { Fold } from "./fold/folder.js";
export type { ScalarOperation, ScalarResult } from "./fold/outcome.js";
export { Scalar } from "./fold/scalar.js";
export { type ChangeRecord, type CheckpointOptions, listChanges, textAtCheckpoint } from "./history/changes.js";
export { checkReverts, RevertError } from "./history/check-reverts.js";
export { ExtractValueInst, InsertValueInst } from "./instructions/aggregates.js";
export {
  BinaryOperator,
  CastInst,
  CmpInst,
  FCmpInst,
  FreezeInst,
  ICmpInst,
  SelectInst,
  UnaryOperator,
} from "./instructions/arithmetic.js";
export {
  AtomicCmpXchgInst,
  AtomicRMWInst,
  type AtomicRMWOptions,
  type CmpXchgOptions,
  FenceInst,
} from "./instructions/atomics.js";
export {
  CallBase,
  CallBrInst,
  CallInst,
  type CallOptions,
  IntrinsicInst,
  InvokeInst,
  type OperandBundle,
  VAArgInst,
} from "./instructions/calls.js";
export {
  CatchPadInst,
  CatchReturnInst,
  CatchSwitchInst,
  CleanupPadInst,
  CleanupReturnInst,
  FuncletPadInst,
  LandingPadInst,
  ResumeInst,
} from "./instructions/exceptions.js";
export type { FastMathFlag, IRFlag } from "./instructions/flags.js";
export { type GEPStep, gepSteps } from "./instructions/gep-offset.js";
export { Instruction } from "./instructions/instruction.js";
export {
  type AccessOptions,
  AllocaInst,
  type AllocaOptions,
  GetElementPtrInst,
  LoadInst,
  MemoryAccessInst,
  StoreInst,
} from "./instructions/memory.js";
export type { BinaryOpcode, CastOpcode, Opcode } from "./instructions/opcodes.js";
export { identityOf, operationFacts } from "./instructions/operation-queries.js";
export type { OperationFacts } from "./instructions/operations.js";
export { PHINode } from "./instructions/phi.js";
export type { CreateOptions, InsertPosition } from "./instructions/position.js";
export { FloatPredicate, IntPredicate, type Predicate } from "./instructions/predicates.js";
export { ShuffleMask } from "./instructions/shuffle-mask.js";
export {
  BranchInst,
  IndirectBrInst,
  ReturnInst,
  type SwitchCase,
  SwitchInst,
  UnreachableInst,
} from "./instructions/terminators.js";
export { ExtractElementInst, InsertElementInst, ShuffleVectorInst } from "./instructions/vectors.js";
export { Pattern } from "./match/pattern.js";
export { m, type Operand } from "./match/patterns.js";
export { type Visitor, visit } from "./match/visitor.js";
export { DbgRecord } from "./metadata/debug-record.js";
export type { DIKind } from "./metadata/di-schema.js";
export {
  type Attachment,
  type DIFieldValue,
  MDNode,
  type MDNodeKind,
  MDString,
  type Metadata,
  ValueAsMetadata,
} from "./metadata/metadata.js";
export { type Diagnostic, formatDiagnostic, ParseError, VersionError } from "./text/diagnostic.js";
export { fingerprintOf, StablePrinter } from "./text/function-text.js";
export {
  type ParseOptions,
  type PrintOptions,
  parseConstant,
  parseModule,
  parseType,
  printModule,
} from "./text/index.js";
export type { SourceLocation } from "./text/source-text.js";
export { type CloneBlocksOptions, type CloneFunctionOptions, cloneBlocks, cloneFunction } from "./transform/clone.js";
export type { ValueMap } from "./transform/cloner.js";
export {
  mergeBlockIntoPredecessor,
  removePredecessor,
  replaceTerminator,
  splitEdge,
} from "./transform/control-flow.js";
export { deleteBody, eraseTogether, replaceGlobal } from "./transform/erase.js";
export { type ExtractOptions, extract } from "./transform/extract.js";
export { DataLayout, type StructLayout } from "./types/data-layout.js";
export {
  ArrayType,
  ByteType,
  FixedVectorType,
  FunctionType,
  IntegerType,
  PointerType,
  ScalableVectorType,
  VectorType,
} from "./types/derived-types.js";
export type { FloatFormat } from "./types/float-format.js";
export { StructType } from "./types/struct-type.js";
export { TargetExtType } from "./types/target-type.js";
export { Type, type TypeKind } from "./types/type.js";
export { BasicBlock, type BlockOptions } from "./values/basic-block.js";
export { InlineAsm, type InlineAsmOptions, MetadataAsValue } from "./values/call-operands.js";
export {
  Constant,
  ConstantAggregate,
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
export { Argument, IRFunction } from "./values/function.js";
export {
  GlobalAlias,
  GlobalIFunc,
  GlobalObject,
  type GlobalOptions,
  GlobalValue,
} from "./values/global-value.js";
export { GlobalVariable, type GlobalVariableOptions } from "./values/global-variable.js";
export { type HostValue, toConstant } from "./values/host-values.js";
export { Module } from "./values/module.js";
export {
  BlockAddress,
  ConstantExpr,
  ConstantPtrAuth,
  DSOLocalEquivalent,
  NoCFIValue,
} from "./values/symbolic-constants.js";
export { Use, User, Value } from "./values/value.js";
export { type Problem, verifyFunction, verifyModule } from "./verify/index.js";
export { LLVM_VERSIONS, type LLVMVersion } from "./versions/version.js";
