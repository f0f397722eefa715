import type { Loop } from "../loops/loops.js";
import type { Atom } from "./atom.js";
import { gcd, type Interval, product } from "./intervals.js";

/** A coefficient, which is never 0, times one or more atoms. */
export interface Term {
  /** The key of the product of the atoms. */
  readonly key: string;
  readonly atoms: readonly Atom[];
  readonly coefficient: bigint;
}

/** `rest + factor * atom`. */
export interface Split {
  readonly factor: Polynomial;
  readonly rest: Polynomial;
}

const byKey = (a: { key: string }, b: { key: string }): number => (a.key < b.key ? -1 : Number(a.key > b.key));

function termOf(atoms: Atom[], coefficient: bigint): Term {
  atoms.sort(byKey);
  return { key: atoms.map((atom) => atom.key).join("*"), atoms, coefficient };
}

export function boundsOfTerm({ atoms, coefficient }: Term, boundsOf: (atom: Atom) => Interval): Interval {
  const { min, max } = atoms.length === 1 ? boundsOf(atoms[0]) : atoms.map(boundsOf).reduce(product);
  return coefficient > 0n
    ? { min: min * coefficient, max: max * coefficient }
    : { min: max * coefficient, max: min * coefficient };
}

/** A polynomial over the unbounded integers, in a canonical form. Nothing wraps here. */
export class Polynomial {
  private text: string | null = null;
  private distinct: readonly Atom[] | null = null;

  private constructor(
    readonly offset: bigint,
    readonly terms: readonly Term[],
  ) {}

  static constant(value: bigint): Polynomial {
    return new Polynomial(value, []);
  }

  static of(atom: Atom): Polynomial {
    return new Polynomial(0n, [{ key: atom.key, atoms: [atom], coefficient: 1n }]);
  }

  /** Adds up terms that are in any order, and may repeat. */
  static sum(offset: bigint, terms: readonly Term[]): Polynomial {
    const merged: Term[] = [];
    for (const term of terms.toSorted(byKey)) {
      const earlier = merged.at(-1)?.key === term.key ? (merged.pop() as Term).coefficient : 0n;
      if (earlier === 0n) merged.push(term);
      else if (earlier !== -term.coefficient) merged.push({ ...term, coefficient: earlier + term.coefficient });
    }
    return new Polynomial(offset, merged);
  }

  get key(): string {
    this.text ??= this.offset + this.terms.map(({ coefficient, key }) => `+${coefficient}*${key}`).join("");
    return this.text;
  }

  /** How many atoms it has, with those that repeat and those inside others. */
  get size(): number {
    let size = 0;
    for (const { atoms } of this.terms) for (const atom of atoms) size += atom.size;
    return size;
  }

  get constant(): bigint | null {
    return this.terms.length === 0 ? this.offset : null;
  }

  /** The atom, if the polynomial is nothing else. */
  get atom(): Atom | null {
    const [term, another] = this.terms;
    const isBare = this.offset === 0n && another === undefined && term?.coefficient === 1n && term.atoms.length === 1;
    return isBare ? term.atoms[0] : null;
  }

  /** Each once. */
  get atoms(): readonly Atom[] {
    if (this.distinct === null) {
      const found: Atom[] = [];
      for (const { atoms } of this.terms) {
        for (const atom of atoms) if (!found.some((other) => other.key === atom.key)) found.push(atom);
      }
      this.distinct = found;
    }
    return this.distinct;
  }

  get leaves(): readonly Atom[] {
    const { atoms } = this;
    return atoms.every(({ value }) => value !== null) ? atoms : atoms.flatMap((atom) => atom.leaves);
  }

  /** The greatest common divisor of the coefficients, or 0 for a constant. */
  get commonFactor(): bigint {
    return this.terms.reduce((factor, { coefficient }) => gcd(factor, coefficient), 0n);
  }

  /** The iteration of the deepest loop among its atoms. */
  get innermostIteration(): Atom | null {
    const iterations = this.atoms.filter((atom) => atom.kind === "iteration");
    return iterations.sort((a, b) => b.depth - a.depth)[0] ?? null;
  }

  some(test: (atom: Atom) => boolean): boolean {
    return this.terms.some((term) => term.atoms.some(test));
  }

  isInvariantIn(loop: Loop): boolean {
    return !this.some((atom) => !atom.isInvariantIn(loop));
  }

  plus(other: Polynomial | bigint): Polynomial {
    return typeof other === "bigint" ? new Polynomial(this.offset + other, this.terms) : this.plusTimes(other, 1n);
  }

  minus(other: Polynomial | bigint): Polynomial {
    return typeof other === "bigint" ? this.plus(-other) : this.plusTimes(other, -1n);
  }

  /** `this + factor * other`, by merging the sorted terms. The factor is not 0. */
  plusTimes(other: Polynomial, factor: bigint): Polynomial {
    if (other.terms.length === 0) return this.plus(other.offset * factor);
    const terms: Term[] = [];
    let next = 0;
    for (const { key, atoms, coefficient } of other.terms) {
      while (next < this.terms.length && this.terms[next].key < key) terms.push(this.terms[next++]);
      const sum = coefficient * factor + (this.terms[next]?.key === key ? this.terms[next++].coefficient : 0n);
      if (sum !== 0n) terms.push({ key, atoms, coefficient: sum });
    }
    while (next < this.terms.length) terms.push(this.terms[next++]);
    return new Polynomial(this.offset + other.offset * factor, terms);
  }

  without(term: Term): Polynomial {
    return new Polynomial(
      this.offset,
      this.terms.filter((other) => other !== term),
    );
  }

  times(other: Polynomial | bigint): Polynomial {
    if (typeof other === "bigint") return other === 1n ? this : this.mapCoefficients((n) => n * other);
    if (other.terms.length === 0) return this.times(other.offset);
    const products = this.terms.flatMap((a) =>
      other.terms.map((b) => termOf([...a.atoms, ...b.atoms], a.coefficient * b.coefficient)),
    );
    const scaled = [...this.times(other.offset).terms, ...other.times(this.offset).terms];
    return Polynomial.sum(this.offset * other.offset, [...products, ...scaled]);
  }

  /** The offset counts as a coefficient. */
  mapCoefficients(change: (coefficient: bigint) => bigint): Polynomial {
    const terms: Term[] = [];
    for (const term of this.terms) {
      const coefficient = change(term.coefficient);
      if (coefficient === term.coefficient) terms.push(term);
      else if (coefficient !== 0n) terms.push({ key: term.key, atoms: term.atoms, coefficient });
    }
    return new Polynomial(change(this.offset), terms);
  }

  /** Replaces the atoms for which `replacement` is not null. It does not look inside atoms. */
  replace(replacement: (atom: Atom) => Polynomial | null): Polynomial {
    // Most calls change nothing, and then nothing is allocated.
    let terms: Term[] | null = null;
    let { offset } = this;
    for (let i = 0; i < this.terms.length; i++) {
      const term = this.terms[i];
      const whole = replacedIn(term, replacement);
      if (whole === null) terms?.push(term);
      else {
        terms ??= this.terms.slice(0, i);
        terms.push(...whole.times(term.coefficient).terms);
        offset += whole.offset * term.coefficient;
      }
    }
    return terms === null ? this : Polynomial.sum(offset, terms);
  }

  substitute(atom: Atom, replacement: Polynomial): Polynomial {
    return this.replace((other) => (other.key === atom.key ? replacement : null));
  }

  /** Null if a term has the atom twice. */
  split(atom: Atom): Split | null {
    const [factors, rest]: Term[][] = [[], []];
    let offset = 0n;
    for (const term of this.terms) {
      const others = term.atoms.filter((other) => other.key !== atom.key);
      if (others.length === term.atoms.length) rest.push(term);
      else if (others.length < term.atoms.length - 1) return null;
      else if (others.length === 0) offset = term.coefficient;
      else factors.push(termOf(others, term.coefficient));
    }
    return { factor: Polynomial.sum(offset, factors), rest: new Polynomial(this.offset, rest) };
  }

  bounds(boundsOf: (atom: Atom) => Interval = (atom) => atom.limits): Interval {
    let [min, max] = [this.offset, this.offset];
    for (const term of this.terms) {
      const bounds = boundsOfTerm(term, boundsOf);
      min += bounds.min;
      max += bounds.max;
    }
    return { min, max };
  }
}

/** The product of a term's atoms after the replacement, or null if it takes none of them. */
function replacedIn({ atoms }: Term, replacement: (atom: Atom) => Polynomial | null): Polynomial | null {
  if (atoms.length === 1) return replacement(atoms[0]);
  const factors = atoms.map(replacement);
  if (factors.every((factor) => factor === null)) return null;
  return factors.map((factor, i) => factor ?? Polynomial.of(atoms[i])).reduce((a, b) => a.times(b));
}
