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

const isOrdering = (predicate: Predicate): boolean => /^.[gl][te]$/.test(predicate);
const isStrict = (predicate: Predicate): boolean => isOrdering(predicate) && predicate[2] === "t";

function withEnding<P extends Predicate>(predicate: P, ending: "t" | "e"): P {
  return (isOrdering(predicate) ? predicate.slice(0, 2) + ending : predicate) as P;
}

/** `outcomes` has a bit for each way that two operands can relate in which the predicate holds. */
function algebra<P extends Predicate>(
  inverse: (predicate: P) => P,
  outcomes: (predicate: P) => number,
  ifSame: number,
) {
  return {
    /** The predicate that gives the opposite result. */
    inverse,
    /** The predicate that gives the same result once the operands are exchanged. */
    swapped: (predicate: P): P => swappedPredicate(predicate),
    /** Turns "or equal" into its strict form, and leaves any other alone. */
    strict: (predicate: P): P => withEnding(predicate, "t"),
    nonStrict: (predicate: P): P => withEnding(predicate, "e"),
    flipStrictness: (predicate: P): P => withEnding(predicate, isStrict(predicate) ? "e" : "t"),
    isStrict: (predicate: P): boolean => isStrict(predicate),
    isNonStrict: (predicate: P): boolean => isOrdering(predicate) && !isStrict(predicate),
    isEquality: (predicate: P): boolean => /(eq|ne)$/.test(predicate),
    /** Whether it holds between any value, even a NaN, and itself. */
    isTrueWhenEqual: (predicate: P): boolean => (outcomes(predicate) & ifSame) === ifSame,
    isFalseWhenEqual: (predicate: P): boolean => (outcomes(predicate) & ifSame) === 0,
    /** What `other` gives for operands of which `known` holds, or null if that depends on them. */
    implies(known: P, other: P): boolean | null {
      const shared = outcomes(known) & outcomes(other);
      return shared === outcomes(known) ? true : shared === 0 ? false : null;
    },
  };
}

// Bit 0 is equal. The others are, signed then unsigned: less and less, less and greater, greater and less, greater and greater.
const INT_OUTCOMES: Readonly<Record<IntPredicate, number>> = {
  eq: 0b00001,
  ne: 0b11110,
  slt: 0b00110,
  sle: 0b00111,
  sgt: 0b11000,
  sge: 0b11001,
  ult: 0b01010,
  ule: 0b01011,
  ugt: 0b10100,
  uge: 0b10101,
};

const withSign = (predicate: IntPredicate, sign: "s" | "u"): IntPredicate =>
  (isOrdering(predicate) ? sign + predicate.slice(1) : predicate) as IntPredicate;

/** The algebra of `icmp` predicates. `eq` and `ne` are neither signed nor unsigned, and changes of sign leave them alone. */
export const IntPredicate = Object.freeze({
  ...algebra<IntPredicate>(inverseIntPredicate, (predicate) => INT_OUTCOMES[predicate], 1),
  signed: (predicate: IntPredicate): IntPredicate => withSign(predicate, "s"),
  unsigned: (predicate: IntPredicate): IntPredicate => withSign(predicate, "u"),
  flipSignedness: (predicate: IntPredicate): IntPredicate => withSign(predicate, predicate[0] === "s" ? "u" : "s"),
  isSigned: (predicate: IntPredicate): boolean => predicate[0] === "s",
  isUnsigned: (predicate: IntPredicate): boolean => predicate[0] === "u",
});

const floatOutcomes = (predicate: FloatPredicate): number => FLOAT_PREDICATES.indexOf(predicate);

/** The algebra of `fcmp` predicates. `true` and `false` are neither ordered nor unordered. */
export const FloatPredicate = Object.freeze({
  ...algebra<FloatPredicate>(inverseFloatPredicate, floatOutcomes, 1 | 8),
  /** The same predicate, but false for a NaN. */
  ordered: (predicate: FloatPredicate): FloatPredicate => FLOAT_PREDICATES[floatOutcomes(predicate) & 7],
  /** The same predicate, but true for a NaN. */
  unordered: (predicate: FloatPredicate): FloatPredicate => FLOAT_PREDICATES[floatOutcomes(predicate) | 8],
  isOrdered: (predicate: FloatPredicate): boolean => predicate[0] === "o",
  isUnordered: (predicate: FloatPredicate): boolean => predicate[0] === "u",
});
