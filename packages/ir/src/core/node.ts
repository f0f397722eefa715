// Every value, block, debug record and module is one `Node`, and every operand one `Edge`, so the
// hot code sees two shapes. Public classes are handles over them and hold no state of their own.
//
// A node's children (a module's globals, a function's blocks, a block's instructions and debug
// records) form a doubly linked list. So do the uses of a value, newest first, as in LLVM.

import { NO_OPCODE, type OpcodeInfo } from "../instructions/opcodes.js";
import type { Attachment, MDNode } from "../metadata/metadata.js";
import type { Type } from "../types/type.js";
import type { Graph } from "./graph.js";
import type { Scope } from "./scope.js";

export * from "./state.js";

export type GlobalKind = "function" | "variable" | "alias" | "ifunc";
export type ConstantKind =
  | "int"
  | "fp"
  | "byte"
  | "null"
  | "none"
  | "zero"
  | "undef"
  | "poison"
  | "aggregate"
  | "string"
  | "splat"
  | "expr"
  | "blockaddress"
  | "dso_local_equivalent"
  | "no_cfi"
  | "ptrauth";
export type ValueKind = GlobalKind | ConstantKind | "argument" | "block" | "instruction" | "asm" | "metadata";
export type NodeKind = ValueKind | "module" | "record" | "placeholder";

/**
 * Shared by nodes without operands. It is replaced, never written. It is made as `initOperands` makes its arrays, so
 * that to V8 all are of one kind.
 */
export const NO_EDGES: Edge[] = new Array(1).fill(null).slice(1);

// Nodes and edges are not object literals. V8 learns from the parser that a literal's objects last, and then puts
// those of every short attempt in the old generation too, where they are costly to collect.

/** The fields are in their order in memory, with those that edits read at the front. */
export class Node {
  flags = 0;
  op: OpcodeInfo = NO_OPCODE;
  parent: Node | null = null;
  operands: Edge[] = NO_EDGES;
  firstUse: Edge | null = null;
  prev: Node | null = null;
  /** It outlives unlinking, so that an iterator can find its way back to the list. */
  next: Node | null = null;
  /** An instruction's rank in its block (0 if unknown), an argument's index or a constant's depth. */
  order = 0;
  handle: object | null = null;
  firstWeakUse: Edge | null = null;
  name = "";
  /** Set on functions and modules. */
  scope: Scope | null = null;
  first: Node | null = null;
  last: Node | null = null;
  /** What is particular to its kind or format; see payloads.ts. It is immutable, and replaced whole. */
  data: unknown = null;
  dbg: MDNode | null = null;
  attachments: readonly Attachment[] | null = null;
  /** The byte offset that it was parsed from, or -1. */
  pos = -1;
  readonly id: number;

  constructor(
    readonly graph: Graph,
    public kind: NodeKind,
    public type: Type,
    public state: number,
  ) {
    this.id = graph.nextId++;
  }
}

export function newNode(graph: Graph, kind: NodeKind, type: Type, state: number): Node {
  return new Node(graph, kind, type, state);
}

export class Edge {
  /** It outlives unlinking, so that undoing an erase puts the use back where it was. */
  prevUse: Edge | null = null;
  nextUse: Edge | null = null;
  handle: object | null = null;

  constructor(
    public user: Node,
    public index: number,
    public value: Node,
  ) {}
}

export function newEdge(user: Node, index: number, value: Node): Edge {
  return new Edge(user, index, value);
}

/** Tells a node from the other things that the log holds. */
export function isGraphNode(target: unknown): target is Node {
  return (target as Node).firstWeakUse !== undefined;
}

export function isEdge(target: unknown): target is Edge {
  return (target as Edge).user !== undefined;
}

/** Gives a new node its operands, which are not yet on any use list. */
export function initOperands(user: Node, values: readonly Node[]): void {
  if (values.length === 0) return;
  const edges = new Array<Edge>(values.length);
  for (let i = 0; i < values.length; i++) edges[i] = newEdge(user, i, values[i]);
  user.operands = edges;
}

export function operandsOf(user: Node): Node[] {
  return user.operands.map((edge) => edge.value);
}

export function usesOf(value: Node): Edge[] {
  const uses: Edge[] = [];
  for (let use = value.firstUse; use !== null; use = use.nextUse) uses.push(use);
  return uses;
}

/** The uses by metadata and debug records. */
export function weakUsesOf(value: Node): Edge[] {
  const uses: Edge[] = [];
  for (let use = value.firstWeakUse; use !== null; use = use.nextUse) uses.push(use);
  return uses;
}

export function childrenOf(parent: Node): Node[] {
  const children: Node[] = [];
  for (let child = parent.first; child !== null; child = child.next) children.push(child);
  return children;
}

/** Visits a function's instructions and debug records in order. The one being visited may be unlinked. */
export function forEachInBody(fn: Node, visit: (node: Node) => void): void {
  for (let block = fn.first; block !== null; block = block.next) {
    for (let node = block.first; node !== null; node = node.next) visit(node);
  }
}

/** The same for a whole module, but only for its debug records and the instructions with a location or an attachment. */
export function forEachWithMetadata(module: Node, visit: (node: Node) => void): void {
  for (let fn = module.first; fn !== null; fn = fn.next) {
    for (let block = fn.first; block !== null; block = block.next) {
      for (let node = block.first; node !== null; node = node.next)
        if (node.attachments !== null || node.dbg !== null || node.kind === "record") visit(node);
    }
  }
}

/** The function that holds an instruction, debug record, block or argument. */
export function functionOf(node: Node): Node | null {
  const { parent } = node;
  if (parent === null || parent.kind === "module") return null;
  return parent.kind === "block" ? parent.parent : parent;
}

export function moduleOf(node: Node): Node | null {
  let root = node;
  while (root.parent !== null) root = root.parent;
  return root.kind === "module" ? root : null;
}

/** The node itself or the next one that is not a debug record. */
export function skipRecords(node: Node | null): Node | null {
  let found = node;
  while (found !== null && found.kind === "record") found = found.next;
  return found;
}

export function skipRecordsBack(node: Node | null): Node | null {
  let found = node;
  while (found !== null && found.kind === "record") found = found.prev;
  return found;
}

export function firstNonPhi(block: Node): Node | null {
  let node = skipRecords(block.first);
  while (node?.op.format === "phi") node = skipRecords(node.next);
  return node;
}

export function terminatorOf(block: Node): Node | null {
  const last = skipRecordsBack(block.last);
  return last?.op.terminator ? last : null;
}

/** The blocks that an instruction branches to, one entry per edge. */
export function destinationsOf({ op, operands }: Node): Node[] {
  const blocks: Node[] = [];
  for (let i = 0; op.terminator && i < operands.length; i++)
    if (operands[i].value.kind === "block") blocks.push(operands[i].value);
  return blocks;
}

export function successorsOf(block: Node): Node[] {
  const terminator = terminatorOf(block);
  return terminator === null ? [] : destinationsOf(terminator);
}

/** The first use, at `from` or after it, that is an edge of the control-flow graph. */
export function nextEdge(from: Edge | null): Edge | null {
  let use = from;
  while (use !== null && !(use.user.op.terminator && use.user.parent !== null)) use = use.nextUse;
  return use;
}

/** One entry per edge, in use-list order. */
export function predecessorsOf(block: Node): Node[] {
  const blocks: Node[] = [];
  for (let use = nextEdge(block.firstUse); use !== null; use = nextEdge(use.nextUse))
    blocks.push(use.user.parent as Node);
  return blocks;
}

/** The public object of a node, made on first use. */
export function handleOf<Handle>(node: Node): Handle {
  node.handle ??= node.graph.makeHandle(node);
  return node.handle as Handle;
}

export function handleOrNull<Handle>(node: Node | null): Handle | null {
  return node === null ? null : handleOf<Handle>(node);
}

/** Turns a new array of nodes into one of their handles, in place. */
export function handlesOf<Handle>(nodes: Node[]): Handle[] {
  const handles = nodes as unknown[] as Handle[];
  for (let i = 0; i < nodes.length; i++) handles[i] = handleOf(nodes[i]);
  return handles;
}
