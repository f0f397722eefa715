// Keeps a table of snapshot nodes in step with a module. A change only marks the nodes that it may
// have altered; `flush` captures those again, with whatever new they refer to, and returns the difference.

import {
  ATTACH,
  DATA,
  LIFE,
  MOVE,
  NAME,
  OPERAND,
  type Place,
  parentAt,
  SET_USE,
  TYPE,
  type UseAnchor,
  valueAt,
} from "../core/changes.js";
import { childrenOf, type Edge, ERASED, isGraphNode, type Node, usesOf } from "../core/node.js";
import { type ModuleData, moduleData, versionAround } from "../core/payloads.js";
import { MDNode, type ValueAsMetadata } from "../metadata/metadata.js";
import { isRelocation } from "../text/printer/instructions.js";
import type { LLVMVersion } from "../versions/version.js";
import { Capturer, type Registry, type Source } from "./capture.js";
import { InlinedValues } from "./inlined.js";
import type { Patch, SnapshotNode } from "./model.js";
import { fieldPatches, WIDE, widthOf } from "./patches.js";

const isErased = (node: Node): boolean => (node.state & ERASED) !== 0;

export class Recorder implements Registry {
  private readonly nodes = new Map<Source, SnapshotNode>();
  private version: LLVMVersion | null = null;
  /** Ids for types and attribute groups, which have none of their own. */
  private readonly borrowedIds = new Map<Source, number>();
  /** Erased nodes that a revert or redo may bring back, where a kept constant still names them. */
  private readonly dropped = new WeakSet<object>();
  private readonly inlinedValues = new InlinedValues();
  /** The comment on a `gc.relocate` names operands of another instruction, so any edit may change it. */
  private readonly relocations = new Set<Node>();
  private readonly dirty = new Set<Source>();
  private readonly capturer: Capturer;
  /** The total width of the wide nodes that the next flush has to capture again. */
  backlog = 0;

  constructor(private readonly module: Node) {
    this.capturer = new Capturer(module, this);
    this.dirty.add(module);
  }

  /** Hears of one of the tracker's changes. */
  changed(kind: unknown, target: unknown, previous: unknown): void {
    this.inlinedValues.changed(kind, target);
    if (kind === SET_USE || kind === OPERAND || kind === ATTACH)
      this.useChanged(target as Edge, previous as UseAnchor | null);
    else if (kind === LIFE || kind === MOVE) this.placeChanged(target as Node, (previous as Place | undefined) ?? null);
    else {
      this.mark(target as Source);
      if (kind === TYPE || (kind === NAME && (target as Node).kind === "function")) this.markUsers(target as Node);
      if (kind === DATA && target === this.module) {
        const space = (data: ModuleData): number => data.dataLayout.programAddressSpace;
        if (space(previous as ModuleData) !== space(moduleData(this.module)))
          for (const source of this.nodes.keys()) this.mark(source);
      }
    }
  }

  /** The patches that bring the last flushed state up to date. The first call adds every node. */
  *flush(): Generator<Patch> {
    const { dirty, nodes } = this;
    // The version decides how floats and attributes are spelled, wherever they stand.
    const version = versionAround(this.module);
    if (version !== this.version) for (const source of nodes.keys()) dirty.add(source);
    this.version = version;
    for (const holder of this.inlinedValues.takeFlipped()) this.markUser(holder);
    for (const node of this.relocations) dirty.add(node);
    this.relocations.clear();
    for (const source of dirty) {
      if (isGraphNode(source) && this.isGone(source)) {
        nodes.delete(source);
        this.dropped.add(source);
        yield { op: "remove", path: [source.id] };
        continue;
      }
      const id = this.idOf(source);
      const old = nodes.get(source);
      const node = this.capturer.capture(id, source);
      nodes.set(source, node);
      if (isGraphNode(source) && node.opcode === "call" && isRelocation(source)) this.relocations.add(source);
      if (old === undefined) yield { op: "add", path: [id], value: node };
      else yield* fieldPatches(old, node);
    }
    dirty.clear();
    this.backlog = 0;
  }

  refer(source: Source): number {
    if (!this.nodes.has(source)) this.dirty.add(source);
    return this.idOf(source);
  }

  inlined(value: ValueAsMetadata, owner: Source): void {
    this.inlinedValues.add(value, owner);
  }

  idOf(source: Source): number {
    if (isGraphNode(source) || source instanceof MDNode) return source.id;
    const id = this.borrowedIds.get(source) ?? this.module.graph.nextId++;
    this.borrowedIds.set(source, id);
    return id;
  }

  private isGone(node: Node): boolean {
    return isErased(node) && node.firstUse === null && node.firstWeakUse === null && this.nodes.has(node);
  }

  private mark(source: Source | null): void {
    if (source === null) return;
    const known = this.nodes.get(source);
    if (known !== undefined) {
      if (!this.dirty.has(source) && widthOf(known) > WIDE) this.backlog += widthOf(known);
      this.dirty.add(source);
    } else if (isGraphNode(source) && this.dropped.has(source)) {
      if (isErased(source)) this.dirty.delete(source);
      else this.dirty.add(source);
    }
  }

  private markUsers(value: Node): void {
    for (const { user } of usesOf(value)) this.mark(user);
    for (let use = value.firstWeakUse; use !== null; use = use.nextUse) this.markUser(use.user);
  }

  private markUser(user: Node): void {
    this.mark(user);
    for (const owner of this.inlinedValues.ownersOf(user)) this.mark(owner);
  }

  /** A block lists its predecessors, and an erased value stays only while it is used. */
  private markUsed(value: Node): void {
    if (value.kind === "block" || isErased(value)) this.mark(value);
  }

  private useChanged(edge: Edge, previous: UseAnchor | null): void {
    this.markUser(edge.user);
    this.markUsed(edge.value);
    if (previous !== null) this.markUsed(valueAt(previous));
  }

  private placeChanged(node: Node, from: Place): void {
    const parent = from && parentAt(node, from);
    this.mark(node);
    for (const { value } of node.operands) this.markUsed(value);
    for (const arg of node.scope?.args ?? []) this.mark(arg);
    // A place is the node that followed, or the parent itself if none did.
    if (parent !== null && parent === from) this.markGap(parent, parent.last, null);
    else if (parent !== null) this.markGap(parent, (from as Node).prev, from);
    if (node.parent !== null) this.markGap(node.parent, node.prev, node.next);
    // The text of a `musttail` call depends on the function around it.
    if (node.kind === "block" && parent !== node.parent) for (const child of childrenOf(node)) this.mark(child);
  }

  private markGap(parent: Node, prev: Node | null, next: Node | null): void {
    this.mark(prev ?? parent);
    this.mark(next ?? parent);
  }
}
