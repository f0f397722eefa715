// In `y[i] = y[i - 1] + x`, the load reads what the iteration before has just stored. A phi hands that value on
// without the trip through memory, where a vector load would stall on the two stores that it straddles.

import { type BasicBlock, type Instruction, type IRFunction, LoadInst, PHINode, StoreInst } from "sandbox-ir";
import { dependences, type Expression, scalarEvolution } from "#analysis";
import { definePass } from "../manager/pass.js";
import { alwaysReaches, builderBefore, eraseWithOperands, nameAfter, type SimpleLoop } from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

/** Each load is compared with each store. */
const MAX_PAIRS = 256;

interface Forwarding {
  readonly load: LoadInst;
  readonly store: StoreInst;
  /** What the first iteration loads from. */
  readonly firstAddress: Expression;
}

function forwardingsIn(loop: SimpleLoop, fn: IRFunction): Forwarding[] {
  const { snapshot } = loop;
  if (snapshot.children.length > 0) return [];
  const instructions = loop.blocks.flatMap((block) => block.instructions);
  const stores = instructions.filter((inst) => inst instanceof StoreInst);
  const loads = instructions.filter((inst) => inst instanceof LoadInst);
  const pairs = stores.length * loads.length;
  if (pairs === 0 || pairs > MAX_PAIRS) return [];
  const evolution = scalarEvolution(fn);
  const addresses = new Map(
    [...loads, ...stores].map((inst) => [inst, evolution.recurrence(inst.pointerOperand, snapshot)]),
  );
  const found: Forwarding[] = [];
  for (const store of stores.filter(({ parent }) => snapshot.runsEveryIteration(parent as BasicBlock))) {
    for (const load of loads) {
      if (load.type !== store.accessType || load.pointerOperand === store.pointerOperand) continue;
      const [from, to] = [addresses.get(load), addresses.get(store)];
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
  description: "Replace a load of what the iteration before stored by a phi",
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
