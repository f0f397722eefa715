import type { AttributeList } from "../../attributes/attribute-list.js";
import { CONSTANT, GLOBAL, type Node } from "../../core/node.js";
import { callData, gepData, globalData, isCall, moduleData } from "../../core/payloads.js";
import type { Metadata, Stored } from "../../metadata/metadata.js";
import type { StructType } from "../../types/struct-type.js";
import type { Type } from "../../types/type.js";
import { type Globals, isNode, pushOperands } from "./numbering.js";

/** The identified structs that a module uses, in the order in which LLVM finds and prints them. */
export function findStructs(
  module: Node | null,
  globals: Globals,
  searchMetadata: boolean,
  afterBody?: (fn: Node) => void,
): StructType[] {
  const finder = new StructFinder(searchMetadata);
  for (const global of [...globals.variable, ...globals.alias, ...globals.ifunc]) {
    finder.type(globalData(global).valueType);
    for (const { value } of global.operands) finder.value(value);
  }
  for (const fn of globals.function) {
    finder.type(globalData(fn).valueType);
    finder.attributes(globalData(fn).attributes);
    for (const { value } of fn.operands) finder.value(value);
    finder.body(fn);
    afterBody?.(fn);
  }
  if (module !== null)
    for (const nodes of moduleData(module).namedMetadata.values()) for (const node of nodes) finder.metadata(node);
  for (const global of searchMetadata ? Object.values(globals).flat() : [])
    for (const { node } of global.attachments ?? []) finder.metadata(node);
  return finder.found;
}

class StructFinder {
  readonly found: StructType[] = [];
  private readonly seen = new Set<object>();

  constructor(private readonly searchMetadata: boolean) {}

  body(fn: Node): void {
    for (let block = fn.first; block !== null; block = block.next) {
      let records = block.first;
      for (let node = block.first; node !== null; node = node.next) {
        if (node.kind === "record" && node.next !== null) continue;
        this.instruction(node);
        for (; records !== node; records = (records as Node).next) this.instruction(records as Node);
        records = node.next;
      }
    }
  }

  private instruction(node: Node): void {
    const { type, operands } = node;
    if (type.text === null) this.type(type);
    for (let i = 0; i < operands.length; i++) {
      const { value } = operands[i];
      if (value.kind !== "instruction" && value.kind !== "int") this.value(value);
    }
    if (node.op.format === "getelementptr") this.type(gepData(node).sourceType);
    else if (node.op.format === "alloca") this.type(node.data as Type);
    else if (isCall(node)) this.attributes(callData(node).attributes);
    if (this.searchMetadata && node.attachments !== null)
      for (const attachment of node.attachments) this.metadata(attachment.node);
  }

  type(root: Type): void {
    if (root.text !== null || !this.isNew(root)) return;
    const stack = [root];
    for (let type = stack.pop(); type !== undefined; type = stack.pop()) {
      if (type.kind === "struct" && !(type as StructType).isLiteral) this.found.push(type as StructType);
      for (const part of type.parts.toReversed()) if (part.text === null && this.isNew(part)) stack.push(part);
    }
  }

  value(node: Node): void {
    if (node.kind === "metadata") {
      const metadata = node.data as Metadata;
      if (metadata.kind === "value") this.value(metadata.target);
      else this.metadata(metadata);
    }
    if ((node.state & (CONSTANT | GLOBAL)) !== CONSTANT) return;
    this.type(node.type);
    if (node.operands.length === 0 || !this.isNew(node)) return;
    if (node.op.format === "getelementptr") this.type(gepData(node).sourceType);
    for (const { value } of node.operands) this.value(value);
  }

  attributes(list: AttributeList): void {
    if (!this.isNew(list)) return;
    // Only parameters take types, but for `preallocated` on a call.
    for (const set of list.fn.has("preallocated") ? [list.fn, ...list.params] : list.params) {
      if (set.size > 0 && this.isNew(set))
        for (const attribute of set) if ("type" in attribute) this.type(attribute.type);
    }
  }

  metadata(root: Metadata): void {
    if (!this.searchMetadata) return;
    const stack: Stored[] = [root];
    while (stack.length > 0) {
      const item = stack.pop();
      if (isNode(item)) {
        if (this.isNew(item)) pushOperands(item, stack);
      } else if (typeof item === "object" && item?.kind === "value") this.value(item.target);
    }
  }

  private isNew(item: object): boolean {
    return this.seen.size < this.seen.add(item).size;
  }
}
