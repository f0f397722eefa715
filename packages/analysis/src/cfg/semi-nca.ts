// Immediate dominators by the Semi-NCA algorithm of Georgiadis and Tarjan, without recursion.
// Within this file, vertices are named by their depth-first numbers.

import type { Edges } from "./order.js";

/** The immediate dominator of each vertex, all of which `root` must reach. The root's is itself. */
export function immediateDominators(root: number, successors: Edges, predecessors: Edges): Int32Array {
  const size = successors.length;
  const numberOf = new Int32Array(size).fill(-1);
  const vertexAt = new Int32Array(size);
  const parent = new Int32Array(size);
  let count = 0;
  for (const pending = [root, 0]; pending.length > 0; ) {
    const from = pending.pop() as number;
    const vertex = pending.pop() as number;
    if (numberOf[vertex] >= 0) continue;
    numberOf[vertex] = count;
    vertexAt[count] = vertex;
    parent[count] = from;
    for (const next of successors[vertex]) if (numberOf[next] < 0) pending.push(next, count);
    count++;
  }

  const semi = parent.map((_, i) => i);
  const least = semi.slice();
  const ancestor = parent.slice();
  const path: number[] = [];
  for (let w = size - 1; w > 0; w--) {
    for (const predecessor of predecessors[vertexAt[w]]) {
      const v = numberOf[predecessor];
      for (let u = v; ancestor[u] > w; u = ancestor[u]) path.push(u);
      for (let u = path.pop(); u !== undefined; u = path.pop()) {
        least[u] = Math.min(least[u], least[ancestor[u]]);
        ancestor[u] = ancestor[ancestor[u]];
      }
      semi[w] = Math.min(semi[w], least[v]);
    }
    least[w] = semi[w];
  }

  const result = new Int32Array(size).fill(root);
  for (let w = 1; w < size; w++) {
    while (parent[w] > semi[w]) parent[w] = parent[parent[w]];
    result[vertexAt[w]] = vertexAt[parent[w]];
  }
  return result;
}
