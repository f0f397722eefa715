import { copyInstruction } from "../core/build.js";
import { create, erase, move } from "../core/edits.js";
import {
  destinationsOf,
  functionOf,
  handleOf,
  handleOrNull,
  handlesOf,
  moduleOf,
  type Node,
  operandsOf,
  skipRecords,
  skipRecordsBack,
  usesOf,
  weakUsesOf,
} from "../core/node.js";
import { comesBefore } from "../core/order.js";
import { replaceDirectUses } from "../core/replace.js";
import type { DbgRecord } from "../metadata/debug-record.js";
import type { Attachment, MDNode } from "../metadata/metadata.js";
import { attachmentOf } from "../metadata/store.js";
import { describe } from "../text/print.js";
import type { DataLayout } from "../types/data-layout.js";
import { attach, attachmentsOf } from "../values/attachments.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkIndex, checkUnused, editable, fail, usable, usableAs } from "../values/checks.js";
import { ConstantFP } from "../values/constants.js";
import type { IRFunction } from "../values/function.js";
import type { Module } from "../values/module.js";
import { replacementFor, type Value } from "../values/value.js";
import { mayHaveSideEffects, mayReadFromMemory, mayThrow, mayWriteToMemory, willReturn } from "./effects.js";
import { FLAG_BITS, VOLATILE } from "./flags.js";
import type { Opcode } from "./opcodes.js";
import { factsOf, type OperationFacts } from "./operations.js";
import { Operator } from "./operator.js";
import { type InsertPosition, layoutAround, placeBefore, placeOf } from "./position.js";
import { branchWeights, setBranchWeights } from "./profile.js";

export abstract class Instruction extends Operator {
  /** LLVM's spelling, such as `"add"` or `"getelementptr"`. */
  get opcode(): Opcode {
    return this.node.op.name;
  }

  get parent(): BasicBlock | null {
    return handleOrNull(this.node.parent);
  }

  get function(): IRFunction | null {
    return handleOrNull(functionOf(this.node));
  }

  get module(): Module | null {
    return handleOrNull(moduleOf(this.node));
  }

  /** Its module's layout, or LLVM's default if it is in none. */
  get dataLayout(): DataLayout {
    return layoutAround(this.node);
  }

  get next(): Instruction | null {
    const { node } = this;
    return node.parent === null ? null : handleOrNull(skipRecords(node.next));
  }

  get prev(): Instruction | null {
    return handleOrNull(skipRecordsBack(this.node.prev));
  }

  get isTerminator(): boolean {
    return this.node.op.terminator;
  }

  get isEHPad(): boolean {
    return this.node.op.leading && this.node.op.format !== "phi";
  }

  /** What its opcode is, or the intrinsic that it calls. */
  get facts(): OperationFacts {
    return factsOf(this.node);
  }

  get isCommutative(): boolean {
    return this.node.op.commutative;
  }

  /** Whether it may be regrouped. `fadd` and `fmul` need `reassoc` and `nsz`. */
  get isAssociative(): boolean {
    return this.facts.regroupsWith?.every((flag) => (this.node.flags & FLAG_BITS[flag]) !== 0) ?? false;
  }

  /** Whether it is a terminator that does more than branch: a call, or part of exception handling. */
  get isSpecialTerminator(): boolean {
    return this.isTerminator && !["ret", "br", "switch", "indirectbr", "unreachable"].includes(this.opcode);
  }

  /** Whether it may order memory accesses without having an address. */
  get isFenceLike(): boolean {
    return ["fence", "catchpad", "catchret", "call", "invoke"].includes(this.opcode);
  }

  get isOnlyUserOfAnyOperand(): boolean {
    return operandsOf(this.node).some(
      (value) => value.firstUse !== null && usesOf(value).every(({ user }) => user === this.node),
    );
  }

  get isVolatile(): boolean {
    return (this.node.flags & VOLATILE) !== 0;
  }

  get isAtomic(): boolean {
    const { op, data } = this.node;
    return data !== null && ["load", "store", "fence", "cmpxchg", "atomicrmw"].includes(op.format);
  }

  get mayReadFromMemory(): boolean {
    return mayReadFromMemory(this.node);
  }

  get mayWriteToMemory(): boolean {
    return mayWriteToMemory(this.node);
  }

  /** Whether an exception may leave the function here. */
  get mayThrow(): boolean {
    return mayThrow(this.node);
  }

  /** Whether it is known to finish, by returning or by unwinding. */
  get willReturn(): boolean {
    return willReturn(this.node);
  }

  get mayHaveSideEffects(): boolean {
    return mayHaveSideEffects(this.node);
  }

  /** A terminator's destinations, one per edge. */
  get successors(): BasicBlock[] {
    return handlesOf(destinationsOf(this.node));
  }

  get debugLoc(): MDNode | null {
    return this.node.dbg;
  }

  /** The error that its `!fpmath` allows, in units in the last place, or 0. */
  get fpAccuracy(): number {
    const operand = this.getMetadata("fpmath")?.operands[0];
    return operand?.kind === "value" && operand.value instanceof ConstantFP ? operand.value.value : 0;
  }

  /** The weights in its `!prof`, one per successor or per value of a `select`. */
  get branchWeights(): number[] | null {
    return branchWeights(this.node);
  }

  /** Everything that is attached, the debug location first. */
  get metadata(): Attachment[] {
    return attachmentsOf(this.node);
  }

  /** The debug records that stand right before it. They keep their place when it is moved or erased. */
  get debugRecords(): DbgRecord[] {
    const records: DbgRecord[] = [];
    for (let node = this.node.prev; node?.kind === "record"; node = node.prev) records.push(handleOf(node));
    return records.reverse();
  }

  /** The debug records that have it as an operand. */
  get debugUsers(): DbgRecord[] {
    if (this.node.firstWeakUse === null) return [];
    const users = new Set(weakUsesOf(this.node).map(({ user }) => user));
    return [...users].filter(({ kind }) => kind === "record").map(handleOf<DbgRecord>);
  }

  getMetadata(kind: string): MDNode | null {
    return attachmentOf(this.node, kind);
  }

  /** Whether it is earlier than another instruction of its block. It takes constant time on average. */
  comesBefore(other: Instruction): boolean {
    const { node } = this;
    const that = usableAs(node.graph, other, "instruction");
    if (node.parent === null || node.parent !== that.parent)
      fail(`${describe(node)} and ${describe(that)} are not in one block`);
    return comesBefore(node, that);
  }

  setSuccessor(index: number, block: BasicBlock): void {
    const { node } = this;
    // Listing the successors of a switch to set each one would be quadratic.
    if (node.op.format === "switch") {
      this.setOperand(2 * checkIndex(index, node.operands.length >> 1, "successor", node) + 1, block);
      return;
    }
    const edges = successorEdges(node);
    this.setOperand(edges[checkIndex(index, edges.length, "successor", node)].index, block);
  }

  setDebugLoc(location: MDNode | null): void {
    attach(this.node, "dbg", location, true);
  }

  /** Attaches a node under a kind such as `"tbaa"`. Null removes the attachment. */
  setMetadata(kind: string, node: MDNode | null): void {
    attach(this.node, kind, node, true);
  }

  setBranchWeights(weights: readonly number[]): void {
    setBranchWeights(editable(this.node), weights);
  }

  /** A copy with the same operands, flags and metadata. It has no name and is in no block. */
  clone(): this {
    const node = editable(this.node);
    const copy = copyInstruction(node);
    copy.dbg = node.dbg;
    copy.attachments = node.attachments;
    create(copy, null);
    return handleOf(copy);
  }

  /** Puts an instruction that is in no block at a position. */
  insert(position: InsertPosition): void {
    const node = editable(this.node);
    if (node.parent !== null) fail(`cannot insert ${describe(node)}: it is in a block already; move it instead`);
    this.moveTo(position);
  }

  insertBefore(other: Instruction): void {
    this.insert({ before: other ?? null });
  }

  insertAfter(other: Instruction): void {
    this.insert({ after: other ?? null });
  }

  moveTo(position: InsertPosition): void {
    const node = editable(this.node);
    move(node, placeOf(node, position) ?? fail("expected a position: 'before', 'after', 'atStart' or 'atEnd'"));
  }

  moveBefore(other: Instruction): void {
    const node = editable(this.node);
    move(node, placeBefore(node, other));
  }

  moveAfter(other: Instruction): void {
    this.moveTo({ after: other ?? null });
  }

  /**
   * Gives its uses to a value, and erases it. A replacement that is an instruction in no block takes
   * its place, and its name and debug location unless it has its own.
   */
  replaceWith(replacement: Value): void {
    const node = editable(this.node);
    const other = usable(node.graph, replacement);
    if (other === node) fail(`cannot replace ${describe(node)} with itself`);
    if (other.kind === "instruction" && other.parent === null && node.parent !== null) {
      replaceWithNew(this, replacement as Instruction);
      return;
    }
    replacementFor(node, replacement);
    node.graph.tracker.hold();
    replaceDirectUses(node, other);
    erase(node);
    node.graph.tracker.release();
  }

  /** Takes it out of its block. It keeps its operands, and can be inserted again. */
  removeFromParent(): void {
    move(editable(this.node), null);
  }

  /** Erases it. It must have no users; debug records that describe it become `poison`. */
  eraseFromParent(): void {
    const node = editable(this.node);
    if (node.firstUse !== null) checkUnused(node);
    erase(node);
  }
}

function replaceWithNew(old: Instruction, heir: Instruction): void {
  const [node, other] = [old.node, heir.node];
  if (operandsOf(other).includes(node)) {
    fail(`cannot replace ${describe(node)} with ${describe(other)}, which uses it`);
  }
  node.graph.tracker.atomically(() => {
    // Only phis may come before a phi, so anything else follows them.
    const pastPhis = node.op.format === "phi" && other.op.format !== "phi" ? old.parent?.firstInsertionPoint : old;
    heir.insert(pastPhis ? { before: pastPhis } : { atEnd: old.parent as BasicBlock });
    old.replaceAllUsesWith(heir);
    erase(node);
    if (heir.name === "") heir.setName(node.name);
    if (heir.debugLoc === null) heir.setDebugLoc(node.dbg);
  });
}

function successorEdges(node: Node): Node["operands"] {
  return node.op.terminator ? node.operands.filter((edge) => edge.value.kind === "block") : [];
}
