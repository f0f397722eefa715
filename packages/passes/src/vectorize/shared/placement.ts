import { type BasicBlock, type InsertPosition, Instruction, type IRFunction, PHINode, type Value } from "sandbox-ir";
import { type DominatorTree, dominatorTree, type LoopInfo, loopInfo } from "#analysis";
import { Refusal } from "../../manager/errors.js";

/** Finds places for new instructions. It is good for as long as the function's CFG stays as it is. */
export class Placer {
  private readonly dominators: DominatorTree;
  private readonly loops: LoopInfo;

  constructor(fn: IRFunction) {
    this.dominators = dominatorTree(fn);
    this.loops = loopInfo(fn);
  }

  /** Whether a value can be used by an instruction that is put right before `inst`. */
  isAvailable(value: Value, inst: Instruction): boolean {
    if (!(value instanceof Instruction)) return true;
    if (value.parent === inst.parent) return value.comesBefore(inst);
    return !value.isTerminator && this.dominators.dominates(value.parent as BasicBlock, inst.parent as BasicBlock);
  }

  isReachable(block: BasicBlock): boolean {
    return this.dominators.contains(block);
  }

  /** Whether a value can be used somewhere in a block. */
  reaches(value: Value, block: BasicBlock): boolean {
    return !(value instanceof Instruction) || this.dominators.dominates(value.parent as BasicBlock, block);
  }

  /** Right before `anchor`, or after the last of the inputs if that is later. */
  place(inputs: readonly Value[], anchor: Instruction): InsertPosition {
    let last: Instruction | null = null;
    for (const input of inputs) {
      if (!(input instanceof Instruction) || this.isAvailable(input, anchor)) continue;
      if (input.parent !== anchor.parent || input.isTerminator) throw new Refusal("no-place");
      if (last === null || last.comesBefore(input)) last = input;
    }
    return last === null ? before(anchor) : after(last);
  }

  /** Like `place`, but outside the loops in which the inputs do not change. It is for what cannot trap. */
  placeHoisted(inputs: readonly Value[], anchor: Instruction): InsertPosition {
    let position = anchor;
    for (let loop = this.loops.loopFor(anchor.parent as BasicBlock); loop !== null; loop = loop.parent) {
      const end = this.dominators.idom(loop.header)?.terminator;
      if (end == null || end.isEHPad || !inputs.every((input) => this.isAvailable(input, end))) break;
      position = end;
    }
    return this.place(inputs, position);
  }
}

function before(inst: Instruction): InsertPosition {
  if (inst instanceof PHINode || inst.isEHPad) throw new Refusal("no-place");
  return { before: inst };
}

/** Only a hint for where to start, so edits and reverts cannot make it wrong. */
const lastPhis = new WeakMap<BasicBlock, PHINode>();

/** A block's `firstInsertionPoint`, without a walk over all its phis each time. */
export function firstPlaceIn(block: BasicBlock): Instruction | null {
  const hint = lastPhis.get(block);
  let last: PHINode | undefined = hint?.parent === block ? hint : block.phis.at(-1);
  if (last === undefined) return block.firstInsertionPoint;
  while (last.next instanceof PHINode) last = last.next;
  lastPhis.set(block, last);
  return last.next?.isEHPad ? last.next.next : last.next;
}

/** The first place at which an instruction's result can be used by an ordinary instruction. */
export function after(inst: Instruction): InsertPosition {
  const next = inst instanceof PHINode ? firstPlaceIn(inst.parent as BasicBlock) : inst.next;
  if (next == null) throw new Refusal("no-place");
  return inst instanceof PHINode ? { before: next } : { after: inst };
}
