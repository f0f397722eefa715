// Nodes are made as they are met, and a forward reference is an empty node that is filled in later.
// Once all are known, they are uniqued from the leaves up. Text that LLVM printed has no duplicates,
// so as a rule nothing has to be replaced.

import { relink } from "../../core/build.js";
import { childrenOf, type Node } from "../../core/node.js";
import { recordData } from "../../core/payloads.js";
import type { DISchema } from "../../metadata/di-schema.js";
import { type Attachment, MDNode, type MDNodeKind, type Stored } from "../../metadata/metadata.js";
import { TRUNCATED } from "./input.js";
import type { Parser } from "./parser.js";

const UNDEFINED: readonly Stored[] = [];

export class MetadataTable {
  readonly named = new Map<string, MDNode[]>();
  private readonly numbered: (MDNode | undefined)[] = [];
  /** Every node made here. One that waits to be uniqued has itself as its `collision`. */
  readonly made: MDNode[] = [];
  private awaited = 0;
  private readonly duplicates = new Map<Stored, MDNode>();

  private readonly attached = new Map<MDNode, readonly Attachment[]>();

  constructor(private readonly p: Parser) {}

  /** A list of one attachment. Most recur, so their owners share them. */
  alone(kind: string, node: MDNode): readonly Attachment[] {
    let list = this.attached.get(node);
    if (list?.[0].kind !== kind) {
      // Kinds print in the order in which they were first met.
      this.p.graph.metadata.kindId(kind);
      list = [{ kind, node }];
      this.attached.set(node, list);
    }
    return list;
  }

  use(id: number, at: number): MDNode {
    let node = this.numbered[id];
    if (node === undefined) {
      node = new MDNode(this.p.context, "tuple", null, UNDEFINED, false);
      node.pos = at;
      this.numbered[id] = node;
      this.awaited++;
    }
    return node;
  }

  /** Makes a node, and defines `!id` as it unless the id is null. */
  define(
    id: number | null,
    kind: MDNodeKind,
    schema: DISchema | null,
    values: Stored[],
    distinct: boolean,
    at: number,
  ): MDNode {
    // An expression refers to nothing, and most are inline copies of a few.
    if (id === null && kind === "DIExpression") return this.p.graph.metadata.node(kind, null, values, false);
    let node = id === null ? undefined : this.numbered[id];
    if (node === undefined) {
      node = new MDNode(this.p.context, kind, schema, values, distinct);
      if (id !== null) this.numbered[id] = node;
    } else {
      if (node.values !== UNDEFINED) this.p.fail(`!${id} is defined twice`, at);
      this.awaited--;
      node.form = kind;
      node.schema = schema;
      node.values = values;
      // As in LLVM, a node that refers to itself cannot be uniqued.
      node.distinct = distinct || values.includes(node);
    }
    node.pos = at;
    if (!node.distinct) node.collision = node;
    this.made.push(node);
    return node;
  }

  finish(): void {
    if (this.awaited > 0) {
      const [id, node] = Object.entries(this.numbered).find(([, entry]) => entry?.values === UNDEFINED) as [
        string,
        MDNode,
      ];
      // Nodes are printed last and in order, so a cut loses the highest numbers.
      const cut = Object.entries(this.numbered).every(([other, entry]) => +other < +id || entry?.values === UNDEFINED);
      this.p.fail(`!${id} is never defined${cut ? `; ${TRUNCATED}` : ""}`, node.pos);
    }
    for (const node of this.made) if (node.collision === node) this.uniqueFrom(node);
    if (this.duplicates.size > 0) this.replaceDuplicates();
  }

  private uniqueFrom(root: MDNode): void {
    const path = [root];
    const cursors = [0];
    root.collision = null;
    while (path.length > 0) {
      const top = path.length - 1;
      const node = path[top];
      const { values } = node;
      let cursor = cursors[top];
      while (cursor < values.length && !isWaiting(values[cursor])) cursor++;
      if (cursor < values.length) {
        const operand = values[cursor] as MDNode;
        operand.collision = null;
        cursors[top] = cursor + 1;
        path.push(operand);
        cursors.push(0);
        continue;
      }
      path.pop();
      cursors.pop();
      if (this.duplicates.size > 0) node.values = values.map(this.replaced);
      const unique = this.p.graph.metadata.unique(node);
      if (unique !== node) this.duplicates.set(node, unique);
    }
  }

  private readonly replaced = <Value>(value: Value): Value =>
    (this.duplicates.get(value as Stored) as Value | undefined) ?? value;

  private replaceDuplicates(): void {
    const { replaced } = this;
    for (const node of this.made) node.values = node.values.map(replaced);
    for (const [name, nodes] of this.named) this.named.set(name, nodes.map(replaced));
    const owners = childrenOf(this.p.module);
    for (const owner of owners) {
      for (let child = owner.first; child !== null; child = child.next) owners.push(child);
      this.replaceIn(owner);
    }
  }

  private replaceIn(owner: Node): void {
    const { replaced } = this;
    owner.dbg = replaced(owner.dbg);
    owner.attachments &&= owner.attachments.map(({ kind, node }) => ({ kind, node: replaced(node) }));
    if (owner.kind === "record") {
      owner.data = Object.fromEntries(Object.entries(recordData(owner)).map(([key, value]) => [key, replaced(value)]));
    }
    for (const edge of owner.operands) {
      const unique = edge.value.kind === "metadata" ? this.duplicates.get(edge.value.data as Stored) : undefined;
      if (unique !== undefined) relink(edge, this.p.graph.metadata.asValue(unique));
    }
  }
}

function isWaiting(value: Stored): boolean {
  return value instanceof MDNode && value.collision === value;
}
