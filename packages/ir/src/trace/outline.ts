import type { Outline } from "../text/printer/order.js";
import { damaged } from "./error.js";
import type { SnapshotNode, Template } from "./model.js";

/** Walks the nodes of one snapshot, however they are stored. */
export class SnapshotOutline implements Outline<SnapshotNode> {
  constructor(readonly node: (id: number | null) => SnapshotNode | null) {}

  first(parent: SnapshotNode): SnapshotNode | null {
    return this.child(parent.first, parent.id, null);
  }

  next({ id, next, parent }: SnapshotNode): SnapshotNode | null {
    return this.child(next, parent, id);
  }

  args(fn: SnapshotNode): SnapshotNode[] {
    return this.nodesIn(fn.args);
  }

  predecessors(block: SnapshotNode): SnapshotNode[] {
    return this.nodesIn(block.predecessors);
  }

  hasResult({ type }: SnapshotNode): boolean {
    return type[0] !== "void";
  }

  children(id: number): SnapshotNode[] {
    const children: SnapshotNode[] = [];
    const parent = this.node(id);
    for (let child = parent && this.first(parent); child !== null; child = this.next(child)) children.push(child);
    return children;
  }

  nodesIn(parts: Template): SnapshotNode[] {
    const nodes: SnapshotNode[] = [];
    for (const part of parts) {
      const node = typeof part === "number" ? this.node(part) : null;
      if (node !== null) nodes.push(node);
    }
    return nodes;
  }

  /** The function that a node is, or is in. */
  functionAround(id: number): SnapshotNode | null {
    let node = this.node(id);
    if (node?.kind === "instruction" || node?.kind === "record") node = this.node(node.parent);
    if (node?.kind === "block" || node?.kind === "argument") node = this.node(node.parent);
    return node?.kind === "function" ? node : null;
  }

  /** Checking the links back also ends any cycle in a damaged file. */
  private child(id: number | null, parent: number | null, prev: number | null): SnapshotNode | null {
    const child = this.node(id);
    if (child !== null && (child.parent !== parent || child.prev !== prev))
      damaged(`node ${id}`, `it is out of place among the children of node ${parent}`);
    return child;
  }
}
