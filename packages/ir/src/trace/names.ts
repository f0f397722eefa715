// The names and numbers that a snapshot's nodes get in its text.

import {
  allGlobals,
  type Globals,
  globalsByKind,
  isLocal,
  namedRef,
  numberedRef,
  numberUnnamed,
  orderLocals,
} from "../text/printer/order.js";
import type { SnapshotNode } from "./model.js";
import type { SnapshotOutline } from "./outline.js";

export class SnapshotNames {
  readonly globals: Globals<SnapshotNode>;
  /** Of globals, and of the locals of each function that has been asked about. */
  private readonly numbers: Map<SnapshotNode, number>;
  private readonly numberedFunctions = new Set<SnapshotNode>();

  /** `numberOf` numbers metadata, attribute groups and unnamed structs, which depend on the whole module. */
  constructor(
    readonly outline: SnapshotOutline,
    root: number,
    private readonly numberOf: (node: SnapshotNode) => number | undefined,
  ) {
    this.globals = globalsByKind(outline.children(root));
    this.numbers = numberUnnamed(allGlobals(this.globals));
  }

  /** How a node is written where it is referred to. */
  ref(id: number): string {
    const node = this.outline.node(id);
    if (node === null) return "<badref>";
    const { kind, name } = node;
    if (name !== "") return namedRef(node);
    if (isLocal(kind) && !this.numbers.has(node)) this.numberLocals(this.outline.functionAround(id));
    return numberedRef(kind, this.numbers.get(node) ?? this.numberOf(node));
  }

  private numberLocals(fn: SnapshotNode | null): void {
    if (fn === null || this.numberedFunctions.has(fn)) return;
    this.numberedFunctions.add(fn);
    orderLocals(this.outline, fn, (local, slot) => this.numbers.set(local, slot));
  }
}
