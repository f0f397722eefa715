import { CallInst, LoadInst, MemoryAccessInst, StoreInst } from "sandbox-ir";
import { copyCall, isPlainCall } from "../edits/calls.js";
import { eachEdit, instructionsOf } from "../reduction.js";

/** The optional parts of instructions. */
export const flags = eachEdit("flags", function* (module) {
  for (const inst of instructionsOf(module)) {
    for (const flag of inst.flags) yield () => inst.setFlag(flag, false);
    if (inst instanceof MemoryAccessInst) {
      if (inst.isVolatile) yield () => inst.setVolatile(false);
      if (inst.isAtomic && inst.syncScope !== "") yield () => inst.setSyncScope("");
    }
    if ((inst instanceof LoadInst || inst instanceof StoreInst) && inst.isAtomic) yield () => inst.setOrdering(null);
    if (inst instanceof CallInst && inst.tailKind !== null) yield () => inst.setTailKind(null);
    // This replaces the call, so it comes last.
    if (isPlainCall(inst) && inst.bundles.length > 0) yield () => inst.replaceWith(copyCall(inst, { bundles: [] }));
  }
});
