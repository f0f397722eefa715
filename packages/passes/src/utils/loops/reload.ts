// An optimiser replaces the load of what the iteration before stored or loaded by a phi. That ties the iterations
// together where memory alone would let them be reordered, so this puts the load back.

import { type Instruction, type IRFunction, LoadInst, type PHINode, StoreInst } from "sandbox-ir";
import { dependences, type Expression, scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { eraseWithOperands } from "../dead-code.js";
import type { SimpleLoop } from "./simple-loop.js";

/** The phi's first value is loaded at most so many instructions before the loop. */
const LOOK_BACK = 64;

/** Replaces each phi of the header that always equals what a strided address holds by a load. Returns how many. */
export function reloadCarriedValues(loop: SimpleLoop): number {
  let count = 0;
  // A phi may carry another one, which must become a load first.
  while (loop.header.phis.some((phi) => reload(phi, loop))) count++;
  return count;
}

function reload(phi: PHINode, loop: SimpleLoop): boolean {
  const first = loop.initialValue(phi);
  if (!(first instanceof LoadInst) || !first.isSimple || !isUnchangedUntil(first, loop)) return false;
  const source = sourceOf(phi, first, loop);
  if (source === null) return false;
  const b = builderBefore(loop.header.firstInsertionPoint as Instruction);
  const evolution = scalarEvolution(b.function);
  if (!evolution.canExpand(source.address, b.position)) return false;
  const alignment = Math.min(first.alignment, source.alignment);
  phi.replaceWith(
    b.load(phi.type, evolution.expand(source.address, b.position, { freeze: false }), {
      name: phi.name,
      align: alignment,
    }),
  );
  if (!first.hasUses) eraseWithOperands(first);
  return true;
}

function isUnchangedUntil(load: LoadInst, { preheader }: SimpleLoop): boolean {
  let inst = preheader.terminator;
  for (let steps = 0; inst !== null && steps < LOOK_BACK && !inst.mayWriteToMemory; steps++) {
    if (inst === load) return true;
    inst = inst.prev ?? inst.parent?.singlePredecessor?.terminator ?? null;
  }
  return false;
}

/** Where the phi's value lies at the start of each iteration, if an access leaves its next value there. */
function sourceOf(phi: PHINode, first: LoadInst, loop: SimpleLoop): { address: Expression; alignment: number } | null {
  const { snapshot } = loop;
  const next = loop.nextValue(phi);
  const found = dependences(snapshot);
  if (found.unanalyzed.length > 0) return null;
  const start = scalarEvolution(phi.function as IRFunction).of(first.pointerOperand);
  for (const access of found.accesses) {
    const { inst, address } = access;
    const holdsNext = (inst instanceof StoreInst ? inst.valueOperand : inst) === next;
    const recurrence =
      holdsNext && inst.parent && snapshot.runsEveryIteration(inst.parent) ? address.recurrenceIn(snapshot) : null;
    if (!recurrence?.start.minus(recurrence.step).equals(start)) continue;
    const isOverwritten = found.all.some(
      ({ source, sink, minDistance }) => source === access && sink.isWrite && minDistance === 0n,
    );
    if (!isOverwritten) return { address: address.minus(recurrence.step), alignment: inst.alignment };
  }
  return null;
}
