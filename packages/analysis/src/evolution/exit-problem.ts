import type { BasicBlock, Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import type { Atom } from "./atom.js";
import { type Condition, nonNegativeCondition } from "./conditions.js";
import type { Expression } from "./expression.js";
import type { Facts } from "./facts.js";
import { integerOf } from "./guards.js";
import { magnitude } from "./intervals.js";
import type { Surroundings } from "./loop-reader.js";
import type { Polynomial } from "./polynomial.js";
import { iterationsComplete, mustEnd } from "./progress.js";
import type { Reader } from "./reader.js";

export interface Question {
  readonly loop: Loop;
  readonly exiting: BasicBlock;
  readonly around: Surroundings;
  readonly reader: Reader;
  /** What holds on entry to the loop. */
  readonly facts: Facts;
  readonly mayAssume: boolean;
}

/** `rest + sign * counter`, where only the counter varies, and may wrap. */
export interface WrappingCounter {
  readonly counter: Atom;
  readonly sign: bigint;
  readonly rest: Polynomial;
}

/** One attempt to solve one comparison of an exit, with what it has assumed so far. */
export class ExitProblem {
  readonly loop: Loop;
  readonly assumptions: Condition[] = [];
  facts: Facts;

  constructor(
    readonly question: Question,
    private readonly isWholeTest: boolean,
  ) {
    this.loop = question.loop;
    this.facts = question.facts;
  }

  /** Whether the loop can end in no other way than by this test. */
  get isOnlyWayOut(): boolean {
    const { loop, around } = this.question;
    return this.isWholeTest && loop.exitingBlocks.length === 1 && iterationsComplete(loop, around.loops);
  }

  get mustBeTaken(): boolean {
    return this.isOnlyWayOut && mustEnd(this.loop);
  }

  expression(value: Value): Expression {
    return this.facts.simplifyExpression(this.question.reader.expression(value, this.question.exiting));
  }

  integer(value: Value, signed: boolean): Polynomial {
    return integerOf(value, signed, this.question.exiting, this.question.reader, this.facts);
  }

  /** Proves that a polynomial is at least 0, or else assumes it if that is allowed. */
  require(polynomial: Polynomial): boolean {
    if (this.facts.isNonNegative(polynomial)) return true;
    if (!this.question.mayAssume || this.facts.bounds(polynomial).max < 0n) return false;
    this.assumptions.push(nonNegativeCondition(polynomial, this.question.facts, this.loop.header.context));
    this.facts = this.facts.with(polynomial);
    return true;
  }

  wrappingCounter(polynomial: Polynomial): WrappingCounter | null {
    const [counter, another] = polynomial.atoms.filter((atom) => !atom.isInvariantIn(this.loop));
    const split = counter?.kind === "wrapped" && another === undefined ? polynomial.split(counter) : null;
    const sign = split?.factor.constant ?? 0n;
    return split !== null && magnitude(sign) === 1n ? { counter, sign, rest: split.rest } : null;
  }
}
