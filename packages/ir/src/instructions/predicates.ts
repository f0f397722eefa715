// A predicate is the set of outcomes in which it holds, so its algebra is that of sets, kept as bits.

export const INT_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] as const;
/** Indexed by the outcomes in which each holds. */
export const FLOAT_PREDICATES = [
  ...["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"],
  ...["uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"],
] as const;

export type IntPredicate = (typeof INT_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
export type Predicate = IntPredicate | FloatPredicate;

const EQUAL = 1;
const GREATER = 2;
const LESS = 4;
const UNORDERED = 8;
const ORDERED = EQUAL | GREATER | LESS;

/** Indexed by the outcomes in which each holds. No integer predicate holds in none or in all. */
const SIGNED = [null, "eq", "sgt", "sge", "slt", "sle", "ne"] as const;
const UNSIGNED = [null, "eq", "ugt", "uge", "ult", "ule", "ne"] as const;

/** How the predicates of `icmp`, or those of `fcmp`, map to sets of outcomes and back. */
interface Family<P extends Predicate> {
  /** Every outcome that a comparison can have. */
  readonly all: number;
  outcomes(predicate: P): number;
  /** The predicate with these outcomes and the signedness of `like`. */
  withOutcomes(outcomes: number, like: P): P;
}

function algebra<P extends Predicate>({ all, outcomes, withOutcomes }: Family<P>) {
  const isLess = (predicate: P): boolean => (outcomes(predicate) & (LESS | GREATER)) === LESS;
  const isGreater = (predicate: P): boolean => (outcomes(predicate) & (LESS | GREATER)) === GREATER;
  const isOrdering = (predicate: P): boolean => isLess(predicate) || isGreater(predicate);
  const isStrict = (predicate: P): boolean => isOrdering(predicate) && (outcomes(predicate) & EQUAL) === 0;
  const isNonStrict = (predicate: P): boolean => isOrdering(predicate) && !isStrict(predicate);
  const flip = (predicate: P, bits: number): P => withOutcomes(outcomes(predicate) ^ bits, predicate);
  const withItself = all & (EQUAL | UNORDERED);
  return {
    /** The predicate that gives the opposite result. */
    inverse: (predicate: P): P => flip(predicate, all),
    /** The predicate that gives the same result once the operands are exchanged. */
    swapped: (predicate: P): P => (isOrdering(predicate) ? flip(predicate, LESS | GREATER) : predicate),
    /** Turns "or equal" into its strict form, and leaves any other alone. */
    strict: (predicate: P): P => (isNonStrict(predicate) ? flip(predicate, EQUAL) : predicate),
    nonStrict: (predicate: P): P => (isStrict(predicate) ? flip(predicate, EQUAL) : predicate),
    flipStrictness: (predicate: P): P => (isOrdering(predicate) ? flip(predicate, EQUAL) : predicate),
    isStrict,
    isNonStrict,
    /** Whether it is "less than" or "less than or equal". */
    isLess,
    /** Whether it is "greater than" or "greater than or equal". */
    isGreater,
    isEquality: (predicate: P): boolean => [EQUAL, LESS | GREATER].includes(outcomes(predicate) & ORDERED),
    /** Whether it holds between any value, even a NaN, and itself. */
    isTrueWhenEqual: (predicate: P): boolean => (outcomes(predicate) & withItself) === withItself,
    isFalseWhenEqual: (predicate: P): boolean => (outcomes(predicate) & withItself) === 0,
  };
}

/** What a predicate with the outcomes `other` gives where one of `known` occurs, or null if that depends on which. */
function implied(known: number, other: number): boolean | null {
  if ((known & other) === known) return true;
  return (known & other) === 0 ? false : null;
}

const isSigned = (predicate: IntPredicate): boolean => predicate.startsWith("s");
const isUnsigned = (predicate: IntPredicate): boolean => predicate.startsWith("u");
const namesFor = (predicate: IntPredicate): readonly (IntPredicate | null)[] =>
  isSigned(predicate) ? SIGNED : UNSIGNED;
const intOutcomes = (predicate: IntPredicate): number => namesFor(predicate).indexOf(predicate);
const signed = (predicate: IntPredicate): IntPredicate => SIGNED[intOutcomes(predicate)] as IntPredicate;
const unsigned = (predicate: IntPredicate): IntPredicate => UNSIGNED[intOutcomes(predicate)] as IntPredicate;

/** The algebra of `icmp` predicates. `eq` and `ne` are neither signed nor unsigned, and changes of sign leave them alone. */
export const IntPredicate = Object.freeze({
  ...algebra<IntPredicate>({
    all: ORDERED,
    outcomes: intOutcomes,
    withOutcomes: (outcomes, like) => namesFor(like)[outcomes] as IntPredicate,
  }),
  signed,
  unsigned,
  flipSignedness: (predicate: IntPredicate): IntPredicate => (isSigned(predicate) ? unsigned : signed)(predicate),
  isSigned,
  isUnsigned,
  /** What `other` gives for operands of which `known` holds, or null if that depends on them. */
  implies(known: IntPredicate, other: IntPredicate): boolean | null {
    // The signed order says nothing of the unsigned one.
    if ((isSigned(known) && isUnsigned(other)) || (isUnsigned(known) && isSigned(other))) return null;
    return implied(intOutcomes(known), intOutcomes(other));
  },
});

const floatOutcomes = (predicate: FloatPredicate): number => FLOAT_PREDICATES.indexOf(predicate);

/** The algebra of `fcmp` predicates. `true` and `false` are neither ordered nor unordered. */
export const FloatPredicate = Object.freeze({
  ...algebra<FloatPredicate>({
    all: ORDERED | UNORDERED,
    outcomes: floatOutcomes,
    withOutcomes: (outcomes) => FLOAT_PREDICATES[outcomes],
  }),
  /** The same predicate, but false for a NaN. */
  ordered: (predicate: FloatPredicate): FloatPredicate => FLOAT_PREDICATES[floatOutcomes(predicate) & ORDERED],
  /** The same predicate, but true for a NaN. */
  unordered: (predicate: FloatPredicate): FloatPredicate => FLOAT_PREDICATES[floatOutcomes(predicate) | UNORDERED],
  isOrdered: (predicate: FloatPredicate): boolean => predicate.startsWith("o"),
  isUnordered: (predicate: FloatPredicate): boolean => predicate.startsWith("u"),
  /** What `other` gives for operands of which `known` holds, or null if that depends on them. */
  implies: (known: FloatPredicate, other: FloatPredicate): boolean | null =>
    implied(floatOutcomes(known), floatOutcomes(other)),
});

/** The predicate, of either kind, that gives the same result once the operands are exchanged. */
export function swappedPredicate(predicate: Predicate): Predicate {
  const isFloat = FLOAT_PREDICATES.includes(predicate as FloatPredicate);
  return isFloat
    ? FloatPredicate.swapped(predicate as FloatPredicate)
    : IntPredicate.swapped(predicate as IntPredicate);
}
