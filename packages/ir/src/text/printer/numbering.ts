// The numbers that unnamed things get when they are printed. Their order is in order.ts.

import type { AttributeSet } from "../../attributes/attribute-set.js";
import { IdTable } from "../../core/id-table.js";
import { childrenOf, type Node, predecessorsOf } from "../../core/node.js";
import { callData, globalData, isCall, moduleData, recordData } from "../../core/payloads.js";
import { scopeOf } from "../../core/scope.js";
import type { MDNode, Metadata, Stored } from "../../metadata/metadata.js";
import {
  allGlobals,
  type Globals,
  globalsByKind,
  type Numberer,
  numberFunction,
  numberOutsideFunctions,
  numberUnnamed,
  type Outline,
  orderLocals,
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

export function numberGlobals(globals: Globals<Node>): Map<Node, number> {
  return numberUnnamed(allGlobals(globals));
}

export function numberLocals(fn: Node, assign: (node: Node, slot: number) => void): void {
  orderLocals(LIVE, fn, assign);
}

export function isNode(value: unknown): value is MDNode {
  return typeof value === "object" && value !== null && (value as MDNode).form !== undefined;
}

/** Pushes what a node refers to so that it pops in operand order. */
export function pushOperands(node: MDNode, stack: Stored[]): void {
  const { schema, values } = node;
  if (node.form === "GenericDINode") {
    const operands = node.raw("operands");
    if (isNode(operands)) pushOperands(operands, stack);
  } else if (schema !== null) {
    for (let i = schema.operands.length - 1; i >= 0; i--) {
      const value = values[schema.operands[i]];
      if (value !== null) stack.push(value);
    }
  } else if (node.form === "tuple") {
    for (let i = values.length - 1; i >= 0; i--) stack.push(values[i]);
  }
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
  private readonly stack: Stored[] = [];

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
    const { stack, nodes, slots } = this;
    if (!isNode(root) || slots.get(root.id) >= 0 || root.form === "DIExpression") return;
    stack.push(root);
    while (stack.length > 0) {
      const item = stack.pop();
      if (isNode(item)) {
        if (item.form === "DIExpression" || slots.get(item.id) >= 0) continue;
        slots.set(item.id, nodes.length);
        nodes.push(item);
        pushOperands(item, stack);
      } else if (typeof item === "object" && item?.kind === "value") {
        this.holdsStructs ||=
          item.target.type.text === null || item.target.kind === "expr" || item.target.kind === "aggregate";
      }
    }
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
      const { operands } = node;
      for (let i = 0; i < operands.length - 1; i++) {
        if (operands[i].value.kind === "metadata") this.add(operands[i].value.data as Metadata);
      }
    }
    if (node.dbg !== null || node.attachments !== null) this.addAttachments(node);
  }

  addAttachments({ dbg, attachments }: Node): void {
    if (dbg !== null) this.add(dbg);
    if (attachments !== null) for (let i = 0; i < attachments.length; i++) this.add(attachments[i].node);
  }

  private addAttributes(set: AttributeSet): void {
    if (set.size === 0 || this.knownSets.has(set)) return;
    this.knownSets.add(set);
    this.attributeSets.push(set);
  }
}
