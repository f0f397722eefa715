import { type GlobalObject, type Instruction, type IRFunction, MDNode } from "sandbox-ir";
import { definitionsOf, eachEdit, instructionsOf } from "../reduction.js";

const DEBUG_KINDS = ["dbg", "DIAssignID", "heapallocsite"];

/** A loop's metadata refers to itself, and then to its source range and its hints. */
function withoutLocations(loop: MDNode): MDNode | null {
  const hints = loop.operands.slice(1).filter((operand) => operand?.kind !== "DILocation");
  if (hints.length === loop.numOperands - 1) return loop;
  if (hints.length === 0) return null;
  const copy = MDNode.getDistinct(loop.context, [null, ...hints]);
  copy.setOperand(0, copy);
  return copy;
}

function stripAttachments(holder: GlobalObject | Instruction): void {
  for (const { kind, node } of holder.metadata) {
    if (DEBUG_KINDS.includes(kind)) holder.setMetadata(kind, null);
    else if (kind === "llvm.loop") holder.setMetadata(kind, withoutLocations(node));
  }
}

export function stripFunction(fn: IRFunction): void {
  stripAttachments(fn);
  for (const inst of fn.instructions) {
    stripAttachments(inst);
    for (const record of inst.debugRecords) record.eraseFromParent();
  }
}

/** All of it in one step, since it is most of a file and few tests need it. */
export const debugInfo = eachEdit("debug info", function* (module) {
  if (module.getNamedMetadata("llvm.dbg.cu").length === 0) return;
  yield () => {
    for (const fn of module.functions) stripFunction(fn);
    for (const variable of module.globalVariables) stripAttachments(variable);
    for (const name of ["llvm.dbg.cu", "llvm.gcov"]) module.setNamedMetadata(name, null);
  };
});

export const functionDebugInfo = eachEdit("debug info", function* (module) {
  for (const fn of definitionsOf(module)) if (fn.getMetadata("dbg") !== null) yield () => stripFunction(fn);
});

export const debugRecords = eachEdit("debug records", function* (module) {
  for (const inst of instructionsOf(module))
    for (const record of inst.debugRecords) yield () => record.eraseFromParent();
});
