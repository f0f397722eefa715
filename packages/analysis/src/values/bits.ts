// Arithmetic on partly known integers. It knows nothing of IR.

/** Masks of the bits that are 0 and that are 1, in every lane, unless the value is poison. */
export interface KnownBits {
  readonly width: number;
  readonly zero: bigint;
  readonly one: bigint;
}

export const lowMask = (bits: number): bigint => (1n << BigInt(bits)) - 1n;
export const bitLength = (value: bigint): number =>
  value >> 32n === 0n ? 32 - Math.clz32(Number(value)) : value.toString(2).length;
export const unknown = (width: number): KnownBits => ({ width, zero: 0n, one: 0n });
export const exactly = (width: number, value: bigint): KnownBits => masked(width, ~value, value);
export const maxValue = ({ width, zero }: KnownBits): bigint => BigInt.asUintN(width, ~zero);
export const isConstant = (bits: KnownBits): boolean => maxValue(bits) === bits.one;
export const isNonNegative = ({ width, zero }: KnownBits): boolean => zero >> BigInt(width - 1) === 1n;
export const isNegative = ({ width, one }: KnownBits): boolean => one >> BigInt(width - 1) === 1n;
export const not = ({ width, zero, one }: KnownBits): KnownBits => ({ width, zero: one, one: zero });
export const leadingZeros = (bits: KnownBits): number => bits.width - bitLength(maxValue(bits));
export const trailingZeros = ({ zero }: KnownBits): number => trailingOnes(zero);

const trailingOnes = (value: bigint): number => bitLength(value & ~(value + 1n));

export function masked(width: number, zero: bigint, one: bigint): KnownBits {
  return { width, zero: BigInt.asUintN(width, zero), one: BigInt.asUintN(width, one) };
}

/** What holds of a value that is one of the two. */
export function either(a: KnownBits, b: KnownBits): KnownBits {
  return { width: a.width, zero: a.zero & b.zero, one: a.one & b.one };
}

/** What holds when both do. They contradict each other only for poison, of which nothing is claimed. */
export function both(a: KnownBits, b: KnownBits): KnownBits {
  const [zero, one] = [a.zero | b.zero, a.one | b.one];
  return (zero & one) === 0n ? { width: a.width, zero, one } : unknown(a.width);
}

/** The common leading bits of all unsigned values from `min` to `max`. */
export function between(width: number, min: bigint, max: bigint): KnownBits {
  if (min > max || max > lowMask(width)) return unknown(width);
  const common = ~lowMask(bitLength(min ^ max));
  return masked(width, ~min & common, min & common);
}

export const nonNegative = (width: number): KnownBits => ({ width, zero: 1n << BigInt(width - 1), one: 0n });

export function signExtend({ width, zero, one }: KnownBits, to: number): KnownBits {
  return masked(to, BigInt.asIntN(width, zero), BigInt.asIntN(width, one));
}

export function zeroExtend({ width, zero, one }: KnownBits, to: number): KnownBits {
  return masked(to, zero | ~lowMask(width), one);
}

/** Carries are monotone, so one that is the same in the least and the greatest sum is known. */
export function add(a: KnownBits, b: KnownBits, carry: bigint): KnownBits {
  const [maxA, maxB] = [maxValue(a), maxValue(b)];
  const least = a.one + b.one + carry;
  const carries = least ^ a.one ^ b.one;
  const greatestCarries = (maxA + maxB + carry) ^ maxA ^ maxB;
  const known = (a.zero | a.one) & (b.zero | b.one) & ~(carries ^ greatestCarries);
  return masked(a.width, ~least & known, least & known);
}

export function multiply(a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  const [knownA, knownB] = [trailingOnes(a.zero | a.one), trailingOnes(b.zero | b.one)];
  const low = lowMask(Math.min(width, knownA + trailingZeros(b), knownB + trailingZeros(a)));
  const product = a.one * b.one;
  return both(masked(width, ~product & low, product & low), between(width, product, maxValue(a) * maxValue(b)));
}

export function shift(opcode: "shl" | "lshr" | "ashr", value: KnownBits, amount: KnownBits): KnownBits {
  const { width, zero, one } = value;
  const by = amount.one;
  if (by >= width) return unknown(width);
  if (!isConstant(amount)) {
    // Only the run of equal bits that the shift lengthens is known.
    if (opcode === "shl") return masked(width, (lowMask(trailingZeros(value)) << by) | lowMask(Number(by)), 0n);
    if (opcode === "lshr" || isNonNegative(value)) return between(width, 0n, maxValue(value) >> by);
    return isNegative(value) ? not(between(width, 0n, maxValue(not(value)) >> by)) : unknown(width);
  }
  if (opcode === "shl") return masked(width, (zero << by) | lowMask(Number(by)), one << by);
  if (opcode === "lshr") return masked(width, (zero | ~lowMask(width)) >> by, one >> by);
  return masked(width, BigInt.asIntN(width, zero) >> by, BigInt.asIntN(width, one) >> by);
}

export function divide(a: KnownBits, b: KnownBits): KnownBits {
  const greatestDivisor = maxValue(b);
  if (greatestDivisor === 0n) return unknown(a.width);
  return between(a.width, a.one / greatestDivisor, maxValue(a) / (b.one === 0n ? 1n : b.one));
}

/** The low bits of a signed or an unsigned remainder: a divisor's trailing zeros leave them alone. */
export function remainderLowBits(a: KnownBits, b: KnownBits): KnownBits {
  const low = lowMask(trailingZeros(b));
  return { width: a.width, zero: a.zero & low, one: a.one & low };
}
