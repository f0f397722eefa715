// One line of text for each change.

import type { ChangeKind } from "sandbox-ir/tracker";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { type Edge, GLOBAL, isGraphNode, type Node, skipRecords } from "../core/node.js";
import type { IREvent } from "../events.js";
import { MDNode } from "../metadata/metadata.js";
import { constantText } from "../text/printer/constants.js";
import { namedMetadataText, nodeBody } from "../text/printer/metadata.js";
import { moduleHeadText } from "../text/printer/module.js";
import { LIVE } from "../text/printer/numbering.js";
import {
  allGlobals,
  isLocal,
  namedRef,
  numberedRef,
  numberUnnamed,
  orderLocals,
  sigilOf,
} from "../text/printer/order.js";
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
    const label = (node: Node, slot: number): unknown => this.labels.set(node, numberedRef(node.kind, slot));
    for (const fn of functions) orderLocals(LIVE, fn, label);
    for (const [node, slot] of numberUnnamed(allGlobals(this.globals))) label(node, slot);
    // Reading it numbers the metadata now, and not part-way through the changes.
    this.numbering;
  }

  override readonly type: (type: Type) => string = typeText;

  override ref(node: Node): string {
    if (!isLocal(node.kind) && (node.state & GLOBAL) === 0) return constantText(this, node);
    if (node.name !== "") return namedRef(node);
    if (!this.labels.has(node)) this.labels.set(node, `${sigilOf(node.kind)}new${++this.fresh}`);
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
    // A function's and a module's text start with a comment, which is left out.
    if (target.kind === "module") return moduleHeadText(target).replace(/^;.*\n/, "") + namedMetadataText(this, target);
    if (target.kind === "function") return this.ownText(target).replace(/^;.*\n| \{$/g, "");
    const hasOwnLine = target.kind === "instruction" || target.kind === "record" || (target.state & GLOBAL) !== 0;
    return hasOwnLine ? this.ownText(target) : this.typed(target);
  }
}
