import { CallBase, type IRFunction, MDNode } from "sandbox-ir";

/**
 * An indirect call may lack a location, but a direct call between two functions with debug info may not. Any
 * replacement of a value can turn the one into the other, so such calls get line 0 here, and not in each pass.
 */
export function locateCalls(fn: IRFunction): void {
  const scope = fn.getMetadata("dbg");
  if (scope === null) return;
  for (const inst of fn.instructions) {
    if (!(inst instanceof CallBase) || inst.debugLoc !== null) continue;
    const callee = inst.calledFunction;
    if (callee !== null && !callee.isDeclaration && callee.getMetadata("dbg") !== null)
      inst.setDebugLoc(MDNode.getDI(fn.context, "DILocation", { line: 0, scope }));
  }
}
