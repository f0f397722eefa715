// How a `getelementptr` adds up.

import { splatInt } from "../core/constant-pool.js";
import type { Node } from "../core/node.js";
import { gepData } from "../core/payloads.js";
import { describe } from "../text/print.js";
import type { DataLayout } from "../types/data-layout.js";
import { addressSpaceOf, bitWidthOf, elementType } from "../types/elements.js";
import type { StructType } from "../types/struct-type.js";
import type { Type } from "../types/type.js";
import { fail, nodeOf } from "../values/checks.js";
import type { User } from "../values/value.js";

/** What one index of a `getelementptr` adds to the address. */
export interface GEPStep {
  /** A `field` adds `bytes`. An `index` adds `bytes` times the operand, sign-extended or truncated to the index width. */
  readonly kind: "field" | "index";
  readonly operandNo: number;
  readonly bytes: bigint;
}

/**
 * The steps of a `getelementptr` instruction or constant, in order. An index that is the constant 0 has none.
 * Null if a step is no known number of bytes: its type is scalable, or its size depends on a layout that is not stated.
 */
export function gepSteps(gep: User, layout: DataLayout): GEPStep[] | null {
  const node = nodeOf(gep);
  if (node.op.format !== "getelementptr") fail(`${describe(node)} is not a getelementptr`);
  return stepsOf(node, layout);
}

function stepsOf(gep: Node, layout: DataLayout): GEPStep[] | null {
  const steps: GEPStep[] = [];
  let type = gepData(gep).sourceType;
  for (let operandNo = 1; operandNo < gep.operands.length; operandNo++) {
    const constant = splatInt(gep.operands[operandNo].value);
    // The first index steps over whole values of the source type. Each later one goes a level into it.
    const outer = operandNo === 1 ? null : type;
    if (outer !== null) type = elementType(outer, Number(constant));
    if (constant === 0n) continue;
    if (!type.isSized || type.isScalable) return null;
    const isField = outer?.kind === "struct";
    const bytes = isField
      ? layout.knownFieldOffset(outer as StructType, Number(constant))
      : strideOf(type, outer, layout);
    if (bytes === null || !Number.isSafeInteger(bytes)) return null;
    steps.push({ kind: isField ? "field" : "index", operandNo, bytes: BigInt(bytes) });
  }
  return steps;
}

/** Array elements are padded. Vector lanes are packed, so a lane has an address only if it fills whole bytes. */
function strideOf(element: Type, outer: Type | null, layout: DataLayout): number | null {
  if (!outer?.isVector) return layout.knownAllocSize(element);
  return layout.getTypeSizeInBits(element) % 8 === 0 ? layout.knownStoreSize(element) : null;
}

/** The bytes that a `getelementptr` adds, signed and wrapped to the index width, or null if that is no known constant. */
export function constantOffsetOf(gep: Node, layout: DataLayout): bigint | null {
  const steps = stepsOf(gep, layout);
  if (steps === null) return null;
  let offset = 0n;
  for (const { kind, operandNo, bytes } of steps) {
    const { value } = gep.operands[operandNo];
    const index = splatInt(value);
    if (index === null) return null;
    offset += kind === "field" ? bytes : bytes * BigInt.asIntN(bitWidthOf(value.type), index);
  }
  return BigInt.asIntN(layout.getIndexSizeInBits(addressSpaceOf(gep.type)), offset);
}
