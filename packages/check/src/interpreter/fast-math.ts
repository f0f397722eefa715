// The liberties that flags, metadata and function attributes give float arithmetic, and what a run made of them.

import type { FloatFormat, Instruction, IRFlag, IRFunction } from "sandbox-ir";
import { floatValue } from "#ir";
import { hasExactForm, type Unrounded } from "./unrounded.js";

const RELAXING: readonly IRFlag[] = ["reassoc", "arcp", "contract", "afn"];

const IMPLIED_BY_ATTRIBUTE: Readonly<Record<string, readonly IRFlag[]>> = {
  "no-nans-fp-math": ["nnan"],
  "no-infs-fp-math": ["ninf"],
  "no-signed-zeros-fp-math": ["nsz"],
  "approx-func-fp-math": ["afn"],
  "less-precise-fpmad": ["contract"],
  "unsafe-fp-math": ["nsz", ...RELAXING],
};
const ARITHMETIC = new Set(["fadd", "fsub", "fmul", "fdiv", "frem", "fcmp"]);
/** On whole numbers that are not too large, these give the same in any order. */
const RING = new Set(["fadd", "fsub", "fmul", "fma", "fmuladd"]);
const NEVER_ROUNDING = /^(fneg|fabs|copysign|fpext|m(in|ax)(num|imum|imumnum))$/;

export const isRelaxed = (flags: readonly IRFlag[]): boolean => flags.some((flag) => RELAXING.includes(flag));

/** The fast-math flags that constrain values, rather than allow rewrites. */
export const valueFlags = (flags: readonly IRFlag[]): IRFlag[] =>
  flags.filter((flag) => flag === "nnan" || flag === "ninf" || flag === "nsz");

/** An instruction's flags, with those that its function's attributes imply. `!fpmath` counts as `afn`. */
export function flagsOf(inst: Instruction): readonly IRFlag[] {
  if (!ARITHMETIC.has(inst.opcode) && !(inst.opcode === "call" && inst.type.isFPOrFPVector)) return inst.flags;
  const { fn } = (inst.function as IRFunction).attributes;
  const implied = Object.entries(IMPLIED_BY_ATTRIBUTE).flatMap(([key, flags]) =>
    fn.getString(key) === "true" && (inst.opcode !== "call" || inst.facts.laneWise) ? flags : [],
  );
  return [...inst.flags, ...implied, ...(inst.getMetadata("fpmath") === null ? [] : ["afn" as const])];
}

/** The rounding in one run. */
export class Rounding {
  /** Some arithmetic may have rounded. */
  rounds = false;
  /** Some relaxed arithmetic may have, or would in another order. */
  roundsFreely = false;
  /** The operands of its arithmetic. */
  readonly met = new Map<FloatFormat, Set<bigint>>();
  /** For each operation and result with many digits, one bit for each relaxing flag under which it was computed. */
  private readonly liberties = new Map<string, number>();

  /** With `unrounded`, relaxed arithmetic is exact. */
  constructor(readonly unrounded: ReadonlyMap<FloatFormat, Unrounded> | null) {}

  note(name: string, flags: readonly IRFlag[], format: FloatFormat, operands: bigint[], result: bigint | string): void {
    if (NEVER_ROUNDING.test(name)) return;
    if (hasExactForm(name)) {
      const met = this.met.get(format) ?? new Set();
      for (const bits of operands) met.add(bits);
      this.met.set(format, met);
    }
    const value = typeof result === "bigint" ? floatValue(format, result) : Number.NaN;
    const isWhole = (each: number): boolean => Number.isInteger(each) && Math.abs(each) < 2 ** format.fractionBits;
    if (RING.has(name) && isWhole(value) && operands.every((bits) => isWhole(floatValue(format, bits)))) return;
    const isConversion = name.endsWith("itofp");
    if (isConversion && isWhole(value)) return;
    this.rounds = true;
    const liberty = RELAXING.reduce((mask, flag, i) => (flags.includes(flag) ? mask | (1 << i) : mask), 0);
    this.roundsFreely ||= liberty !== 0;
    // A short or copied result may come from any instruction by chance.
    if (typeof result !== "bigint" || (result & 255n) === 0n || operands.includes(result) || !Number.isFinite(value))
      return;
    const key = `${name} ${result}`;
    this.liberties.set(key, (this.liberties.get(key) ?? 0) | liberty);
  }

  /** An operation that `target` ran under a flag that the same operation lacked in this run, or null. */
  addedLiberty(target: Rounding): string | null {
    for (const [key, liberty] of target.liberties) {
      const added = liberty & ~(this.liberties.get(key) ?? liberty);
      if (added !== 0) return `${RELAXING.find((_, i) => (added & (1 << i)) !== 0)} on an ${key.split(" ")[0]}`;
    }
    return null;
  }
}
