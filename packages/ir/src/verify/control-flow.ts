// The shape of blocks: terminators, phis and the edges between them.

import type { Node } from "../core/node.js";
import { globalData } from "../core/payloads.js";
import { describe, refText } from "../text/print.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Run } from "./run.js";

export function checkEntry(run: Run, entry: Node): void {
  for (let use = entry.firstUse; use !== null; use = use.nextUse) {
    const { user } = use;
    if (user.op.terminator && user.parent?.parent === entry.parent) {
      run.add(user, `nothing may branch to the entry block ${refText(entry)}; put a new entry block before it`);
    } else if (user.kind === "blockaddress") {
      run.add(entry, `blockaddress cannot name the entry block ${refText(entry)}`);
    }
  }
}

export function returnProblem(ret: Node, fn: Node): string | null {
  const { returnType } = globalData(fn).valueType as FunctionType;
  const given = ret.operands.length === 0 ? fn.graph.context.void : ret.operands[0].value.type;
  return given === returnType ? null : `${refText(fn)} returns ${returnType}, but this ret gives ${given}`;
}

export function switchProblem({ operands }: Node): string | null {
  const seen = new Set<Node>();
  for (let i = 2; i < operands.length; i += 2) {
    const { value } = operands[i];
    if (seen.has(value)) return `the switch has two cases for ${describe(value)}`;
    seen.add(value);
  }
  return null;
}

/** Checks the phis of one block against the edges that enter it. */
export class Incoming {
  /** How many edges come from each predecessor. */
  private edges: Map<Node, number> | null = null;
  /** The phis of a block mostly list their blocks in one order, so a good one vouches for the next. */
  private goodPhi: Node | null = null;

  constructor(private readonly block: Node) {}

  problem(phi: Node): string | null {
    if (this.goodPhi !== null && sameBlocks(phi, this.goodPhi)) return null;
    const edges = this.countEdges();
    const { operands } = phi;
    const entries = new Map<Node, { value: Node; count: number }>();
    for (let i = 0; i < operands.length; i += 2) {
      const { value } = operands[i];
      const source = operands[i + 1].value;
      const entry = entries.get(source);
      if (!edges.has(source)) {
        return `${refText(phi)} has an entry for ${refText(source)}, which does not branch to ${refText(this.block)}`;
      }
      if (entry === undefined) entries.set(source, { value, count: 1 });
      else if (entry.value === value) entry.count++;
      else
        return `${refText(phi)} has two values for ${refText(source)}: ${refText(entry.value)} and ${refText(value)}`;
    }
    for (const [source, needed] of edges) {
      const count = entries.get(source)?.count ?? 0;
      if (count === needed) continue;
      const [name, from, to] = [phi, source, this.block].map(refText);
      return count === 0
        ? `${name} has no entry for ${from}, which branches to ${to}`
        : `${name} needs one entry per edge from ${from} to ${to}, which makes ${needed}, but has ${count}`;
    }
    if (entries.size * 2 === operands.length) this.goodPhi = phi;
    return null;
  }

  private countEdges(): Map<Node, number> {
    if (this.edges === null) {
      this.edges = new Map();
      for (let use = this.block.firstUse; use !== null; use = use.nextUse) {
        const { op, parent } = use.user;
        if (op.terminator && parent?.parent === this.block.parent)
          this.edges.set(parent, (this.edges.get(parent) ?? 0) + 1);
      }
    }
    return this.edges;
  }
}

function sameBlocks({ operands: a }: Node, { operands: b }: Node): boolean {
  if (a.length !== b.length) return false;
  for (let i = 1; i < a.length; i += 2) if (a[i].value !== b[i].value) return false;
  return true;
}
