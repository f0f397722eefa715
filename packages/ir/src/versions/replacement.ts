import type { Node } from "../core/node.js";
import type { MDNode, Stored } from "../metadata/metadata.js";

export type NodeFields = Partial<Pick<Node, "data" | "flags" | "name" | "attachments">>;

/** What differs in a module once it is converted to another version. */
export class Replacements {
  readonly nodes = new Map<Node, NodeFields>();
  readonly metadata = new Map<MDNode, readonly Stored[]>();

  set(node: Node, fields: NodeFields): void {
    this.nodes.set(node, { ...this.nodes.get(node), ...fields });
  }

  /** A node's payload, with the replacements so far. */
  dataOf<Data>(node: Node): Data {
    return (this.nodes.get(node)?.data ?? node.data) as Data;
  }

  /** Replaces some fields of a node's payload, unless they are what it has. */
  update<Data>(node: Node, fields: Partial<Data>): void {
    const data = this.dataOf<Data>(node);
    const differs = (Object.keys(fields) as (keyof Data)[]).some((key) => fields[key] !== data[key]);
    if (differs) this.set(node, { data: { ...data, ...fields } });
  }

  setField(node: MDNode, name: string, value: Stored): void {
    const values = this.metadata.get(node) ?? node.values;
    this.metadata.set(node, values.with(node.schema?.indexOf.get(name) as number, value));
  }

  /** Exchanges the replacements with what the module holds, around the log. A second call undoes the first. */
  swap(): void {
    for (const [node, fields] of this.nodes) {
      const previous = Object.fromEntries(Object.keys(fields).map((key) => [key, node[key as keyof NodeFields]]));
      Object.assign(node, fields);
      this.nodes.set(node, previous);
    }
    for (const [node, values] of this.metadata) {
      this.metadata.set(node, node.values);
      node.values = values;
    }
  }
}
