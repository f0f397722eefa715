import type { Graph } from "../core/graph.js";
import type { Node } from "../core/node.js";
import { MDNode, type Stored } from "../metadata/metadata.js";

/** What a copy of a node holds, still in terms of the original's context. */
export type Contents = Pick<MDNode, "values" | "distinct">;

/** Copies metadata into another context. Debug info nests too deep for recursion. */
export class MetadataCopier {
  readonly copies = new Map<MDNode, MDNode>();
  /** The originals whose copies cannot be found again from their contents: distinct nodes, and those that close a cycle. */
  readonly identified: MDNode[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly copyValue: (value: Node) => Node,
    private readonly contentsOf: (node: MDNode) => Contents,
  ) {}

  node(root: MDNode): MDNode {
    const known = this.copies.get(root);
    if (known !== undefined) return known;
    const unfinished: [MDNode, Contents][] = [];
    this.visit(root, unfinished);
    for (const [copy, { values }] of unfinished) {
      for (const value of values) if (value instanceof MDNode) this.visit(value, unfinished);
      // Nothing can reach the copy yet, so it is completed without the log.
      copy.values = values.map((value) => this.stored(value));
    }
    return this.copies.get(root) as MDNode;
  }

  stored(value: Stored): Stored {
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof MDNode) return this.node(value);
    const { metadata } = this.graph;
    if (value.kind === "string") return metadata.string(value.value);
    return value.target.kind === "placeholder" ? null : metadata.value(this.copyValue(value.target));
  }

  /** Copies uniqued nodes from the leaves up. A distinct node is a leaf for now, and is left in `unfinished`. */
  private visit(root: MDNode, unfinished: [MDNode, Contents][]): void {
    const { copies, graph } = this;
    const entered = new Set<MDNode>();
    const stack: [MDNode, Contents | null][] = [[root, null]];
    for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
      const [node, ready] = top;
      if (ready !== null) {
        this.finishUniqued(node, ready);
        continue;
      }
      if (copies.has(node)) continue;
      const contents = this.contentsOf(node);
      if (contents.distinct || entered.has(node)) {
        const copy = new MDNode(graph.context, node.form, node.schema, [], contents.distinct);
        copies.set(node, copy);
        this.identified.push(node);
        if (contents.distinct) unfinished.push([copy, contents]);
        continue;
      }
      entered.add(node);
      stack.push([node, contents]);
      for (const value of contents.values) if (value instanceof MDNode) stack.push([value, null]);
    }
  }

  private finishUniqued(node: MDNode, contents: Contents): void {
    const { metadata } = this.graph;
    const values = contents.values.map((value) => this.stored(value));
    const inCycle = this.copies.get(node);
    if (inCycle === undefined) this.copies.set(node, metadata.node(node.form, node.schema, values, false));
    else {
      inCycle.values = values;
      metadata.unique(inCycle);
    }
  }
}
