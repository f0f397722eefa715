// The public side of the table in operations.ts.

import { bitWidthOf } from "../types/elements.js";
import type { FloatFormat } from "../types/float-format.js";
import type { Type } from "../types/type.js";
import { checkString, fail } from "../values/checks.js";
import { type Constant, ConstantFP, ConstantInt } from "../values/constants.js";
import type { IRFlag } from "./flags.js";
import { factsNamed, type Identity, type OperationFacts } from "./operations.js";

/** What an opcode such as `add` or an intrinsic such as `llvm.smax` is. Type suffixes are ignored. */
export function operationFacts(name: string): OperationFacts {
  return factsNamed(checkString(name, "an operation")) ?? fail(`'${name}' is neither an opcode nor an intrinsic`);
}

/**
 * The right operand that leaves the left one as it is, or null if there is none. Under `flags` it is never
 * a NaN or an infinity that they make poison. A float operation may still change the bits of a NaN.
 */
export function identityOf(operation: string, type: Type, flags: readonly IRFlag[] = []): Constant | null {
  const { identity, ignoresNaN } = operationFacts(operation);
  if (identity === null) return null;
  if (!type.isFPOrFPVector) {
    // In `i1`, 1 is also -1, by which a signed division overflows.
    const bits = bitWidthOf(type);
    return operation === "sdiv" && bits === 1 ? null : ConstantInt.get(type, integerValue(identity, bits));
  }
  if (ignoresNaN && !flags.includes("nnan")) return ConstantFP.getNaN(type);
  if (identity === "lowest" || identity === "highest")
    return extreme(type, identity === "lowest", flags.includes("ninf"));
  return ConstantFP.get(type, identity === "one" ? 1 : identity === "zero" ? 0 : -0);
}

function integerValue(identity: Identity, bits: number): bigint {
  const sign = 1n << BigInt(bits - 1);
  if (identity === "signedMin") return -sign;
  if (identity === "signedMax") return sign - 1n;
  if (identity === "allOnes") return -1n;
  return identity === "one" ? 1n : 0n;
}

function extreme(type: Type, negative: boolean, finite: boolean): Constant | null {
  if (!finite) return ConstantFP.get(type, negative ? -Infinity : Infinity);
  if (type.scalarType.kind === "ppc_fp128") return null;
  const { bits, fractionBits } = type.scalarType.floatFormat as FloatFormat;
  // The greatest finite number has every bit set but the sign and the lowest of the exponent.
  const sign = 1n << BigInt(bits - 1);
  const greatest = sign - 1n - (1n << BigInt(fractionBits));
  return ConstantFP.fromBits(type, negative ? sign | greatest : greatest);
}
