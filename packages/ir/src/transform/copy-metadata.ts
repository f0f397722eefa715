import { MDNode, type MDNodeKind, type Stored } from "../metadata/metadata.js";
import { isRetainedIn22 } from "../versions/debug-info.js";

/** The kinds of node that can belong to one function. Types, files, units and other subprograms are shared. */
const LOCAL_KINDS: ReadonlySet<MDNodeKind> = new Set<MDNodeKind>([
  "tuple",
  "DILocation",
  "DILexicalBlock",
  "DILexicalBlockFile",
  "DILocalVariable",
  "DILabel",
  "DIImportedEntity",
]);

const childrenOf = (node: MDNode): MDNode[] => node.values.filter((value) => value instanceof MDNode);

/** Gives each seed a distinct copy, and copies the local nodes under `roots` that lead to a seed. */
export function copyMetadata(roots: Iterable<MDNode>, seeds: ReadonlySet<MDNode>): Map<MDNode, MDNode> {
  const copies = new Map<MDNode, MDNode>();
  if (seeds.size === 0) return copies;
  const affected = findAffected(roots, seeds);
  const valuesOf = (node: MDNode): Stored[] => node.values.map((value) => copies.get(value as MDNode) ?? value);
  const copy = (node: MDNode, distinct: boolean): void => {
    copies.set(node, node.context.graph.metadata.node(node.form, node.schema, valuesOf(node), distinct));
  };
  for (const node of affected) if (node.distinct || seeds.has(node)) copy(node, true);

  // A uniqued node needs its operands' copies first. One that is met again on the way closes a cycle.
  const entered = new Set<MDNode>();
  const stack = [...affected].map((node): [MDNode, boolean] => [node, false]);
  for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
    const [node, isReady] = top;
    if (copies.has(node)) continue;
    if (isReady || entered.has(node)) copy(node, !isReady);
    else {
      entered.add(node);
      stack.push([node, true]);
      for (const child of childrenOf(node)) if (affected.has(child)) stack.push([child, false]);
    }
  }
  // Nothing can reach the copies yet, so they are completed without the log.
  for (const [node, made] of copies) if (made.distinct) made.values = valuesOf(node);
  for (const made of copies.values()) if (made.form === "DISubprogram") releaseShared(made);
  return copies;
}

/** A function's local types and static variables are shared with its copy, and only the original may retain them. */
function releaseShared(copy: MDNode): void {
  const retained = copy.raw("retainedNodes");
  if (!(retained instanceof MDNode) || retained.values.every(isRetainedIn22)) return;
  const kept = copy.context.graph.metadata.node("tuple", null, retained.values.filter(isRetainedIn22), false);
  copy.values = copy.values.with(copy.schema?.indexOf.get("retainedNodes") as number, kept);
}

function findAffected(roots: Iterable<MDNode>, seeds: ReadonlySet<MDNode>): Set<MDNode> {
  const parents = new Map<MDNode, MDNode[]>([...roots, ...seeds].map((node) => [node, []]));
  for (const node of parents.keys()) {
    if (!LOCAL_KINDS.has(node.form) && !seeds.has(node)) continue;
    for (const child of childrenOf(node)) {
      const known = parents.get(child);
      if (known === undefined) parents.set(child, [node]);
      else known.push(node);
    }
  }
  const affected = new Set(seeds);
  for (const node of affected) for (const parent of parents.get(node) ?? []) affected.add(parent);
  return affected;
}
