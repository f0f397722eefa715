// The shape of blocks: terminators, phis and the edges between them.

import type { Node } from "../core/node.js";
import { predecessorsOf, usesOf } from "../core/node.js";
import { signatureOf } from "../core/payloads.js";
import { describe, refText } from "../text/print.js";
import type { Reason, Run } from "./run.js";

export function checkEntry(run: Run, entry: Node): void {
  for (const { user } of usesOf(entry)) {
    if (user.op.terminator && user.parent?.parent === entry.parent) {
      run.add(user, `nothing may branch to the entry block ${refText(entry)}; put a new entry block before it`);
    } else if (user.kind === "blockaddress") {
      run.add(entry, `blockaddress cannot name the entry block ${refText(entry)}`);
    }
  }
}

export function returnProblem(ret: Node, fn: Node): Reason {
  const { returnType } = signatureOf(fn);
  const given = ret.operands.length === 0 ? fn.graph.context.void : ret.operands[0].value.type;
  return given === returnType ? null : `${refText(fn)} returns ${returnType}, but this ret gives ${given}`;
}

export function switchProblem({ operands }: Node): Reason {
  const seen = new Set<Node>();
  for (let i = 2; i < operands.length; i += 2) {
    const { value } = operands[i];
    if (seen.has(value)) return `the switch has two cases for ${describe(value)}`;
    seen.add(value);
  }
  return null;
}

/** Checks a phi against the edges that enter its block. */
export function incomingProblem(run: Run, phi: Node): Reason {
  const block = phi.parent as Node;
  const edges = run.once(countEdges, block);
  const { operands } = phi;
  const entries = new Map<Node, { value: Node; count: number }>();
  for (let i = 0; i < operands.length; i += 2) {
    const { value } = operands[i];
    const source = operands[i + 1].value;
    const entry = entries.get(source);
    if (!edges.has(source)) {
      return `${refText(phi)} has an entry for ${refText(source)}, which does not branch to ${refText(block)}`;
    }
    if (entry === undefined) entries.set(source, { value, count: 1 });
    else if (entry.value === value) entry.count++;
    else return `${refText(phi)} has two values for ${refText(source)}: ${refText(entry.value)} and ${refText(value)}`;
  }
  for (const [source, needed] of edges) {
    const count = entries.get(source)?.count ?? 0;
    if (count === needed) continue;
    const [name, from, to] = [phi, source, block].map(refText);
    return count === 0
      ? `${name} has no entry for ${from}, which branches to ${to}`
      : `${name} needs one entry per edge from ${from} to ${to}, which makes ${needed}, but has ${count}`;
  }
  return null;
}

/** How many edges come from each predecessor in the same function. */
function countEdges(block: Node): Map<Node, number> {
  const edges = new Map<Node, number>();
  for (const source of predecessorsOf(block)) {
    if (source.parent === block.parent) edges.set(source, (edges.get(source) ?? 0) + 1);
  }
  return edges;
}
