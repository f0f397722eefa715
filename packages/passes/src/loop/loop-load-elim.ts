// In `y[i] = y[i - 1] + x`, the load reads what the iteration before has just stored. A phi hands that value on
// without the trip through memory, and shows a vectorizer the recurrence for what it is.

import { type BasicBlock, Instruction, type IRFunction, LoadInst, PHINode, StoreInst, type Value } from "sandbox-ir";
import { dependences, type Expression, scalarEvolution } from "#analysis";
import { definePass } from "../manager/pass.js";
import { alwaysReaches, builderBefore, eraseWithOperands, nameAfter, type SimpleLoop } from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

/** Each store's value is traced back through the loop. */
const MAX_STORES = 16;

interface Forwarding {
  readonly load: LoadInst;
  readonly store: StoreInst;
  /** What the first iteration loads from. */
  readonly firstAddress: Expression;
}

/** The loads of an iteration that a value is computed from. */
function loadsBehind(value: Value, loop: SimpleLoop): LoadInst[] {
  const reached = new Set([value]);
  for (const each of reached) {
    if (!(each instanceof Instruction) || each instanceof LoadInst) continue;
    if (loop.contains(each) && !(each instanceof PHINode && each.parent === loop.header))
      for (const operand of each.operands) reached.add(operand);
  }
  return [...reached].filter((each): each is LoadInst => each instanceof LoadInst && loop.contains(each));
}

function forwardingsIn(loop: SimpleLoop, fn: IRFunction): Forwarding[] {
  const { snapshot } = loop;
  const stores = loop.blocks.flatMap((block) => block.instructions).filter((inst) => inst instanceof StoreInst);
  if (snapshot.children.length > 0 || stores.length > MAX_STORES) return [];
  const evolution = scalarEvolution(fn);
  const found: Forwarding[] = [];
  for (const store of stores.filter(({ parent }) => snapshot.runsEveryIteration(parent as BasicBlock))) {
    for (const load of loadsBehind(store.valueOperand, loop)) {
      if (load.type !== store.accessType || load.pointerOperand === store.pointerOperand) continue;
      const [from, to] = [load, store].map(({ pointerOperand }) => evolution.of(pointerOperand).recurrenceIn(snapshot));
      if (!from || !to || !from.step.equals(to.step) || !from.start.plus(from.step).equals(to.start)) continue;
      const { all, unanalyzed } = dependences(snapshot);
      const writers = all.filter(({ sink }) => sink.inst === load);
      const isOnlyWriter = writers.length === 1 && writers[0].source.inst === store && writers[0].distances[0] === 1n;
      if (unanalyzed.length === 0 && isOnlyWriter && alwaysReaches(loop, new Set([load])))
        found.push({ load, store, firstAddress: from.start });
    }
  }
  return found;
}

export const loopLoadElim = definePass({
  name: "loop-load-elim",
  description: "Replace the load of a recurrence through memory by the value that the iteration before stored",
  runOnFunction(fn, pass) {
    for (const loop of simpleLoopsOf(fn, pass)) {
      for (const { load, store, firstAddress } of forwardingsIn(loop, fn)) {
        const jump = loop.preheader.terminator as Instruction;
        const address = scalarEvolution(fn).expand(firstAddress, { before: jump });
        const first = builderBefore(jump).load(load.type, address, { align: load.alignment });
        first.setMetadata("tbaa", load.getMetadata("tbaa"));
        const incoming = [[first, loop.preheader] as const, [store.valueOperand, loop.latch] as const];
        load.replaceAllUsesWith(
          PHINode.create(load.type, incoming, { atStart: loop.header, name: nameAfter(load, "carried") }),
        );
        eraseWithOperands(load);
        pass.count("loads forwarded");
      }
    }
  },
});
