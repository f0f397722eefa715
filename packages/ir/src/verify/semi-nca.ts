// Immediate dominators by the Semi-NCA algorithm of Georgiadis and Tarjan, without recursion.
// The verifier and the dominator trees of the analyses both rest on it.

/**
 * The immediate dominator of each vertex of a graph whose vertices are numbered in depth-first preorder.
 * `parents` is the depth-first tree. The root, 0, is its own parent and its own dominator.
 */
export function dominatorsInPreorder(
  parents: readonly number[],
  predecessors: readonly (readonly number[])[],
): Int32Array {
  const idom = Int32Array.from(parents);
  const semi = idom.map((_, vertex) => vertex);
  /** The least semidominator on the tree path from a vertex up to its `ancestor`, which path compression moves up. */
  const least = semi.slice();
  const ancestor = idom.slice();
  const path: number[] = [];
  for (let w = parents.length - 1; w > 0; w--) {
    for (const v of predecessors[w]) {
      for (let u = v; ancestor[u] > w; u = ancestor[u]) path.push(u);
      for (let u = path.pop(); u !== undefined; u = path.pop()) {
        least[u] = Math.min(least[u], least[ancestor[u]]);
        ancestor[u] = ancestor[ancestor[u]];
      }
      semi[w] = Math.min(semi[w], least[v]);
    }
    least[w] = semi[w];
  }
  // The immediate dominator is the nearest dominator of the parent that is not below the semidominator.
  for (let w = 1; w < parents.length; w++) while (idom[w] > semi[w]) idom[w] = idom[idom[w]];
  return idom;
}
