// The misuse checks that public calls run before they edit.

import type { Graph } from "../core/graph.js";
import {
  CONSTANT,
  childrenOf,
  DEPENDENT,
  ERASED,
  type Node,
  type NodeKind,
  OVER_STRUCT,
  usesOf,
  WEAK,
} from "../core/node.js";
import { IRError } from "../errors.js";
import { MAX_ALIGNMENT } from "../limits.js";
import { describe } from "../text/print.js";
import type { Type } from "../types/type.js";
import { stalePart } from "./stale.js";

/** A value with none of these bits can be used without a closer look. */
const MAY_BE_STALE = ERASED | DEPENDENT | OVER_STRUCT | WEAK;

/** Any public object that stands for a node. */
export interface Handle {
  /** @internal */
  readonly node: Node;
}

export function fail(message: string): never {
  throw new IRError(message);
}

/** Keeps the making of a message out of the checks that every edit runs, so that they are short enough to inline. */
export function cannot(verb: string, node: Node, reason: string): never {
  fail(`cannot ${verb} ${describe(node)}: ${reason}`);
}

function expected(what: string, found: unknown): never {
  fail(`expected ${what === "instruction" ? "an" : "a"} ${what}, but got ${found}`);
}

export function editable(node: Node): Node {
  return (node.state & ERASED) === 0 ? node : cannot("edit", node, "it was erased");
}

/** The node of an argument that must be a live value. */
export function nodeOf(value: Handle): Node {
  const node = value?.node;
  if (node?.state === undefined) expected("value", value);
  if ((node.state & MAY_BE_STALE) !== 0) checkNotStale(node);
  return node;
}

function checkNotStale(node: Node): void {
  // A value that is wrapped as metadata stands or falls with that value.
  const part = stalePart(node.kind === "metadata" ? node.operands[0].value : node);
  if (part === null) return;
  let reason = "it was made for a struct body that has been reverted";
  if ((part.state & ERASED) !== 0) reason = "it was erased";
  else if (part.kind === "blockaddress") reason = "the block is no longer in that function";
  cannot("use", part, reason);
}

/** The node of an argument that must be a live value of this context. */
export function usable(graph: Graph, value: Handle): Node {
  const node = nodeOf(value);
  return node.graph === graph ? node : cannot("use", node, "it belongs to another context");
}

export function usableAs(graph: Graph, value: Handle, kind: NodeKind): Node {
  const node = usable(graph, value);
  return node.kind === kind ? node : expected(kind, describe(node));
}

export function usableConstant(graph: Graph, value: Handle, type?: Type): Node {
  const node = usable(graph, value);
  if ((node.state & CONSTANT) === 0) expected("constant", describe(node));
  if (type !== undefined && node.type !== type) fail(`expected a constant of type ${type}, but got ${describe(node)}`);
  return node;
}

export function graphOfType(type: Type): Graph {
  return type?.scalarType === undefined ? expected("type", type) : type.context.graph;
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
    return user === root || group?.has(user) === true || (user.parent !== null && isInside(user.parent));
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
