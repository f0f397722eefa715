// Finds the iterations in which two accesses to one object may overlap. It fixes the direction of one loop after
// another, from the outside in, and drops each choice under which the facts keep the two addresses apart.

import { Atom } from "../evolution/atom.js";
import type { Facts } from "../evolution/facts.js";
import { divideDown, divideUp, gcd, type Interval, larger, modulusOf, smaller } from "../evolution/intervals.js";
import { Polynomial } from "../evolution/polynomial.js";
import type { Loop } from "../loops/loops.js";
import { mayWrap, type Site } from "./accesses.js";

/** How the iteration of one access compares with that of another. `*` is any of the three. */
export type Direction = "<" | "=" | ">" | "*";

/** Loops deeper than this in the nest get `*`, once a loop further out carries the dependence. */
const MAX_LEVELS = 4;
/** An index that may have more values than this is as good as unknown. */
const MAX_SPAN = 1n << 24n;

export interface Overlap {
  /** The first access's iteration against the second's, for each loop around both. */
  readonly directions: readonly Direction[];
  /** How far apart the iterations are, without a sign, or null if nothing is known. */
  readonly gaps: readonly (Interval | null)[];
}

/** Counts the proofs that a whole analysis may still try. */
export interface Budget {
  proofs: number;
}

/** The address of the second access less that of the first, in iterations with some directions. */
interface Meeting {
  readonly difference: Polynomial;
  /** Null if the difference needs no proofs, or if there is no budget for them. */
  readonly facts: Facts | null;
}

export function commonLoops(first: Site, second: Site): Loop[] {
  return first.loops.filter((loop, level) => second.loops[level] === loop);
}

/** All the ways in which two accesses might meet, if nothing is known of their addresses. */
export function everyOverlap(levels: number): Overlap[] {
  const gaps = new Array(levels).fill(null);
  const carriedBy = (level: number, direction: Direction): Overlap => ({
    directions: gaps.map((_, i) => (i < level ? "=" : i === level ? direction : "*")),
    gaps,
  });
  return [...gaps.flatMap((_, level) => [carriedBy(level, "<"), carriedBy(level, ">")]), carriedBy(levels, "=")];
}

/** Two unbounded integers that differ as the addresses do, if there are such. */
function exactAddresses(first: Site, second: Site): [Polynomial, Polynomial] | null {
  if (first.exact !== null && second.exact !== null) return [first.exact, second.exact];
  if (first.movement === null || second.movement === null) return null;
  const apart = second.movement.origin.minus(first.movement.origin);
  const [from, to] = [first.movement.moved, second.movement.moved.plus(first.facts.read(apart, true))];
  return mayWrap(from, apart.width) || mayWrap(to, apart.width) ? null : [from, to];
}

export class PairTest {
  private readonly loops: readonly Loop[];
  private readonly addresses: readonly [Polynomial, Polynomial];
  /** Null if the addresses are exact, and otherwise the modulus up to which they are known. */
  private readonly modulus: bigint | null;
  /** The differences at which the two overlap. */
  private readonly window: Interval;

  constructor(
    private readonly first: Site,
    private readonly second: Site,
    private readonly budget: Budget,
  ) {
    const [a, b] = [first.access, second.access];
    this.loops = commonLoops(first, second);
    this.window = { min: BigInt(1 - b.size), max: BigInt(a.size - 1) };
    const exact = exactAddresses(first, second);
    this.addresses = exact ?? [a.address.polynomial, b.address.polynomial];
    this.modulus = exact === null ? modulusOf(a.address.width) : null;
  }

  overlaps(directions: readonly Direction[] = []): Overlap[] {
    const level = directions.length;
    const carrier = directions.find((direction) => direction !== "=");
    // An access meets itself in both directions alike.
    if (this.first === this.second && (carrier === ">" || (level === this.loops.length && carrier === undefined)))
      return [];
    if (level === this.loops.length) return this.overlapWith(directions);
    if (carrier !== undefined && (level >= MAX_LEVELS || this.budget.proofs <= 0 || !this.moves(level)))
      return this.overlaps([...directions, "*"]);
    if (level === 0 ? this.areOutOfPhase() : this.areApart(this.meeting(directions))) return [];
    return (["<", "=", ">"] as const).flatMap((direction) => this.overlaps([...directions, direction]));
  }

  /** The GCD test, for all directions at once. It settles most pairs of an unrolled body. */
  private areOutOfPhase(): boolean {
    const [first, second] = this.addresses;
    return this.areApart({
      difference: second.replace((atom) => this.seenBySecond(atom, [])).minus(first),
      facts: null,
    });
  }

  private moves(level: number): boolean {
    const { key } = Atom.iteration(this.loops[level]);
    return this.addresses.some((address) => address.some((atom) => atom.key === key));
  }

  private overlapWith(directions: readonly Direction[]): Overlap[] {
    let meeting = this.meeting(directions);
    if (this.areApart(meeting)) return [];
    const gaps: (Interval | null)[] = [];
    for (const [level, direction] of directions.entries()) {
      const gap = direction === "<" || direction === ">" ? this.gapAt(level, direction, meeting) : null;
      if (gap !== null && gap.min > gap.max) return [];
      gaps.push(gap);
      if (gap === null || gap.min !== gap.max) continue;
      // A known distance tells more about the loops further in.
      const difference = meeting.difference.substitute(this.between(level), Polynomial.constant(gap.min - 1n));
      meeting = { ...meeting, difference };
      if (this.areApart(meeting)) return [];
    }
    return [{ directions, gaps }];
  }

  /** The number of iterations that lie strictly between those of the two accesses. */
  private between(level: number): Atom {
    return Atom.second(Atom.iteration(this.loops[level]));
  }

  /** What an atom of the second access is, in terms of what the first one sees. Null if it is the same. */
  private seenBySecond(atom: Atom, directions: readonly Direction[]): Polynomial | null {
    const level = atom.kind === "iteration" ? this.loops.findIndex(({ header }) => header === atom.value) : -1;
    const [direction, own] = [directions[level], Polynomial.of(Atom.second(atom))];
    if (direction === "=") return null;
    if (direction === "<" || direction === ">")
      return Polynomial.of(atom).plus(own.plus(1n).times(direction === "<" ? 1n : -1n));
    const unequal = directions.findIndex((each) => each !== "=");
    const shared = unequal < 0 ? directions.length : unequal;
    const isSame = [this.first, this.second].every(
      ({ loops }) => shared === loops.length || atom.isInvariantIn(loops[shared]),
    );
    return isSame ? null : own;
  }

  private meeting(directions: readonly Direction[]): Meeting {
    const seen = (polynomial: Polynomial): Polynomial =>
      polynomial.replace((atom) => this.seenBySecond(atom, directions));
    const difference = seen(this.addresses[1]).minus(this.addresses[0]);
    const isPlain =
      difference.constant !== null ||
      (this.loops.length === 1 && difference.atoms.every(({ key }) => key === this.between(0).key));
    if (isPlain || this.isHopeless(difference) || this.budget.proofs-- <= 0) return { difference, facts: null };

    const theirs = this.second.facts;
    const relations = theirs.relations.filter((relation) => !relation.isInvariantIn(this.loops[0]));
    const atoms = new Map(
      [this.addresses[1], ...relations].flatMap((each) => each.atoms).map((atom) => [atom.key, atom]),
    );
    const bounds = [...atoms.values()].flatMap((atom) => {
      const { min, max } = theirs.boundsOf(atom);
      return [Polynomial.of(atom).minus(min), Polynomial.of(atom).times(-1n).plus(max)];
    });
    const facts = this.first.facts.with(...bounds.map(seen)).with(...relations.map(seen));
    return { difference: facts.simplify(difference), facts };
  }

  /** Whether the first address has a part that may be anything, and that the second does not share. */
  private isHopeless(difference: Polynomial): boolean {
    const { facts } = this.first;
    return difference.some((atom) => {
      if (atom.kind === "iteration" || atom.kind === "second" || atom.isInvariantIn(this.loops[0])) return false;
      const { min, max } = facts.boundsOf(atom);
      return max - min >= MAX_SPAN && facts.about(atom).length === 0;
    });
  }

  private areApart({ difference, facts }: Meeting): boolean {
    const { window, modulus } = this;
    const period = gcd(difference.commonFactor, modulus ?? 0n);
    const sinceWindow = difference.offset - window.min;
    const phase = period === 0n ? sinceWindow : sinceWindow - divideDown(sinceWindow, period) * period;
    if (phase < 0n || phase > window.max - window.min) return true;
    if (facts === null) return false;
    const [above, below] = [difference.minus(window.max + 1n), difference.times(-1n).plus(window.min - 1n)];
    if (modulus === null) return facts.isNonNegative(above) || facts.isNonNegative(below);
    const room = { min: 0n, max: modulus - (window.max - window.min) - 2n };
    return [above, below].some((margin) => facts.isNonNegative(margin) && facts.fits(margin, room));
  }

  /** The distances at which the two may overlap. It is empty if there is none. */
  private gapAt(level: number, direction: "<" | ">", meeting: Meeting): Interval | null {
    const between = this.between(level);
    const split = meeting.difference.split(between);
    if (split === null) return null;
    const { factor, rest } = split;
    const later = direction === "<" ? this.second : this.first;
    const most = later.facts.boundsOf(Atom.iteration(this.loops[level])).max - 1n;
    const found =
      factor.constant === null
        ? this.wholeRows(between, factor, rest, meeting)
        : this.solve(factor.constant, (meeting.facts ?? this.first.facts).bounds(rest), most);
    return found && { min: found.min + 1n, max: found.max + 1n };
  }

  /** The n from 0 to `most` for which `stride * n + rest` may be in the window. */
  private solve(stride: bigint, rest: Interval, most: bigint): Interval {
    if (stride === 0n) return { min: 0n, max: most };
    const { window, modulus } = this;
    const reach = { min: window.min - rest.max, max: window.max - rest.min };
    const [step, from, to] = stride > 0n ? [stride, reach.min, reach.max] : [-stride, -reach.max, -reach.min];
    const direct = { min: larger(0n, divideUp(from, step)), max: smaller(most, divideDown(to, step)) };
    if (modulus === null) return direct;
    if (to >= modulus) return { min: 0n, max: most };
    const wrapsAt = larger(0n, divideUp(from + modulus, step));
    if (wrapsAt > most) return direct;
    return { min: direct.min <= direct.max ? smaller(direct.min, wrapsAt) : wrapsAt, max: most };
  }

  /** With a stride that is not a constant, such as the length of a row, the rest may cancel a whole number of strides. */
  private wholeRows(
    between: Atom,
    stride: Polynomial,
    rest: Polynomial,
    { difference, facts }: Meeting,
  ): Interval | null {
    const [{ key, coefficient }] = stride.terms;
    const rows = -(rest.terms.find((term) => term.key === key)?.coefficient ?? 0n) / coefficient;
    if (facts === null || rows < 0n) return null;
    const n = Polynomial.of(between);
    const otherwise = [n.minus(rows + 1n), ...(rows > 0n ? [n.times(-1n).plus(rows - 1n)] : [])];
    return otherwise.every((fact) => this.areApart({ difference, facts: facts.with(fact) }))
      ? { min: rows, max: rows }
      : null;
  }
}
