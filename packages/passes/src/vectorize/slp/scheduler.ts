// Vector code is added beside the scalar code, which stays where it is until it is dead. So nothing
// is ever reordered but the accesses of one bundle, and scheduling comes down to finding a place:
// as early as the operands allow, so that scalar users can take their lanes from it.

import type { Instruction, IRFunction } from "sandbox-ir";
import { earliest, latest } from "../shared/lanes.js";
import { Placer } from "../shared/placement.js";
import type { Access, MemoryDependences } from "./dependences.js";

/** Accesses that lie further apart than this many instructions are not merged, which keeps the work linear. */
const MAX_SPAN = 1500;

/** A bundle of accesses can be merged right before any instruction from `first` to `last`. */
export interface Window {
  readonly first: Instruction;
  readonly last: Instruction;
}

export class Scheduler extends Placer {
  constructor(
    fn: IRFunction,
    private readonly dependences: MemoryDependences,
  ) {
    super(fn);
  }

  /** Where all of some loads, or of some stores, of one block can happen at once. Null if nowhere. */
  windowFor(accesses: readonly Access[]): Window | null {
    const members = new Set<Instruction>(accesses);
    const end = latest(accesses);
    const span: Instruction[] = [];
    for (let inst: Instruction = earliest(accesses); inst !== end; inst = inst.next as Instruction) {
      if (span.length === MAX_SPAN) return null;
      span.push(inst);
    }
    span.push(end);

    // An access that cannot move down past an instruction ends the window there. One that cannot move up starts it after.
    let [low, high] = [0, span.length - 1];
    const above: Access[] = [];
    const below = span.filter((inst): inst is Access => members.has(inst));
    for (let i = 0; i < span.length && low <= high; i++) {
      const inst = span[i];
      if (members.has(inst)) above.push(below.shift() as Access);
      else if (inst.mayReadFromMemory || inst.mayHaveSideEffects) {
        if (i < high && above.some((access) => this.dependences.blocks(inst, access, "down"))) high = i;
        if (below.some((access) => this.dependences.blocks(inst, access, "up"))) low = i + 1;
      }
    }
    return low <= high ? { first: span[low], last: span[high] } : null;
  }
}
