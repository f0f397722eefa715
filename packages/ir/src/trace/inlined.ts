// A value as metadata has no node in a snapshot: its text is spelled out in that of its owners.

import { LIFE, MOVE } from "../core/changes.js";
import { partsOf } from "../core/dependents.js";
import type { Node } from "../core/node.js";
import { DEPENDENT, GLOBAL, OVER_STRUCT } from "../core/state.js";
import type { ValueAsMetadata } from "../metadata/metadata.js";
import { STRUCT_BODY } from "../types/type-table.js";
import type { Source } from "./capture.js";

export class InlinedValues {
  private readonly owners = new WeakMap<Node, Set<Source>>();
  /** Those that can go stale, or come back, without a change to their operand. Each has its target as last spelled. */
  private readonly fragile = new Map<ValueAsMetadata, Node>();
  private hasBlockAddress = false;
  private mayHaveFlipped = false;

  add(value: ValueAsMetadata, owner: Source): void {
    const { holder, held } = value;
    this.owners.set(holder, (this.owners.get(holder) ?? new Set()).add(owner));
    if ((held.state & (GLOBAL | DEPENDENT | OVER_STRUCT)) === 0) return;
    this.fragile.set(value, value.target);
    this.hasBlockAddress ||= partsOf(held).some(({ kind }) => kind === "blockaddress");
  }

  ownersOf(holder: Node): Iterable<Source> {
    return this.owners.get(holder) ?? [];
  }

  /** Hears of one of the tracker's changes. */
  changed(kind: unknown, target: unknown): void {
    if (kind === STRUCT_BODY) this.mayHaveFlipped = true;
    else if (kind === LIFE || kind === MOVE) {
      const node = target as Node;
      this.mayHaveFlipped ||= (node.state & GLOBAL) !== 0 || (node.kind === "block" && this.hasBlockAddress);
    }
  }

  /** The holders of the values that have gone stale, or come back, since they were last spelled. */
  takeFlipped(): Node[] {
    if (!this.mayHaveFlipped) return [];
    this.mayHaveFlipped = false;
    const flipped: Node[] = [];
    for (const [value, target] of this.fragile) if (value.target !== target) flipped.push(value.holder);
    return flipped;
  }
}
