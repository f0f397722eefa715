// LLVM forgets a function's numbers once it has read its body. Its printer still writes `blockaddress(@f, %1)` further
// down, as ours does, and nothing can read that text back.

import { childrenOf, DEPENDENT, type Node, operandsOf } from "../core/node.js";
import { refText } from "../text/print.js";
import { operand } from "./queries.js";
import type { Reason, Run } from "./run.js";

/** Variables, aliases and ifuncs are printed before all functions. Metadata nodes, where `within` is null, come last. */
export function lateAddressProblem(run: Run, constant: Node, within: Node | null): Reason {
  if ((constant.state & DEPENDENT) === 0 || (within !== null && within.kind !== "function")) return null;
  const address = run.once(firstNumberedAddress, constant);
  if (address === null) return null;
  const fn = operand(address, 0);
  if (within !== null && placeOf(run, within) <= placeOf(run, fn)) return null;
  return `LLVM cannot read ${refText(address)} after the body of ${refText(fn)}; give that block a name`;
}

/** Of the addresses of unnamed blocks in a constant, the one whose function is printed first. */
function firstNumberedAddress(constant: Node, run: Run): Node | null {
  if (constant.kind === "blockaddress") return operand(constant, 1).name === "" ? constant : null;
  let first: Node | null = null;
  for (const part of operandsOf(constant)) {
    const address = (part.state & DEPENDENT) === 0 ? null : run.once(firstNumberedAddress, part);
    if (address === null) continue;
    if (first === null || placeOf(run, operand(address, 0)) < placeOf(run, operand(first, 0))) first = address;
  }
  return first;
}

const placesIn = (module: Node): Map<Node, number> => new Map(childrenOf(module).map((global, i) => [global, i]));

function placeOf(run: Run, fn: Node): number {
  return run.module === null ? 0 : (run.once(placesIn, run.module).get(fn) ?? 0);
}
