// What a run took for granted. A difference between two runs proves nothing if it could rest on one of these.

export const UNDEF_USED = "undef or uninitialised memory";
export const NAN_BITS = "the sign or payload of a NaN";
export const LOCAL_ADDRESS = "the address of an allocation";
export const INTEGER_POINTER = "a pointer made from an integer";
export const RELAXED_MATH = "fast-math flags";

/** A point where the semantics allow several values. */
export interface Choice {
  readonly bits: number;
  /** No value of it can lead to poison or undefined behaviour. */
  readonly harmless: boolean;
  readonly value: bigint;
}

/** Picks the value of a run's `index`th choice. */
export type Chooser = (index: number, bits: number) => bigint;

/** Runs with more choices than this cannot be enumerated anyway. */
const MAX_RECORDED = 256;

export class Doubts {
  /** An assumption that could explain a difference, whether the source or the target made it. */
  general: string | null = null;
  /** Why the run may have had other behaviours, or been undefined. Only in the source can that excuse a difference. */
  leeway: string | null = null;
  /** Arithmetic gave a NaN, which could have been another NaN. */
  madeNaN = false;
  relaxed = false;
  /** A promise that the run broke, where that does not stop it at once. */
  broken: string | null = null;
  /** What the run took the code's word for, with the words for it. A target may claim only what its source does. */
  readonly claims = new Map<string, string>();
  /** Results that only stand in for the real ones. They excuse a difference unless both runs asked for the same. */
  readonly standIns = new Map<string, string>();
  /** The operations, with their values, that met a subnormal float where it may be flushed to zero. */
  readonly subnormals = new Set<string>();
  readonly choices: Choice[] = [];

  /** Some result depends on the bits that stood for undef. */
  usedUndef = false;

  /** `undef` is what the run computes with in the place of undef. It fits one bit. */
  constructor(
    private readonly chooser: Chooser = () => 0n,
    private readonly undef: 0n | 1n = 0n,
  ) {}

  note(reason: string): void {
    this.general ??= reason;
  }

  allow(reason: string): void {
    this.leeway ??= reason;
  }

  breaks(promise: string): void {
    this.broken ??= promise;
  }

  claim(text: string, key = text): void {
    this.claims.set(key, text);
  }

  reliesOn(key: string, reason: string): void {
    this.standIns.set(key, reason);
  }

  /** The bits of a NaN were looked at. */
  sawNaNBits(): void {
    if (this.madeNaN) this.allow(NAN_BITS);
  }

  choose(bits: number, harmless = false): bigint {
    const value = BigInt.asUintN(bits, this.chooser(this.choices.length, bits));
    if (this.choices.length < MAX_RECORDED) this.choices.push({ bits, harmless, value });
    else this.allow("too many nondeterministic choices");
    return value;
  }

  resolveUndef(): bigint {
    this.note(UNDEF_USED);
    this.usedUndef = true;
    return this.undef;
  }
}
