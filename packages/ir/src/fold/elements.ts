// Folds the instructions that only pick and place parts of constants.

import type { Node } from "../core/node.js";
import { isPacked } from "../core/packed.js";
import { bitsOf } from "../core/payloads.js";
import { elementCount } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { assemble, byLane, elementOf, isPoison, isUndef } from "./lanes.js";

export function foldSelect(condition: Node, a: Node, b: Node): Node | null {
  if (condition.type.isVector) return byLane(a.type, [condition, a, b], foldSelect);
  if (isPoison(condition)) return a.graph.constants.poison(a.type);
  if (condition.kind === "int") return bitsOf(condition) === 1n ? a : b;
  if (isUndef(condition)) return isUndef(a) || isPoison(a) ? a : b;
  return a === b ? a : null;
}

export function foldFreeze(a: Node): Node | null {
  if (isUndef(a) || isPoison(a)) return hasZero(a.type) ? a.graph.constants.nullValue(a.type) : null;
  if (a.kind === "aggregate" && !isPacked(a)) return assemble(a.type, (i) => foldFreeze(a.operands[i].value));
  if (a.kind === "splat") return byLane(a.type, [a], foldFreeze);
  // An expression may be poison.
  return a.kind === "expr" || a.kind === "ptrauth" || a.kind === "alias" ? null : a;
}

function hasZero(type: Type): boolean {
  const reached = new Set([type]);
  for (const { parts } of reached) for (const part of parts) reached.add(part);
  return [...reached].every(({ kind }) => kind !== "target" && kind !== "x86_amx");
}

/** The lane that an index picks: -1 if the result is poison, and null if that is unknown. */
function laneAt(vector: Type, index: Node): number | null {
  const length = elementCount(vector);
  if (isPoison(index)) return -1;
  // A narrow undef index cannot leave a long vector.
  if (isUndef(index)) return !vector.isScalable && 2 ** index.type.primitiveSizeInBits > length ? -1 : 0;
  if (index.kind !== "int") return null;
  if (bitsOf(index) < length) return Number(bitsOf(index));
  return vector.isScalable ? null : -1;
}

export function foldExtractElement(vector: Node, index: Node): Node | null {
  const lane = laneAt(vector.type, index);
  if (lane === null) return null;
  return lane < 0 ? vector.graph.constants.poison(vector.type.scalarType) : elementOf(vector, lane);
}

export function foldInsertElement(vector: Node, element: Node, index: Node): Node | null {
  const lane = laneAt(vector.type, index);
  if (lane === null) return null;
  if (lane < 0) return vector.graph.constants.poison(vector.type);
  return assemble(vector.type, (i) => (i === lane ? element : elementOf(vector, i)));
}

export function foldShuffle(type: Type, a: Node, b: Node, mask: readonly number[]): Node | null {
  const { constants } = a.graph;
  const length = elementCount(a.type);
  const lane = (i: number): Node | null =>
    mask[i] < 0 ? constants.poison(type.scalarType) : elementOf(mask[i] < length ? a : b, mask[i] % length);
  if (!type.isScalable) return assemble(type, lane);
  const first = lane(0);
  return first && constants.splat(type, first);
}

export function foldExtractValue(aggregate: Node, indices: readonly number[]): Node | null {
  return indices.reduce<Node | null>((part, index) => part && elementOf(part, index), aggregate);
}

export function foldInsertValue(aggregate: Node, value: Node, [first, ...rest]: readonly number[]): Node | null {
  if (first === undefined) return value;
  return assemble(aggregate.type, (i) => {
    const element = elementOf(aggregate, i);
    return i === first && element !== null ? foldInsertValue(element, value, rest) : element;
  });
}
