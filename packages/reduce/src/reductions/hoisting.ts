import { Instruction } from "sandbox-ir";
import { dominatorTree, postOrder } from "#analysis";
import { definitionsOf, eachEdit } from "../reduction.js";

/** `end` is the terminator of the immediate dominator, where every value from another block is there but its own. */
function canMove(inst: Instruction, end: Instruction): boolean {
  if (inst.isTerminator || inst.isEHPad || inst.opcode === "phi") return false;
  return inst.operands.every(
    (value) => !(value instanceof Instruction) || (value.parent !== inst.parent && value !== end),
  );
}

/** Moves a block's instructions to its immediate dominator, after which the branches on the way to it can go. */
export const hoisting = eachEdit("branches", function* (module) {
  for (const fn of definitionsOf(module)) {
    const tree = dominatorTree(fn);
    // In this order, what has moved up moves on with its new block.
    for (const block of postOrder(fn)) {
      const end = tree.idom(block)?.terminator;
      if (!end || end.isEHPad || !block.instructions.some((inst) => canMove(inst, end))) continue;
      yield () => {
        for (const inst of block) if (canMove(inst, end)) inst.moveBefore(end);
      };
    }
  }
});
