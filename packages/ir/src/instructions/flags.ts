// The bits of a node's `flags`.

export const NUW = 1 << 0;
export const NSW = 1 << 1;
export const EXACT = 1 << 2;
export const DISJOINT = 1 << 3;
export const NNEG = 1 << 4;
export const SAMESIGN = 1 << 5;
/** Always set together with `NUSW`. */
export const INBOUNDS = 1 << 6;
export const NUSW = 1 << 7;
export const REASSOC = 1 << 8;
export const NNAN = 1 << 9;
export const NINF = 1 << 10;
export const NSZ = 1 << 11;
export const ARCP = 1 << 12;
export const CONTRACT = 1 << 13;
export const AFN = 1 << 14;
export const VOLATILE = 1 << 15;
export const WEAK_EXCHANGE = 1 << 16;
export const INALLOCA = 1 << 17;
export const SWIFTERROR = 1 << 18;
export const CLEANUP = 1 << 19;
/** A `catchswitch` whose second operand is its unwind destination. */
export const HAS_UNWIND = 1 << 20;
/** An `atomicrmw` that is atomic lane by lane. */
export const ELEMENTWISE = 1 << 21;

export const FAST = REASSOC | NNAN | NINF | NSZ | ARCP | CONTRACT | AFN;
export const POISON_FLAGS = NUW | NSW | EXACT | DISJOINT | NNEG | SAMESIGN | INBOUNDS | NUSW | NNAN | NINF;
/** The flags that only promise or permit something, so that dropping them is always right. */
export const OPTIONAL_FLAGS = POISON_FLAGS | FAST;

export type FastMathFlag = "reassoc" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn";
export type IRFlag = FastMathFlag | "nuw" | "nsw" | "exact" | "disjoint" | "nneg" | "samesign" | "inbounds" | "nusw";

/** Each flag's bit, in the order in which flags are printed. */
export const FLAG_BITS: Readonly<Record<IRFlag, number>> = {
  reassoc: REASSOC,
  nnan: NNAN,
  ninf: NINF,
  nsz: NSZ,
  arcp: ARCP,
  contract: CONTRACT,
  afn: AFN,
  inbounds: INBOUNDS,
  nusw: NUSW,
  nuw: NUW,
  nsw: NSW,
  exact: EXACT,
  disjoint: DISJOINT,
  nneg: NNEG,
  samesign: SAMESIGN,
};

export function flagNames(flags: number): IRFlag[] {
  return (Object.keys(FLAG_BITS) as IRFlag[]).filter((name) => (flags & FLAG_BITS[name]) !== 0);
}

// An access keeps the logarithm of its alignment in the top bits, so most need no payload.
const ALIGN_SHIFT = 22;
export const ALIGN_MASK = 63 << ALIGN_SHIFT;

export function alignOf(flags: number): number {
  const shift = (flags & ALIGN_MASK) >> ALIGN_SHIFT;
  // A shift is much faster than a power, but has only 31 bits.
  return shift < 31 ? 1 << shift : 2 ** shift;
}

export function alignBits(alignment: number): number {
  return Math.round(Math.log2(alignment)) << ALIGN_SHIFT;
}
