/** The bits of a result as an unsigned number, or poison, or immediate undefined behaviour. */
export type ScalarResult = bigint | "poison" | "ub";

/** An operation on the bits of its operands, each an unsigned number that fits its type. */
export type ScalarOperation = (...operands: bigint[]) => ScalarResult;

/** An operation that is defined for all operands. */
export type TotalOperation = (...operands: bigint[]) => bigint;

export const bit = (on: boolean): bigint => (on ? 1n : 0n);
