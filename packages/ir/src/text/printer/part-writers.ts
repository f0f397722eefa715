// Writers for one function of a module that keeps changing. A plain `Writer` numbers the whole module's metadata
// before it writes the first `!dbg`, so printing each function after its own edit would take quadratic time.

import type { AttributeSet } from "../../attributes/attribute-set.js";
import type { Node } from "../../core/node.js";
import type { MDNode } from "../../metadata/metadata.js";
import type { Type } from "../../types/type.js";
import { spellType } from "../../types/type-text.js";
import { nodeBody } from "./metadata.js";
import { LIVE } from "./numbering.js";
import type { Outline } from "./order.js";
import { allGlobals, isLocal, numberedRef, numberUnnamed, sigilOf } from "./order.js";
import { Writer } from "./writer.js";

/** A key's number, which is the next free one if it is new. */
function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key) as number;
}

/** Numbers a module once. What is made later gets the next free number. */
export class LastingNumbers extends Writer {
  private unnamed: Map<Node, number> | null = null;

  override unnamedGlobal(node: Node): string {
    this.unnamed ??= numberUnnamed(allGlobals(this.globals));
    return numberedRef(node.kind, numberIn(this.unnamed, node));
  }
}

/** Numbers locals afresh, and takes all other numbers from those that last. */
export class StableWriter extends Writer {
  constructor(private readonly numbers: LastingNumbers) {
    super(numbers.module);
  }

  override slot(node: MDNode): string {
    return this.numbers.slot(node);
  }

  override group(set: AttributeSet): string {
    return this.numbers.group(set);
  }

  override unnamedGlobal(node: Node): string {
    return this.numbers.unnamedGlobal(node);
  }

  override unnamedStruct(type: Type): string {
    return this.numbers.unnamedStruct(type);
  }
}

/** Writes text to compare and not to read: locals lose their names, and nothing outside the function is numbered. */
export class FingerprintWriter extends Writer {
  /** A block's predecessors are listed in the order of its uses, and add nothing. */
  override readonly outline: Outline<Node> = { ...LIVE, predecessors: () => [] };
  private readonly anonymous = new Map<Node, number>();
  /** Passes make these anew each time, loop hints above all, so they count by their contents. */
  private readonly fresh = new Map<MDNode, number>();

  override ref(node: Node): string {
    return isLocal(node.kind) ? numberedRef(node.kind, numberIn(this.anonymous, node)) : super.ref(node);
  }

  override putLabel(block: Node): this {
    return this.put(this.ref(block));
  }

  override slot(node: MDNode): string {
    if (node.form === "tuple" || node.form === "DIAssignID") return numberedRef("metadata", numberIn(this.fresh, node));
    return `${sigilOf("metadata")}id${node.id}`;
  }

  override group(set: AttributeSet): string {
    return ` ${this.attributes(set)}`;
  }

  override unnamedGlobal(node: Node): string {
    return numberedRef(node.kind, node.id);
  }

  override unnamedStruct(type: Type): string {
    return spellType(type, this.type);
  }

  /** The contents of the nodes that were numbered so far, and of those that they add. */
  freshBodies(): string {
    let text = "";
    for (const node of this.fresh.keys()) text += `${nodeBody(this, node)}\n`;
    return text;
  }
}
