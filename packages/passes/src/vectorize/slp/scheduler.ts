// Vector code is added beside the scalar code, which stays where it is until it is dead. So nothing
// is ever reordered but the accesses of one bundle, and scheduling comes down to finding a place:
// as early as the operands allow, so that scalar users can take their lanes from it.

import { type BasicBlock, type InsertPosition, Instruction, type IRFunction, PHINode, type Value } from "sandbox-ir";
import { type DominatorTree, dominatorTree, type LoopInfo, loopInfo } from "#analysis";
import { earliest, latest, Refusal } from "../shared/lanes.js";
import type { Access, MemoryDependences } from "./dependences.js";

/** Accesses that lie further apart than this many instructions are not merged, which keeps the work linear. */
const MAX_SPAN = 1500;

/** A bundle of accesses can be merged right before any instruction from `first` to `last`. */
export interface Window {
  readonly first: Instruction;
  readonly last: Instruction;
}

export class Scheduler {
  private readonly dominators: DominatorTree;
  private readonly loops: LoopInfo;

  constructor(
    fn: IRFunction,
    private readonly dependences: MemoryDependences,
  ) {
    this.dominators = dominatorTree(fn);
    this.loops = loopInfo(fn);
  }

  /** Where all of some loads, or of some stores, of one block can happen at once. Null if nowhere. */
  windowFor(accesses: readonly Access[]): Window | null {
    const members = new Set<Instruction>(accesses);
    const end = latest(accesses);
    const span: Instruction[] = [];
    for (let inst: Instruction = earliest(accesses); inst !== end; inst = inst.next as Instruction) {
      if (span.push(inst) > MAX_SPAN) return null;
    }
    span.push(end);

    // Those above an obstacle must be able to pass it to go below, and those below to go above.
    let [low, high] = [0, span.length - 1];
    const ordered = span.filter((inst): inst is Access => members.has(inst));
    let passed = 0;
    for (let i = 0; i < span.length && low <= high; i++) {
      const inst = span[i];
      if (members.has(inst)) passed++;
      else if (inst.mayReadFromMemory || inst.mayHaveSideEffects) {
        if (i < high && ordered.some((access, k) => k < passed && this.dependences.blocks(inst, access, "down")))
          high = i;
        if (ordered.some((access, k) => k >= passed && this.dependences.blocks(inst, access, "up"))) low = i + 1;
      }
    }
    return low <= high ? { first: span[low], last: span[high] } : null;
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
