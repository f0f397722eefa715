// What is known at a point of the program: an interval for each atom, and polynomials that are at least 0.

import { IntegerType, type Value } from "sandbox-ir";
import type { Atom } from "./atom.js";
import type { Definitions } from "./definitions.js";
import { Expression, rebuild } from "./expression.js";
import {
  divideDown,
  type Interval,
  intersect,
  isPowerOfTwo,
  larger,
  limits,
  magnitude,
  modulusOf,
  shiftInto,
  smaller,
  wrapped,
} from "./intervals.js";
import { lowerBound } from "./lower-bound.js";
import { Polynomial } from "./polynomial.js";

const MAX_RELATIONS = 48;

export class Facts {
  private readonly intervals = new Map<string, Interval>();
  private renamed: readonly Polynomial[] | null = null;
  private readonly byAtom = new Map<string, Polynomial[]>();
  private readonly extensions = new Map<string, Facts>();
  private readonly proofs = new Map<string, boolean>();
  private readonly simplified = new Map<string, Polynomial | null>();

  constructor(
    private readonly definitions: Definitions,
    private readonly stated: ReadonlyMap<string, Interval> = new Map(),
    private readonly given: readonly Polynomial[] = [],
  ) {}

  /** These facts, and that each of some polynomials is at least 0. */
  with(...facts: Polynomial[]): Facts {
    const news = facts.filter((fact) => this.bounds(fact).min < 0n);
    if (news.length === 0) return this;
    // The accesses of a loop add the same few facts, and can then share what is derived from them.
    const key = news.map((fact) => fact.key).join();
    const extended = this.extensions.get(key) ?? this.extend(news);
    this.extensions.set(key, extended);
    return extended;
  }

  private extend(news: readonly Polynomial[]): Facts {
    const stated = new Map(this.stated);
    for (const fact of news) this.tighten(stated, fact);
    const given = [...this.given, ...news.filter((fact) => fact.atoms.length > 1)];
    return new Facts(this.definitions, stated, given.slice(-MAX_RELATIONS));
  }

  /** Each is at least 0, and relates several atoms. */
  get relations(): readonly Polynomial[] {
    this.renamed ??= this.given.map((relation) => relation.replace((atom) => this.preferUnsigned(atom)));
    return this.renamed;
  }

  /** From the intervals of the atoms alone. */
  bounds(polynomial: Polynomial): Interval {
    return polynomial.bounds((atom) => this.boundsOf(atom));
  }

  /** Tighter than `bounds`, and slower. */
  range(polynomial: Polynomial): Interval {
    const simple = this.simplify(polynomial);
    const { min, max } = this.bounds(simple);
    const least = lowerBound(this, simple, max);
    return intersect(this.bounds(polynomial), { min: least, max: -lowerBound(this, simple.times(-1n), -min) });
  }

  isNonNegative(polynomial: Polynomial): boolean {
    if (polynomial.constant !== null) return polynomial.constant >= 0n;
    let holds = this.proofs.get(polynomial.key);
    if (holds === undefined) {
      const goal = polynomial.replace((atom) => this.preferUnsigned(atom));
      holds = lowerBound(this, goal, 0n) >= 0n;
      this.proofs.set(polynomial.key, holds);
    }
    return holds;
  }

  isAtLeast(polynomial: Polynomial, bound: bigint): boolean {
    return this.isNonNegative(polynomial.minus(bound));
  }

  isAtMost(polynomial: Polynomial, bound: bigint): boolean {
    return this.isNonNegative(polynomial.times(-1n).plus(bound));
  }

  fits(polynomial: Polynomial, { min, max }: Interval): boolean {
    return this.isAtMost(polynomial, max) && this.isAtLeast(polynomial, min);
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
    if (kind === "value") return this.valueBounds(atom);
    if (kind === "wrapped") return wrapped(this.bounds(readAll(operands[0], signed)), width, signed);
    if (operands.length === 0 || signed !== atom.comparesSigned) return null;
    const [a, b] = operands.map((operand) => this.bounds(operand.read(signed)));
    if (kind === "udiv") return { min: a.min / larger(b.max, 1n), max: a.max / larger(b.min, 1n) };
    const pick = atom.isMaximum ? larger : smaller;
    return { min: pick(a.min, b.min), max: pick(a.max, b.max) };
  }

  private valueBounds({ value, signed }: Atom): Interval | null {
    const [range, quotient] = [
      this.definitions.rangeOf(value as Value, signed),
      this.definitions.quotientOf(value as Value),
    ];
    if (range === null || quotient === null || !signed) return range;
    const { min, max } = this.bounds(quotient.dividend.read(true));
    const divide = (n: bigint): bigint =>
      quotient.roundsDown ? divideDown(n, quotient.divisor) : n / quotient.divisor;
    return intersect(range, { min: divide(min), max: divide(max) });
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
    // A positive `i32` is widened by a mask of 31 bits, but its guard speaks of 32.
    if (isPowerOfTwo(BigInt(width + 1)) && width > 1) {
      candidates.push(
        this.read(Expression.from(IntegerType.get(expression.type.context, width + 1), expression.polynomial), false),
      );
    }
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

  /** The polynomials with this atom that are known to be at least 0, the latest first. */
  about(atom: Atom): readonly Polynomial[] {
    let known = this.byAtom.get(atom.key);
    if (known === undefined) {
      known = this.relations.filter((relation) => relation.some(({ key }) => key === atom.key)).reverse();
      // Reading the operands may take a proof that comes back to this atom.
      this.byAtom.set(atom.key, known);
      known.push(...this.definitionOf(atom));
    }
    return known;
  }

  /** For an extreme, the two values of which it is one. */
  casesOf(atom: Atom): Polynomial[] {
    return atom.isExtreme && this.isReadAsCompared(atom) ? this.operandsOf(atom) : [];
  }

  /** What follows from the operation of an atom. */
  private definitionOf(atom: Atom): Polynomial[] {
    const quotient = atom.kind === "value" ? this.definitions.quotientOf(atom.value as Value) : null;
    if (quotient !== null && (atom.signed || this.boundsOf(atom.read(true)).min >= 0n)) {
      const { divisor, roundsDown } = quotient;
      const dividend = this.read(quotient.dividend, true);
      const remainder = dividend.minus(Polynomial.of(atom).times(divisor));
      const mayBeNegative = !roundsDown && this.bounds(dividend).min < 0n;
      return [remainder.plus(mayBeNegative ? divisor - 1n : 0n), remainder.times(-1n).plus(divisor - 1n)];
    }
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
