// The nested cycles of a control-flow graph, reducible or not. A cycle's header is its block that a
// depth-first walk reaches first.

import type { FlowGraph } from "./flow-graph.js";

export interface Cycle {
  /** Blocks are given by their numbers in the flow graph. */
  readonly header: number;
  outer: Cycle | null;
  /** The blocks outside the header's subtree that branch into it other than at the header. */
  readonly sideEntries: number[];
}

/** The innermost cycle of each block. */
export function findCycles(flow: FlowGraph): (Cycle | null)[] {
  const { sources } = flow;
  const sizes = flow.subtreeSizes();
  const innermost = new Array<Cycle | null>(sizes.length).fill(null);
  // Leads from a block to the header of the largest cycle found around it so far.
  const leaders = sizes.map((_, block) => block);
  const leaderOf = (block: number): number => {
    let at = block;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  for (let header = sizes.length - 1; header > 0; header--) {
    const isBelow = (block: number): boolean => block >= header && block < header + sizes[header];
    const pending = sources[header].filter(isBelow);
    if (pending.length === 0) continue;
    const cycle: Cycle = { header, outer: null, sideEntries: [] };
    innermost[header] = cycle;
    while (pending.length > 0) {
      const block = leaderOf(pending.pop() as number);
      if (block === header) continue;
      leaders[block] = header;
      const inner = innermost[block];
      if (inner === null) innermost[block] = cycle;
      else inner.outer = cycle;
      for (const source of [...sources[block], ...(inner?.sideEntries ?? [])])
        (isBelow(source) ? pending : cycle.sideEntries).push(source);
    }
  }
  return innermost;
}

export function encloses(cycle: Cycle, inner: Cycle | null): boolean {
  let at = inner;
  while (at !== null && at.header > cycle.header) at = at.outer;
  return at === cycle;
}
