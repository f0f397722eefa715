// The metadata nodes, attribute groups and structs that a snapshot prints, with their numbers.

import {
  globalsByKind,
  newTypesIn,
  numberFunction,
  numberOutsideFunctions,
  numberUnnamed,
  searchForStructs,
  walkMetadata,
} from "../text/printer/order.js";
import type { SnapshotNode, Template } from "./model.js";
import type { SnapshotOutline } from "./outline.js";

export class SnapshotNumbering {
  /** Each list is in the order in which its nodes were found. */
  readonly metadata: SnapshotNode[] = [];
  readonly groups: SnapshotNode[] = [];
  readonly structs: SnapshotNode[] = [];
  private readonly numbers = new Map<number, number>();
  private readonly searched = new Set<SnapshotNode>();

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
      if (node.kind !== "metadata" || this.searched.has(node)) return false;
      this.searched.add(node);
      return true;
    });
  }

  /** Goes on to what a node mentions if `enter` says so. */
  private walk(roots: Template, enter: (node: SnapshotNode) => boolean): void {
    for (const root of this.outline.nodesIn(roots))
      walkMetadata(root, (node) => (enter(node) ? this.partsOf(node) : []));
  }

  private searchType(root: SnapshotNode): void {
    // Only an identified struct has text of its own.
    for (const type of newTypesIn(root, this.partsOf, this.searched)) if (type.text.length > 0) this.structs.push(type);
  }

  private readonly partsOf = ({ mentions }: SnapshotNode): SnapshotNode[] => this.outline.nodesIn(mentions);
}
