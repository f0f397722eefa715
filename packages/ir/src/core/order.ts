// Instructions carry spaced ranks, so that comparing two does not walk their block. Linking a node
// clears its rank, and the next query finds it one between its neighbours'.

import type { Node } from "./node.js";

const SPACING = 256;

/** Whether `a` is earlier than `b` in their common parent. */
export function comesBefore(a: Node, b: Node): boolean {
  if (a.order === 0) rank(a);
  if (b.order === 0) rank(b);
  return a.order < b.order;
}

/** Ranks the unranked run around `node`, and as many nodes after it as it takes to leave gaps. */
function rank(node: Node): void {
  let first = node;
  while (first.prev !== null && first.prev.order === 0) first = first.prev;
  const floor = first.prev?.order ?? 0;
  let count = 0;
  let end: Node | null = first;
  // Asking for more room the further the walk goes keeps repeated insertion at one place cheap.
  while (end !== null && (end.order === 0 || end.order - floor <= count * Math.min(count, SPACING))) {
    end = end.next;
    count++;
  }
  const step = end === null ? 2 * SPACING : Math.floor((end.order - floor) / (count + 1));
  let order = floor;
  for (let current = first; current !== end; current = current.next as Node) {
    order += step;
    current.order = order;
  }
}
