// Copies code from a module of one context into a module of another. A subclass says what each global stands for.

import { AttributeList } from "../attributes/attribute-list.js";
import { AttributeSet } from "../attributes/attribute-set.js";
import { newBlock, newGlobal, newInstruction, newRecord } from "../core/build.js";
import { ATTACHMENTS } from "../core/changes.js";
import { create, setField, setOptionalOperand } from "../core/edits.js";
import type { Graph } from "../core/graph.js";
import {
  type ConstantKind,
  childrenOf,
  GLOBAL,
  type GlobalKind,
  initOperands,
  type Node,
  operandsOf,
} from "../core/node.js";
import { isPacked } from "../core/packed.js";
import {
  asmData,
  bitsOf,
  FUNCTION_SLOTS,
  type FunctionSlot,
  type GlobalData,
  recordData,
  slotIndex,
  slotValue,
} from "../core/payloads.js";
import { scopeOf } from "../core/scope.js";
import { type Attachment, MDNode, type Metadata } from "../metadata/metadata.js";
import type { ArrayType, FunctionType, IntegerType, PointerType, VectorType } from "../types/derived-types.js";
import { StructType } from "../types/struct-type.js";
import type { TargetExtType } from "../types/target-type.js";
import { Type } from "../types/type.js";
import { type Contents, MetadataCopier } from "./metadata-copier.js";

/** Blocks with their instructions and debug records, none of which is in the IR yet. */
export type Body = readonly { readonly block: Node; readonly contents: readonly Node[] }[];

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export abstract class ModuleCopier {
  readonly graph: Graph;
  readonly values = new Map<Node, Node>();
  readonly types = new Map<Type, Type>();
  readonly metadata: MetadataCopier;
  private readonly attributeSets = new Map<AttributeSet, AttributeSet>();

  constructor(readonly module: Node) {
    this.graph = module.graph;
    this.metadata = new MetadataCopier(
      this.graph,
      (value) => this.value(value),
      (node) => this.contentsOf(node),
    );
  }

  /** What stands for a global that is met for the first time. It must leave bodies and initializers for later. */
  protected abstract counterpart(global: Node): Node;

  /** Told that the address of one of a function's blocks is copied. */
  protected needsBody(_fn: Node): void {}

  protected contentsOf(node: MDNode): Contents {
    return node;
  }

  /** Whether a debug record, a debug location or an attachment that is a debug-info node is copied. */
  protected get keepsDebugInfo(): boolean {
    return true;
  }

  type(original: Type): Type {
    let copy = this.types.get(original);
    if (copy === undefined) {
      copy = this.buildType(original);
      this.types.set(original, copy);
    }
    return copy;
  }

  value(original: Node): Node {
    let copy = this.values.get(original);
    if (copy === undefined) {
      copy = (original.state & GLOBAL) === 0 ? this.buildValue(original) : this.counterpart(original);
      this.values.set(original, copy);
    }
    return copy;
  }

  /** A payload, with the types, attributes and metadata in it replaced. */
  data<Data>(original: Data): Data;
  data(original: unknown): unknown {
    if (typeof original !== "object" || original === null) return original;
    if (original instanceof Type) return this.type(original);
    if (original instanceof MDNode) return this.metadata.node(original);
    if (original instanceof AttributeSet) return this.attributes(original);
    if (original instanceof AttributeList)
      return new AttributeList(this.data(original.fn), this.data(original.ret), this.data(original.params));
    if (Array.isArray(original)) {
      const hasObjects = original.some((each) => typeof each === "object");
      return hasObjects ? original.map((each) => this.data(each)) : original;
    }
    if (!isPlainObject(original)) return original;
    const copy = { ...original };
    for (const key in copy) copy[key] = this.data(copy[key]);
    return Object.isFrozen(original) ? Object.freeze(copy) : copy;
  }

  attachments(originals: readonly Attachment[] | null): readonly Attachment[] | null {
    const { metadata } = this.graph;
    let copies: readonly Attachment[] | null = null;
    for (const { kind, node } of originals ?? []) {
      if (!this.keepsDebugInfo && node.form !== "tuple") continue;
      metadata.registerKind(kind);
      copies = metadata.withAttachment(copies, kind, this.metadata.node(node));
    }
    return copies;
  }

  /** Adds a global that has no operands, body or attachments yet. A name that is taken gets a suffix. */
  protected addGlobal(original: Node, kind: GlobalKind, data: GlobalData): Node {
    const copy = newGlobal(this.graph, kind, (original.type as PointerType).addressSpace, this.data(data));
    copy.name = original.name;
    create(copy, this.module);
    return copy;
  }

  protected setAttachments(copy: Node, originals: readonly Attachment[] | null): void {
    if (originals !== null) setField(copy, ATTACHMENTS, this.attachments(originals));
  }

  /** Gives a new global the body, initializer or target of its original. */
  protected define(original: Node): void {
    const copy = this.value(original);
    if (original.kind !== "function") {
      for (const operand of operandsOf(original)) setOptionalOperand(copy, 0, 0, this.value(operand));
      return;
    }
    for (const [i, arg] of scopeOf(copy).args.entries()) arg.name = scopeOf(original).args[i].name;
    this.copySlots(original);
    insertBody(copy, this.body(original));
  }

  /** The personality, prefix and prologue. */
  protected copySlots(original: Node): void {
    const copy = this.value(original);
    for (const slot of Object.keys(FUNCTION_SLOTS) as FunctionSlot[]) {
      const value = slotValue(original, slot);
      setOptionalOperand(copy, slotIndex(copy, slot), FUNCTION_SLOTS[slot], value && this.value(value));
    }
  }

  protected body(fn: Node): Body {
    const blocks = childrenOf(fn).map((block) => ({
      block,
      contents: childrenOf(block).filter(({ kind }) => this.keepsDebugInfo || kind !== "record"),
    }));
    return blocks.map(({ block, contents }) => ({
      block: this.value(block),
      contents: contents.map((node) => {
        const copy = this.value(node);
        initOperands(
          copy,
          node.operands.map(({ value }) => this.value(value)),
        );
        return copy;
      }),
    }));
  }

  private attributes(original: AttributeSet): AttributeSet {
    let copy = this.attributeSets.get(original);
    if (copy === undefined) {
      const all = [...original];
      copy = all.some((attribute) => "type" in attribute) ? AttributeSet.of(this.data(all)) : original;
      this.attributeSets.set(original, copy);
    }
    return copy;
  }

  private buildType(type: Type): Type {
    const { types, context } = this.graph;
    const parts = type.parts.map((part) => this.type(part));
    switch (type.kind) {
      case "integer":
        return types.int((type as IntegerType).bitWidth);
      case "byte":
        return types.byte(type.primitiveSizeInBits);
      case "pointer":
        return types.pointer((type as PointerType).addressSpace);
      case "function":
        return types.function(parts[0], parts.slice(1), (type as FunctionType).isVarArg);
      case "array":
        return types.array(parts[0], (type as ArrayType).exactNumElements);
      case "vector":
        return types.vector(parts[0], (type as VectorType).numElements, type.isScalable);
      case "target":
        return types.target((type as TargetExtType).name, parts, (type as TargetExtType).intParams);
      case "struct": {
        const { isLiteral, isOpaque, isPacked, name } = type as StructType;
        if (isLiteral) return types.struct(parts, isPacked);
        const known = context.getStructByName(name);
        const isSame =
          known?.isOpaque === isOpaque &&
          known.isPacked === isPacked &&
          known.parts.length === parts.length &&
          known.parts.every((part, i) => part === parts[i]);
        return isSame ? known : StructType.create(context, name, isOpaque ? undefined : parts, isPacked);
      }
      default:
        return types.primitive(type.kind);
    }
  }

  /** An instruction or a record gets its operands from `body`, since they may refer ahead. */
  private buildValue(node: Node): Node {
    const { graph } = this;
    const { constants } = graph;
    const type = this.type(node.type);
    const operands = (): Node[] => node.operands.map(({ value }) => this.value(value));
    switch (node.kind) {
      case "argument":
        return scopeOf(this.value(node.parent as Node)).args[node.order];
      case "block":
        return this.completed(newBlock(graph), node);
      case "instruction":
        return this.completed(newInstruction(graph, node.op, type, [], this.data(node.data)), node);
      case "record":
        return this.completed(newRecord(graph, [], this.data(recordData(node))), node);
      case "metadata": {
        const copy = this.metadata.stored(node.data as Metadata) as Metadata | null;
        return graph.metadata.asValue(copy ?? MDNode.get(graph.context));
      }
      case "asm":
        return constants.inlineAsm(asmData(node));
      case "int":
        return constants.int(type, bitsOf(node));
      case "fp":
        return constants.fp(type, bitsOf(node));
      case "byte":
        return constants.byte(type, bitsOf(node));
      case "null":
      case "none":
      case "zero":
        return constants.nullValue(type);
      case "undef":
        return constants.undef(type);
      case "poison":
        return constants.poison(type);
      case "placeholder":
        return graph.missing;
      case "string":
        return constants.string(node.data as string);
      case "aggregate":
        return isPacked(node) ? constants.packed(type, node.data as string) : constants.aggregate(type, operands());
      case "expr":
        return constants.unfolded(node.op, type, operands(), node.flags, this.data(node.data));
      case "blockaddress":
        this.needsBody(node.operands[0].value);
        return constants.compound(node.kind, type, operands());
      default:
        return constants.compound(node.kind as ConstantKind, type, operands());
    }
  }

  private completed(copy: Node, original: Node): Node {
    copy.name = original.name;
    copy.flags = original.flags;
    if (this.keepsDebugInfo) copy.dbg = this.data(original.dbg);
    copy.attachments = this.attachments(original.attachments);
    return copy;
  }
}

export function insertBody(fn: Node, body: Body): void {
  for (const { block } of body) create(block, fn);
  for (const { block, contents } of body) for (const node of contents) create(node, block);
}
