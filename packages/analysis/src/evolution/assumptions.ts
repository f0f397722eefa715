import { type BasicBlock, IntegerType, type Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { Atom } from "./atom.js";
import { type Condition, distinctConditions, nonNegativeCondition } from "./conditions.js";
import { Expression, replaceLeaves } from "./expression.js";
import type { Facts } from "./facts.js";
import { Polynomial } from "./polynomial.js";
import { isWrapped } from "./reader.js";
import type { Tables } from "./tables.js";

/** Each loop of a nest doubles the corners at which an index is tested. */
const MAX_CORNERS = 8;

/** Makes expressions linear in the iterations of a loop or a nest, and collects what must be tested on entry for that. */
export class Assumptions {
  private readonly made: Condition[] = [];
  private readonly unitStrides = new Set<Value>();
  private unwrapped = new Map<string, Polynomial>();
  private readonly facts: Facts;

  constructor(
    private readonly tables: Tables,
    private readonly loop: Loop,
    private readonly mayAssume: boolean,
  ) {
    this.facts = tables.factsOnEntry(loop);
  }

  get conditions(): Condition[] {
    return distinctConditions(this.made);
  }

  /** A bound on the backedges of the loop, or of one inside it, that is invariant in the whole nest. */
  lastIteration(inner: Loop): Polynomial | null {
    const { tables, loop } = this;
    const bound =
      tables.exactCount(inner, this.mayAssume) ?? tables.bound(inner, false) ?? tables.bound(inner, this.mayAssume);
    const sides = bound?.assumptions.flatMap(({ lhs, rhs }) => [lhs, rhs]) ?? [];
    if (bound === null || !sides.every((side) => side.isInvariantIn(loop))) return null;
    const facts = tables.factsOnEntry(inner);
    let last = facts.read(bound.count, false);
    // In a triangular nest, the count is greatest in the first or the last iteration of a loop further out.
    for (let outer = inner.parent; outer !== null && loop.contains(outer); outer = outer.parent) {
      const split = last.split(Atom.iteration(outer));
      const factor = split?.factor.constant ?? null;
      const iterations = factor !== null && factor > 0n ? this.lastIteration(outer) : Polynomial.constant(0n);
      if (split === null || factor === null || iterations === null) return null;
      last = split.rest.plus(iterations.times(factor));
    }
    if (!last.isInvariantIn(loop)) return null;
    this.made.push(...bound.assumptions);
    return last;
  }

  /** Assumes that the value by which an expression in a block strides is 1, where that is plausible. */
  assumeUnitStride(expression: Expression, block: BasicBlock): void {
    const { polynomial } = expression;
    for (const atom of polynomial.atoms.filter(isWrapped)) this.assumeUnitStride(atom.operands[0], block);
    const step = polynomial.split(Atom.iteration(this.loop))?.factor;
    const [stride, another] = step?.offset === 0n && step.terms.length === 1 ? step.terms[0].atoms : [];
    const value = stride?.kind === "value" && another === undefined ? stride.value : null;
    if (!(value?.type instanceof IntegerType) || value.type.bitWidth === 1 || !stride.isInvariantIn(this.loop)) return;
    const { min, max } = this.facts.boundsOf(stride);
    if (min > 1n || max < 1n || this.countsALoopAround(block, value)) return;
    this.unitStrides.add(value);
    const lhs = Expression.opaque(value, this.tables.layout);
    this.made.push({ predicate: "eq", lhs, rhs: Expression.constant(lhs.type, 1), reason: "unit-stride" });
  }

  /** Such a stride is the length of a row. */
  private countsALoopAround(block: BasicBlock, stride: Value): boolean {
    for (let loop = this.tables.loops.loopFor(block); loop !== null; loop = loop.parent) {
      if (this.tables.bound(loop, false)?.count.values.includes(stride)) return true;
    }
    return false;
  }

  /** An equal polynomial under the assumptions. More are made only if it then varies with iterations alone. */
  linearize(polynomial: Polynomial, facts: Facts): Polynomial {
    const plain = this.apply(polynomial, facts);
    if (!this.mayAssume) return plain;
    const [before, unwrapped] = [this.made.length, new Map(this.unwrapped)];
    const linear = this.withoutWrapping(plain);
    if (this.isLinear(linear)) return linear;
    [this.made.length, this.unwrapped] = [before, unwrapped];
    return plain;
  }

  /** An equal polynomial under the assumptions that have been made so far. */
  apply(polynomial: Polynomial, facts: Facts): Polynomial {
    const one = Polynomial.constant(1n);
    const plain = replaceLeaves(polynomial, ({ value }) => (value && this.unitStrides.has(value) ? one : null));
    return facts.simplify(plain).replace((atom) => this.unwrapped.get(atom.key) ?? null);
  }

  private isLinear(polynomial: Polynomial): boolean {
    return !polynomial.some((atom) => atom.kind !== "iteration" && !atom.isInvariantIn(this.loop));
  }

  private withoutWrapping(polynomial: Polynomial): Polynomial {
    return polynomial.replace((atom) => {
      if (!isWrapped(atom) || atom.isInvariantIn(this.loop)) return null;
      const operand = atom.operands[0].with(this.withoutWrapping(atom.operands[0].polynomial));
      const unwrapped = this.isLinear(operand.polynomial) ? this.facts.unwrapped(operand, atom.signed) : null;
      const exact = unwrapped && this.withoutWrapping(unwrapped);
      const corners = exact !== null && this.isLinear(exact) ? this.cornersOf(exact) : null;
      if (corners === null) return null;
      const { min, max } = atom.limits;
      const margins = corners.flatMap((corner) => [corner.minus(min), corner.times(-1n).plus(max)]);
      const open = margins.filter((margin) => !this.facts.isNonNegative(margin));
      if (open.some((margin) => this.facts.bounds(margin).max < 0n)) return null;
      this.made.push(...open.map((margin) => nonNegativeCondition(margin, this.facts, operand.type.context)));
      this.unwrapped.set(atom.key, exact as Polynomial);
      return exact;
    });
  }

  /** Its values in the first and last iterations of each loop of the nest. Its extremes are among them. */
  private cornersOf(polynomial: Polynomial): Polynomial[] | null {
    let corners = [polynomial];
    for (const atom of polynomial.atoms.filter((each) => !each.isInvariantIn(this.loop))) {
      const last = this.lastIteration(this.tables.loops.loopFor(atom.value as BasicBlock) as Loop);
      if (last === null || polynomial.split(atom) === null || corners.length === MAX_CORNERS) return null;
      corners = corners.flatMap((corner) => [Polynomial.constant(0n), last].map((end) => corner.substitute(atom, end)));
    }
    return corners;
  }
}
