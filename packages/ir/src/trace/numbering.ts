// The metadata nodes, attribute groups and structs that a snapshot prints, with their numbers.

import {
  globalsByKind,
  numberFunction,
  numberOutsideFunctions,
  numberUnnamed,
  searchForStructs,
} from "../text/printer/order.js";
import type { SnapshotNode, Template } from "./model.js";
import type { SnapshotOutline } from "./outline.js";

export class SnapshotNumbering {
  /** Each list is in the order in which its nodes were found. */
  readonly metadata: SnapshotNode[] = [];
  readonly groups: SnapshotNode[] = [];
  readonly structs: SnapshotNode[] = [];
  private readonly numbers = new Map<number, number>();
  private readonly searched = new Set<number>();

  constructor(
    private readonly outline: SnapshotOutline,
    root: number,
  ) {
    const { namedMetadata } = outline.node(root) as SnapshotNode;
    const globals = globalsByKind(outline.children(root));
    const numberer = {
      addAttachments: ({ text }: SnapshotNode) => this.addMetadata(text),
      addGroup: ({ text }: SnapshotNode) => this.addGroups(text),
      addNamedMetadata: () => this.addMetadata(namedMetadata),
      addInstruction: ({ text }: SnapshotNode) => {
        this.addMetadata(text);
        this.addGroups(text);
      },
    };
    numberOutsideFunctions(globals, numberer);
    for (const fn of globals.function) numberFunction(outline, fn, numberer);

    searchForStructs(outline, globals, {
      global: ({ mentions }) => {
        for (const node of outline.nodesIn(mentions)) if (node.kind === "type") this.searchType(node);
      },
      instruction: ({ mentions }) => this.search(mentions),
      namedMetadata: () => this.search(namedMetadata),
      attachments: ({ mentions }) => this.search(mentions),
    });
    for (const [{ id }, slot] of numberUnnamed(this.structs)) this.numbers.set(id, slot);
  }

  numberOf({ id }: SnapshotNode): number | undefined {
    return this.numbers.get(id);
  }

  private addGroups(text: Template): void {
    for (const node of this.outline.nodesIn(text)) if (node.kind === "attributes") this.add(node, this.groups);
  }

  private addMetadata(text: Template): void {
    this.walk(text, (node) => node.kind === "metadata" && this.add(node, this.metadata));
  }

  /** Gives a node the next number of a list. Returns false if it has one already. */
  private add(node: SnapshotNode, list: SnapshotNode[]): boolean {
    if (this.numbers.has(node.id)) return false;
    this.numbers.set(node.id, list.length);
    list.push(node);
    return true;
  }

  private search(roots: Template): void {
    this.walk(roots, (node) => {
      if (node.kind === "type") this.searchType(node);
      return node.kind === "metadata" && this.isFirstVisit(node);
    });
  }

  /** Visits depth first, and goes on to what a node mentions if `enter` says so. */
  private walk(roots: Template, enter: (node: SnapshotNode) => boolean): void {
    const stack = this.outline.nodesIn(roots).reverse();
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (enter(node)) for (const inner of this.outline.nodesIn(node.mentions).reverse()) stack.push(inner);
    }
  }

  private searchType(root: SnapshotNode): void {
    const stack = this.isFirstVisit(root) ? [root] : [];
    for (let type = stack.pop(); type !== undefined; type = stack.pop()) {
      // Only an identified struct has text of its own.
      if (type.text.length > 0) this.structs.push(type);
      for (const part of this.outline.nodesIn(type.mentions).reverse()) if (this.isFirstVisit(part)) stack.push(part);
    }
  }

  private isFirstVisit({ id }: SnapshotNode): boolean {
    if (this.searched.has(id)) return false;
    this.searched.add(id);
    return true;
  }
}
