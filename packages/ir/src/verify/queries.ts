// Questions about values, calls and types that several rules ask.

import { type AttributeKind, type MemoryEffects, memoryEffects } from "../attributes/attribute.js";
import { isNullValue } from "../core/constant-pool.js";
import type { Node } from "../core/node.js";
import { argumentsOf, bitsOf, callData, calleeOf, globalData, isCall } from "../core/payloads.js";
import { calleeAttributes } from "../instructions/effects.js";
import { INBOUNDS } from "../instructions/flags.js";
import { bitWidthOf } from "../types/elements.js";
import type { TargetExtType } from "../types/target-type.js";
import type { Type } from "../types/type.js";

export const operand = (user: Node, index: number): Node => user.operands[index].value;
export const enclosingFunction = (instruction: Node): Node => (instruction.parent as Node).parent as Node;
export const signedValue = (constant: Node): bigint => BigInt.asIntN(bitWidthOf(constant.type), bitsOf(constant));
export const isIntOfWidth = ({ kind, type }: Node, bits: number): boolean =>
  kind === "int" && bitWidthOf(type) === bits;

export function isPowerOfTwo(value: bigint | number): boolean {
  const big = BigInt(value);
  return big > 0n && (big & (big - 1n)) === 0n;
}

/** `1 operand`, `2 operands`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Any function whose name starts with `llvm.`, whether LLVM knows it or not. */
export function isIntrinsic(node: Node): boolean {
  return node.kind === "function" && node.name.startsWith("llvm.");
}

/** Whether a value is a call of the intrinsic `llvm.<name>`, at any overload. */
export function callsIntrinsic(node: Node | null, name: string): boolean {
  if (node === null || !isCall(node)) return false;
  const callee = calleeOf(node);
  return callee.kind === "function" && `${callee.name}.`.startsWith(`llvm.${name}.`);
}

/** Whether the call or its callee has a function attribute. */
export function callHas(call: Node, kind: AttributeKind): boolean {
  const callee = calleeOf(call);
  return (
    callData(call).attributes.fn.has(kind) || (callee.kind === "function" && globalData(callee).attributes.fn.has(kind))
  );
}

/** What a call may do to memory, as the call states it, or else its callee. A bundle may add any access. */
export function accessesOf(call: Node): MemoryEffects {
  const { attributes, bundles } = callData(call);
  const callee = calleeOf(call);
  const declared =
    callee.kind === "function" && bundles.length === 0 ? globalData(callee).attributes.fn.get("memory") : null;
  return (attributes.fn.get("memory") ?? declared)?.effects ?? memoryEffects("readwrite");
}

/** Whether the call or its callee has an attribute on a parameter. */
export function argumentHas(call: Node, index: number, kind: AttributeKind): boolean {
  return callData(call).attributes.param(index).has(kind) || calleeAttributes(call).param(index).has(kind);
}

export function parameterHas(parameter: Node, kind: AttributeKind): boolean {
  const { attributes } = globalData(parameter.parent as Node);
  return attributes.param(parameter.order).has(kind);
}

/** Whether the linker may put another definition in its place. */
export function isInterposable(global: Node): boolean {
  const { linkage } = globalData(global);
  return linkage === "weak" || linkage === "linkonce" || linkage === "common" || linkage === "extern_weak";
}

/** Looks through pointer casts, `returned` arguments and offsets of zero, and on request through `inbounds` offsets or aliases. */
export function underlying(value: Node, also: "offsets" | "aliases" | null = null): Node {
  // Unreachable code and aliases can form cycles.
  const passed = new Set<Node>();
  let node = value;
  while (!passed.has(node)) {
    passed.add(node);
    if (isTransparent(node, also)) node = operand(node, 0);
    else if (isCall(node)) node = returnedArgument(node) ?? node;
  }
  return node;
}

function isTransparent({ op, kind, flags, operands }: Node, also: "offsets" | "aliases" | null): boolean {
  if (kind === "alias") return also === "aliases";
  if (op.name !== "getelementptr") return op.name === "bitcast" || op.name === "addrspacecast";
  return also === "offsets" ? (flags & INBOUNDS) !== 0 : operands.slice(1).every(({ value }) => isNullValue(value));
}

const returnedArgument = (call: Node): Node | undefined =>
  argumentsOf(call).find((_, index) => argumentHas(call, index, "returned"));

export function isTokenLike(type: Type): boolean {
  return type.kind === "token" || (type.kind === "target" && (type as TargetExtType).isTokenLike);
}

/** The target types that a type is or holds as elements. */
export function targetTypesIn(type: Type): TargetExtType[] {
  const types = new Set([type]);
  for (const outer of types) if (outer.isAggregate) for (const part of outer.parts) types.add(part);
  return [...types].filter((inner): inner is TargetExtType => inner.kind === "target");
}
