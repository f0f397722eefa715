import { addOperand, dropOperand, setUse } from "../core/edits.js";
import { handleOf, handleOrNull, type Node } from "../core/node.js";
import { describe } from "../text/print.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkIndex, editable, fail, graphOfType, usable, usableAs } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { Instruction } from "./instruction.js";
import { OPCODES } from "./opcodes.js";
import { type CreateOptions, createInstruction, NOWHERE, operandNodes } from "./position.js";

/** Adds two operands as one edit. */
export function addPair(node: Node, first: Node, second: Node): void {
  node.graph.tracker.hold();
  addOperand(node, node.operands.length, first);
  addOperand(node, node.operands.length, second);
  node.graph.tracker.release();
}

export function dropPair(node: Node, index: number): void {
  node.graph.tracker.hold();
  dropOperand(node, index + 1);
  dropOperand(node, index);
  node.graph.tracker.release();
}

/** The first or the second of each whole pair. */
function halfOf<Handle>({ operands }: Node, side: 0 | 1): Handle[] {
  const handles: Handle[] = [];
  for (let i = 0; i + 1 < operands.length; i += 2) handles.push(handleOf(operands[i + side].value));
  return handles;
}

/** Its operands are each incoming value followed by its block. */
export class PHINode extends Instruction {
  static create(
    type: Type,
    incoming: readonly (readonly [Value, BasicBlock])[] = [],
    options: CreateOptions = NOWHERE,
  ): PHINode {
    if (!Array.isArray(incoming)) fail("expected an array of [value, block] pairs before the options");
    const operands = operandNodes(
      graphOfType(type),
      incoming.flatMap((pair) => [pair?.[0], pair?.[1]]),
    );
    return createInstruction(OPCODES.phi, type, operands, null, options);
  }

  get numIncoming(): number {
    return this.node.operands.length >> 1;
  }

  get incomingValues(): Value[] {
    return halfOf(this.node, 0);
  }

  get incomingBlocks(): BasicBlock[] {
    return halfOf(this.node, 1);
  }

  /** The one value other than itself that comes in on every edge, or null. */
  get constantValue(): Value | null {
    const values = new Set(this.incomingValues);
    values.delete(this);
    return values.size === 1 ? [...values][0] : null;
  }

  /** Whether at most one value comes in, apart from itself, undef and poison. */
  get hasConstantOrUndefValue(): boolean {
    const others = this.incomingValues.filter(
      (value) => value !== this && value.kind !== "undef" && value.kind !== "poison",
    );
    return new Set(others).size <= 1;
  }

  /** Whether it has an entry for every predecessor of its block. */
  get isComplete(): boolean {
    const blocks = new Set(this.incomingBlocks);
    return this.parent?.predecessors.every((block) => blocks.has(block)) ?? false;
  }

  getIncomingValue(index: number): Value {
    return this.getOperand(this.slot(index));
  }

  getIncomingBlock(index: number): BasicBlock {
    return this.getOperand(this.slot(index) + 1) as BasicBlock;
  }

  /** The index of the first entry for a block, or -1. */
  getBasicBlockIndex(block: BasicBlock): number {
    const { node } = this;
    const { operands } = node;
    const target = block?.node;
    // The block's uses lead to the same entries, so the shorter of the two walks decides. An erased phi is not among them.
    let use = target?.kind === "block" && !this.isErased ? target.firstUse : undefined;
    let first = Number.POSITIVE_INFINITY;
    for (let i = 1; i < operands.length; i += 2) {
      if (operands[i].value === target) return i >> 1;
      if (use === null) return first < operands.length ? first >> 1 : -1;
      if (use?.user === node && use.index % 2 === 1) first = Math.min(first, use.index);
      use = use?.nextUse;
    }
    return -1;
  }

  getIncomingValueForBlock(block: BasicBlock): Value | null {
    const index = this.getBasicBlockIndex(block);
    return handleOrNull(index < 0 ? null : this.node.operands[2 * index].value);
  }

  setIncomingValue(index: number, value: Value): void {
    this.setOperand(this.slot(index), value);
  }

  setIncomingBlock(index: number, block: BasicBlock): void {
    this.setOperand(this.slot(index) + 1, block);
  }

  addIncoming(value: Value, block: BasicBlock): void {
    const node = editable(this.node);
    const incoming = usable(node.graph, value);
    if (incoming.type !== node.type)
      fail(`cannot add ${describe(incoming)} to ${describe(node)}, which has type ${node.type}`);
    addPair(node, incoming, usableAs(node.graph, block, "block"));
  }

  /** Removes one entry, by its index or the first for a block, and returns its value. The others keep their order. */
  removeIncomingValue(which: number | BasicBlock): Value {
    const node = editable(this.node);
    const index = typeof which === "number" ? which : this.getBasicBlockIndex(which);
    if (index < 0 && typeof which !== "number") fail(`${describe(node)} has no entry for ${which?.ref}`);
    const value = this.getIncomingValue(index);
    dropPair(node, 2 * index);
    return value;
  }

  removeIncomingValueIf(test: (value: Value, block: BasicBlock, index: number) => boolean): void {
    const blocks = this.incomingBlocks;
    const doomed = this.incomingValues.map((value, i) => (test(value, blocks[i], i) ? i : -1)).filter((i) => i >= 0);
    const node = editable(this.node);
    if (this.numIncoming !== blocks.length) fail(`the test added or removed entries of ${describe(node)}`);
    node.graph.tracker.hold();
    for (const index of doomed.reverse()) dropPair(node, 2 * index);
    node.graph.tracker.release();
  }

  /** Changes every entry for one block into an entry for another. */
  replaceIncomingBlockWith(from: BasicBlock, to: BasicBlock): void {
    const node = editable(this.node);
    const block = usableAs(node.graph, to, "block");
    node.graph.tracker.hold();
    for (const edge of node.operands) if (edge.value === from?.node && edge.index % 2 === 1) setUse(edge, block);
    node.graph.tracker.release();
  }

  private slot(index: number): number {
    return 2 * checkIndex(index, this.numIncoming, "entry", this.node);
  }
}
