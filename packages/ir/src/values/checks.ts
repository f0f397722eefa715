// The misuse checks that public calls run before they edit.

import { rootsOf } from "../core/dependents.js";
import type { Graph } from "../core/graph.js";
import { ATTACHED, CONSTANT, childrenOf, DEPENDENT, ERASED, type Node, type NodeKind, usesOf } from "../core/node.js";
import { IRError } from "../errors.js";
import { MAX_ALIGNMENT } from "../limits.js";
import { describe } from "../text/print.js";
import type { Type } from "../types/type.js";

/** Any public object that stands for a node. */
export interface Handle {
  /** @internal */
  readonly node: Node;
}

export function fail(message: string): never {
  throw new IRError(message);
}

export function editable(node: Node): Node {
  return (node.state & ERASED) === 0 ? node : refuseEdit(node);
}

// The common checks word their refusals elsewhere, so that they stay small enough for V8 to inline.
function refuseEdit(node: Node): never {
  fail(`cannot edit ${describe(node)}: it was erased`);
}

/** The node of an argument that must be a live value. */
export function nodeOf(value: Handle): Node {
  const node = value?.node;
  if (node === undefined || (node.state & (ERASED | DEPENDENT)) !== 0) return checkUnusual(value, node);
  return node;
}

function checkUnusual(value: unknown, node: Node | undefined): Node {
  if (node?.state === undefined) fail(`expected a value, but got ${value}`);
  const erased = (node.state & ATTACHED) === 0 ? rootsOf(node).find(({ state }) => (state & ERASED) !== 0) : undefined;
  return erased === undefined ? node : fail(`cannot use ${describe(erased)}: it was erased`);
}

/** The node of an argument that must be a live value of this context. */
export function usable(graph: Graph, value: Handle): Node {
  const node = value?.node;
  return node !== undefined && node.graph === graph && (node.state & (ERASED | DEPENDENT)) === 0
    ? node
    : checkForeign(graph, value);
}

function checkForeign(graph: Graph, value: Handle): Node {
  const node = nodeOf(value);
  return node.graph === graph ? node : fail(`cannot use ${describe(node)}: it belongs to another context`);
}

export function usableAs(graph: Graph, value: Handle, kind: NodeKind): Node {
  const node = usable(graph, value);
  return node.kind === kind ? node : refuseKind(node, kind);
}

function refuseKind(node: Node, kind: NodeKind): never {
  fail(`expected ${kind === "instruction" ? "an" : "a"} ${kind}, but got ${describe(node)}`);
}

export function usableConstant(graph: Graph, value: Handle, type?: Type): Node {
  const node = usable(graph, value);
  if ((node.state & CONSTANT) === 0) fail(`expected a constant, but got ${describe(node)}`);
  if (type !== undefined && node.type !== type) fail(`expected a constant of type ${type}, but got ${describe(node)}`);
  return node;
}

export function graphOfType(type: Type): Graph {
  return type?.scalarType === undefined ? fail(`expected a type, but got ${type}`) : type.context.graph;
}

export function ownType<T extends Type>(graph: Graph, type: T): T {
  return graphOfType(type) === graph ? type : fail(`cannot use the type ${type}: it belongs to another context`);
}

export function checkName(node: Node, name: string): string {
  if (typeof name !== "string" || name.includes("\0")) fail("a name must be a string without null bytes");
  if (name !== "" && node.type.kind === "void")
    fail(`cannot give the name '${name}' to ${node.op.name}, which has no result`);
  return name;
}

export function checkString(text: string, what: string): string {
  return typeof text === "string" ? text : fail(`${what} must be a string, but is ${text}`);
}

export function checkIndex(index: number, length: number, what: string, owner: Node): number {
  if (!(Number.isInteger(index) && index >= 0 && index < length))
    fail(`${describe(owner)} has no ${what} ${index}; it has ${length}`);
  return index;
}

export function checkAlignment(alignment: number): number {
  const valid = alignment >= 1 && alignment <= MAX_ALIGNMENT && 2 ** Math.round(Math.log2(alignment)) === alignment;
  return valid ? alignment : fail(`an alignment must be a power of two up to ${MAX_ALIGNMENT}, but is ${alignment}`);
}

export function checkChoice<Choice>(value: Choice, choices: readonly Choice[], what: string): Choice {
  return choices.includes(value)
    ? value
    : fail(`${what} must be one of ${choices.map(String).join(", ")}, but is ${value}`);
}

/** Refuses to erase a node while anything outside it and `group` uses it, or something that it holds. */
export function checkUnused(root: Node, group?: ReadonlySet<Node>): void {
  const isInside = (user: Node): boolean => {
    if ((user.state & DEPENDENT) !== 0) return usesOf(user).every((use) => isInside(use.user));
    return user === root || group?.has(user) || (user.parent !== null && isInside(user.parent));
  };
  const held = [root, ...(root.scope?.args ?? [])];
  for (const node of held) {
    const use = usesOf(node).find(({ user }) => !isInside(user));
    if (use !== undefined) {
      fail(
        `cannot erase ${describe(root)}: ${node === root ? "it" : describe(node)} is still used by ${describe(use.user)}`,
      );
    }
    for (const child of childrenOf(node)) held.push(child);
  }
}
