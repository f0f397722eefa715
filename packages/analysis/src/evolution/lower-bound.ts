// Bounds a polynomial from below. Its most negative term is either cancelled by subtracting a polynomial that is
// known to be at least 0, or else taken at its least, and so on until the intervals of what remains are enough.

import type { Facts } from "./facts.js";
import { divideUp, larger, magnitude, smaller } from "./intervals.js";
import { boundsOfTerm, Polynomial, type Term } from "./polynomial.js";

/** A proof uses at most so many facts, and a search gives up after so many steps. */
const MAX_DEPTH = 5;
const MAX_STEPS = 40;
const FAR = 1n << 24n;

/** `scale` times some polynomial is at least `rest`. */
interface Elimination {
  readonly rest: Polynomial;
  readonly scale: bigint;
  readonly fact: Polynomial | null;
}

/** The search stops as soon as it has a bound that reaches `goal`. */
export function lowerBound(facts: Facts, polynomial: Polynomial, goal: bigint): bigint {
  return new Search(facts).least(polynomial, goal, []);
}

class Search {
  private steps = 0;

  constructor(private readonly facts: Facts) {}

  least(polynomial: Polynomial, goal: bigint, used: readonly (Polynomial | null)[]): bigint {
    const { min, max } = this.facts.bounds(polynomial);
    if (min >= goal || max < goal || used.length === MAX_DEPTH || this.steps++ >= MAX_STEPS) return min;
    const { term, lowest } = this.mostNegative(polynomial);
    let best = min;
    for (const { rest, scale, fact } of this.eliminations(polynomial, term, used)) {
      best = larger(best, divideUp(this.least(rest, (goal - 1n) * scale + 1n, [...used, fact]), scale));
      if (best >= goal) return best;
    }
    for (const atom of term.atoms) {
      const cases = this.facts.casesOf(atom).map((operand) => polynomial.substitute(atom, operand));
      if (cases.length > 0)
        best = larger(best, cases.map((each) => this.least(each, goal, [...used, null])).reduce(smaller));
    }
    return best >= goal ? best : larger(best, this.least(polynomial.without(term).plus(lowest), goal, used));
  }

  private mostNegative({ terms }: Polynomial): { term: Term; lowest: bigint } {
    const all = terms.map((term) => ({ term, lowest: boundsOfTerm(term, (atom) => this.facts.boundsOf(atom)).min }));
    return all.reduce((a, b) => (b.lowest < a.lowest ? b : a));
  }

  private eliminations(polynomial: Polynomial, term: Term, used: readonly (Polynomial | null)[]): Elimination[] {
    const found: Elimination[] = [];
    for (const fact of this.facts.about(term.atoms[0])) {
      const theirs = fact.terms.find(({ key }) => key === term.key)?.coefficient ?? 0n;
      if (theirs * term.coefficient <= 0n || used.includes(fact)) continue;
      const scale = magnitude(theirs);
      found.push({ rest: polynomial.times(scale).plusTimes(fact, -magnitude(term.coefficient)), scale, fact });
    }
    // An atom that is multiplied by others can be replaced by a bound, if their sign is known.
    for (const atom of polynomial.terms.some(({ atoms }) => atoms.length > 1) ? term.atoms : []) {
      const factor = polynomial.split(atom)?.factor;
      if (factor === undefined || factor.constant !== null) continue;
      const { min, max } = this.facts.bounds(factor);
      if (min < 0n && max > 0n) continue;
      const sign = min >= 0n ? 1n : -1n;
      for (const fact of this.facts.about(atom)) {
        const scale = used.includes(fact) ? 0n : (fact.split(atom)?.factor.constant ?? 0n) * sign;
        if (scale > 0n) found.push({ rest: polynomial.times(scale).plusTimes(fact.times(factor), -sign), scale, fact });
      }
      const end = this.facts.boundsOf(atom)[sign > 0n ? "min" : "max"];
      found.push({ rest: polynomial.substitute(atom, Polynomial.constant(end)), scale: 1n, fact: null });
    }
    // A bound by the limit of a type leaves a huge deficit, and is tried last.
    const isFar = ({ rest }: Elimination): number => Number(rest.offset < -FAR);
    return found.sort((a, b) => isFar(a) - isFar(b) || a.rest.terms.length - b.rest.terms.length);
  }
}
