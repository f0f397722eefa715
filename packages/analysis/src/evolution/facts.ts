// What is known at a point of the program: an interval for each atom, and polynomials that are at least 0.
// A bound is proved by subtracting such polynomials until the intervals of what remains are enough.

import type { Value } from "sandbox-ir";
import type { Atom } from "./atom.js";
import { type Expression, rebuild } from "./expression.js";
import {
  divideDown,
  divideUp,
  type Interval,
  intersect,
  larger,
  limits,
  magnitude,
  modulusOf,
  shiftInto,
  smaller,
  wrapped,
} from "./intervals.js";
import { Polynomial } from "./polynomial.js";

/** A proof uses at most so many facts, and gives up after so many steps. */
const PROOF_DEPTH = 4;
const PROOF_STEPS = 120;
const MAX_RELATIONS = 48;

/** `scale * goal >= rest`, because of `fact`. */
interface Elimination {
  readonly rest: Polynomial;
  readonly scale: bigint;
  readonly fact: Polynomial | null;
}

export class Facts {
  private readonly intervals = new Map<string, Interval>();
  private readonly simplified = new Map<string, Polynomial | null>();

  constructor(
    /** What the definition of a value says of it. */
    private readonly rangeOf: (value: Value, signed: boolean) => Interval | null,
    private readonly stated: ReadonlyMap<string, Interval> = new Map(),
    /** Each is at least 0, and relates several atoms. */
    readonly relations: readonly Polynomial[] = [],
  ) {}

  /** These facts, and that each of some polynomials is at least 0. */
  with(...facts: Polynomial[]): Facts {
    const news = facts.filter((fact) => this.bounds(fact).min < 0n);
    if (news.length === 0) return this;
    const stated = new Map(this.stated);
    for (const fact of news) this.tighten(stated, fact);
    const next = new Facts(this.rangeOf, stated);
    const relations = [...this.relations, ...news.filter((fact) => fact.atoms.length > 1)].slice(-MAX_RELATIONS);
    const alike = relations.map((relation) => relation.replace((atom) => next.preferUnsigned(atom)));
    return new Facts(this.rangeOf, stated, alike);
  }

  /** From the intervals of the atoms alone. */
  bounds(polynomial: Polynomial): Interval {
    return polynomial.bounds((atom) => this.boundsOf(atom));
  }

  /** Tighter than `bounds`, and slower. */
  range(polynomial: Polynomial): Interval {
    const simple = this.simplify(polynomial);
    const { min, max } = this.bounds(simple);
    const least = (of: Polynomial, goal: bigint): bigint => this.least(of, goal, 2, [], { steps: PROOF_STEPS });
    return intersect(this.bounds(polynomial), { min: least(simple, max), max: -least(simple.times(-1n), -min) });
  }

  isNonNegative(polynomial: Polynomial): boolean {
    const goal = polynomial.replace((atom) => this.preferUnsigned(atom));
    const budget = { steps: PROOF_STEPS };
    // Short proofs first, so that a long dead end cannot use up the budget.
    return [1, 2, PROOF_DEPTH].some((depth) => this.least(goal, 0n, depth, [], budget) >= 0n);
  }

  fits(polynomial: Polynomial, { min, max }: Interval): boolean {
    return this.isNonNegative(polynomial.times(-1n).plus(max)) && this.isNonNegative(polynomial.minus(min));
  }

  /** An equal polynomial, without the wrapping, the extremes and the divisions that these facts settle. */
  simplify(polynomial: Polynomial): Polynomial {
    return polynomial.replace((atom) => {
      if (atom.operands.length === 0) return this.preferUnsigned(atom);
      if (!this.simplified.has(atom.key)) {
        // A proof about this atom may come back to it.
        this.simplified.set(atom.key, null);
        this.simplified.set(atom.key, this.simplifyOperation(atom));
      }
      return this.simplified.get(atom.key) ?? null;
    });
  }

  simplifyExpression(expression: Expression): Expression {
    return expression.with(this.simplify(expression.polynomial));
  }

  /** The unbounded integer that an expression stands for. */
  read(expression: Expression, signed: boolean): Polynomial {
    return this.simplify(expression.read(signed));
  }

  /** What a recurrence is if it never wraps: its start, plus its signed step for each iteration. Null for others. */
  unwrapped(expression: Expression, signed: boolean): Polynomial | null {
    const iteration = expression.polynomial.innermostIteration;
    const split = iteration === null ? null : expression.polynomial.split(iteration);
    if (iteration === null || split === null) return null;
    const step = this.read(expression.integer(split.factor), true);
    return this.read(expression.integer(split.rest), signed).plus(step.times(Polynomial.of(iteration)));
  }

  boundsOf(atom: Atom): Interval {
    let interval = this.intervals.get(atom.key);
    if (interval === undefined) {
      interval = this.ownBounds(atom);
      const other = atom.read(!atom.signed);
      if (other !== atom) interval = intersect(interval, wrapped(this.ownBounds(other), atom.width, atom.signed));
      this.intervals.set(atom.key, interval);
    }
    return interval;
  }

  private ownBounds(atom: Atom): Interval {
    const derived = intersect(atom.limits, this.derivedBounds(atom) ?? atom.limits);
    return intersect(derived, this.stated.get(atom.key) ?? derived);
  }

  private derivedBounds(atom: Atom): Interval | null {
    const { kind, operands, width, signed } = atom;
    if (kind === "value") return this.rangeOf(atom.value as Value, signed);
    if (kind === "wrapped") return wrapped(this.bounds(readAll(operands[0], signed)), width, signed);
    if (operands.length === 0 || signed !== atom.comparesSigned) return null;
    const [a, b] = operands.map((operand) => this.bounds(operand.read(signed)));
    if (kind === "udiv") return { min: a.min / larger(b.max, 1n), max: a.max / larger(b.min, 1n) };
    const pick = atom.isMaximum ? larger : smaller;
    return { min: pick(a.min, b.min), max: pick(a.max, b.max) };
  }

  /** Narrows each atom of a fact to what the intervals of the others allow. */
  private tighten(stated: Map<string, Interval>, fact: Polynomial): void {
    const narrow = (atom: Atom, interval: Interval): void => {
      stated.set(atom.key, intersect(stated.get(atom.key) ?? atom.limits, interval));
    };
    for (const atom of fact.atoms) {
      const split = fact.split(atom);
      const factor = split?.factor.constant ?? null;
      if (split === null || factor === null) continue;
      const slack = divideDown(this.bounds(split.rest).max, magnitude(factor));
      const interval = intersect(this.boundsOf(atom), {
        ...atom.limits,
        ...(factor > 0n ? { min: -slack } : { max: slack }),
      });
      narrow(atom, interval);
      // A bound on `x + 1` is one on `x`, even if the sum wraps.
      const sum = atom.kind === "wrapped" ? atom.operands[0].polynomial : null;
      const inner = sum?.minus(sum.offset).atom;
      if (sum === null || inner?.width !== atom.width) continue;
      const moved = { min: interval.min - sum.offset, max: interval.max - sum.offset };
      for (const signed of [false, true]) narrow(inner.read(signed), wrapped(moved, atom.width, signed));
    }
  }

  /** Both readings of bits that are not negative are one integer, so they get one name. */
  private preferUnsigned(atom: Atom): Polynomial | null {
    return atom.signed && this.boundsOf(atom).min >= 0n ? Polynomial.of(atom.read(false)) : null;
  }

  private simplifyOperation(atom: Atom): Polynomial {
    const operands = atom.operands.map((operand) => this.simplifyExpression(operand));
    const settled = atom.kind === "wrapped" ? null : this.settle(atom, operands);
    if (settled !== null) return this.read(settled, atom.signed);
    const whole = rebuild(atom, operands);
    const plain = whole.read(atom.signed);
    // What was stated of the atom is lost if its operands are spelled in another way.
    const exact = plain.atom?.kind === "wrapped" ? this.withoutWrapping(whole, atom.signed) : null;
    return exact ?? plain.replace((each) => this.preferUnsigned(each));
  }

  private settle(atom: Atom, operands: readonly Expression[]): Expression | null {
    const [a, b] = operands.map((operand) => this.read(operand, atom.comparesSigned));
    if (atom.isExtreme) {
      if (this.isNonNegative(a.minus(b))) return operands[atom.isMaximum ? 0 : 1];
      return this.isNonNegative(b.minus(a)) ? operands[atom.isMaximum ? 1 : 0] : null;
    }
    const divisor = b.constant ?? 0n;
    if (divisor === 0n || a.commonFactor % divisor !== 0n) return null;
    return operands[0].with(a.mapCoefficients((coefficient) => divideDown(coefficient, divisor)));
  }

  /** Each candidate equals the expression modulo its width, so one that stays within the type equals it. */
  private withoutWrapping(expression: Expression, signed: boolean): Polynomial | null {
    const { width } = expression;
    const flat = [signed, !signed].map((each) => this.simplify(readAll(expression, each)));
    const candidates = [...flat, this.unwrapped(expression, signed) ?? flat[0]];
    for (const candidate of new Map(candidates.map((each) => [each.key, each])).values()) {
      const shift = shiftInto(this.bounds(candidate), width, signed);
      if (shift !== null) return candidate.plus(shift);
      if (this.fits(candidate, limits(width, signed))) return candidate;
      // Constants are kept signed.
      const raised = candidate.plus(modulusOf(width));
      if (!signed && candidate.offset < 0n && this.fits(raised, limits(width, false))) return raised;
    }
    return null;
  }

  /** A lower bound. The search stops as soon as it has one that reaches `goal`. */
  private least(of: Polynomial, goal: bigint, depth: number, used: Polynomial[], budget: { steps: number }): bigint {
    const { min, max } = this.bounds(of);
    if (min >= goal || max < goal || depth === 0) return min;
    let best = min;
    for (const { rest, scale, fact } of this.eliminations(of, used)) {
      if (budget.steps-- <= 0) return best;
      const bound = this.least(rest, (goal - 1n) * scale + 1n, depth - 1, fact ? [...used, fact] : used, budget);
      best = larger(best, divideUp(bound, scale));
      if (best >= goal) return best;
    }
    const extreme = of.atoms.find((atom) => atom.isExtreme && this.isReadAsCompared(atom));
    if (extreme === undefined) return best;
    const cases = this.operandsOf(extreme).map((operand) => of.substitute(extreme, operand));
    return larger(best, cases.map((each) => this.least(each, goal, depth - 1, used, budget)).reduce(smaller));
  }

  private *eliminations(of: Polynomial, used: readonly Polynomial[]): Generator<Elimination> {
    const { atoms } = of;
    const facts = [...this.relations.toReversed(), ...atoms.flatMap((atom) => this.definitionOf(atom))].filter(
      (fact) => !used.includes(fact),
    );
    // An atom that is multiplied by others can be replaced by a bound, if their sign is known.
    for (const atom of atoms) {
      const factor = of.split(atom)?.factor;
      if (factor === undefined || factor.constant !== null) continue;
      const { min, max } = this.bounds(factor);
      if (min < 0n && max > 0n) continue;
      const sign = min >= 0n ? 1n : -1n;
      for (const fact of facts) {
        const scale = (fact.split(atom)?.factor.constant ?? 0n) * sign;
        if (scale > 0n) yield { rest: of.times(scale).minus(fact.times(factor).times(sign)), scale, fact };
      }
      const end = this.boundsOf(atom)[sign > 0n ? "min" : "max"];
      yield { rest: of.substitute(atom, Polynomial.constant(end)), scale: 1n, fact: null };
    }
    for (const fact of facts) {
      for (const { key, coefficient } of of.terms) {
        const theirs = fact.terms.find((term) => term.key === key)?.coefficient ?? 0n;
        if (theirs * coefficient <= 0n) continue;
        const scale = magnitude(theirs);
        yield { rest: of.times(scale).minus(fact.times(magnitude(coefficient))), scale, fact };
      }
    }
  }

  /** What follows from the operation of an atom. */
  private definitionOf(atom: Atom): Polynomial[] {
    if (atom.operands.length < 2 || !this.isReadAsCompared(atom)) return [];
    const [itself, [a, b]] = [Polynomial.of(atom), this.operandsOf(atom)];
    if (atom.isExtreme) return [a, b].map((operand) => itself.minus(operand).times(atom.isMaximum ? 1n : -1n));
    if (this.bounds(b).min < 1n) return [a.minus(itself)];
    const remainder = a.minus(itself.times(b));
    return [remainder, b.minus(remainder).minus(1n)];
  }

  private operandsOf(atom: Atom): Polynomial[] {
    return atom.operands.map((operand) => this.read(operand, atom.comparesSigned));
  }

  private isReadAsCompared(atom: Atom): boolean {
    return atom.signed === atom.comparesSigned || this.boundsOf(atom.read(true)).min >= 0n;
  }
}

/** The polynomial of an expression, with one reading for all the atoms whose reading makes no difference to it. */
function readAll({ polynomial, width }: Expression, signed: boolean): Polynomial {
  return polynomial.replace((atom) => (atom.width >= width ? Polynomial.of(atom.read(signed)) : null));
}
