// Edits of the control-flow graph that keep phis in step with it.

import { erase, move } from "../core/edits.js";
import { childrenOf, type Node } from "../core/node.js";
import type { Instruction } from "../instructions/instruction.js";
import { BranchInst } from "../instructions/terminators.js";
import { describe } from "../text/print.js";
import { BasicBlock } from "../values/basic-block.js";
import { checkIndex, fail, nodeOf, usableAs } from "../values/checks.js";
import { PoisonValue } from "../values/constants.js";

function checkedBlock(block: BasicBlock): Node {
  return usableAs(nodeOf(block).graph, block, "block");
}

/**
 * Appends a block to its predecessor and erases it. Returns false, having changed nothing, unless it
 * has one other block as predecessor, whose `br` or `switch` leads nowhere else, and its address is not taken.
 */
export function mergeBlockIntoPredecessor(block: BasicBlock): boolean {
  const node = checkedBlock(block);
  const { predecessors } = block;
  const [into] = predecessors;
  const branch = into?.terminator;
  if (!branch || into === block || block.isEntryBlock || block.hasAddressTaken || block.isEHPad) return false;
  if (branch.opcode !== "br" && branch.opcode !== "switch") return false;
  if (predecessors.some((other) => other !== into) || branch.successors.some((other) => other !== block)) return false;

  node.graph.tracker.atomically(() => {
    for (const phi of block.phis) {
      const value = phi.getIncomingValueForBlock(into) ?? fail(`${describe(phi.node)} has no entry for ${into.ref}`);
      phi.replaceAllUsesWith(value === phi ? PoisonValue.get(phi.type) : value);
      phi.eraseFromParent();
    }
    branch.eraseFromParent();
    for (const child of childrenOf(node)) move(child, into.node);
    block.replaceAllUsesWith(into);
    erase(node);
  });
  return true;
}

/**
 * Puts a new block on the way from a block to a successor, and returns it. Given a block, every edge
 * to it is redirected; given the index of a successor, only that edge.
 */
export function splitEdge(from: BasicBlock, to: BasicBlock | number, name = ""): BasicBlock {
  const { graph } = checkedBlock(from);
  const { terminator, parent } = from;
  if (terminator === null || parent === null) fail(`cannot split an edge of ${from.ref}: it has none in a function`);
  const { successors } = terminator;
  const target = typeof to === "number" ? successors[checkIndex(to, successors.length, "successor", from.node)] : to;
  usableAs(graph, target, "block");
  const edges = terminator.operandUses
    .filter(({ value }) => value.kind === "block")
    .filter(({ value }, i) => value === to || i === to);
  const refuse = (reason: string): never => fail(`cannot split the edge from ${from.ref} to ${target.ref}: ${reason}`);
  if (edges.length === 0) refuse("there is none");
  if (target.isEHPad) refuse("an exception pad must be entered directly");
  if (terminator.opcode === "indirectbr") refuse("an indirectbr jumps to the address that it is given");

  return graph.tracker.atomically(() => {
    const middle = BasicBlock.create(parent, { name, after: from });
    BranchInst.create(target, { atEnd: middle }).setDebugLoc(terminator.debugLoc);
    for (const edge of edges) edge.set(middle);
    for (const phi of target.phis) {
      const index = phi.getBasicBlockIndex(from);
      if (index < 0) refuse(`${describe(phi.node)} has no entry for it`);
      phi.setIncomingBlock(index, middle);
      for (let i = 1; i < edges.length; i++) phi.removeIncomingValue(from);
    }
    return middle;
  });
}

/** Removes the entry for one edge from each phi of a block. The predecessor's terminator is left to the caller. */
export function removePredecessor(block: BasicBlock, predecessor: BasicBlock): void {
  const { graph } = checkedBlock(block);
  usableAs(graph, predecessor, "block");
  graph.tracker.atomically(() => {
    for (const phi of block.phis) phi.removeIncomingValue(predecessor);
  });
}

/**
 * Puts a terminator that is in no block in the place of another, as `replaceWith` does, and gives
 * the phis of the successors one entry per edge again. A new successor must have no phis.
 */
export function replaceTerminator(terminator: Instruction, replacement: Instruction): void {
  const { graph, op } = nodeOf(terminator);
  const block = op.terminator ? terminator.parent : null;
  if (block === null) fail(`${describe(terminator.node)} is not the terminator of a block`);
  if (!usableAs(graph, replacement, "instruction").op.terminator || replacement.parent !== null) {
    fail(`${describe(replacement.node)} is not a terminator outside any block`);
  }
  const gained = new Map<BasicBlock, number>();
  for (const successor of terminator.successors) gained.set(successor, (gained.get(successor) ?? 0) - 1);
  for (const successor of replacement.successors) gained.set(successor, (gained.get(successor) ?? 0) + 1);

  graph.tracker.atomically(() => {
    for (const [successor, count] of gained) {
      for (let i = count; i < 0; i++) removePredecessor(successor, block);
      for (const phi of count > 0 ? successor.phis : []) {
        const value =
          phi.getIncomingValueForBlock(block) ?? fail(`${describe(phi.node)} has no value for ${block.ref}`);
        for (let i = 0; i < count; i++) phi.addIncoming(value, block);
      }
    }
    if (replacement.type === terminator.type) terminator.replaceWith(replacement);
    else {
      replacement.insertBefore(terminator);
      replacement.setDebugLoc(replacement.debugLoc ?? terminator.debugLoc);
      terminator.eraseFromParent();
    }
  });
}
