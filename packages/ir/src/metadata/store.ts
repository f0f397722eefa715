import type { ChangeKind } from "sandbox-ir/tracker";
import { linkOperands } from "../core/build.js";
import type { Graph } from "../core/graph.js";
import { initOperands, NO_USE_LIST, type Node, newNode, WEAK } from "../core/node.js";
import type { DISchema } from "./di-schema.js";
import { FIXED_KINDS } from "./fixed-kinds.js";
import {
  type Attachment,
  MDNode,
  type MDNodeKind,
  MDString,
  type Metadata,
  type Stored,
  ValueAsMetadata,
} from "./metadata.js";
import { file, findFiled, type Home, homeAmong } from "./uniquing.js";

/** Gives a kind its number, or with undefined takes it away. */
const KIND: ChangeKind<[Map<string, number>, string], number | undefined> = {
  swap([kinds, kind], id) {
    const previous = kinds.get(kind);
    if (id === undefined) kinds.delete(kind);
    else kinds.set(kind, id);
    return previous;
  },
};

/** Uniques the metadata of one context. Like constants, metadata stays interned across reverts. */
export class MetadataStore {
  private readonly strings = new Map<string, MDString>();
  private readonly values = new WeakMap<Node, ValueAsMetadata>();
  /** The home of the uniqued nodes that refer to no other node or value. */
  private readonly leaves: Home = { filed: null };
  private readonly wrappers = new WeakMap<Metadata, Node>();
  private readonly kinds = new Map(FIXED_KINDS.split(/\s+/).map((kind, id) => [kind, id]));
  /** Never goes back: the parser numbers kinds outside the log, and must not reuse a number that a stash holds. */
  private nextKindId = this.kinds.size;

  constructor(private readonly graph: Graph) {}

  string(value: string): MDString {
    let string = this.strings.get(value);
    if (string === undefined) {
      string = new MDString(this.graph.context, this.graph.nextId++, value);
      this.strings.set(value, string);
    }
    return string;
  }

  value(target: Node): ValueAsMetadata {
    const known = this.values.get(target);
    if (known?.held === target) return known;
    const holder = newNode(this.graph, "metadata", this.graph.context.metadata, NO_USE_LIST | WEAK);
    initOperands(holder, [target]);
    linkOperands(holder);
    const value = new ValueAsMetadata(holder);
    holder.data = value;
    // A wrapper that has followed a replacement keeps its entry, since a revert may point it here again.
    if (known === undefined) this.values.set(target, value);
    return value;
  }

  node(kind: MDNodeKind, schema: DISchema | null, values: readonly Stored[], distinct: boolean): MDNode {
    if (distinct) return new MDNode(this.graph.context, kind, schema, values, true);
    const home = homeAmong(values) ?? this.leaves;
    return findFiled(home, kind, values) ?? file(home, new MDNode(this.graph.context, kind, schema, values, false));
  }

  /** Makes a node the uniqued one with its contents, unless there is one already. Returns that one. */
  unique(node: MDNode): MDNode {
    const home = homeAmong(node.values) ?? this.leaves;
    return findFiled(home, node.form, node.values) ?? file(home, node);
  }

  /** The value that passes metadata to a call. */
  asValue(metadata: Metadata): Node {
    if (metadata instanceof ValueAsMetadata) return metadata.holder;
    let node = this.wrappers.get(metadata);
    if (node === undefined) {
      node = newNode(this.graph, "metadata", this.graph.context.metadata, NO_USE_LIST);
      node.data = metadata;
      this.wrappers.set(metadata, node);
    }
    return node;
  }

  kindId(kind: string): number {
    let id = this.kinds.get(kind);
    if (id === undefined) {
      id = this.nextKindId++;
      this.kinds.set(kind, id);
    }
    return id;
  }

  /** Numbers a new kind through the log, so that a reverted attempt cannot affect the order of later attachments. */
  registerKind(kind: string): void {
    if (!this.kinds.has(kind)) this.graph.tracker.perform(KIND, [this.kinds, kind], this.nextKindId++);
  }

  /** A list of attachments with one more, after any others of its kind. */
  withAttachment(attachments: readonly Attachment[] | null, kind: string, node: MDNode): readonly Attachment[] {
    const id = this.kindId(kind);
    if (attachments === null) return [{ kind, node }];
    const later = attachments.findIndex((other) => this.kindId(other.kind) > id);
    return attachments.toSpliced(later < 0 ? attachments.length : later, 0, { kind, node });
  }
}

export function attachmentOf(node: Node, kind: string): MDNode | null {
  if (kind === "dbg" && node.dbg !== null) return node.dbg;
  return node.attachments?.find((attachment) => attachment.kind === kind)?.node ?? null;
}
