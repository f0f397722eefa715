import { elementCount, elementType } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { fail, graphOfType, usableConstant } from "./checks.js";
import { aggregate, Constant, ConstantDataArray, ConstantFP, ConstantInt } from "./constants.js";

/** A number or boolean; null for zero; text or bytes for an array of i8; an array for a struct, array or vector. */
export type HostValue = Constant | number | bigint | boolean | null | string | Uint8Array | readonly HostValue[];

/** The constant of a type that a JavaScript value stands for. Text gets no null byte that it does not have. */
export function toConstant(type: Type, value: HostValue): Constant {
  const graph = graphOfType(type);
  if (value === null) return Constant.getNullValue(type);
  if (Array.isArray(value)) {
    if (value.length !== elementCount(type)) fail(`a constant of type ${type} cannot have ${value.length} elements`);
    return aggregate(
      type,
      value.map((element, i) => toConstant(elementType(type, i), element)),
    );
  }
  if (typeof value === "number" && type.isFPOrFPVector) return ConstantFP.get(type, value);
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean")
    return ConstantInt.get(type, value);
  const isText = typeof value === "string" || value instanceof Uint8Array;
  const constant = isText ? ConstantDataArray.getString(graph.context, value, false) : (value as Constant);
  usableConstant(graph, constant, type);
  return constant;
}
