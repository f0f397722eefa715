import { AllocaInst, StoreInst } from "sandbox-ir";
import { definePass } from "../manager/pass.js";
import { isPromotableSlot, promoteSlot, stackSlots } from "../utils/index.js";

export const mem2reg = definePass({
  name: "mem2reg",
  description: "Turn stack slots that are only loaded and stored into SSA values",
  runOnFunction(fn, pass) {
    const pending = new Set(stackSlots(fn));
    for (const slot of pending) {
      pending.delete(slot);
      if (!isPromotableSlot(slot)) continue;
      // A slot whose address was kept only in this one gets another chance.
      for (const user of slot.users) {
        if (user instanceof StoreInst && user.valueOperand instanceof AllocaInst) pending.add(user.valueOperand);
      }
      promoteSlot(slot);
      pass.count("slots promoted");
    }
  },
});
