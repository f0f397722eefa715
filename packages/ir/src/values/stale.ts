// Constants and metadata are interned, so they outlive a revert. What they were made from may not: a global or block
// counts as erased, a block is back in another function, or a struct has lost its body. They are then stale.

import { partsOf } from "../core/dependents.js";
import { ATTACHED, DEPENDENT, ERASED, type Node, OVER_STRUCT } from "../core/node.js";
import { typingProblem } from "../instructions/typing.js";
import type { StructType } from "../types/struct-type.js";
import type { Type } from "../types/type.js";

/** For each constant, the `bodyVersion` at which it last matched the bodies of its structs. */
const matchedAt = new WeakMap<Node, number>();

/** The part of a value that keeps it from being used now, or null. */
export function stalePart(value: Node): Node | null {
  if ((value.state & ERASED) !== 0) return value;
  // A constant that is in use got there after all that it is made from.
  if ((value.state & ATTACHED) !== 0) return null;
  if ((value.state & DEPENDENT) !== 0) {
    const part = strayPart(value);
    if (part !== null) return part;
  }
  return mismatchedPart(value);
}

function strayPart(constant: Node): Node | null {
  const parts = partsOf(constant);
  const isStray = ({ kind, operands }: Node): boolean =>
    kind === "blockaddress" && operands[1].value.parent !== operands[0].value;
  return parts.find(({ state }) => (state & ERASED) !== 0) ?? parts.find(isStray) ?? null;
}

// Recursion is bounded by the nesting limit on constants.
function mismatchedPart(constant: Node): Node | null {
  const { bodyVersion } = constant.graph.types;
  if ((constant.state & OVER_STRUCT) === 0 || matchedAt.get(constant) === bodyVersion) return null;
  for (const { value } of constant.operands) {
    const part = mismatchedPart(value);
    if (part !== null) return part;
  }
  if (!matchesItsType(constant)) return constant;
  matchedAt.set(constant, bodyVersion);
  return null;
}

function holdsOpaqueStruct(root: Type): boolean {
  // A set, because types share their parts.
  const reached = new Set([root]);
  for (const type of reached) {
    if (type.kind === "struct" && (type as StructType).isOpaque) return true;
    if (type.isAggregate && !type.isSized) for (const part of type.parts) reached.add(part);
  }
  return false;
}

function matchesItsType(constant: Node): boolean {
  const { kind, type, operands } = constant;
  if (kind === "expr") return typingProblem(constant) === null;
  if (holdsOpaqueStruct(type)) return false;
  if (type.kind !== "struct" || kind !== "aggregate") return true;
  return operands.length === type.parts.length && operands.every(({ value }, i) => value.type === type.parts[i]);
}
