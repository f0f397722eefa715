import { nameText, quote } from "../text/escape.js";
import type { ArrayType, FunctionType, IntegerType, PointerType, VectorType } from "./derived-types.js";
import type { StructType } from "./struct-type.js";
import type { TargetExtType } from "./target-type.js";
import type { Type } from "./type.js";

export type TypeNamer = (type: Type) => string;

/** A type's text outside any module, where a struct without a name has no number. */
export function typeText(type: Type): string {
  return type.text ?? spellType(type, typeText);
}

/** Spells the outermost level of a type, and leaves its parts to `part`. */
export function spellType(type: Type, part: TypeNamer): string {
  switch (type.kind) {
    case "integer":
      return `i${(type as IntegerType).bitWidth}`;
    case "byte":
      return `b${type.primitiveSizeInBits}`;
    case "pointer": {
      const { addressSpace } = type as PointerType;
      return addressSpace === 0 ? "ptr" : `ptr addrspace(${addressSpace})`;
    }
    case "function": {
      const { returnType, params, isVarArg } = type as FunctionType;
      const list = params.map((param) => part(param));
      return `${part(returnType)} (${(isVarArg ? [...list, "..."] : list).join(", ")})`;
    }
    case "array":
      return `[${(type as ArrayType).exactNumElements} x ${part(type.parts[0])}]`;
    case "vector":
      return `<${type.isScalable ? "vscale x " : ""}${(type as VectorType).numElements} x ${part(type.parts[0])}>`;
    case "struct": {
      const struct = type as StructType;
      return struct.isLiteral ? spellStructBody(struct, part) : `%${nameText(struct.name || `type ${struct.id}`)}`;
    }
    case "target": {
      const { name, typeParams, intParams } = type as TargetExtType;
      return `target(${[quote(name), ...typeParams.map((param) => part(param)), ...intParams].join(", ")})`;
    }
    default:
      return type.kind;
  }
}

export function spellStructBody(struct: StructType, part: TypeNamer): string {
  if (struct.isOpaque) return "opaque";
  const body = struct.numElements === 0 ? "{}" : `{ ${struct.elements.map((element) => part(element)).join(", ")} }`;
  return struct.isPacked ? `<${body}>` : body;
}
