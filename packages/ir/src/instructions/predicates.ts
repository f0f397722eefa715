export const INT_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] as const;
/** Indexed by the outcomes that make it true: 1 for equal, 2 for greater, 4 for less and 8 for unordered. */
export const FLOAT_PREDICATES = [
  ...["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"],
  ...["uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"],
] as const;

export type IntPredicate = (typeof INT_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
export type Predicate = IntPredicate | FloatPredicate;

/** The predicate that gives the same result once the operands are exchanged. */
export function swappedPredicate<P extends Predicate>(predicate: P): P {
  return predicate.replace(/^(.)([gl])/, (_, sign, side) => sign + (side === "g" ? "l" : "g")) as P;
}

export function inverseIntPredicate(predicate: IntPredicate): IntPredicate {
  if (predicate === "eq" || predicate === "ne") return predicate === "eq" ? "ne" : "eq";
  return (swappedPredicate(predicate).slice(0, 2) + (predicate[2] === "t" ? "e" : "t")) as IntPredicate;
}

export function inverseFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return FLOAT_PREDICATES[15 - FLOAT_PREDICATES.indexOf(predicate)];
}
