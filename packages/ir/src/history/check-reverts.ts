// The checking mode: an independent record of the module at each save, to compare with after its revert.

import { childrenOf, DEPENDENT, type Node, usesOf, weakUsesOf } from "../core/node.js";
import { describe } from "../text/print.js";
import { moduleText } from "../text/printer/module.js";
import type { Module } from "../values/module.js";
import { checkModule } from "./check-module.js";

/** Thrown by the checking mode when a revert leaves a difference. It means that something wrote around the log. */
export class RevertError extends Error {
  override readonly name = "RevertError";
}

const ASPECTS: Readonly<Record<string, (node: Node) => readonly unknown[]>> = {
  "the identity or order of the contents": childrenOf,
  "the identity of the operands": ({ operands }) => operands.flatMap((edge) => [edge, edge.value]),
  "the order of the uses": usesOf,
  "the order of the debug users": (node) => weakUsesOf(node).filter(({ user }) => user.kind === "record"),
  "the stamps or the next automatic name": ({ scope, kind, graph }) =>
    scope === null
      ? []
      : [scope.body.value, scope.cfg.value, scope.lastUnique, kind === "module" && graph.outside.value],
};

interface Fingerprint {
  readonly text: string;
  readonly facts: ReadonlyMap<Node, readonly (readonly unknown[])[]>;
}

function fingerprint(module: Node): Fingerprint {
  const aspects = Object.values(ASPECTS);
  const reached = new Set([module]);
  const facts = new Map<Node, (readonly unknown[])[]>();
  for (const node of reached) {
    facts.set(
      node,
      aspects.map((read) => read(node)),
    );
    for (const inner of [...(node.scope?.args ?? []), ...childrenOf(node)]) reached.add(inner);
    for (const { value } of node.operands) if ((value.state & DEPENDENT) !== 0) reached.add(value);
  }
  return { text: moduleText(module), facts };
}

function difference(saved: Fingerprint, module: Node): string | null {
  const text = moduleText(module);
  if (text !== saved.text) {
    const [before, after] = [saved.text.split("\n"), text.split("\n")];
    let line = 0;
    while (before[line] === after[line]) line++;
    return `line ${line + 1} was '${before[line]?.trim() ?? ""}' and is now '${after[line]?.trim() ?? ""}'`;
  }
  const aspects = Object.entries(ASPECTS);
  for (const [node, facts] of saved.facts) {
    for (const [i, [aspect, read]] of aspects.entries()) {
      const now = read(node);
      if (now.length !== facts[i].length || now.some((item, j) => item !== facts[i][j]))
        return `${aspect} of ${describe(node)} changed`;
    }
  }
  return null;
}

/**
 * From now on, compares the module after each revert or stash with how it was at the save, and throws a
 * `RevertError` if they differ. Each save and revert then reads the whole module. Returns the function that stops it.
 */
export function checkReverts(module: Module): () => void {
  const node = checkModule(module);
  const saved: Fingerprint[] = [];
  return node.graph.tracker.observe({
    after(event) {
      if (event === "save") saved.push(fingerprint(node));
      // A checkpoint from before the checking began has no fingerprint.
      const closed = event === "save" || event === "apply" ? undefined : saved.pop();
      const problem = closed === undefined || event === "accept" ? null : difference(closed, node);
      if (problem !== null) throw new RevertError(`the module is not as it was at the save: ${problem}`);
    },
  });
}
