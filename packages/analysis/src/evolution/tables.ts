// All that is known about one state of a function, filled in on demand. It reads the IR as it goes, so it is
// private, and every query starts from `tablesOf`, which gives the tables of the present state.
//
// The layers do not recurse into each other: the reader uses instructions alone, the facts on entry to a loop use
// the loops around it, its counts use those facts, and the facts inside it use its counts.

import { type BasicBlock, type DataLayout, Instruction, IRError, type IRFunction, type Value } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { type DominatorTree, dominatorTree } from "../cfg/dominators.js";
import { type Loop, type LoopInfo, loopInfo } from "../loops/loops.js";
import { Atom } from "./atom.js";
import { distinctConditions } from "./conditions.js";
import { isDefinedAt } from "./defined.js";
import { Definitions } from "./definitions.js";
import { type AssumedCount, exitCounts } from "./exit-count.js";
import { type Expression, splitByIteration } from "./expression.js";
import { Facts } from "./facts.js";
import { factsOfGuard, guardsOf } from "./guards.js";
import { isWithin, limits } from "./intervals.js";
import { commonIncoming, LoopReader, type Surroundings } from "./loop-reader.js";
import { Polynomial } from "./polynomial.js";
import { iterationsComplete } from "./progress.js";

/** A loop deeper than this learns nothing from the loops around it. */
const MAX_NESTING = 16;
/** Only so many of a loop's exits are solved. */
const MAX_EXITS = 32;

type Counts = ReadonlyMap<BasicBlock, readonly (AssumedCount | null)[]>;

function memoized<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

export class Tables implements Surroundings {
  readonly layout: DataLayout;
  readonly loops: LoopInfo;
  readonly dominators: DominatorTree;
  readonly reader: LoopReader;
  /** What holds everywhere. */
  readonly basicFacts: Facts;

  constructor(fn: IRFunction) {
    if (fn.parent === null) throw new IRError(`cannot analyse ${fn.ref}: it is in no module`);
    this.layout = fn.parent.dataLayout;
    this.loops = loopInfo(fn);
    this.dominators = dominatorTree(fn);
    this.reader = new LoopReader(this);
    this.basicFacts = new Facts(new Definitions(this.reader));
  }

  /** The loop that has the same header in this state. */
  current({ header }: Loop): Loop {
    const loop = this.loops.loopFor(header);
    if (loop?.header !== header) throw new IRError(`${header.ref} is not the header of a loop in this function`);
    return loop;
  }

  /** A value, simplified by what holds where it is computed. */
  readonly expression = memoized((value: Value): Expression => {
    const block = value instanceof Instruction ? value.parent : null;
    const plain = this.reader.expression(value, block);
    const isSimple = !plain.polynomial.some((atom) => atom.operands.length > 0 || atom.width < plain.width);
    return isSimple || block === null ? plain : this.factsIn(block).simplifyExpression(plain);
  });

  readonly factsOnEntry = memoized((loop: Loop): Facts => {
    const outer = loop.depth > MAX_NESTING ? null : loop.parent;
    return this.withGuards(outer === null ? this.basicFacts : this.factsInLoop(outer), loop.header, outer);
  });

  readonly factsIn = memoized((block: BasicBlock): Facts => {
    const loop = this.loops.loopFor(block);
    return this.withGuards(loop === null ? this.basicFacts : this.factsInLoop(loop), block, loop);
  });

  /** What holds each time that the header runs. */
  readonly factsInLoop: (loop: Loop) => Facts = memoized((loop: Loop) => {
    const facts = this.factsOnEntry(loop);
    const iteration = Polynomial.of(Atom.iteration(loop));
    const bounds = this.knownCounts(loop, false).map(({ count }) => facts.read(count, false).minus(iteration));
    return facts.with(...bounds, ...this.counterLimits(loop, facts));
  });

  /** The last block that runs to its end each time that the header runs. Null if an iteration may be cut short. */
  readonly lastCertainBlock = memoized((loop: Loop): BasicBlock | null => {
    if (!iterationsComplete(loop, this.loops)) return null;
    const ends = [...loop.latches, ...loop.exitingBlocks];
    return ends.reduce((a, b) => this.dominators.nearestCommonDominator(a, b) as BasicBlock);
  });

  private readonly provedCounts = memoized((loop: Loop) => this.solveExits(loop, false));
  private readonly assumedCounts = memoized((loop: Loop) => this.solveExits(loop, true));

  /** Whether a value of a loop is not poison in any iteration that takes a backedge. */
  isDefinedOnBackedges(value: Value, loop: Loop): boolean {
    return loop.latches.every((latch) => isDefinedAt(value, latch, null, this.dominators));
  }

  /** Whether a value of a loop is computed, and is not poison, in every iteration, including the last. */
  isAlwaysDefined(value: Instruction, loop: Loop): boolean {
    const last = this.lastCertainBlock(loop);
    return (
      last !== null &&
      this.dominators.dominates(value.parent as BasicBlock, last) &&
      isDefinedAt(value, last, null, this.dominators)
    );
  }

  counts(loop: Loop, mayAssume: boolean): Counts {
    const proved = this.provedCounts(loop);
    return mayAssume && [...proved.values()].flat().includes(null) ? this.assumedCounts(loop) : proved;
  }

  /** The least of the counts that are known, which bounds the backedges taken. */
  bound(loop: Loop, mayAssume: boolean): AssumedCount | null {
    return this.least(loop, this.knownCounts(loop, mayAssume));
  }

  exactCount(loop: Loop, mayAssume: boolean): AssumedCount | null {
    return this.least(loop, [...this.counts(loop, mayAssume).values()].flat());
  }

  /** Null if any of the counts is. */
  least(loop: Loop, all: readonly (AssumedCount | null)[]): AssumedCount | null {
    const known = all.filter((each) => each !== null);
    if (known.length === 0 || known.length < all.length) return null;
    if (known.length === 1) return known[0];
    const { type } = known.map(({ count }) => count).reduce((a, b) => (b.width > a.width ? b : a));
    const least = known.map(({ count }) => count.cast(type)).reduce((a, b) => a.min(b, false));
    const assumptions = distinctConditions(known.flatMap((each) => each.assumptions));
    return { count: this.factsOnEntry(loop).simplifyExpression(least), assumptions };
  }

  knownCounts(loop: Loop, mayAssume: boolean): AssumedCount[] {
    return [...this.counts(loop, mayAssume).values()].flat().filter((count) => count !== null);
  }

  /** Whether flags show that a value, wherever it is not poison, has moved by its signed step without wrapping. */
  movesWithoutWrapping(value: Value, loop: Loop, signed: boolean): boolean {
    const expression = this.reader.expression(value, loop.header);
    const step = splitByIteration(this.reader.integer(value, signed, loop.header), loop)?.factor;
    return step !== undefined && isWithin(this.factsOnEntry(loop).bounds(step), limits(expression.width, true));
  }

  private solveExits(loop: Loop, mayAssume: boolean): Counts {
    const question = { loop, around: this, reader: this.reader, facts: this.factsOnEntry(loop), mayAssume };
    return new Map(
      loop.exitingBlocks.map((exiting, i) => [exiting, i < MAX_EXITS ? exitCounts({ ...question, exiting }) : [null]]),
    );
  }

  /** A counter with flags stays within its type, if poison in its next value would be undefined behaviour. */
  private counterLimits(loop: Loop, facts: Facts): Polynomial[] {
    return loop.header.phis.flatMap((phi) => {
      if (!phi.type.isInteger && !phi.type.isPointer) return [];
      const counter = this.reader.expression(phi, loop.header);
      if (counter.isInvariantIn(loop) || counter.recurrenceIn(loop) === null) return [];
      const next = commonIncoming(phi, loop.latches) as Value;
      if (!this.isDefinedOnBackedges(next, loop) && !this.isAlwaysDefined(phi, loop)) return [];
      return [true, false].flatMap((signed) => {
        const exact = this.movesWithoutWrapping(phi, loop, signed) ? facts.unwrapped(counter, signed) : null;
        const { min, max } = limits(counter.width, signed);
        return exact === null ? [] : [exact.minus(min), exact.times(-1n).plus(max)];
      });
    });
  }

  private withGuards(facts: Facts, block: BasicBlock, within: Loop | null): Facts {
    const guards = guardsOf(block, within?.header ?? null, this.dominators, this.reader);
    return guards.reduce((known, guard) => known.with(...factsOfGuard(guard, block, this.reader, known)), facts);
  }
}

export const tablesOf: (fn: IRFunction) => Tables = defineAnalysis("body and module", (fn) => new Tables(fn));

export function tablesAround({ header }: Loop): Tables {
  if (header.parent === null) throw new IRError(`cannot analyse the loop ${header.ref}: it is in no function`);
  return tablesOf(header.parent);
}
