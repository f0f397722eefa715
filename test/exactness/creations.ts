// The edits that are not methods of what they change: creation, the transforms and the builder.

import * as ir from "sandbox-ir";
import { type Edit, signature } from "./edits.js";
import type { Picker } from "./picker.js";

const int = (p: Picker): ir.Value => p.value(p.context.i32);
const bit = (p: Picker): ir.Value => p.value(p.context.i1);
const float = (p: Picker): ir.Value => p.value(p.context.float);
const pointer = (p: Picker): ir.Value => p.value(p.context.ptr);
const token = (p: Picker): ir.Value => p.value(p.context.token);
const vector = (p: Picker): ir.Value => p.value(ir.VectorType.get(p.context.i32, 2));
const pair = (p: Picker): ir.Value => p.value(ir.StructType.get(p.context, [p.context.ptr, p.context.i32]));
const blocks = (p: Picker): ir.BasicBlock[] => p.some(2, () => p.block());
const expression = (p: Picker): ir.MDNode => ir.MDNode.getExpression(p.context);
const call = (p: Picker): unknown[] => {
  const callee = p.a(ir.IRFunction);
  return [callee, callee.functionType.params.map((type) => p.value(type))];
};

/** The arguments of each static `create…` method, and of each transform. */
const CALLS: Readonly<Record<string, (p: Picker) => unknown[]>> = {
  "UnaryOperator.create": (p) => ["fneg", float(p), p.options()],
  "BinaryOperator.create": (p) => [p.of(["add", "udiv", "or"]), int(p), int(p), p.options()],
  "CastInst.create": (p) => ["zext", int(p), p.context.i64, p.options()],
  "CmpInst.create": (p) => ["eq", pointer(p), pointer(p), p.options()],
  "ICmpInst.create": (p) => ["slt", int(p), int(p), p.options()],
  "FCmpInst.create": (p) => ["olt", float(p), float(p), p.options()],
  "SelectInst.create": (p) => [bit(p), int(p), int(p), p.options()],
  "FreezeInst.create": (p) => [p.value(), p.options()],
  "ExtractValueInst.create": (p) => [pair(p), [1], p.options()],
  "InsertValueInst.create": (p) => [pair(p), int(p), [1], p.options()],
  "ExtractElementInst.create": (p) => [vector(p), int(p), p.options()],
  "InsertElementInst.create": (p) => [vector(p), int(p), int(p), p.options()],
  "ShuffleVectorInst.create": (p) => [vector(p), vector(p), [3, 0], p.options()],
  "AllocaInst.create": (p) => [p.type(), p.options()],
  "LoadInst.create": (p) => [p.type(), pointer(p), p.options()],
  "StoreInst.create": (p) => [p.value(), pointer(p), p.maybePosition()],
  "GetElementPtrInst.create": (p) => [p.type(), pointer(p), [int(p)], p.options()],
  "FenceInst.create": (p) => [p.context, "acquire", p.maybePosition()],
  "AtomicRMWInst.create": (p) => ["add", pointer(p), int(p), p.options()],
  "AtomicCmpXchgInst.create": (p) => [pointer(p), int(p), int(p), p.options()],
  "VAArgInst.create": (p) => [pointer(p), p.type(), p.options()],
  "PHINode.create": (p) => [p.context.i32, blocks(p).map((block) => [int(p), block]), p.options()],
  "CallInst.create": (p) => [...call(p), p.maybePosition()],
  "InvokeInst.create": (p) => [...call(p), p.block(), p.block(), p.maybePosition()],
  "CallBrInst.create": (p) => [...call(p), p.block(), blocks(p), p.maybePosition()],
  "ReturnInst.create": (p) => [int(p), p.maybePosition()],
  "ReturnInst.createVoid": (p) => [p.context, p.maybePosition()],
  "UnreachableInst.create": (p) => [p.context, p.maybePosition()],
  "BranchInst.create": (p) => [p.block(), p.maybePosition()],
  "BranchInst.createConditional": (p) => [bit(p), p.block(), p.block(), p.maybePosition()],
  "SwitchInst.create": (p) => [int(p), p.block(), [], p.maybePosition()],
  "IndirectBrInst.create": (p) => [pointer(p), blocks(p), p.maybePosition()],
  "LandingPadInst.create": (p) => [pair(p).type, [p.constant()], p.options()],
  "ResumeInst.create": (p) => [pair(p), p.maybePosition()],
  "CatchSwitchInst.create": (p) => [token(p), p.orNull(() => p.block()), [p.block()], p.options()],
  "CatchPadInst.create": (p) => [p.a(ir.CatchSwitchInst), [int(p)], p.options()],
  "CleanupPadInst.create": (p) => [token(p), [int(p)], p.options()],
  "CatchReturnInst.create": (p) => [p.a(ir.CatchPadInst), p.block(), p.maybePosition()],
  "CleanupReturnInst.create": (p) => [p.a(ir.CleanupPadInst), p.orNull(() => p.block()), p.maybePosition()],

  "DbgRecord.create": (p) => [
    "value",
    p.bool() ? p.value() : p.some(2, () => p.value()),
    p.debug.variable,
    expression(p),
    p.debug.location,
    p.maybePosition(),
  ],
  "DbgRecord.createLabel": (p) => [p.debug.label, p.debug.location, p.maybePosition()],
  "DbgRecord.createAssign": (p) => [
    ...[p.value(), p.debug.variable, expression(p)],
    { assignId: ir.MDNode.getDI(p.context, "DIAssignID", {}), address: pointer(p), addressExpression: expression(p) },
    ...[p.debug.location, p.maybePosition()],
  ],
  "BasicBlock.create": (p) => [p.a(ir.IRFunction), { name: p.name() }],
  "IRFunction.create": (p) => [p.module, p.name(), signature(p)],
  "GlobalVariable.create": (p) => [p.module, p.name(), p.context.ptr, { initializer: p.constant() }],
  "GlobalAlias.create": (p) => [p.module, p.name(), p.type(), p.constant()],
  "GlobalIFunc.create": (p) => [p.module, p.name(), signature(p), p.constant()],
  "StructType.create": (p) => [p.context, p.name(), p.bool() ? undefined : [p.type()]],

  cloneBlocks: (p) => [blocks(p).filter((block) => block.instructions.length < 30)],
  // Copies of large functions would soon outgrow the module.
  cloneFunction: (p) => [p.of([p.a(ir.IRFunction)].filter((fn) => fn.instructions.length < 50))],
  mergeBlockIntoPredecessor: (p) => [p.block()],
  splitEdge: (p) => [p.block(), p.int(2), p.name()],
  removePredecessor: (p) => {
    const phi = p.a(ir.PHINode);
    return [phi.parent, p.of(phi.incomingBlocks)];
  },
  replaceTerminator: (p) => [
    p.block().terminator,
    p.where((thing) => thing instanceof ir.Instruction && thing.parent === null),
  ],
  eraseTogether: (p) => {
    const value = p.of([p.instruction(), p.block(), p.a(ir.GlobalValue)]);
    return [[value, ...value.users.filter((user) => user instanceof ir.Instruction)]];
  },
  deleteBody: (p) => [p.a(ir.IRFunction)],
  replaceGlobal: (p) => [p.a(ir.GlobalValue), p.constant()],
};

/** The builder's calls that make more than one thing. The rest are single `create` calls. */
const BUILDS: Readonly<Record<string, (p: Picker, b: ir.IRBuilder) => unknown[]>> = {
  add: (p) => [int(p), 1, p.name()],
  createBlock: (p) => [p.name()],
  intrinsic: (p) => ["llvm.smax", [int(p), int(p)]],
  globalString: (p) => [p.name()],
  splat: (p) => [int(p), 2],
  maskedLoad: (p) => [vector(p).type, pointer(p), true, p.name()],
  maskedStore: (p) => [vector(p), pointer(p), true],
  reduce: (p) => [p.of(["add", "llvm.smax", "fadd"]), vector(p), { start: int(p) }],
  ptrDiff: (p) => [p.type(), pointer(p), pointer(p)],
  malloc: (p) => [p.type(), int(p)],
  free: (p) => [pointer(p)],
  ifThen: (p, b) => {
    const [value, address] = [int(p), pointer(p)];
    return [bit(p), () => b.store(b.freeze(value), address)];
  },
  ifElse: (p) => {
    const [x, y] = [int(p), int(p)];
    return [bit(p), () => x, () => y];
  },
  forRange: (p) => [0, int(p), [], () => []],
  whileLoop: (p) => {
    const condition = bit(p);
    return [[int(p)], () => condition, (...values: ir.Value[]) => values];
  },
};

export function creationEdits(): Map<string, Edit> {
  for (const [owner, type] of Object.entries(ir)) {
    const creators = typeof type === "function" && owner !== "Module" ? Object.getOwnPropertyNames(type) : [];
    const missing = creators.find((name) => name.startsWith("create") && !(`${owner}.${name}` in CALLS));
    if (missing !== undefined) throw new Error(`${owner}.${missing} has no entry in CALLS`);
  }
  const edits = new Map<string, Edit>();
  for (const [path, pick] of Object.entries(CALLS)) {
    const [first, second] = path.split(".");
    const owner = Reflect.get(ir, first);
    edits.set(path, (p) => {
      const args = pick(p);
      return () => Reflect.apply(second === undefined ? owner : owner[second], owner, args);
    });
  }
  for (const [name, pick] of Object.entries(BUILDS)) {
    edits.set(`IRBuilder.${name}`, (p) => {
      const builder = new ir.IRBuilder(p.position());
      const args = pick(p, builder);
      return () => Reflect.apply(Reflect.get(builder, name), builder, args);
    });
  }
  return edits;
}
