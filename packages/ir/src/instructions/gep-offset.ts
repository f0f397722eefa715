import { splatInt } from "../core/constant-pool.js";
import type { Node } from "../core/node.js";
import { gepData } from "../core/payloads.js";
import type { DataLayout } from "../types/data-layout.js";
import { addressSpaceOf, bitWidthOf, elementType } from "../types/elements.js";
import type { StructType } from "../types/struct-type.js";

/** The bytes that a `getelementptr` adds, signed and wrapped to the index width, or null if that is not a constant. */
export function constantOffsetOf(gep: Node, layout: DataLayout): bigint | null {
  let type = gepData(gep).sourceType;
  let offset = 0n;
  for (const { value, index: position } of gep.operands.slice(1)) {
    const index = splatInt(value);
    if (index === null) return null;
    const outer = position === 1 ? null : type;
    if (outer !== null) type = elementType(outer, Number(index));
    if (index === 0n) continue;
    if (type.isScalable) return null;
    if (outer?.kind === "struct") offset += BigInt(layout.getStructLayout(outer as StructType).offsets[Number(index)]);
    else {
      // Lanes are packed, and array elements padded.
      const stride = outer?.isVector ? layout.getTypeStoreSize(type) : layout.getTypeAllocSize(type);
      if (!Number.isSafeInteger(stride)) return null;
      offset += BigInt.asIntN(bitWidthOf(value.type), index) * BigInt(stride);
    }
  }
  return BigInt.asIntN(layout.getIndexSizeInBits(addressSpaceOf(gep.type)), offset);
}
