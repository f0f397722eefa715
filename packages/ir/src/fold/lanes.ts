// Takes constants apart and puts them together again. Null means that something does not fold.

import { isNumber } from "../core/constant-pool.js";
import { CONSTANT, type Node } from "../core/node.js";
import { bitsOf } from "../core/payloads.js";
import { elementCount } from "../types/elements.js";
import type { Type } from "../types/type.js";
import type { ScalarOperation, ScalarResult } from "./outcome.js";

/** Vectors and aggregates that are longer are not spelled out. */
const MAX_ELEMENTS = 4096;

export const isConstant = ({ state }: Node): boolean => (state & CONSTANT) !== 0;
export const isUndef = ({ kind }: Node): boolean => kind === "undef";
export const isPoison = ({ kind }: Node): boolean => kind === "poison";
export const elementOf = (constant: Node, index: number): Node | null =>
  constant.graph.constants.element(constant, index);

/** Undefined behaviour becomes poison, since any result refines it. */
export function constantOf(type: Type, result: ScalarResult): Node {
  const { constants } = type.context.graph;
  if (typeof result !== "bigint") return constants.poison(type);
  return type.kind === "integer" ? constants.int(type, result) : constants.fp(type, result);
}

/** A struct, array or fixed vector, element by element. */
export function assemble(type: Type, element: (index: number) => Node | null): Node | null {
  const length = elementCount(type);
  if (length > MAX_ELEMENTS || (type.isVector && type.isScalable)) return null;
  const elements: Node[] = [];
  for (let i = 0; i < length; i++) {
    const next = element(i);
    if (next === null) return null;
    elements.push(next);
  }
  return type.context.graph.constants.aggregate(type, elements);
}

/** The lanes of a fixed vector, or a scalar alone. */
export function lanesOf(constant: Node): Node[] | null {
  const { type } = constant;
  if (!type.isVector) return [constant];
  if (type.isScalable || elementCount(type) > MAX_ELEMENTS || elementOf(constant, 0) === null) return null;
  return Array.from({ length: elementCount(type) }, (_, i) => elementOf(constant, i) as Node);
}

/** Folds lane by lane into `type`. A scalar operand stands in every lane. */
export function byLane(type: Type, operands: readonly Node[], fold: (...lanes: Node[]) => Node | null): Node | null {
  if (!type.isVector) return fold(...operands);
  const at = (index: number): Node | null => {
    const lanes = operands.map((operand) => (operand.type.isVector ? elementOf(operand, index) : operand));
    return lanes.every((lane) => lane !== null) ? fold(...lanes) : null;
  };
  if (operands.some(({ kind }) => kind === "aggregate")) return assemble(type, at);
  const lane = at(0);
  return lane && type.context.graph.constants.splat(type, lane);
}

/** Runs an operation on every lane. Poison spreads, and `ifUndef` decides lanes that have an undef. */
export function compute(
  type: Type,
  operands: readonly Node[],
  operation: ScalarOperation | null,
  ifUndef: (...lanes: Node[]) => Node | null,
): Node | null {
  const { constants } = type.context.graph;
  let undefinedBehaviour = false;
  const folded = byLane(type, operands, (...lanes) => {
    if (lanes.some(isPoison)) return constants.poison(type.scalarType);
    if (lanes.some(isUndef)) return ifUndef(...lanes);
    if (operation === null || !lanes.every(isNumber)) return null;
    const result = operation(...lanes.map(bitsOf));
    undefinedBehaviour ||= result === "ub";
    return constantOf(type.scalarType, result);
  });
  return undefinedBehaviour ? constants.poison(type) : folded;
}
