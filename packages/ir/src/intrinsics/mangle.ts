import type { ArrayType, FunctionType, IntegerType, PointerType, VectorType } from "../types/derived-types.js";
import type { StructType } from "../types/struct-type.js";
import type { TargetExtType } from "../types/target-type.js";
import type { Type, TypeKind } from "../types/type.js";
import type { Intrinsic } from "./lookup.js";

const SUFFIXES: Partial<Record<TypeKind, string>> = {
  ...{ half: "f16", bfloat: "bf16", float: "f32", double: "f64", x86_fp80: "f80", fp128: "f128" },
  ...{ ppc_fp128: "ppcf128", x86_amx: "x86amx", void: "isVoid", metadata: "Metadata" },
};

function suffixOf(type: Type): string {
  const inner = (): string => type.parts.map(suffixOf).join("");
  switch (type.kind) {
    case "integer":
      return `i${(type as IntegerType).bitWidth}`;
    case "byte":
      return `b${type.primitiveSizeInBits}`;
    case "pointer":
      return `p${(type as PointerType).addressSpace}`;
    case "array":
      return `a${(type as ArrayType).exactNumElements}${inner()}`;
    case "vector":
      return `${type.isScalable ? "nx" : ""}v${(type as VectorType).numElements}${inner()}`;
    case "struct":
      return (type as StructType).isLiteral ? `sl_${inner()}s` : `s_${(type as StructType).name}s`;
    case "function":
      return `f_${inner()}${(type as FunctionType).isVarArg ? "vararg" : ""}f`;
    case "target": {
      const { name, intParams } = type as TargetExtType;
      return `t${[name, ...type.parts.map(suffixOf), ...intParams].join("_")}t`;
    }
    default:
      return SUFFIXES[type.kind] ?? type.kind;
  }
}

/** The full name of one overload, as in `llvm.memcpy.p0.p0.i64`. */
export function mangleName({ name }: Intrinsic, overloads: readonly Type[]): string {
  return [name, ...overloads.map(suffixOf)].join(".");
}

/** Whether a type holds a numbered struct. Such types mangle alike, so the name then ends in `.0`, `.1` and so on. */
export function hasUnnamedStruct(type: Type): boolean {
  if (type.kind === "struct" && !(type as StructType).isLiteral) return (type as StructType).name === "";
  return type.parts.some(hasUnnamedStruct);
}
