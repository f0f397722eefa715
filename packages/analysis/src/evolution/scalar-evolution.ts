import {
  type BasicBlock,
  type InsertPosition,
  Instruction,
  IntPredicate,
  type IRFunction,
  type Value,
} from "sandbox-ir";
import { Loop } from "../loops/loops.js";
import { Assumptions } from "./assumptions.js";
import { Atom } from "./atom.js";
import type { Condition } from "./conditions.js";
import type { AssumedCount } from "./exit-count.js";
import { Expander } from "./expander.js";
import type { Expression, Recurrence, WrapFlag } from "./expression.js";
import type { Facts } from "./facts.js";
import { guardsOf } from "./guards.js";
import { type Interval, intersect, limits, smaller } from "./intervals.js";
import { Polynomial } from "./polynomial.js";
import { type Tables, tablesOf } from "./tables.js";

/** A recurrence that is right if the assumptions hold when the loop is entered. */
export interface AssumedRecurrence extends Recurrence {
  readonly assumptions: readonly Condition[];
}

export interface ExpandOptions {
  /**
   * Whether the integers that might be poison at the position are frozen, which is the default. There is no need
   * to, if the result only replaces a value that was computed from them.
   */
  readonly freeze?: boolean;
}

/**
 * How integers and pointers change from one iteration to the next. One object serves across edits: each answer
 * comes from the IR as it is then, and a loop is looked up again by its header.
 */
export class ScalarEvolution {
  /** @internal */
  constructor(private readonly fn: IRFunction) {}

  /** An expression that equals an integer or a pointer wherever that is computed and is not poison. */
  of(value: Value): Expression {
    const tables = tablesOf(this.fn);
    const expression = tables.expression(value);
    const loop = tables.loops.loopFor((expression.polynomial.innermostIteration?.value ?? null) as BasicBlock | null);
    const step = loop && expression.recurrenceIn(loop)?.step;
    if (loop === null || step == null) return expression;
    const byFlags = (signed: boolean): boolean =>
      tables.loops.loopFor((value as Instruction).parent) === loop &&
      tables.movesWithoutWrapping(value, loop, signed) &&
      tables.isAlwaysDefined(value as Instruction, loop);
    const holds = (signed: boolean): boolean => byFlags(signed) || this.cannotWrap(expression, loop, signed);
    const flags: WrapFlag[] = [];
    if (holds(false)) flags.push(this.range(step, { signed: true, at: loop }).min >= 0n ? "nuw" : "nusw");
    if (value.type.isInteger && holds(true)) flags.push("nsw");
    return expression.withFlags(flags);
  }

  /** `of(value).recurrenceIn(loop)` for a value of any type, without the proofs that the flags of `of` take. */
  recurrence(value: Value, loop: Loop): Recurrence | null {
    if (!value.type.isInteger && !value.type.isPointer) return null;
    return tablesOf(this.fn).expression(value).recurrenceIn(loop);
  }

  /** How many backedges are taken before the loop is left by a branch. It is unsigned, and one more may wrap to 0. */
  backedgeTakenCount(loop: Loop): Expression | null {
    const tables = tablesOf(this.fn);
    return tables.exactCount(tables.current(loop), false)?.count ?? null;
  }

  /** `backedgeTakenCount`, also where it needs run-time tests, such as that a narrow counter does not wrap. */
  assumedBackedgeTakenCount(loop: Loop): AssumedCount | null {
    const tables = tablesOf(this.fn);
    return tables.exactCount(tables.current(loop), true);
  }

  /** How many backedges are taken before the loop is left from this block, if it is not left from another first. */
  exitCount(loop: Loop, exiting: BasicBlock): Expression | null {
    const tables = tablesOf(this.fn);
    const current = tables.current(loop);
    return tables.least(current, tables.counts(current, false).get(exiting) ?? [])?.count ?? null;
  }

  /** The least of the counts of the exits that are understood. */
  symbolicMaxBackedgeTakenCount(loop: Loop): Expression | null {
    const tables = tablesOf(this.fn);
    return tables.bound(tables.current(loop), false)?.count ?? null;
  }

  /** A constant bound on `symbolicMaxBackedgeTakenCount`. It may be no better than the limit of the counter's type. */
  maxBackedgeTakenCount(loop: Loop): bigint | null {
    const tables = tablesOf(this.fn);
    const counts = tables.knownCounts(tables.current(loop), false);
    const bounds = counts.map(({ count }) => this.range(count, { signed: false, at: loop }).max);
    return bounds.length === 0 ? null : bounds.reduce(smaller);
  }

  /** What a value is in the last iteration of a loop, if it is computed there. It is invariant in the loop. */
  exitValue(value: Value, loop: Loop): Expression | null {
    const tables = tablesOf(this.fn);
    const current = tables.current(loop);
    const expression = current.isInvariant(value)
      ? tables.reader.expression(value, current.header)
      : tables.expression(value);
    if (expression.isInvariantIn(current)) return expression;
    const count = this.backedgeTakenCount(current);
    const last = count && expression.atIteration(current, count);
    return last && tables.factsOnEntry(current).simplifyExpression(last);
  }

  /** `of(value).recurrenceIn(loop)`, also where it needs run-time tests. With `unitStride`, a variable stride is 1. */
  assumedRecurrence(value: Value, loop: Loop, { unitStride = false } = {}): AssumedRecurrence | null {
    const tables = tablesOf(this.fn);
    const current = tables.current(loop);
    const block =
      value instanceof Instruction && current.contains(value) ? (value.parent as BasicBlock) : current.header;
    const facts = tables.factsIn(block);
    const expression = facts.simplifyExpression(tables.reader.expression(value, block));
    const assumptions = new Assumptions(tables, current, true);
    if (unitStride) assumptions.assumeUnitStride(expression, block);
    const recurrence = expression.with(assumptions.linearize(expression.polynomial, facts)).recurrenceIn(current);
    return recurrence && { ...recurrence, assumptions: assumptions.conditions };
  }

  /** The values that an expression can have in a block, on entry to a loop, or else anywhere. */
  range(expression: Expression, { signed, at }: { signed: boolean; at?: BasicBlock | Loop }): Interval {
    const range = factsAt(tablesOf(this.fn), at).range(expression.read(signed));
    return intersect(limits(expression.width, signed), range);
  }

  /** Whether a comparison is known to hold in a block, on entry to a loop, or else anywhere. */
  isKnown(predicate: IntPredicate, lhs: Expression, rhs: Expression, at?: BasicBlock | Loop): boolean {
    const facts = factsAt(tablesOf(this.fn), at);
    const { constant } = facts.simplifyExpression(lhs.minus(rhs));
    if (constant === 0n) return IntPredicate.isTrueWhenEqual(predicate);
    const holds = (each: IntPredicate): boolean => {
      const [a, b] = [lhs, rhs].map((side) => facts.read(side, IntPredicate.isSigned(each)));
      const gap = IntPredicate.isLess(each) ? b.minus(a) : a.minus(b);
      return facts.isNonNegative(gap.minus(IntPredicate.isStrict(each) ? 1n : 0n));
    };
    if (predicate === "eq") return holds("ule") && holds("uge");
    if (predicate === "ne") return constant !== null || (["ult", "ugt", "slt", "sgt"] as const).some(holds);
    return holds(predicate);
  }

  /** Comparisons that hold whenever the loop is entered, from the nearest branches that lead to it. */
  guards(loop: Loop): Condition[] {
    const { dominators, reader } = tablesOf(this.fn);
    return guardsOf(loop.header, null, dominators, reader).map(({ predicate, lhs, rhs }) => ({
      predicate,
      lhs: reader.expression(lhs, loop.header),
      rhs: reader.expression(rhs, loop.header),
      reason: "guard",
    }));
  }

  /** Whether a recurrence, read as signed or unsigned, moves by its signed step in every iteration without wrapping. */
  cannotWrap(expression: Expression, loop: Loop, signed: boolean): boolean {
    const tables = tablesOf(this.fn);
    const current = tables.current(loop);
    const recurrence = expression.recurrenceIn(current);
    if (recurrence === null) return false;
    const facts = tables.factsInLoop(current);
    const moved = facts.read(recurrence.step, true).times(Polynomial.of(Atom.iteration(current)));
    const exact = facts.read(recurrence.start, signed).plus(moved);
    const [movement, { min, max }] = [facts.bounds(moved), limits(expression.width, signed)];
    // The start is within the type, so only the side that it moves towards needs a proof.
    return (movement.max <= 0n || facts.isAtMost(exact, max)) && (movement.min >= 0n || facts.isAtLeast(exact, min));
  }

  /** Whether all that an expression mentions is available at a position. */
  canExpand(expression: Expression, position: InsertPosition): boolean {
    return this.expanderAt(position).canExpand(expression);
  }

  /** Computes an expression at a position, reusing the instructions that dominate it. It adds no flags and no trap. */
  expand(expression: Expression, position: InsertPosition, options: ExpandOptions = {}): Value {
    return this.expanderAt(position, options).expand(expression);
  }

  /** Computes an `i1` that is true if all the conditions hold. It is never poison. */
  expandConditions(conditions: readonly Condition[], position: InsertPosition): Value {
    return this.expanderAt(position).expandConditions(conditions);
  }

  /** For expanding after edits to the CFG without a new dominator tree. What dominates the position must still do so. */
  expanderAt(position: InsertPosition, { freeze = true }: ExpandOptions = {}): Expander {
    return new Expander(this.fn, position, freeze);
  }
}

function factsAt(tables: Tables, at: BasicBlock | Loop | undefined): Facts {
  if (at === undefined) return tables.basicFacts;
  return at instanceof Loop ? tables.factsOnEntry(tables.current(at)) : tables.factsIn(at);
}

/** Cheap to call: the work is done by the queries, and is cached under the function's stamps. */
export function scalarEvolution(fn: IRFunction): ScalarEvolution {
  return new ScalarEvolution(fn);
}
