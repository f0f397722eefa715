// Turns one live object into a snapshot's node. The text comes from the real printer, through a
// writer that leaves a marked id wherever it would put a name or a number.

import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { attributeText } from "../attributes/attribute-text.js";
import { CONSTANT, ERASED, GLOBAL, isGraphNode, type Node, operandsOf, predecessorsOf } from "../core/node.js";
import { callData, gepData, globalData, isCall, moduleData } from "../core/payloads.js";
import { MDNode, type Metadata, type Stored } from "../metadata/metadata.js";
import { metadataNameText } from "../text/escape.js";
import { constantText } from "../text/printer/constants.js";
import { functionHeaderText, globalText } from "../text/printer/globals.js";
import { instructionText } from "../text/printer/instructions.js";
import { metadataRef, nodeBody, recordText } from "../text/printer/metadata.js";
import { moduleHeadText } from "../text/printer/module.js";
import { isNode, pushOperands } from "../text/printer/numbering.js";
import { Writer } from "../text/printer/writer.js";
import type { StructType } from "../types/struct-type.js";
import { Type } from "../types/type.js";
import { spellStructBody, spellType } from "../types/type-text.js";
import { DEFAULTS, NODE_KINDS, type SnapshotNode, type Template } from "./model.js";

/** What a node can stand for. A string is the marked text of an attribute group. */
export type Source = Node | MDNode | Type | string;

export interface Registry {
  /** The id of a source that a captured node refers to. */
  refer(source: Source): number;
  /** Notes that the text of `owner` spells out what `holder`, a value as metadata, refers to. */
  inlined(holder: Node, owner: Source): void;
}

/** The printer escapes control characters, so this never occurs in its text. */
const MARK = "\x01";

function template(marked: string): Template {
  return marked
    .split(MARK)
    .flatMap<string | number>((part, i) => (i % 2 === 1 ? Number(part) : part === "" ? [] : part));
}

const isIdentified = (type: Type): type is StructType => type.kind === "struct" && !(type as StructType).isLiteral;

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
    return Array.from(set, (attribute) => attributeText(attribute, this.type)).join(" ");
  }

  override group(set: AttributeSet): string {
    if (set.size === 0) return "";
    return ` ${this.mark(Array.from(set, (attribute) => attributeText(attribute, this.type, true)).join(" "))}`;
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
      // A module's name is printed as it is, and could hold a mark.
      text: kind === "module" ? [moduleHeadText(node)].filter(Boolean) : template(this.text(node)),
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
      namedMetadata: kind === "module" ? template(this.namedMetadata(node)) : [],
    };
  }

  private text(node: Node): string {
    switch (node.kind) {
      case "instruction":
        return instructionText(this.w, node);
      case "record":
        return recordText(this.w, node);
      case "function":
        return functionHeaderText(this.w, node);
      case "variable":
      case "alias":
      case "ifunc":
        return globalText(this.w, node);
      default:
        return "";
    }
  }

  private namedMetadata(module: Node): string {
    return Array.from(
      moduleData(module).namedMetadata,
      ([name, nodes]) =>
        `!${metadataNameText(name)} = !{${nodes.map((node) => metadataRef(this.w, node)).join(", ")}}\n`,
    ).join("");
  }

  /** One step of the search in text/printer/find-structs.ts, in the same order. */
  private mentions(owner: Node | MDNode | Type): number[] {
    const found = new Set<Type | MDNode>();
    const constants = new Set<Node>();
    const type = (part: Type): void => {
      if (part.text === null) found.add(part);
    };
    const metadata = (item: Stored): void => {
      if (isNode(item)) {
        if (item.form !== "DIExpression") found.add(item);
      } else if (typeof item === "object" && item?.kind === "value") {
        this.registry.inlined(item.holder, owner);
        value(item.target);
      }
    };
    const value = (node: Node): void => {
      if (node.kind === "metadata") metadata(node.data as Metadata);
      if ((node.state & (CONSTANT | GLOBAL)) !== CONSTANT || constants.has(node)) return;
      constants.add(node);
      type(node.type);
      if (node.op.format === "getelementptr") type(gepData(node).sourceType);
      operandsOf(node).forEach(value);
    };
    const attributes = (list: AttributeList): void => {
      for (const set of [list.fn, list.ret, ...list.params])
        for (const attribute of set) if ("type" in attribute) type(attribute.type);
    };

    // A type's parts are pushed last first, so one that recurs keeps its last place.
    if (owner instanceof Type)
      return owner.parts.filter(({ text }) => text === null).map((part) => this.registry.refer(part));
    if (owner instanceof MDNode) {
      const operands: Stored[] = [];
      pushOperands(owner, operands);
      operands.reverse().forEach(metadata);
    } else {
      const isGlobal = (owner.state & GLOBAL) !== 0;
      if (isGlobal) type(globalData(owner).valueType);
      else if (owner.kind === "instruction") type(owner.type);
      if (owner.kind === "function") attributes(globalData(owner).attributes);
      operandsOf(owner).forEach(value);
      if (owner.op.format === "getelementptr") type(gepData(owner).sourceType);
      else if (owner.op.format === "alloca") type(owner.data as Type);
      else if (isCall(owner)) attributes(callData(owner).attributes);
      for (const { node } of owner.attachments ?? []) metadata(node);
    }
    return Array.from(found, (source) => this.registry.refer(source));
  }
}
