// An outer loop can run several iterations in lockstep if they all take the same way through its body.
// Each lane then does the inner loops' work in its own order, so even strict float sums vectorize.

import { type Instruction, type IRFunction, PHINode, StoreInst, type Value } from "sandbox-ir";
import {
  type Dependences,
  dependences,
  type Expression,
  estimatedTripCount,
  type Loop,
  loopAccesses,
  type Recurrence,
  scalarEvolution,
} from "#analysis";
import type { SimpleLoop } from "../../../utils/index.js";
import { shapeOf } from "../../shared/lane-wise.js";
import { checkInstruction, MAX_INSTRUCTIONS } from "../legality.js";
import { packedSize } from "../memory.js";
import { LoopRefusal } from "../refusal.js";

export interface LegalNest {
  readonly loop: SimpleLoop;
  /** How often the outer backedge is taken. */
  readonly count: Expression;
  /** All the phis of the outer header. */
  readonly inductions: ReadonlyMap<Value, Recurrence>;
  /** The instructions that may differ between the outer loop's iterations. The others stay scalar. */
  readonly varying: ReadonlySet<Value>;
  /** The accesses that move on by one element in each outer iteration, with the size of that element. */
  readonly consecutive: ReadonlyMap<Instruction, number>;
  readonly dependences: Dependences;
  /** The inner loops, with their estimated trip counts. */
  readonly inner: ReadonlyMap<Loop, number>;
}

/** Throws a `LoopRefusal` if the outer loop cannot be vectorized, or only by gathering in an inner loop. */
export function judgeNest(loop: SimpleLoop): LegalNest {
  const { snapshot, header, latch, blocks } = loop;
  const instructions = blocks.flatMap((block) => block.instructions);
  if (instructions.length > MAX_INSTRUCTIONS) throw new LoopRefusal("too-large");
  const varying = new Set<Value>(header.phis);
  for (const value of varying) for (const user of value.users) if (!loop.isInvariant(user)) varying.add(user);
  for (const inst of instructions) {
    checkInstruction(inst);
    if (inst.isTerminator) checkBranch(inst, inst.parent !== latch && varying.has(inst));
    else if (varying.has(inst) && !hasVectorForm(inst)) throw new LoopRefusal("no-vector-form", inst);
  }

  const evolution = scalarEvolution(header.parent as IRFunction);
  const count = loop.exitingBlocks.every((block) => block === latch) ? evolution.backedgeTakenCount(snapshot) : null;
  const innerLoops = loopsInside(snapshot);
  // Later lanes must not run where the first would never have got out of an inner loop.
  const allEnd = innerLoops.every((each) => evolution.symbolicMaxBackedgeTakenCount(each) !== null);
  if (count === null || !allEnd) throw new LoopRefusal("unknown-trip-count");
  const inductions = new Map<Value, Recurrence>();
  for (const phi of header.phis) {
    const recurrence = evolution.recurrence(phi, snapshot);
    if (recurrence === null) throw new LoopRefusal("unknown-recurrence", phi);
    inductions.set(phi, recurrence);
  }

  const consecutive = new Map<Instruction, number>();
  for (const { inst, stride } of loopAccesses(snapshot, { assume: true })) {
    const size = packedSize(inst instanceof StoreInst ? inst.valueOperand.type : inst.type, inst);
    const isInner = innerLoops.some((each) => each.contains(inst));
    if (size !== null && stride?.constant === BigInt(size)) consecutive.set(inst, size);
    else if (isInner && varying.has(inst)) throw new LoopRefusal("no-vector-form", inst, "its lanes are not adjacent");
  }
  if (consecutive.size === 0) throw new LoopRefusal("nothing-to-gain");
  const found = dependences(snapshot, { assume: true });
  if (found.checksFor(2) === null) throw new LoopRefusal("dependence");
  const inner = new Map(innerLoops.map((each) => [each, estimatedTripCount(each)]));
  return { loop, count, inductions, varying, consecutive, dependences: found, inner };
}

const loopsInside = (loop: Loop): Loop[] => loop.children.flatMap((child) => [child, ...loopsInside(child)]);

function checkBranch(terminator: Instruction, diverges: boolean): void {
  if (terminator.opcode !== "br" && terminator.opcode !== "switch")
    throw new LoopRefusal("control-flow", terminator, terminator.opcode);
  if (diverges) throw new LoopRefusal("control-flow", terminator, "the lanes may go different ways");
}

function hasVectorForm(inst: Instruction): boolean {
  if (inst instanceof PHINode || ["load", "store", "getelementptr"].includes(inst.opcode)) return true;
  const isConstant = (index: number): boolean => inst.getOperand(index).kind !== "instruction";
  return shapeOf(inst) !== null && inst.facts.scalarOperands.every(isConstant);
}
