// Brings loops into the form that `SimpleLoop` describes.

import { type BasicBlock, type Instruction, IRError, type IRFunction } from "sandbox-ir";
import { type Loop, loopInfo } from "#analysis";
import { hasMovableEdges, nameAfter, splitPredecessors } from "../edges.js";
import { removeUnreachableBlocks } from "../unreachable.js";
import { cannotBeClosed, closeLoop } from "./closed-form.js";
import { removeLoopProperties } from "./metadata.js";
import { SimpleLoop } from "./simple-loop.js";

function obstacle(loop: Loop): string | null {
  const { header, blocks } = loop;
  if (header.isEHPad) return "its header is an exception pad";
  for (const block of [...loop.entering, ...blocks]) {
    const terminator = block.terminator as Instruction;
    if (!hasMovableEdges(terminator)) return `it is entered by or contains ${terminator.opcode}`;
  }
  const isOpen = blocks.some((block) => block.instructions.some((inst) => cannotBeClosed(inst, loop)));
  return isOpen ? "a token or a stack slot of it is used after it" : null;
}

/** Gives a loop a single back edge from a block of its own. */
function mergeLatches(loop: Loop): SimpleLoop {
  const { header } = loop;
  const edges = header.predecessors.filter((from) => loop.contains(from));
  const isInner = (block: BasicBlock): boolean => loop.children.some((child) => child.contains(block));
  if (edges.length === 1 && !isInner(edges[0])) return new SimpleLoop(header, edges[0]);

  const branches = edges.map((from) => from.terminator as Instruction);
  // A branch that also closes an inner loop carries that loop's id.
  const own = branches.filter(({ successors }) => !loop.children.some((child) => successors.includes(child.header)));
  const ids = new Set(branches.map((branch) => (own.includes(branch) ? branch.getMetadata("llvm.loop") : null)));
  const latch = splitPredecessors(header, edges, nameAfter(header, "backedge"));
  latch.moveAfter(loop.blocks.at(-1) as BasicBlock);
  for (const branch of own) branch.setMetadata("llvm.loop", null);
  latch.terminator?.setMetadata("llvm.loop", [...ids].find((id) => id !== null) ?? null);

  const simple = new SimpleLoop(header, latch);
  // What was promised of some ways round the loop does not hold of all.
  if (ids.size > 1)
    for (const name of ["mustprogress", "parallel_accesses"]) removeLoopProperties(simple, `llvm.loop.${name}`);
  return simple;
}

/** Gives a loop with one latch its preheader, dedicated exits and closed form, in time that follows its own size. */
export function restoreForm(loop: SimpleLoop): SimpleLoop {
  const { header, latch } = loop;
  const entering = header.predecessors.filter((from) => from !== latch);
  if (entering.some((from) => loop.contains(from)))
    throw new IRError(`the loop ${header.ref} has gained a latch; call simplifyLoop on its snapshot`);
  const isPlain =
    entering.length === 1 && entering[0].terminator?.opcode === "br" && entering[0].successors.length === 1;
  if (!isPlain && entering.length > 0) splitPredecessors(header, entering, nameAfter(header, "preheader"));

  const exits = loop.exitBlocks.map((exit) => ({
    exit,
    from: exit.predecessors.filter((from) => loop.contains(from)),
  }));
  for (const { exit, from } of exits) {
    if (!exit.isEHPad && from.length < exit.predecessors.length)
      splitPredecessors(exit, from, nameAfter(exit, "loopexit"));
  }
  closeLoop(loop);
  return loop;
}

/** An unreachable block may branch into the middle of a loop, and then has to go. */
function dropStrayEdges(fn: IRFunction): void {
  if (loopInfo(fn).loops.length > 0) removeUnreachableBlocks(fn);
}

/**
 * Gives a loop a preheader, one latch, dedicated exits and closed SSA, or returns the reason why it cannot.
 * A loop from before other edits is looked up again by its header. The function's unreachable blocks are erased.
 */
export function simplifyLoop(loop: Loop | SimpleLoop): SimpleLoop | string {
  if (loop instanceof SimpleLoop) return restoreForm(loop);
  const { header } = loop;
  const fn = header.isErased ? null : header.parent;
  const current = fn && loopInfo(fn).loopFor(header);
  if (fn === null || current?.header !== header) return "it is no longer a loop";
  const reason = obstacle(current);
  if (reason !== null) return reason;
  dropStrayEdges(fn);
  return restoreForm(mergeLatches(current));
}

/** `simplifyLoop` for all of a function's loops, with one analysis. Inner loops come first. */
export function simplifyLoops(fn: IRFunction, onRefusal?: (reason: string, loop: Loop) => void): SimpleLoop[] {
  dropStrayEdges(fn);
  const loops = loopInfo(fn).loops.filter((loop) => {
    const reason = obstacle(loop);
    if (reason !== null) onRefusal?.(reason, loop);
    return reason === null;
  });
  // All latches are settled first, while the snapshots still know every block that branches to a header.
  return loops.map(mergeLatches).map(restoreForm);
}
