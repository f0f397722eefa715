// Prunes the graph of debug info that the test needs, most of which is types and lists of declarations.

import { MDNode, type Metadata, type Module } from "sandbox-ir";
import { instructionsOf, type Reduction } from "../reduction.js";
import { holdersOf, metadataInUse } from "./metadata.js";

const LISTS = ["enums", "retainedTypes", "globals", "imports", "macros", "retainedNodes"];
const OPTIONAL = [
  ...["type", "baseType", "elements", "templateParams", "declaration", "thrownTypes", "annotations"],
  ...["containingType", "vtableHolder", "extraData", "specification", ...LISTS],
];
/** Uniqued nodes deeper than this stay as they are, so that the call stack holds. */
const MAX_DEPTH = 400;

/** The kind of a node and the name of a field, which outlast the rebuilding of the nodes themselves. */
const fieldKey = (node: MDNode, name: string): string => `${node.kind}.${name}`;

function isOptional(node: MDNode, name: string): boolean {
  if (name !== "scope") return OPTIONAL.includes(name);
  return !/^DI(Location|LocalVariable|Label|LexicalBlock|LexicalBlockFile)$/.test(node.kind);
}

const nodesOf = (module: Module): Set<MDNode> => metadataInUse(module, [...module.namedMetadata.values()].flat());

const nodeFields = (node: MDNode): [string, MDNode][] =>
  Object.entries(node.fields).filter((field): field is [string, MDNode] => field[1] instanceof MDNode);

/** Clears fields throughout a module. A uniqued node cannot change, so it is rebuilt, and so are its users. */
function clearFields(module: Module, keys: ReadonlySet<string>): void {
  const rebuilt = new Map<MDNode, MDNode | null>();
  const fieldsFor = (node: MDNode, depth: number): [string, MDNode | null][] =>
    nodeFields(node).map(([name, value]) => [name, keys.has(fieldKey(node, name)) ? null : rebuild(value, depth)]);

  function rebuild(node: MDNode, depth: number): MDNode | null {
    if (node.isDistinct || node.numOperands === 0 || depth > MAX_DEPTH) return node;
    if (rebuilt.has(node)) return rebuilt.get(node) ?? null;
    // A cycle of uniqued nodes cannot be rebuilt, so it is cut where it closes.
    rebuilt.set(node, null);
    const operandFor = (operand: Metadata | null): Metadata | null =>
      operand instanceof MDNode ? rebuild(operand, depth + 1) : operand;
    const result =
      node.kind === "tuple"
        ? MDNode.get(node.context, node.operands.map(operandFor))
        : node.withFields(Object.fromEntries(fieldsFor(node, depth + 1)));
    rebuilt.set(node, result);
    return result;
  }

  const root = (node: MDNode): MDNode => (node.kind === "tuple" ? node : (rebuild(node, 0) as MDNode));
  for (const node of nodesOf(module)) {
    if (node.isDistinct) for (const [name, value] of fieldsFor(node, 0)) node.setField(name, value);
  }
  for (const holder of holdersOf(module)) {
    const attached = holder.getMetadata("dbg");
    if (attached !== null && root(attached) !== attached) holder.setMetadata("dbg", root(attached));
  }
  for (const record of instructionsOf(module).flatMap((inst) => inst.debugRecords)) {
    record.setVariable(root(record.variable));
    record.setDebugLoc(root(record.debugLoc));
  }
}

export const debugFields: Reduction<string> = {
  name: "debug types",
  find(module) {
    const keys = [...nodesOf(module)].flatMap((node) =>
      nodeFields(node).flatMap(([name]) => (isOptional(node, name) ? fieldKey(node, name) : [])),
    );
    return [...new Set(keys)].sort();
  },
  apply: (keys, module) => clearFields(module, new Set(keys)),
};

interface ListEntry {
  readonly owner: MDNode;
  readonly field: string;
  readonly index: number;
}

/** The entries of the lists of compile units and subprograms. */
export const debugLists: Reduction<ListEntry> = {
  name: "debug lists",
  find: (module) =>
    [...nodesOf(module)].flatMap((owner) =>
      (owner.isDistinct ? nodeFields(owner) : [])
        .filter(([field]) => field === "elements" || LISTS.includes(field))
        .flatMap(([field, list]) => list.operands.map((_, index) => ({ owner, field, index }))),
    ),
  apply(entries) {
    // The entries of one list are consecutive, so each list loses one run.
    for (let first = 0, last = 0; first < entries.length; first = ++last) {
      const { owner, field, index } = entries[first];
      while (entries[last + 1]?.owner === owner && entries[last + 1].field === field) last++;
      const { operands } = owner.getField(field) as MDNode;
      owner.setField(field, MDNode.get(owner.context, operands.toSpliced(index, last - first + 1)));
    }
  },
};
