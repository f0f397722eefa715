import { newBlock, newInstruction } from "../core/build.js";
import { create, erase, move, setUse } from "../core/edits.js";
import {
  firstNonPhi,
  handleOf,
  handleOrNull,
  handlesOf,
  type Node,
  nextEdge,
  predecessorsOf,
  skipRecords,
  skipRecordsBack,
  successorsOf,
  terminatorOf,
  usesOf,
} from "../core/node.js";
import type { Instruction } from "../instructions/instruction.js";
import { OPCODES } from "../instructions/opcodes.js";
import type { PHINode } from "../instructions/phi.js";
import { describe } from "../text/print.js";
import { checkName, checkUnused, editable, fail, nodeOf, usableAs } from "./checks.js";
import type { IRFunction } from "./function.js";
import { Value } from "./value.js";

export interface BlockOptions {
  readonly name?: string;
  /** Without `before` or `after`, the block goes at the end. */
  readonly before?: BasicBlock;
  readonly after?: BasicBlock;
}

export class BasicBlock extends Value implements Iterable<Instruction> {
  static create(parent: IRFunction, options: BlockOptions = {}): BasicBlock {
    const fn = usableAs(nodeOf(parent).graph, parent, "function");
    const node = newBlock(fn.graph);
    node.name = checkName(node, options.name ?? "");
    create(node, placeIn(fn, options));
    return handleOf(node);
  }

  get parent(): IRFunction | null {
    return handleOrNull(this.node.parent);
  }

  get next(): BasicBlock | null {
    return this.node.parent === null ? null : handleOrNull(this.node.next);
  }

  get prev(): BasicBlock | null {
    return handleOrNull(this.node.prev);
  }

  get isEntryBlock(): boolean {
    return this.node.parent?.first === this.node;
  }

  get isEmpty(): boolean {
    return skipRecords(this.node.first) === null;
  }

  /** Its first instruction. */
  get front(): Instruction | null {
    return handleOrNull(skipRecords(this.node.first));
  }

  /** Its last instruction. */
  get back(): Instruction | null {
    return handleOrNull(skipRecordsBack(this.node.last));
  }

  get terminator(): Instruction | null {
    return handleOrNull(terminatorOf(this.node));
  }

  /** The array is a copy. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let node = this.node.first; node !== null; node = node.next) {
      if (node.kind === "instruction") instructions.push(handleOf(node));
    }
    return instructions;
  }

  /** The phis at its top. The array is a copy. */
  get phis(): PHINode[] {
    const phis: PHINode[] = [];
    for (let node = skipRecords(this.node.first); node?.op.format === "phi"; node = skipRecords(node.next))
      phis.push(handleOf(node));
    return phis;
  }

  get firstNonPhi(): Instruction | null {
    return handleOrNull(firstNonPhi(this.node));
  }

  /** The first instruction before which ordinary code may go: past phis and an exception pad. */
  get firstInsertionPoint(): Instruction | null {
    const node = firstNonPhi(this.node);
    return handleOrNull(node?.op.leading ? skipRecords(node.next) : node);
  }

  /** Whether it starts with `landingpad`, `catchswitch`, `catchpad` or `cleanuppad`. */
  get isEHPad(): boolean {
    return firstNonPhi(this.node)?.op.leading ?? false;
  }

  /** Whether a `blockaddress` of it is in use. */
  get hasAddressTaken(): boolean {
    for (let use = this.node.firstUse; use !== null; use = use.nextUse)
      if (use.user.kind === "blockaddress") return true;
    return false;
  }

  /** One entry per edge. */
  get successors(): BasicBlock[] {
    return handlesOf(successorsOf(this.node));
  }

  /** One entry per edge, in the order of the `; preds =` comment. */
  get predecessors(): BasicBlock[] {
    return handlesOf(predecessorsOf(this.node));
  }

  get hasPredecessors(): boolean {
    return nextEdge(this.node.firstUse) !== null;
  }

  /** Where its only edge comes from, or null. Unlike `predecessors`, it does not visit every edge of a large join. */
  get singlePredecessor(): BasicBlock | null {
    const edge = nextEdge(this.node.firstUse);
    return edge !== null && nextEdge(edge.nextUse) === null ? handleOrNull(edge.user.parent) : null;
  }

  /**
   * Moves `inst` and all that follows it into a new block after this one, ends this one with a
   * branch there, and updates the phis of the successors. Returns the new block.
   */
  splitBefore(inst: Instruction, name = ""): BasicBlock {
    const node = editable(this.node);
    const { graph } = node;
    const at = usableAs(graph, inst, "instruction");
    if (at.parent !== node) fail(`cannot split ${describe(node)} before ${describe(at)}, which is not in it`);
    if (at.op.leading) fail(`cannot split before ${describe(at)}: it must stay at the top of its block`);
    const tail = newBlock(graph);
    tail.name = checkName(tail, name);
    let first = at;
    while (first.prev?.kind === "record") first = first.prev;

    graph.tracker.hold();
    create(tail, node.parent === null ? null : (node.next ?? node.parent));
    for (let moving: Node | null = first; moving !== null; ) {
      const next: Node | null = moving.next;
      move(moving, tail);
      moving = next;
    }
    const branch = newInstruction(graph, OPCODES.br, graph.context.void, [tail], null);
    branch.dbg = at.dbg;
    create(branch, node);
    const successors = new Set(successorsOf(tail));
    for (const use of usesOf(node)) {
      if (use.user.op.format === "phi" && successors.has(use.user.parent as Node)) setUse(use, tail);
    }
    graph.tracker.release();
    return handleOf(tail);
  }

  /** Puts a block that was removed into a function. */
  insertInto(parent: IRFunction, options: Omit<BlockOptions, "name"> = {}): void {
    const node = editable(this.node);
    if (node.parent !== null) fail(`cannot insert ${describe(node)}: it is in a function already; move it instead`);
    move(node, placeIn(usableAs(node.graph, parent, "function"), options));
  }

  moveBefore(other: BasicBlock): void {
    move(editable(this.node), placeIn(functionAround(this.node, other), { before: other }));
  }

  moveAfter(other: BasicBlock): void {
    move(editable(this.node), placeIn(functionAround(this.node, other), { after: other }));
  }

  /** Takes it out of its function. It keeps its instructions, and can be inserted again. */
  removeFromParent(): void {
    move(editable(this.node), null);
  }

  /** Erases it with its instructions. Nothing outside it may still use it or them. */
  eraseFromParent(): void {
    checkUnused(editable(this.node));
    erase(this.node);
  }

  /** Its instructions. The current one may be erased or moved, and what is inserted right after it is not visited. */
  [Symbol.iterator](): Iterator<Instruction> {
    return new InstructionIterator(this.node);
  }
}

class InstructionIterator implements Iterator<Instruction> {
  private current: Node | null = null;
  private ahead: Node | null;

  constructor(private readonly block: Node) {
    this.ahead = skipRecords(block.first);
  }

  next(): IteratorResult<Instruction> {
    const node = this.ahead === null || this.ahead.parent === this.block ? this.ahead : this.recover();
    if (node === null) return { done: true, value: undefined };
    this.current = node;
    this.ahead = skipRecords(node.next);
    return { done: false, value: handleOf(node) };
  }

  /** The instruction that was read ahead has left the block. */
  private recover(): Node | null {
    if (this.current?.parent === this.block) return skipRecords(this.current.next);
    const passed = new Set<Node>();
    let node = this.ahead;
    for (; node !== null && node.parent === null && !passed.has(node); node = node.next) passed.add(node);
    return node?.parent === this.block ? skipRecords(node) : null;
  }
}

function functionAround({ graph }: Node, block: BasicBlock): Node {
  const node = usableAs(graph, block, "block");
  return node.parent ?? fail(`cannot move next to ${describe(node)}: it is not in a function`);
}

export function placeIn(fn: Node, { before, after }: BlockOptions): Node {
  const neighbour = before ?? after;
  if (neighbour === undefined) return fn;
  if (before !== undefined && after !== undefined) fail("give either 'before' or 'after', not both");
  const node = usableAs(fn.graph, neighbour, "block");
  if (node.parent !== fn) fail(`${describe(node)} is not in ${describe(fn)}`);
  return before === undefined ? (node.next ?? fn) : node;
}
