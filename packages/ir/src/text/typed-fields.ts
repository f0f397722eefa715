import type { DIField } from "../metadata/di-schema.js";
import type { MDNodeKind } from "../metadata/metadata.js";

/** Whether LLVM prints a number in this field with its type, as in `i64 7`. */
export function printsTyped(kind: MDNodeKind, { type, name }: DIField): boolean {
  return type === "bound" && (kind === "DISubrangeType" || name === "bitStride");
}
