import { CallBase, type IRFunction, type Module } from "sandbox-ir";

function calleesOf(fn: IRFunction): IRFunction[] {
  const callees = fn.instructions.map((inst) => (inst instanceof CallBase ? inst.calledFunction : null));
  return [...new Set(callees)].filter((callee): callee is IRFunction => callee?.isDeclaration === false);
}

/** Whether a function calls code that may call into the module, directly or through one of `through`. */
export function callsUnknownCode(fn: IRFunction, through: ReadonlySet<IRFunction>): boolean {
  return fn.instructions.some((inst) => {
    if (!(inst instanceof CallBase) || inst.hasFnAttr("nocallback")) return false;
    const callee = inst.calledFunction;
    if (callee === null || callee.isDeclaration) return true;
    return callee.isInterposable || callee.hasFnAttr("noipa") || through.has(callee);
  });
}

/** The defined functions in groups that call each other, every group after those that it calls (Tarjan's algorithm). */
export function bottomUp(module: Module): IRFunction[][] {
  const groups: IRFunction[][] = [];
  const open: IRFunction[] = [];
  /** Where a function is in `open`, or infinity once its group is complete. */
  const position = new Map<IRFunction, number>();
  const enter = (fn: IRFunction): { fn: IRFunction; callees: IRFunction[]; lowest: number } => {
    position.set(fn, open.length);
    return { fn, callees: calleesOf(fn).reverse(), lowest: open.push(fn) - 1 };
  };
  for (const root of module.functions) {
    const path = root.isDeclaration || position.has(root) ? [] : [enter(root)];
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      const callee = top.callees.pop();
      if (callee !== undefined) {
        const seen = position.get(callee);
        if (seen === undefined) path.push(enter(callee));
        else top.lowest = Math.min(top.lowest, seen);
        continue;
      }
      path.pop();
      const caller = path.at(-1);
      if (caller !== undefined) caller.lowest = Math.min(caller.lowest, top.lowest);
      if (top.lowest !== position.get(top.fn)) continue;
      const group = open.splice(top.lowest);
      for (const fn of group) position.set(fn, Number.POSITIVE_INFINITY);
      groups.push(group);
    }
  }
  return groups;
}
