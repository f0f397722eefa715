// One line of text for each change.

import type { ChangeKind } from "sandbox-ir/tracker";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { type Edge, GLOBAL, isGraphNode, type Node, skipRecords } from "../core/node.js";
import { moduleData } from "../core/payloads.js";
import type { IREvent } from "../events.js";
import { MDNode, type Metadata } from "../metadata/metadata.js";
import { metadataNameText, nameText } from "../text/escape.js";
import { constantText } from "../text/printer/constants.js";
import { functionHeaderText, globalText } from "../text/printer/globals.js";
import { instructionText } from "../text/printer/instructions.js";
import { metadataRef, nodeBody, recordText } from "../text/printer/metadata.js";
import { moduleHeadText } from "../text/printer/module.js";
import { numberGlobals, numberLocals } from "../text/printer/numbering.js";
import { Writer } from "../text/printer/writer.js";
import type { StructType } from "../types/struct-type.js";
import type { Type } from "../types/type.js";
import { spellStructBody, typeText } from "../types/type-text.js";

/** A change that has just been made: `target` went from `previous` to `state`. */
interface Change {
  readonly kind: ChangeKind<unknown, unknown>;
  readonly target: unknown;
  readonly previous: unknown;
  readonly state: unknown;
}

/** Make it at the checkpoint. Numbers stay as they are there, and nothing that a change can alter is cached. */
export class ChangeWriter extends Writer {
  private readonly labels = new Map<Node, string>();
  private fresh = 0;

  constructor(module: Node | null, functions: Iterable<Node>) {
    super(module);
    for (const fn of functions) numberLocals(fn, (node, slot) => this.labels.set(node, `%${slot}`));
    for (const [node, slot] of numberGlobals(this.globals)) this.labels.set(node, `@${slot}`);
    // Reading it numbers the metadata now, and not part-way through the changes.
    this.numbering;
  }

  override readonly type: (type: Type) => string = typeText;

  override ref(node: Node): string {
    const isLocal = ["instruction", "argument", "block"].includes(node.kind);
    if (!isLocal && (node.state & GLOBAL) === 0) return constantText(this, node);
    const sigil = isLocal ? "%" : "@";
    if (node.name !== "") return sigil + nameText(node.name);
    if (!this.labels.has(node)) this.labels.set(node, `${sigil}new${++this.fresh}`);
    return this.labels.get(node) as string;
  }

  override group(set: AttributeSet): string {
    return set.size === 0 ? "" : ` ${this.attributes(set)}`;
  }

  change(event: IREvent, { kind, target, previous, state }: Change): string {
    const node = target as Node;
    switch (event.kind) {
      case "create":
        return `create ${this.quoted(node)}${node.parent === null ? "" : ` ${this.place(node)}`}`;
      case "erase":
        return `erase ${this.quoted(node)}`;
      case "move":
        if (node.parent === null) return `remove ${this.quoted(node)}`;
        return `${event.from === null ? "insert" : "move"} ${this.quoted(node)} ${this.place(node)}`;
      case "set-use": {
        const { index, user } = target as Edge;
        const [from, to] = [event.previous, event.value].map((value) => value && this.ref(value.node));
        if (user.kind === "metadata") return `replace ${from} with ${to ?? "null"} in metadata`;
        const action = from === null ? `add ${to}` : to === null ? `drop ${from}` : `replace ${from} with ${to}`;
        return `${action} as operand ${index} of ${this.quoted(user)}`;
      }
      case "set-field": {
        const after = this.quoted(target);
        kind.swap(target, previous);
        try {
          return `change ${this.quoted(target)} to ${after}`;
        } finally {
          kind.swap(target, state);
        }
      }
    }
  }

  private place(node: Node): string {
    const parent = node.parent as Node;
    if (parent.kind === "module") return "in the module";
    const next = skipRecords(node.next);
    if (next === null) return `at the end of ${this.ref(parent)}`;
    return `before ${next.type.isVoid ? this.quoted(next) : this.ref(next)}`;
  }

  private quoted(target: unknown): string {
    return `'${this.text(target).replace(/\n\s*/g, " ").trim()}'`;
  }

  private text(target: unknown): string {
    if (target instanceof MDNode) return `${this.slot(target)} = ${nodeBody(this, target)}`;
    if (!isGraphNode(target))
      return `${typeText(target as Type)} = type ${spellStructBody(target as StructType, typeText)}`;
    switch (target.kind) {
      case "instruction":
        return instructionText(this, target);
      case "record":
        return recordText(this, target);
      case "function":
        return functionHeaderText(this, target).replace(/^;.*\n| \{$/g, "");
      case "variable":
      case "alias":
      case "ifunc":
        return globalText(this, target);
      case "module": {
        const list = (nodes: readonly Metadata[]): string => nodes.map((node) => metadataRef(this, node)).join(", ");
        const named = Array.from(
          moduleData(target).namedMetadata,
          ([name, nodes]) => `!${metadataNameText(name)} = !{${list(nodes)}}\n`,
        );
        return moduleHeadText(target).replace(/^;.*\n/, "") + named.join("");
      }
      default:
        return this.typed(target);
    }
  }
}
