// Turns one live object into a snapshot's node. The text comes from the real printer, through a
// writer that leaves a marked id wherever it would put a name or a number.

import type { AttributeSet } from "../attributes/attribute-set.js";
import { attributesText } from "../attributes/attribute-text.js";
import { ERASED, GLOBAL, isGraphNode, type Node, operandsOf, predecessorsOf } from "../core/node.js";
import { globalData } from "../core/payloads.js";
import { MDNode, type Stored, type ValueAsMetadata } from "../metadata/metadata.js";
import { constantText } from "../text/printer/constants.js";
import { isIdentified, Mentions } from "../text/printer/find-structs.js";
import { namedMetadataText, nodeBody } from "../text/printer/metadata.js";
import { moduleHeadText } from "../text/printer/module.js";
import { isNode, operandsInOrder } from "../text/printer/numbering.js";
import { Writer } from "../text/printer/writer.js";
import { Type } from "../types/type.js";
import { spellStructBody, spellType } from "../types/type-text.js";
import { DEFAULTS, NODE_KINDS, type SnapshotNode, type Template } from "./model.js";

/** What a node can stand for. A string is the marked text of an attribute group. */
export type Source = Node | MDNode | Type | string;

export interface Registry {
  /** The id of a source that a captured node refers to. */
  refer(source: Source): number;
  /** Notes that the text of `owner` spells out what a value as metadata refers to. */
  inlined(value: ValueAsMetadata, owner: Source): void;
}

/** The printer escapes control characters, so this never occurs in its text. */
const MARK = "\x01";

function template(marked: string): Template {
  const parts: (string | number)[] = [];
  for (const [index, part] of marked.split(MARK).entries()) {
    const isBetweenMarks = index % 2 === 1;
    if (part !== "") parts.push(isBetweenMarks ? Number(part) : part);
  }
  return parts;
}

function kindOf({ kind }: Node): SnapshotNode["kind"] {
  // A live node of kind `metadata` is a call's operand, not a metadata node.
  return kind !== "metadata" && (NODE_KINDS as readonly string[]).includes(kind)
    ? (kind as SnapshotNode["kind"])
    : "constant";
}

class MarkingWriter extends Writer {
  constructor(
    module: Node,
    private readonly registry: Registry,
  ) {
    super(module);
  }

  override readonly type = (type: Type): string =>
    type.text ?? (isIdentified(type) ? this.mark(type) : spellType(type, this.type));

  override ref(node: Node): string {
    return kindOf(node) === "constant" ? constantText(this, node) : this.mark(node);
  }

  override slot(node: MDNode): string {
    return this.mark(node);
  }

  override attributes(set: AttributeSet): string {
    return attributesText(set, this.type, false, this.version);
  }

  override summary(set: AttributeSet): string {
    return this.attributes(set.filter(({ kind }) => kind !== "string"));
  }

  override group(set: AttributeSet): string {
    if (set.size === 0) return "";
    return ` ${this.mark(attributesText(set, this.type, true, this.version))}`;
  }

  private mark(source: Source): string {
    return `${MARK}${this.registry.refer(source)}${MARK}`;
  }
}

type Fields = Partial<SnapshotNode> & Pick<SnapshotNode, "kind">;

export class Capturer {
  private readonly w: Writer;

  constructor(
    module: Node,
    private readonly registry: Registry,
  ) {
    this.w = new MarkingWriter(module, registry);
  }

  capture(id: number, source: Source): SnapshotNode {
    const { kind, ...fields } = this.fields(source);
    return { id, kind, ...DEFAULTS, ...fields };
  }

  private fields(source: Source): Fields {
    const { w } = this;
    if (typeof source === "string") return { kind: "attributes", text: template(source) };
    if (isGraphNode(source)) return this.nodeFields(source);
    const mentions = this.mentions(source);
    if (source instanceof MDNode) return { kind: "metadata", text: template(nodeBody(w, source)), mentions };
    if (!isIdentified(source)) return { kind: "type", mentions };
    return { kind: "type", name: source.name, text: template(spellStructBody(source, w.type)), mentions };
  }

  private nodeFields(node: Node): Fields {
    const kind = kindOf(node);
    const type = template(this.w.type(node.type));
    // Part-way through erasing a group, others may still name it.
    if ((node.state & ERASED) !== 0) return { kind, name: node.name, type };
    if (kind === "constant") return { kind, type, text: template(this.w.ref(node)) };
    const link = (other: Node | null): number | null => other && this.registry.refer(other);
    const links = (others: readonly Node[]): number[] => others.map((other) => this.registry.refer(other));
    const comdat = kind === "function" || kind === "variable" ? globalData(node).comdat : null;
    return {
      kind,
      name: node.name,
      opcode: kind === "instruction" ? node.op.name : "",
      type,
      text: this.text(node),
      operands: links(operandsOf(node)),
      parent: link(node.parent),
      prev: link(node.prev),
      next: link(node.parent && node.next),
      first: link(node.first),
      last: link(node.last),
      args: links(node.scope?.args ?? []),
      predecessors: kind === "block" ? links(predecessorsOf(node)) : [],
      mentions: this.mentions(node),
      comdat: comdat === null ? [] : [comdat.name, comdat.selection],
      namedMetadata: kind === "module" ? template(namedMetadataText(this.w, node)) : [],
    };
  }

  private text(node: Node): Template {
    if (node.kind === "argument" || node.kind === "block") return [];
    if (node.kind === "module") return template(moduleHeadText(node));
    return template(this.w.ownText(node));
  }

  private mentions(owner: Node | MDNode | Type): number[] {
    // The search takes a type's parts last first, so one that recurs must keep each of its places.
    const found =
      owner instanceof Type
        ? owner.parts.filter(({ text }) => text === null)
        : new DirectMentions(owner, this.registry).found;
    return Array.from(found, (source) => this.registry.refer(source));
  }
}

/** One step of the printer's search for structs: it lists types and metadata nodes, and does not look into them. */
class DirectMentions extends Mentions {
  readonly found = new Set<Type | MDNode>();

  constructor(
    private readonly owner: Node | MDNode,
    private readonly registry: Registry,
  ) {
    super();
    if (owner instanceof MDNode) {
      for (const operand of operandsInOrder(owner)) this.metadata(operand);
    } else if ((owner.state & GLOBAL) !== 0) {
      this.global(owner);
      this.attachments(owner);
    } else if (owner.kind === "instruction" || owner.kind === "record") this.instruction(owner);
  }

  type(type: Type): void {
    if (type.text === null) this.found.add(type);
  }

  metadata(item: Stored): void {
    if (isNode(item)) {
      if (item.form !== "DIExpression") this.found.add(item);
    } else if (typeof item === "object" && item?.kind === "value") {
      this.registry.inlined(item, this.owner);
      this.value(item.target);
    }
  }
}
