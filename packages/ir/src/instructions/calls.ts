import type { AttributeKind, AttributeLike } from "../attributes/attribute.js";
import { AttributeList } from "../attributes/attribute-list.js";
import { callingConvName, callingConvNumber } from "../attributes/calling-conventions.js";
import { TYPE } from "../core/changes.js";
import { setField, setUse } from "../core/edits.js";
import { handleOf, handleOrNull } from "../core/node.js";
import {
  bundlesOf,
  type CallData,
  callData,
  calleeOf,
  firstDestIndex,
  globalData,
  type TailKind,
} from "../core/payloads.js";
import { lookupIntrinsic } from "../intrinsics/index.js";
import { describe } from "../text/print.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import {
  checkChoice,
  checkIndex,
  checkString,
  editable,
  fail,
  nodeOf,
  ownType,
  usable,
  usableAs,
} from "../values/checks.js";
import { setAttributeList, updateData } from "../values/fields.js";
import type { IRFunction } from "../values/function.js";
import type { Value } from "../values/value.js";
import { calledFunction, calleeAttributes, callHasFnAttr } from "./effects.js";
import { Instruction } from "./instruction.js";
import { OPCODES, type OpcodeInfo } from "./opcodes.js";
import { type CreateOptions, createInstruction, NOWHERE, operandNodes } from "./position.js";
import { typingProblem } from "./typing.js";

export interface OperandBundle {
  readonly tag: string;
  readonly inputs: readonly Value[];
}

export interface CallOptions extends CreateOptions {
  /** Needed unless the callee is a function, whose type and calling convention are then taken. */
  readonly functionType?: FunctionType;
  readonly bundles?: readonly OperandBundle[];
}

function createCall<Result>(
  op: OpcodeInfo,
  callee: Value,
  args: readonly Value[],
  dests: readonly BasicBlock[],
  options: CallOptions,
): Result {
  const target = nodeOf(callee);
  const { graph } = target;
  const direct = target.kind === "function" ? globalData(target) : null;
  const { functionType = direct?.valueType as FunctionType | undefined, bundles = [] } = options;
  if (functionType?.kind !== "function") fail(`a call of ${describe(target)} needs the option 'functionType'`);
  const operands = [
    ...operandNodes(graph, args),
    ...operandNodes(graph, [...bundles.flatMap(({ inputs }) => inputs), ...dests]),
    target,
  ];
  const data: CallData = {
    functionType: ownType(graph, functionType),
    callingConv: direct?.callingConv ?? 0,
    tailKind: null,
    attributes: AttributeList.EMPTY,
    numArgs: args.length,
    bundles: bundles.map(({ tag, inputs }) => ({ tag: checkString(tag, "a bundle's tag"), count: inputs.length })),
  };
  return createInstruction(op, functionType.returnType, operands, data, options);
}

const ASSUME_LIKE =
  /^llvm\.(assume|sideeffect|pseudoprobe|objectsize|(invariant|lifetime)\.(start|end)|(ptr|var)\.annotation|dbg\..*|experimental\.noalias\.scope\.decl)$/;
const OBJC_RUNTIME_CALL = /^llvm\.objc\.(?!(clang\.)?arc\.)/;

/** What `call`, `invoke` and `callbr` share. Operands are the arguments, bundle inputs, destinations and callee. */
export abstract class CallBase extends Instruction {
  get functionType(): FunctionType {
    return callData(this.node).functionType;
  }

  get calledOperand(): Value {
    return handleOf(calleeOf(this.node));
  }

  /** The callee, if it is a function of the call's type. */
  get calledFunction(): IRFunction | null {
    return handleOrNull(calledFunction(this.node));
  }

  get isIndirectCall(): boolean {
    const { kind } = calleeOf(this.node);
    return kind === "instruction" || kind === "argument";
  }

  get isInlineAsm(): boolean {
    return calleeOf(this.node).kind === "asm";
  }

  /** The name of the intrinsic that it calls, without type suffixes, or null. */
  get intrinsicID(): string | null {
    const callee = calledFunction(this.node);
    return callee && (lookupIntrinsic(callee.name)?.name ?? null);
  }

  get numArgs(): number {
    return callData(this.node).numArgs;
  }

  get args(): Value[] {
    return this.operands.slice(0, this.numArgs);
  }

  get bundles(): OperandBundle[] {
    return bundlesOf(this.node).map(({ tag, inputs }) => ({ tag, inputs: inputs.map(handleOf<Value>) }));
  }

  /** The keyword, such as `"ccc"` or `"fastcc"`. */
  get callingConv(): string {
    return callingConvName(callData(this.node).callingConv);
  }

  /** The attributes of the call itself, without the callee's. */
  get attributes(): AttributeList {
    return callData(this.node).attributes;
  }

  getArgOperand(index: number): Value {
    return this.getOperand(checkIndex(index, this.numArgs, "argument", this.node));
  }

  /** Whether the call or its callee has the attribute. */
  hasFnAttr(kind: AttributeKind): boolean {
    return callHasFnAttr(this.node, kind);
  }

  hasRetAttr(kind: AttributeKind): boolean {
    return this.attributes.ret.has(kind) || calleeAttributes(this.node).ret.has(kind);
  }

  paramHasAttr(index: number, kind: AttributeKind): boolean {
    return this.attributes.param(index).has(kind) || calleeAttributes(this.node).param(index).has(kind);
  }

  setArgOperand(index: number, value: Value): void {
    this.setOperand(checkIndex(index, this.numArgs, "argument", this.node), value);
  }

  /** Changes the callee, and keeps the function type. */
  setCalledOperand(callee: Value): void {
    this.setOperand(this.numOperands - 1, callee);
  }

  /** Changes the callee and the function type. The arguments must fit, and a result that is in use must keep its type. */
  setCalledFunction(callee: IRFunction): void {
    const node = editable(this.node);
    const target = usableAs(node.graph, callee, "function");
    const { functionType } = callee;
    const { type } = node;
    const problem = typingProblem({
      ...node,
      type: functionType.returnType,
      data: { ...callData(node), functionType },
    });
    const retyped = functionType.returnType !== type;
    const inUse =
      node.firstUse !== null || node.firstWeakUse !== null || (node.name !== "" && functionType.returnType.isVoid);
    if (problem !== null || (retyped && inUse)) {
      fail(
        `cannot make ${describe(node)} call ${describe(target)}: ${problem ?? `its ${type} result is named or in use`}`,
      );
    }
    node.graph.tracker.hold();
    updateData<CallData>(node, { functionType });
    if (retyped) setField(node, TYPE, functionType.returnType);
    setUse(node.operands[node.operands.length - 1], target);
    node.graph.tracker.release();
  }

  setCallingConv(name: string): void {
    updateData<CallData>(this.node, { callingConv: callingConvNumber(name) });
  }

  setAttributes(attributes: AttributeList): void {
    setAttributeList(this.node, attributes, this.numArgs);
  }

  addFnAttr(attribute: AttributeLike): void {
    this.setAttributes(this.attributes.with("fn", attribute));
  }

  removeFnAttr(kind: AttributeKind): void {
    this.setAttributes(this.attributes.without("fn", kind));
  }

  addRetAttr(attribute: AttributeLike): void {
    this.setAttributes(this.attributes.with("ret", attribute));
  }

  removeRetAttr(kind: AttributeKind): void {
    this.setAttributes(this.attributes.without("ret", kind));
  }

  addParamAttr(index: number, attribute: AttributeLike): void {
    checkIndex(index, this.numArgs, "argument", this.node);
    this.setAttributes(this.attributes.with(index, attribute));
  }

  removeParamAttr(index: number, kind: AttributeKind): void {
    checkIndex(index, this.numArgs, "argument", this.node);
    this.setAttributes(this.attributes.without(index, kind));
  }
}

export class CallInst extends CallBase {
  static create(callee: Value, args: readonly Value[] = [], options: CallOptions = NOWHERE): CallInst {
    return createCall(OPCODES.call, callee, args, [], options);
  }

  get tailKind(): TailKind | null {
    return callData(this.node).tailKind;
  }

  override get isCommutative(): boolean {
    return this.facts.commutative;
  }

  /** Whether it is a volatile `memcpy`, `memmove` or `memset`. */
  override get isVolatile(): boolean {
    return (
      /^llvm\.mem(cpy|move|set)(\.inline)?$/.test(this.intrinsicID ?? "") && this.node.operands[3]?.value.data !== 0n
    );
  }

  /** Whether it calls an intrinsic that only informs the optimizer, such as `llvm.assume` or a lifetime marker. */
  get isAssumeLike(): boolean {
    return ASSUME_LIKE.test(this.intrinsicID ?? "");
  }

  /** Whether it may become a real call. Of intrinsics, LLVM says so of Objective-C's. */
  get mayLowerToFunctionCall(): boolean {
    const { intrinsicID } = this;
    return intrinsicID === null ? !this.isInlineAsm : OBJC_RUNTIME_CALL.test(intrinsicID);
  }

  setTailKind(tailKind: TailKind | null): void {
    updateData<CallData>(this.node, {
      tailKind: checkChoice(tailKind, ["tail", "musttail", "notail", null], "a tail kind"),
    });
  }
}

/** A call of an intrinsic. A call's callee can change, so `instanceof` asks what it calls now. */
export abstract class IntrinsicInst extends CallInst {
  static override [Symbol.hasInstance](value: unknown): value is IntrinsicInst {
    return value instanceof CallInst && value.intrinsicID !== null;
  }

  abstract override get intrinsicID(): string;
}

export class InvokeInst extends CallBase {
  static create(
    callee: Value,
    args: readonly Value[],
    normalDest: BasicBlock,
    unwindDest: BasicBlock,
    options: CallOptions = NOWHERE,
  ): InvokeInst {
    return createCall(OPCODES.invoke, callee, args, [normalDest, unwindDest], options);
  }

  get normalDest(): BasicBlock {
    return this.getOperand(this.numOperands - 3) as BasicBlock;
  }

  get unwindDest(): BasicBlock {
    return this.getOperand(this.numOperands - 2) as BasicBlock;
  }

  setNormalDest(block: BasicBlock): void {
    this.setOperand(this.numOperands - 3, block);
  }

  setUnwindDest(block: BasicBlock): void {
    this.setOperand(this.numOperands - 2, block);
  }
}

export class CallBrInst extends CallBase {
  static create(
    callee: Value,
    args: readonly Value[],
    defaultDest: BasicBlock,
    indirectDests: readonly BasicBlock[],
    options: CallOptions = NOWHERE,
  ): CallBrInst {
    return createCall(OPCODES.callbr, callee, args, [defaultDest, ...indirectDests], options);
  }

  get defaultDest(): BasicBlock {
    return this.getOperand(firstDestIndex(this.node)) as BasicBlock;
  }

  get indirectDests(): BasicBlock[] {
    return this.operands.slice(firstDestIndex(this.node) + 1, -1) as BasicBlock[];
  }

  setDefaultDest(block: BasicBlock): void {
    this.setOperand(firstDestIndex(this.node), block);
  }

  setIndirectDest(index: number, block: BasicBlock): void {
    checkIndex(index, this.indirectDests.length, "indirect destination", this.node);
    this.setOperand(firstDestIndex(this.node) + 1 + index, block);
  }
}

export class VAArgInst extends Instruction {
  static create(list: Value, type: Type, options: CreateOptions = NOWHERE): VAArgInst {
    const { graph } = nodeOf(list);
    return createInstruction(OPCODES.va_arg, ownType(graph, type), [usable(graph, list)], null, options);
  }

  override get opcode(): "va_arg" {
    return "va_arg";
  }

  get pointerOperand(): Value {
    return this.getOperand(0);
  }
}
