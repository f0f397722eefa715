// How globals are linked, placed and called. The triple and the data layout stay, or the result would depend on the host.

import { AttributeSet, CallBase, GlobalObject, type GlobalValue, GlobalVariable, IRFunction } from "sandbox-ir";
import { type Edit, eachEdit } from "../reduction.js";

function* ofGlobal(global: GlobalValue): Generator<Edit> {
  if (!["external", "appending"].includes(global.linkage)) yield () => global.setLinkage("external");
  if (global.visibility !== "default") yield () => global.setVisibility("default");
  if (global.dllStorage !== null) yield () => global.setDLLStorage(null);
  if (global.unnamedAddr !== null) yield () => global.setUnnamedAddr(null);
  if (global.isDSOLocal) yield () => global.setDSOLocal(false);
  if (global.threadLocalMode !== null) yield () => global.setThreadLocalMode(null);
  if (global.partition !== "") yield () => global.setPartition("");
  if (!(global instanceof GlobalObject)) return;
  if (global.section !== "") yield () => global.setSection("");
  if (global.alignment !== null) yield () => global.setAlignment(null);
  if (global.comdat !== null) yield () => global.setComdat(null);
  if (global instanceof GlobalVariable && global.attributes.size > 0)
    yield () => global.setAttributes(AttributeSet.EMPTY);
  if (global instanceof IRFunction) yield* ofFunction(global);
}

function* ofFunction(fn: IRFunction): Generator<Edit> {
  const unwinds = fn.blocks.some((block) => block.isEHPad || block.terminator?.opcode === "resume");
  if (fn.personality !== null && !unwinds) yield () => fn.setPersonality(null);
  if (fn.prefixData !== null) yield () => fn.setPrefixData(null);
  if (fn.prologueData !== null) yield () => fn.setPrologueData(null);
  if (fn.gc !== null) yield () => fn.setGC(null);
  if (fn.callingConv === "ccc") return;
  yield () => {
    fn.setCallingConv("ccc");
    for (const call of fn.users) if (call instanceof CallBase && call.calledOperand === fn) call.setCallingConv("ccc");
  };
}

export const properties = eachEdit("properties", function* (module) {
  if (module.sourceFileName !== "") yield () => module.setSourceFileName("");
  if (module.inlineAsm !== "") yield () => module.setInlineAsm("");
  for (const global of module.globals) yield* ofGlobal(global);
});
