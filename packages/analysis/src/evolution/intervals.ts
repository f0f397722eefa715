// Arithmetic on intervals of unbounded integers. It knows nothing of IR.

/** The integers from `min` to `max`, both included. */
export interface Interval {
  readonly min: bigint;
  readonly max: bigint;
}

export const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);
export const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? magnitude(a) : gcd(b, a % b));
export const modulusOf = (width: number): bigint => 1n << BigInt(width);
export const isPowerOfTwo = (n: bigint): boolean => n > 0n && (n & (n - 1n)) === 0n;

/** The divisor is positive, here and in `divideUp`. */
export const divideDown = (n: bigint, divisor: bigint): bigint => (n < 0n ? n - divisor + 1n : n) / divisor;
export const divideUp = (n: bigint, divisor: bigint): bigint => -divideDown(-n, divisor);

const knownLimits = new Map<number, Interval>();

/** The values of an integer type. */
export function limits(width: number, signed: boolean): Interval {
  const key = signed ? -width : width;
  let known = knownLimits.get(key);
  if (known === undefined) {
    const min = signed ? -modulusOf(width - 1) : 0n;
    known = { min, max: min + modulusOf(width) - 1n };
    knownLimits.set(key, known);
  }
  return known;
}

export const isWithin = (inner: Interval, outer: Interval): boolean => inner.min >= outer.min && inner.max <= outer.max;

/** Two intervals exclude each other only in code that never runs, where either will do. */
export function intersect(a: Interval, b: Interval): Interval {
  const [min, max] = [larger(a.min, b.min), smaller(a.max, b.max)];
  return min <= max ? { min, max } : a;
}

export function product(a: Interval, b: Interval): Interval {
  const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
  return { min: corners.reduce(smaller), max: corners.reduce(larger) };
}

/** The multiple of 2 to the `width` that brings a whole interval within the limits of a type, if there is one. */
export function shiftInto({ min, max }: Interval, width: number, signed: boolean): bigint | null {
  const shift = (signed ? BigInt.asIntN(width, min) : BigInt.asUintN(width, min)) - min;
  return max + shift <= limits(width, signed).max ? shift : null;
}

/** What the integers of an interval become when they are wrapped to a type. */
export function wrapped(interval: Interval, width: number, signed: boolean): Interval {
  const shift = shiftInto(interval, width, signed);
  return shift === null ? limits(width, signed) : { min: interval.min + shift, max: interval.max + shift };
}
