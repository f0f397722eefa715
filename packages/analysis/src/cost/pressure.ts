// How many values of a loop do not fit the registers.

import { BasicBlock, Constant, type Instruction, PHINode, ShuffleVectorInst, type Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { inVectorRegister, type Registers } from "./registers.js";

export interface Excess {
  /** Invariants that are loaded again in each iteration. */
  readonly reloaded: number;
  /** Values that are stored and then loaded. */
  readonly spilled: number;
}

/** The scheduler finishes one part of a wide or interleaved body before the next, which shortens most lives. */
const LIVE_AFTER_SCHEDULING = 0.5;

/** The excess in the vector registers or in the general ones. `insts` are those that the back end keeps, in order. */
export function excessOf(
  loop: Loop,
  insts: readonly Instruction[],
  registers: Registers,
  file: { readonly isVector: boolean; readonly size: number },
): Excess {
  const sizeOf = (value: Value): number => {
    const isInFile = value.type.isSingleValue && inVectorRegister(value.type) === file.isVector;
    return isInFile ? registers.count(registers.heldAs(value)) : 0;
  };
  const invariants = new Map<Value, number>();
  const live = new Set<Value>();
  let carried = 0;
  let temporaries = 0;
  let peak = 0;
  for (const inst of insts.toReversed()) {
    if (inst instanceof PHINode && inst.parent === loop.header) {
      carried += sizeOf(inst);
      continue;
    }
    if (live.delete(inst)) temporaries -= sizeOf(inst);
    for (const operand of inst.operands) {
      if (loop.isInvariant(operand)) {
        if (needsRegister(operand))
          invariants.set(operand, isSplat(operand) ? Math.min(1, sizeOf(operand)) : sizeOf(operand));
      } else if (!live.has(operand) && !(operand instanceof PHINode && operand.parent === loop.header)) {
        live.add(operand);
        temporaries += sizeOf(operand);
      }
    }
    peak = Math.max(peak, temporaries);
  }
  const invariant = [...invariants.values()].reduce((sum, size) => sum + size, 0);
  const varying = carried + Math.ceil(peak * LIVE_AFTER_SCHEDULING);
  const spilled = Math.max(0, varying - file.size);
  return { reloaded: Math.max(0, varying + invariant - file.size) - spilled, spilled };
}

/** Integer constants are immediate operands. */
function needsRegister(value: Value): boolean {
  if (value instanceof BasicBlock) return false;
  return !(value instanceof Constant) || (inVectorRegister(value.type) && value.kind !== "poison");
}

function isSplat(value: Value): boolean {
  if (value instanceof Constant) return value.splatValue !== null;
  return value instanceof ShuffleVectorInst && value.mask.every((lane) => lane <= 0);
}
