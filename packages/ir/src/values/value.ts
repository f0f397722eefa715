import type { Context } from "../context.js";
import { rename, setUse } from "../core/edits.js";
import {
  CONSTANT,
  DEPENDENT,
  type Edge,
  ERASED,
  GLOBAL,
  handleOf,
  NO_USE_LIST,
  type Node,
  usesOf,
  type ValueKind,
} from "../core/node.js";
import { unpack } from "../core/packed.js";
import { applyReplacement, planReplacement, type Replacement, replaceDirectUses } from "../core/replace.js";
import { describe, nodeText, refText } from "../text/print.js";
import type { Type } from "../types/type.js";
import { cannot, checkIndex, checkName, editable, fail, usable } from "./checks.js";
import { checkOperand } from "./operand-checks.js";

/** Anything that can be an operand. */
export abstract class Value {
  /** @internal */
  readonly node: Node;

  /** @internal */
  constructor(node: Node) {
    this.node = node;
  }

  /** Never reused within a context. */
  get id(): number {
    return this.node.id;
  }

  get kind(): ValueKind {
    return this.node.kind as ValueKind;
  }

  get context(): Context {
    return this.node.graph.context;
  }

  get type(): Type {
    return this.node.type;
  }

  /** The name without its `%` or `@`. It is empty for a value that is numbered when printed. */
  get name(): string {
    return this.node.name;
  }

  /** How it is written as an operand: `%x`, `%3`, `@f` or `42`. */
  get ref(): string {
    return refText(this.node);
  }

  /** Whether it was erased, or was made by changes that have been reverted. */
  get isErased(): boolean {
    return (this.node.state & ERASED) !== 0;
  }

  /** Whether `uses` is kept. It is not for constants that refer to no global, as in LLVM. */
  get hasUseList(): boolean {
    return (this.node.state & NO_USE_LIST) === 0;
  }

  /** Its uses, newest first. The array is a copy, so editing while iterating is safe. */
  get uses(): Use[] {
    return usesOf(this.node).map(useOf);
  }

  /** The user of each of its uses. */
  get users(): User[] {
    const users: User[] = [];
    for (let use = this.node.firstUse; use !== null; use = use.nextUse) users.push(handleOf(use.user));
    return users;
  }

  get numUses(): number {
    return this.countUses(Number.POSITIVE_INFINITY);
  }

  get hasUses(): boolean {
    return this.node.firstUse !== null;
  }

  get hasOneUse(): boolean {
    return this.node.firstUse?.nextUse === null;
  }

  hasNUses(count: number): boolean {
    return this.countUses(count + 1) === count;
  }

  hasNUsesOrMore(count: number): boolean {
    return this.countUses(count) >= count;
  }

  /** A name that is taken in the function or module gets a suffix. The empty name makes the value unnamed. */
  setName(name: string): void {
    const node = editable(this.node);
    if ((node.state & (NO_USE_LIST | DEPENDENT)) !== 0) fail(`cannot name ${describe(node)}: constants have no names`);
    rename(node, checkName(node, name));
  }

  /** Makes every use refer to `replacement`, those by debug records, metadata and constants too. */
  replaceAllUsesWith(replacement: Value): void {
    const { node } = this;
    const other = replacementFor(node, replacement);
    if (other === node) return;
    if (node.kind === "instruction" || node.kind === "argument") replaceDirectUses(node, other);
    else applyReplacement(node.graph, checkedPlan(node, other));
  }

  /** Replaces the uses that `test` picks. It is not asked about constants, which are immutable. */
  replaceUsesWithIf(replacement: Value, test: (use: Use) => boolean): void {
    const { node } = this;
    replacementFor(node, replacement);
    const picked = usesOf(node).filter((use) => (use.user.state & DEPENDENT) === 0 && test(useOf(use)));
    // `test` is the caller's code, and may have edited anything.
    const other = replacementFor(node, replacement);
    const current = picked.filter((use) => use.value === node && isCurrent(use));
    for (const use of current) checkOperand(use, other);
    setAll(
      node,
      current.map((use) => [use, other]),
    );
  }

  /** Its text: a whole instruction, block or function, or a typed constant. */
  toString(): string {
    return nodeText(this.node);
  }

  private countUses(limit: number): number {
    let count = 0;
    for (let use = this.node.firstUse; use !== null && count < limit; use = use.nextUse) count++;
    return count;
  }
}

/** @internal The node of a value that can take the place of another. */
export function replacementFor(node: Node, value: Value): Node {
  const other = usable(editable(node).graph, value);
  return other.type === node.type && (node.state & NO_USE_LIST) === 0 ? other : refuseReplacement(node, other);
}

function refuseReplacement(node: Node, other: Node): never {
  if (other.type === node.type) cannot("replace", node, "it keeps no list of its uses");
  fail(`cannot replace ${describe(node)} with ${describe(other)}: their types are ${node.type} and ${other.type}`);
}

function checkedPlan(node: Node, other: Node): Replacement {
  let plan: Replacement;
  try {
    plan = planReplacement(node, other);
  } catch (error) {
    fail(`cannot replace ${describe(node)} with ${describe(other)}: ${(error as Error).message}`);
  }
  if (other.kind === "block" || (other.state & CONSTANT) !== 0) return plan;
  for (const [use, value] of plan.uses)
    if (use.user.kind === "instruction" || (use.user.state & GLOBAL) !== 0) checkOperand(use, value);
  // A metadata node can hold constants only.
  return { ...plan, uses: plan.uses.filter(([use]) => use.user.kind !== "metadata") };
}

function setAll({ graph }: Node, uses: readonly [Edge, Node][]): void {
  applyReplacement(graph, { uses, tables: [] });
}

/** A value with operands: an instruction or a constant. */
export abstract class User extends Value {
  get numOperands(): number {
    return this.node.operands.length;
  }

  /** Its operands, in the order in which the text has them; a call's callee is last. The array is a copy. */
  get operands(): Value[] {
    return this.node.operands.map((edge) => handleOf(edge.value));
  }

  get operandUses(): Use[] {
    unpack(this.node);
    return this.node.operands.map(useOf);
  }

  getOperand(index: number): Value {
    return handleOf(edgeAt(this.node, index).value);
  }

  getOperandUse(index: number): Use {
    return useOf(edgeAt(this.node, index));
  }

  setOperand(index: number, value: Value): void {
    const { node } = this;
    const edge = edgeAt(node, index);
    const other = usable(node.graph, value);
    checkOperand(edge, other);
    setUse(edge, other);
  }

  /** Replaces those of its operands that are `from`. Returns whether there were any. */
  replaceUsesOfWith(from: Value, to: Value): boolean {
    const node = editable(this.node);
    const other = usable(node.graph, to);
    unpack(node);
    const edges = node.operands.filter((edge) => edge.value === from?.node);
    for (const edge of edges) checkOperand(edge, other);
    setAll(
      node,
      edges.map((edge) => [edge, other]),
    );
    return edges.length > 0;
  }
}

function edgeAt(user: Node, index: number): Edge {
  const edge = typeof index === "number" ? user.operands[index] : undefined;
  return edge ?? packedEdgeAt(user, index);
}

function packedEdgeAt(user: Node, index: number): Edge {
  unpack(user);
  return user.operands[checkIndex(index, user.operands.length, "operand", user)];
}

const isCurrent = (edge: Edge): boolean => edge.user.operands[edge.index] === edge && (edge.user.state & ERASED) === 0;

/** The edge from a user to one of its operands. */
export class Use {
  /** @internal */
  constructor(/** @internal */ readonly edge: Edge) {}

  get value(): Value {
    return handleOf(this.edge.value);
  }

  get user(): User {
    return handleOf(this.edge.user);
  }

  get operandNo(): number {
    return this.edge.index;
  }

  set(value: Value): void {
    this.user.setOperand(this.current().index, value);
  }

  /** Exchanges the values of two uses. */
  swap(other: Use): void {
    if (!(other instanceof Use)) fail(`expected a use, but got ${other}`);
    const [a, b] = [this.current(), other.current()];
    checkOperand(a, usable(a.user.graph, other.value));
    checkOperand(b, a.value);
    setAll(a.user, [
      [a, b.value],
      [b, a.value],
    ]);
  }

  private current(): Edge {
    const { edge } = this;
    editable(edge.user);
    return isCurrent(edge) ? edge : fail(`cannot edit a use that was removed from ${describe(edge.user)}`);
  }
}

export function useOf(edge: Edge): Use {
  edge.handle ??= new Use(edge);
  return edge.handle as Use;
}
