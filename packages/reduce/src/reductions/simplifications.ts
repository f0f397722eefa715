import type { Module } from "sandbox-ir";
import { instructionsOf, type Reduction } from "../reduction.js";

/** An edit of the caller's, such as a pass. */
export type Simplification = (module: Module) => unknown;

/** Each counts only if it leaves fewer instructions, so none can undo what another reduction did. */
export function simplifying(simplifications: readonly Simplification[]): Reduction<Simplification> {
  return {
    name: "simplifications",
    isExclusive: true,
    find: () => [...simplifications],
    apply([simplify], module) {
      const before = instructionsOf(module).length;
      module.context.transaction((tx) => {
        simplify(module);
        if (instructionsOf(module).length >= before) tx.revert();
      });
    },
  };
}
