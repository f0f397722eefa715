// Makes nodes. The `link…` functions join them without the log, which is right only while no one
// else can reach them: in a module that is still being parsed.

import type { OpcodeInfo } from "../instructions/opcodes.js";
import { DataLayout } from "../types/data-layout.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import { prepareWeakUse } from "./dependents.js";
import type { Graph } from "./graph.js";
import { linkChild, linkUse, unlinkChild, unlinkUse } from "./links.js";
import {
  ATTACHED,
  CONSTANT,
  DEPENDENT,
  type Edge,
  ERASED,
  GLOBAL,
  type GlobalKind,
  initOperands,
  type Node,
  newEdge,
  newNode,
  WEAK,
} from "./node.js";
import { type GlobalData, globalData, type ModuleData, type RecordData } from "./payloads.js";
import { Scope } from "./scope.js";

// Each `new…` node counts as erased until `create` or `linkNew` brings it to life.

export function newInstruction(
  graph: Graph,
  op: OpcodeInfo,
  type: Type,
  operands: readonly Node[],
  data: unknown,
): Node {
  const node = newNode(graph, "instruction", type, ERASED);
  node.op = op;
  node.data = data;
  initOperands(node, operands);
  return node;
}

/** An instruction like another, without its name and metadata. */
export function copyInstruction({ graph, op, type, operands, data, flags }: Node): Node {
  const node = newNode(graph, "instruction", type, ERASED);
  node.op = op;
  node.data = data;
  node.flags = flags;
  if (operands.length > 0) node.operands = operands.slice();
  for (let i = 0; i < operands.length; i++) node.operands[i] = newEdge(node, i, operands[i].value);
  return node;
}

export function newRecord(graph: Graph, operands: readonly Node[], data: RecordData): Node {
  const node = newNode(graph, "record", graph.context.void, ERASED | WEAK);
  node.data = data;
  initOperands(node, operands);
  return node;
}

export function newBlock(graph: Graph): Node {
  return newNode(graph, "block", graph.context.label, ERASED);
}

export function newGlobal(graph: Graph, kind: GlobalKind, addressSpace: number, data: GlobalData): Node {
  const node = newNode(graph, kind, graph.types.pointer(addressSpace), ERASED | CONSTANT | GLOBAL);
  node.data = data;
  if (kind === "function") addArguments(node);
  return node;
}

/** Gives a function its scope, and the arguments that its type calls for. */
export function addArguments(fn: Node): void {
  fn.scope = new Scope(fn.graph.tick());
  fn.scope.args = (globalData(fn).valueType as FunctionType).params.map((type, index) => {
    const arg = newNode(fn.graph, "argument", type, fn.state & ERASED);
    arg.parent = fn;
    arg.order = index;
    return arg;
  });
}

export function newModule(graph: Graph, name: string): Node {
  const node = newNode(graph, "module", graph.context.void, 0);
  node.name = name;
  node.scope = new Scope(graph.tick());
  node.data = {
    llvmVersion: 22,
    sourceFileName: name,
    triple: "",
    dataLayout: new DataLayout(),
    asm: [],
    namedMetadata: new Map(),
    source: null,
  } satisfies ModuleData;
  return node;
}

/** Brings a new node to life before a child of `parent`, or at its end. */
export function linkNew(node: Node, parent: Node, before: Node | null = null): void {
  revive(node);
  node.scope?.args.forEach(revive);
  linkOperands(node);
  linkChild(node, parent, before);
}

function revive(node: Node): void {
  node.state &= ~ERASED;
}

export function linkOperands({ operands }: Node): void {
  for (let i = 0; i < operands.length; i++) linkEdge(operands[i]);
}

function linkEdge(edge: Edge): void {
  const { value } = edge;
  if ((value.state & DEPENDENT) !== 0) {
    if ((edge.user.state & WEAK) !== 0) prepareWeakUse(value);
    else if ((value.state & ATTACHED) === 0) {
      value.state |= ATTACHED;
      linkOperands(value);
    }
  }
  linkUse(edge, null);
}

function unlinkEdge(edge: Edge): void {
  const { value } = edge;
  unlinkUse(edge);
  if ((value.state & ATTACHED) !== 0 && value.firstUse === null) {
    value.state &= ~ATTACHED;
    for (const inner of value.operands) unlinkEdge(inner);
  }
}

/** Points an operand at another value. */
export function relink(edge: Edge, value: Node): void {
  unlinkEdge(edge);
  edge.value = value;
  linkEdge(edge);
}

/** Gives the uses of a forward reference to the value that it stood for. */
export function relinkAll(placeholder: Node, value: Node): void {
  while (placeholder.firstUse !== null) relink(placeholder.firstUse, value);
  while (placeholder.firstWeakUse !== null) relink(placeholder.firstWeakUse, value);
}

/** Takes a childless node that nothing uses out again. */
export function unlinkNode(node: Node): void {
  for (const edge of node.operands) unlinkEdge(edge);
  if (node.parent !== null) unlinkChild(node, node.parent);
  node.state |= ERASED;
}

/** Makes `uses`, which are all on one list, the head of that list in the given order. */
export function reorderUses(uses: readonly Edge[]): void {
  for (const use of uses.toReversed()) {
    unlinkUse(use);
    linkUse(use, null);
  }
}
