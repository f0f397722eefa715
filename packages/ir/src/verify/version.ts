// Edits can give a module of LLVM 22 what only LLVM 23 has.

import { forEachInBody, type Node } from "../core/node.js";
import { ADDITIONS, type Addition, AdditionFinder } from "../versions/additions.js";
import type { Reason, Run } from "./run.js";

const newFinder = (): AdditionFinder => new AdditionFinder();

export function additionsProblem(run: Run, additions: readonly Addition[]): Reason {
  const found = run.version === 22 ? additions.find((each) => each !== ADDITIONS.wasmReference) : undefined;
  return found === undefined
    ? null
    : `${found.what} needs LLVM 23, but the module is for LLVM 22; call setLLVMVersion(23)`;
}

export function constantVersionProblem(run: Run, constant: Node): Reason {
  return additionsProblem(run, run.once(newFinder, null).inConstant(constant));
}

/** A global, and its body if it has one. */
export function checkVersionOf(run: Run, global: Node): void {
  if (run.version !== 22) return;
  const finder = run.once(newFinder, null);
  const check = (node: Node): void => {
    const additions = finder.in(node);
    if (additions.length > 0) run.check(node, additionsProblem(run, additions));
  };
  check(global);
  forEachInBody(global, check);
}
