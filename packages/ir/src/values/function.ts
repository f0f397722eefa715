import type { AttributeKind, AttributeLike } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { callingConvName, callingConvNumber } from "../attributes/calling-conventions.js";
import { setOptionalOperand } from "../core/edits.js";
import { childrenOf, forEachInBody, handleOf, handleOrNull, type Node } from "../core/node.js";
import { FUNCTION_SLOTS, type FunctionSlot, globalData, slotIndex, slotValue } from "../core/payloads.js";
import { lookupName, scopeOf } from "../core/scope.js";
import type { Instruction } from "../instructions/instruction.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "./basic-block.js";
import { checkAlignment, checkIndex, checkString, editable, fail, usableConstant } from "./checks.js";
import type { Constant } from "./constants.js";
import { setAttributeList } from "./fields.js";
import { createGlobal, GlobalObject, type GlobalOptions } from "./global-value.js";
import type { Module } from "./module.js";
import { Value } from "./value.js";

/** LLVM's `Function`, under a name that does not shadow JavaScript's. */
export class IRFunction extends GlobalObject implements Iterable<BasicBlock> {
  /** A declaration, which its first block turns into a definition. */
  static create(module: Module, name: string, type: FunctionType, options: GlobalOptions = {}): IRFunction {
    if (type?.kind !== "function") fail(`expected a function type, but got ${type}`);
    const opaque = type.params.find((param) => !param.isFirstClass);
    if (opaque !== undefined) fail(`a parameter cannot have type ${opaque}, which has no body`);
    return handleOf(createGlobal(module, "function", name, type, options, []));
  }

  get functionType(): FunctionType {
    return this.valueType as FunctionType;
  }

  get returnType(): Type {
    return this.functionType.returnType;
  }

  get isVarArg(): boolean {
    return this.functionType.isVarArg;
  }

  get isIntrinsic(): boolean {
    return this.name.startsWith("llvm.");
  }

  get args(): Argument[] {
    return scopeOf(this.node).args.map(handleOf<Argument>);
  }

  /** Its blocks, in layout order. An edit does not change an array that was read before it. */
  get blocks(): readonly BasicBlock[] {
    const scope = scopeOf(this.node);
    const stamp = this.cfgStamp;
    if (scope.blocksAt !== stamp) {
      scope.blocks = Object.freeze(childrenOf(this.node).map(handleOf<BasicBlock>));
      scope.blocksAt = stamp;
    }
    return scope.blocks as readonly BasicBlock[];
  }

  get entryBlock(): BasicBlock | null {
    return handleOrNull(this.node.first);
  }

  /** The instructions of all its blocks. The array is a copy. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    forEachInBody(this.node, (node) => {
      if (node.kind === "instruction") instructions.push(handleOf(node));
    });
    return instructions;
  }

  /** Equal stamps mean the same blocks, order and edges. Revert and redo restore it. */
  get cfgStamp(): number {
    return this.node.graph.read(scopeOf(this.node).cfg);
  }

  /** Equal stamps mean the same function, instruction for instruction. Revert and redo restore it. */
  get bodyStamp(): number {
    return this.node.graph.read(scopeOf(this.node).body);
  }

  /** The keyword, such as `"ccc"` or `"fastcc"`. */
  get callingConv(): string {
    return callingConvName(globalData(this.node).callingConv);
  }

  get gc(): string | null {
    return globalData(this.node).gc;
  }

  /** `prefalign`, which LLVM 23 added: the alignment that the code gets where that costs little. */
  get preferredAlignment(): number | null {
    return globalData(this.node).preferredAlignment;
  }

  get attributes(): AttributeList {
    return globalData(this.node).attributes;
  }

  get personality(): Constant | null {
    return handleOrNull(slotValue(this.node, "personality"));
  }

  get prefixData(): Constant | null {
    return handleOrNull(slotValue(this.node, "prefix"));
  }

  get prologueData(): Constant | null {
    return handleOrNull(slotValue(this.node, "prologue"));
  }

  getArg(index: number): Argument {
    const { args } = scopeOf(this.node);
    return handleOf(args[checkIndex(index, args.length, "argument", this.node)]);
  }

  /** The argument, block or instruction with a name. */
  getValue(name: string): Argument | BasicBlock | Instruction | null {
    return handleOrNull(lookupName(this.node, name));
  }

  hasFnAttr(kind: AttributeKind): boolean {
    return this.attributes.fn.has(kind);
  }

  setCallingConv(name: string): void {
    this.update({ callingConv: callingConvNumber(name) });
  }

  setGC(strategy: string | null): void {
    this.update({ gc: strategy === null ? null : checkString(strategy, "a garbage collector's name") });
  }

  setPreferredAlignment(alignment: number | null): void {
    this.update({ preferredAlignment: alignment === null ? null : checkAlignment(alignment) });
  }

  setAttributes(attributes: AttributeList): void {
    setAttributeList(this.node, attributes, this.functionType.params.length);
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

  setPersonality(personality: Constant | null): void {
    setSlot(this.node, "personality", personality);
  }

  setPrefixData(data: Constant | null): void {
    setSlot(this.node, "prefix", data);
  }

  setPrologueData(data: Constant | null): void {
    setSlot(this.node, "prologue", data);
  }

  [Symbol.iterator](): Iterator<BasicBlock> {
    return this.blocks[Symbol.iterator]();
  }
}

function setSlot(fn: Node, slot: FunctionSlot, constant: Constant | null): void {
  const { graph } = editable(fn);
  const value = constant === null ? null : usableConstant(graph, constant);
  setOptionalOperand(fn, slotIndex(fn, slot), FUNCTION_SLOTS[slot], value);
}

export class Argument extends Value {
  get parent(): IRFunction {
    return handleOf(this.node.parent as Node);
  }

  get argNo(): number {
    return this.node.order;
  }

  get attributes(): AttributeSet {
    return this.parent.attributes.param(this.argNo);
  }

  hasAttr(kind: AttributeKind): boolean {
    return this.attributes.has(kind);
  }

  addAttr(attribute: AttributeLike): void {
    this.parent.setAttributes(this.parent.attributes.with(this.argNo, attribute));
  }

  removeAttr(kind: AttributeKind): void {
    this.parent.setAttributes(this.parent.attributes.without(this.argNo, kind));
  }
}
