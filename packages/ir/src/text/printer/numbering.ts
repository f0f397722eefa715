// The numbers that unnamed things get when they are printed. Their order is in order.ts.

import type { AttributeSet } from "../../attributes/attribute-set.js";
import { IdTable } from "../../core/id-table.js";
import { childrenOf, type Node, predecessorsOf } from "../../core/node.js";
import { callData, globalData, isCall, moduleData, recordData } from "../../core/payloads.js";
import { scopeOf } from "../../core/scope.js";
import type { MDNode, Metadata, Stored } from "../../metadata/metadata.js";
import {
  type Globals,
  globalsByKind,
  type Numberer,
  numberFunction,
  numberOutsideFunctions,
  type Outline,
  walkMetadata,
} from "./order.js";

/** Walks the live graph. */
export const LIVE: Outline<Node> = {
  first: (parent) => parent.first,
  next: (node) => node.next,
  args: (fn) => scopeOf(fn).args,
  predecessors: predecessorsOf,
  hasResult: (node) => node.type !== node.graph.context.void,
};

export function globalsOf(module: Node | null): Globals<Node> {
  return globalsByKind(module === null ? [] : childrenOf(module));
}

export function isNode(value: unknown): value is MDNode {
  return typeof value === "object" && value !== null && (value as MDNode).form !== undefined;
}

/** What a node refers to, in LLVM's operand order. */
export function operandsInOrder(node: MDNode): readonly Stored[] {
  const { form, schema, values } = node;
  if (form === "GenericDINode") return (node.raw("operands") as MDNode | null)?.values ?? [];
  if (schema !== null) return schema.operands.map((index) => values[index]);
  return form === "tuple" ? values : [];
}

export function numberModule(module: Node | null, globals: Globals<Node>): ModuleNumbering {
  const numbering = new ModuleNumbering(module, globals);
  for (const fn of globals.function) numberFunction(LIVE, fn, numbering);
  return numbering;
}

/** The metadata nodes and attribute groups of a module. */
export class ModuleNumbering implements Numberer<Node> {
  /** In the order of their numbers. */
  readonly nodes: MDNode[] = [];
  private readonly slots = new IdTable();
  /** The attribute sets of functions and calls, in order of first use. Some may be equal. */
  readonly attributeSets: AttributeSet[] = [];
  private readonly knownSets = new Set<AttributeSet>();
  /** Whether some node holds a constant in which a struct type could hide. */
  holdsStructs = false;

  /** It starts with what is outside functions. Give it each function in turn, through `numberFunction`. */
  constructor(
    private readonly module: Node | null,
    globals: Globals<Node>,
  ) {
    numberOutsideFunctions(globals, this);
  }

  addGroup(global: Node): void {
    const data = globalData(global);
    this.addAttributes(global.kind === "function" ? data.attributes.fn : data.variableAttributes);
  }

  addNamedMetadata(): void {
    if (this.module === null) return;
    for (const nodes of moduleData(this.module).namedMetadata.values()) for (const node of nodes) this.add(node);
  }

  /** What is printed on its own may hold nodes that the module does not, which are numbered here. */
  slotOf(node: MDNode): number {
    if (this.slots.get(node.id) < 0) this.add(node);
    return this.slots.get(node.id);
  }

  /** Numbers a node and all that it reaches, depth first. */
  private add(root: Metadata | string | null): void {
    if (!isNode(root) || root.form === "DIExpression" || this.slots.get(root.id) >= 0) return;
    walkMetadata<Stored>(root, (item) => this.enter(item));
  }

  private enter(item: Stored): readonly Stored[] {
    if (typeof item === "object" && item?.kind === "value") {
      const { type, kind } = item.target;
      this.holdsStructs ||= type.text === null || kind === "expr" || kind === "aggregate";
    }
    if (!isNode(item) || item.form === "DIExpression" || this.slots.get(item.id) >= 0) return [];
    this.slots.set(item.id, this.nodes.length);
    this.nodes.push(item);
    return operandsInOrder(item);
  }

  addInstruction(node: Node): void {
    if (node.kind === "record") {
      const data = recordData(node);
      this.add(data.location);
      this.add(data.variable);
      this.add(data.expression);
      if (data.kind === "assign")
        for (const part of [data.assignId, data.address, data.addressExpression]) this.add(part);
    } else if (isCall(node)) {
      this.addAttributes(callData(node).attributes.fn);
      for (const { value } of node.operands) if (value.kind === "metadata") this.add(value.data as Metadata);
    }
    if (node.dbg !== null || node.attachments !== null) this.addAttachments(node);
  }

  addAttachments({ dbg, attachments }: Node): void {
    this.add(dbg);
    if (attachments !== null) for (const { node } of attachments) this.add(node);
  }

  private addAttributes(set: AttributeSet): void {
    if (set.size === 0 || this.knownSets.has(set)) return;
    this.knownSets.add(set);
    this.attributeSets.push(set);
  }
}
