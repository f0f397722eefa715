import type { AttributeList } from "../../attributes/attribute-list.js";
import { CONSTANT, GLOBAL, type Node } from "../../core/node.js";
import { callData, gepData, globalData, isCall, moduleData } from "../../core/payloads.js";
import type { Metadata, Stored } from "../../metadata/metadata.js";
import type { StructType } from "../../types/struct-type.js";
import type { Type } from "../../types/type.js";
import { isNode, LIVE, operandsInOrder } from "./numbering.js";
import { type Globals, newTypesIn, type StructSearch, searchForStructs, walkMetadata } from "./order.js";

/** The identified structs that a module uses, in the order in which LLVM finds and prints them. */
export function findStructs(
  module: Node | null,
  globals: Globals<Node>,
  searchMetadata: boolean,
  afterFunction?: (fn: Node) => void,
): StructType[] {
  const finder = new StructFinder(module, searchMetadata);
  searchForStructs(LIVE, globals, finder, afterFunction);
  return finder.found;
}

export const isIdentified = (type: Type): type is StructType =>
  type.kind === "struct" && !(type as StructType).isLiteral;

/** Visits the types and the metadata that a node mentions, in LLVM's order. */
export abstract class Mentions {
  protected readonly seen = new Set<object>();

  abstract type(type: Type): void;
  abstract metadata(metadata: Metadata): void;

  global(node: Node): void {
    const { valueType, attributes } = globalData(node);
    this.type(valueType);
    if (node.kind === "function") this.attributes(attributes);
    for (const { value } of node.operands) this.value(value);
  }

  instruction(node: Node): void {
    const { type, operands } = node;
    if (type.text === null) this.type(type);
    for (let i = 0; i < operands.length; i++) {
      const { value } = operands[i];
      if (value.kind !== "instruction" && value.kind !== "int") this.value(value);
    }
    if (node.op.format === "getelementptr") this.type(gepData(node).sourceType);
    else if (node.op.format === "alloca") this.type(node.data as Type);
    else if (isCall(node)) this.attributes(callData(node).attributes);
    this.attachments(node);
  }

  attachments({ attachments }: Node): void {
    if (attachments !== null) for (const { node } of attachments) this.metadata(node);
  }

  protected value(node: Node): void {
    if (node.kind === "metadata") this.metadata(node.data as Metadata);
    if ((node.state & (CONSTANT | GLOBAL)) !== CONSTANT) return;
    this.type(node.type);
    if (node.operands.length === 0 || !this.isFirstVisit(node)) return;
    if (node.op.format === "getelementptr") this.type(gepData(node).sourceType);
    for (const { value } of node.operands) this.value(value);
  }

  private attributes(list: AttributeList): void {
    if (!this.isFirstVisit(list)) return;
    // Only parameters take types, but for `preallocated` on a call and `elementtype` on its result.
    const hasOthers = list.fn.has("preallocated") || list.ret.has("elementtype");
    for (const set of hasOthers ? [list.fn, list.ret, ...list.params] : list.params) {
      if (set.size > 0 && this.isFirstVisit(set))
        for (const attribute of set) if ("type" in attribute) this.type(attribute.type);
    }
  }

  protected isFirstVisit(item: object): boolean {
    if (this.seen.has(item)) return false;
    this.seen.add(item);
    return true;
  }
}

class StructFinder extends Mentions implements StructSearch<Node> {
  readonly found: StructType[] = [];

  constructor(
    private readonly module: Node | null,
    private readonly searchMetadata: boolean,
  ) {
    super();
  }

  type(root: Type): void {
    if (root.text !== null || this.seen.has(root)) return;
    for (const type of newTypesIn(root, ({ parts }) => parts, this.seen)) if (isIdentified(type)) this.found.push(type);
  }

  metadata(root: Metadata): void {
    if (isNode(root) && !this.searchMetadata) return;
    walkMetadata<Stored>(root, (item) => {
      if (typeof item === "object" && item?.kind === "value") this.value(item.target);
      return isNode(item) && this.isFirstVisit(item) ? operandsInOrder(item) : [];
    });
  }

  namedMetadata(): void {
    if (this.module === null) return;
    for (const nodes of moduleData(this.module).namedMetadata.values()) for (const node of nodes) this.metadata(node);
  }
}
