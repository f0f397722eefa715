// Relaxed float arithmetic without its rounding, so that two runs which only group it differently give the same bits.
//
// A float is a rational number, and its residue modulo a large prime stands for it exactly enough. A result that no
// float holds gets a token: an unused float next to the rounded result, which from then on means the exact one.
// Both runs share the tokens, so equal exact results are equal bits, and different ones are different bits.

import type { FloatFormat, IRFlag } from "sandbox-ir";
import { floatBits, floatValue } from "#ir";
import { landmarks } from "./shape.js";

const PRIME = 10n ** 18n + 9n;
const MAX_PROBES = 4096;
/** A folded literal is looked for among so many of the source's, and their multiples up to the widest vector loop. */
const MAX_LITERALS = 32;
const MAX_FACTOR = 64;

const reduced = (value: bigint): bigint => ((value % PRIME) + PRIME) % PRIME;

function inverse(value: bigint): bigint {
  let [a, b, x, y] = [value, PRIME, 1n, 0n];
  while (b !== 0n) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
  return reduced(x);
}

function residueOf(value: number): bigint {
  let places = 0n;
  let scaled = value;
  for (; !Number.isInteger(scaled); places += 32n) scaled *= 2 ** 32;
  return reduced(BigInt(scaled) * (places === 0n ? 1n : inverse((1n << places) % PRIME)));
}

const EXACT: Readonly<Record<string, (a: bigint, b: bigint, c: bigint) => bigint>> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a * inverse(b),
  fma: (a, b, c) => a * b + c,
  fmuladd: (a, b, c) => a * b + c,
};

export const hasExactForm = (name: string): boolean => Object.hasOwn(EXACT, name);

/** The target's new literals that are a rounded sum, product or quotient of the source's, each with the exact residue. */
export function foldedLiterals(
  format: FloatFormat,
  source: ReadonlySet<bigint>,
  target: ReadonlySet<bigint>,
): Map<bigint, bigint> {
  const values = [...source].map((bits) => floatValue(format, bits)).filter((each) => each && Number.isFinite(each));
  const literals = values.slice(0, MAX_LITERALS);
  const factors = Array.from({ length: MAX_FACTOR }, (_, i) => i + 1);
  const folded = new Map<bigint, bigint>();
  const note = (name: string, a: number, b: number, value: number): void => {
    const bits = floatBits(format, value);
    const rounded = floatValue(format, bits);
    if (!target.has(bits) || source.has(bits) || rounded === 0 || !Number.isFinite(rounded)) return;
    const exact = reduced(EXACT[name](residueOf(a), residueOf(b), 0n));
    if (!folded.has(bits) || exact === residueOf(rounded)) folded.set(bits, exact);
  };
  for (const a of literals) {
    note("fdiv", 1, a, 1 / a);
    for (const b of literals) {
      note("fadd", a, b, a + b);
      note("fsub", a, b, a - b);
      note("fdiv", a, b, a / b);
    }
    for (const b of [...literals, ...factors]) note("fmul", a, b, a * b);
  }
  return folded;
}

/** The exact values of one format. */
export class Unrounded {
  private readonly residues = new Map<bigint, bigint>();
  private readonly floats = new Map<bigint, bigint>();
  /** For results that the flags require to be rounded: what the first run to ask got. */
  private readonly rounded = new Map<bigint, bigint>();

  /** `plain` are floats that the runs may meet as themselves, so that none of them can be a token. */
  constructor(
    private readonly format: FloatFormat,
    plain: Iterable<bigint>,
    folded: ReadonlyMap<bigint, bigint>,
  ) {
    for (const [bits, residue] of folded) this.define(bits, residue);
    for (const bits of plain) if (this.isFinite(bits)) this.exact(bits);
  }

  /** What to use in the place of `usual`, the operation's own result. */
  result<Usual>(name: string, flags: readonly IRFlag[], operands: readonly bigint[], usual: Usual): bigint | Usual {
    const [regroups, fuses, inverts] = (["reassoc", "contract", "arcp"] as const).map((flag) => flags.includes(flag));
    if (!hasExactForm(name) || !operands.every((bits) => this.isFinite(bits))) return usual;
    const isProduct = name === "fmul" || name === "fdiv";
    const takesExact = regroups || (isProduct ? inverts : fuses);
    const [a, b, c] = operands.map((bits) => (takesExact ? this.exact(bits) : this.own(bits)));
    if (name === "fdiv" && (!inverts || b === 0n)) return usual;
    const residue = reduced(EXACT[name](a, b, c));
    const { sign, infinity } = landmarks(this.format);
    // Poison here comes from an overflow, which another grouping may avoid.
    const bits = typeof usual === "bigint" ? usual : infinity;
    if (residue === 0n) return (bits & ~sign) === 0n ? bits : 0n;
    if (regroups || (fuses && name === "fmul") || (name === "fdiv" && a === 1n))
      return this.floats.get(residue) ?? this.token(bits, residue) ?? usual;
    if (typeof usual === "bigint" && !this.rounded.has(residue)) this.rounded.set(residue, usual);
    return this.rounded.get(residue) ?? usual;
  }

  private isFinite(bits: bigint): boolean {
    return Number.isFinite(floatValue(this.format, bits));
  }

  private own(bits: bigint): bigint {
    return residueOf(floatValue(this.format, bits));
  }

  private exact(bits: bigint): bigint {
    return this.residues.get(bits) ?? this.define(bits, this.own(bits));
  }

  /** With its negation, since `fneg` and `fabs` only change the sign bit. */
  private define(bits: bigint, residue: bigint): bigint {
    const opposite = bits ^ landmarks(this.format).sign;
    for (const [float, value] of [
      [bits, residue],
      [opposite, reduced(-residue)],
    ]) {
      this.residues.set(float, value);
      if (!this.floats.has(value)) this.floats.set(value, float);
    }
    return residue;
  }

  /** Null if all the floats nearby are taken. */
  private token(near: bigint, residue: bigint): bigint | null {
    const { sign, infinity } = landmarks(this.format);
    if (this.isFinite(near) && this.exact(near) === residue) return near;
    const magnitude = near & ~sign;
    // Odd fractions are seldom the result of anything else.
    const step = magnitude > infinity / 2n ? -2n : 2n;
    let at = (magnitude < infinity ? magnitude : infinity - 1n) | 1n;
    for (let i = 0; i < MAX_PROBES; i++, at += step) {
      const bits = at | (near & sign);
      if (this.residues.has(bits)) continue;
      this.define(bits, residue);
      return bits;
    }
    return null;
  }
}
