// Values as they would be written in IR.

import { ConstantFP, type Type } from "sandbox-ir";
import type { Shape } from "./shape.js";
import { type Lane, lanesOf, type RuntimeValue } from "./values.js";

export function laneText(type: Type, lane: Lane): string {
  if (typeof lane !== "bigint") return `${lane}`;
  if (type.isFloatingPoint) return `${ConstantFP.fromBits(type, lane)}`.slice(`${type} `.length);
  const bits = type.primitiveSizeInBits;
  return bits === 1 ? `${lane === 1n}` : `${BigInt.asIntN(bits, lane)}`;
}

/** With its type, such as `<2 x i8> <i8 1, i8 poison>`. `textAt` may word the lanes. */
export function valueText({ type }: Shape, value: RuntimeValue, textAt?: (lane: number) => string): string {
  const lanes = lanesOf(value);
  let next = 0;
  const text = (part: Type): string => {
    if (!part.isVector && !part.isAggregate) {
      const lane = next++;
      return `${part} ${textAt?.(lane) ?? laneText(part, lanes[lane])}`;
    }
    if (part.isEmpty) return `${part} zeroinitializer`;
    if (part.kind === "struct") return `${part} { ${part.subtypes.map(text).join(", ")} }`;
    const { numElements: length } = part as Type & { numElements: number };
    const elements = Array.from({ length }, () => text(part.subtypes[0])).join(", ");
    return part.isVector ? `${part} <${elements}>` : `${part} [${elements}]`;
  };
  return type.isVoid ? "void" : text(type);
}
