import { AllocaInst, type BasicBlock, type IRFunction, StoreInst } from "sandbox-ir";
import { dominatorTree } from "#analysis";
import { definePass } from "../manager/pass.js";
import { isPromotable, promote } from "../utils/promote.js";

export function slotsOf(fn: IRFunction): AllocaInst[] {
  return (fn.entryBlock as BasicBlock).instructions.filter((inst) => inst instanceof AllocaInst);
}

export const mem2reg = definePass({
  name: "mem2reg",
  description: "Turn stack slots that are only loaded and stored into SSA values",
  runOnFunction(fn, pass) {
    const pending = new Set(slotsOf(fn));
    for (const slot of pending) {
      pending.delete(slot);
      if (!isPromotable(slot)) continue;
      // A slot whose address was kept only in this one gets another chance.
      for (const user of slot.users) {
        if (user instanceof StoreInst && user.valueOperand instanceof AllocaInst) pending.add(user.valueOperand);
      }
      promote(slot, dominatorTree(fn));
      pass.count("slots promoted");
    }
  },
});
