// The names and numbers that a snapshot's nodes get in its text. The orders are those of
// text/printer/numbering.ts and find-structs.ts, and property tests hold the two sides together.

import { nameText } from "../text/escape.js";
import { getChildren, getNode, type Snapshot, type SnapshotNode, type Template } from "./model.js";

type GlobalKind = "variable" | "alias" | "ifunc" | "function";

export class Names {
  readonly module: SnapshotNode;
  readonly globals: Record<GlobalKind, SnapshotNode[]>;
  /** Each list is in the order of its numbers. */
  readonly metadata: SnapshotNode[] = [];
  readonly groups: SnapshotNode[] = [];
  readonly structs: SnapshotNode[] = [];
  private readonly numbers = new Map<number, number>();
  private readonly numberedFunctions = new Set<number>();
  private readonly searched = new Set<number>();

  constructor(private readonly snapshot: Snapshot) {
    this.module = getNode(snapshot, snapshot.root) as SnapshotNode;
    const children = getChildren(snapshot, snapshot.root);
    const list = (kind: GlobalKind): SnapshotNode[] => children.filter((child) => child.kind === kind);
    this.globals = {
      variable: list("variable"),
      alias: list("alias"),
      ifunc: list("ifunc"),
      function: list("function"),
    };
    const { variable, alias, ifunc, function: functions } = this.globals;
    const all = [...variable, ...alias, ...ifunc, ...functions];
    this.numberUnnamed(all);
    const blocks = new Map(
      functions.map((fn) => [fn, getChildren(snapshot, fn.id).map(({ id }) => getChildren(snapshot, id))]),
    );

    const groupsOf = ({ text }: SnapshotNode): void => this.numberGroups(text);
    [...variable, ...functions].forEach(groupsOf);
    for (const { text } of [...variable, ...ifunc]) this.numberMetadata(text);
    this.numberMetadata(this.module.namedMetadata);
    for (const [fn, body] of blocks) {
      this.numberMetadata(fn.text);
      for (const node of body.flat()) {
        this.numberMetadata(node.text);
        groupsOf(node);
      }
    }

    for (const global of all) {
      for (const node of this.nodesIn(global.mentions)) if (node.kind === "type") this.searchType(node);
      for (const node of (blocks.get(global) ?? []).flatMap(recordsLast)) this.search(node.mentions);
    }
    this.search(this.module.namedMetadata);
    for (const global of all) this.search(global.mentions);
    this.numberUnnamed(this.structs);
  }

  /** How a node is written where it is referred to. */
  ref(id: number): string {
    const node = getNode(this.snapshot, id);
    if (node === null) return "<badref>";
    const { kind, name } = node;
    const isLocal = kind === "argument" || kind === "block" || kind === "instruction";
    const sigil = isLocal || kind === "type" ? "%" : kind === "metadata" ? "!" : kind === "attributes" ? "#" : "@";
    if (name !== "") return sigil + nameText(name);
    if (isLocal) this.numberLocals(node);
    const number = this.numbers.get(id);
    return number !== undefined ? sigil + number : isLocal ? "<badref>" : `${sigil}<badref>`;
  }

  private nodesIn(parts: Template): SnapshotNode[] {
    const nodes: SnapshotNode[] = [];
    for (const part of parts) {
      const node = typeof part === "number" ? getNode(this.snapshot, part) : null;
      if (node !== null) nodes.push(node);
    }
    return nodes;
  }

  private numberUnnamed(nodes: readonly SnapshotNode[]): void {
    let next = 0;
    for (const { id, name } of nodes) if (name === "") this.numbers.set(id, next++);
  }

  private numberLocals(local: SnapshotNode): void {
    const { snapshot } = this;
    const fn = getNode(
      snapshot,
      local.kind === "instruction" ? (getNode(snapshot, local.parent)?.parent ?? null) : local.parent,
    );
    if (fn === null || this.numberedFunctions.has(fn.id)) return;
    this.numberedFunctions.add(fn.id);
    const body = getChildren(snapshot, fn.id).flatMap((block) => [block, ...getChildren(snapshot, block.id)]);
    this.numberUnnamed([...this.nodesIn(fn.args), ...body.filter(({ type }) => type[0] !== "void")]);
  }

  private numberGroups(text: Template): void {
    for (const node of this.nodesIn(text)) {
      if (node.kind === "attributes" && !this.numbers.has(node.id))
        this.numbers.set(node.id, this.groups.push(node) - 1);
    }
  }

  private numberMetadata(text: Template): void {
    this.walk(text, (node) => {
      if (node.kind !== "metadata" || this.numbers.has(node.id)) return false;
      this.numbers.set(node.id, this.metadata.push(node) - 1);
      return true;
    });
  }

  private search(roots: Template): void {
    this.walk(roots, (node) => {
      if (node.kind === "type") this.searchType(node);
      return node.kind === "metadata" && this.isNew(node);
    });
  }

  /** Visits depth first, and goes on to what a node mentions if `enter` says so. */
  private walk(roots: Template, enter: (node: SnapshotNode) => boolean): void {
    const stack = this.nodesIn(roots).reverse();
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (enter(node)) for (const inner of this.nodesIn(node.mentions).reverse()) stack.push(inner);
    }
  }

  private searchType(root: SnapshotNode): void {
    const stack = this.isNew(root) ? [root] : [];
    for (let type = stack.pop(); type !== undefined; type = stack.pop()) {
      if (type.text.length > 0) this.structs.push(type);
      for (const part of this.nodesIn(type.mentions).reverse()) if (this.isNew(part)) stack.push(part);
    }
  }

  private isNew({ id }: SnapshotNode): boolean {
    return this.searched.size < this.searched.add(id).size;
  }
}

/** LLVM looks at an instruction before the debug records that stand ahead of it. */
function recordsLast(block: readonly SnapshotNode[]): SnapshotNode[] {
  const order: SnapshotNode[] = [];
  let records = 0;
  for (const [i, node] of block.entries()) {
    if (node.kind === "record" && i < block.length - 1) continue;
    order.push(node);
    while (records < i) order.push(block[records++]);
    records++;
  }
  return order;
}
