// Solves the test of one exit for the first iteration in which it leaves the loop. If another exit is taken first,
// the count is at least the number of backedges taken by then, so the least of all the counts is the loop's.

import { type BasicBlock, BranchInst, ConstantInt, IntPredicate, SwitchInst, type Value } from "sandbox-ir";
import type { Condition } from "./conditions.js";
import { ExitProblem, type Question } from "./exit-problem.js";
import { Expression } from "./expression.js";
import { type Comparison, comparisonOf, MAX_CONDITION_DEPTH, partsOf } from "./guards.js";
import { untilEqual, whileEqual } from "./until-equal.js";
import { whileBelow } from "./while-below.js";

const MAX_LEAVING_CASES = 4;

/** A number of backedges, which is right if the assumptions hold when the loop is entered. */
export interface AssumedCount {
  readonly count: Expression;
  readonly assumptions: readonly Condition[];
}

/** A count for each of the reasons to leave from a block, and null for one that is not understood. */
export function exitCounts(question: Question): (AssumedCount | null)[] {
  const { loop, exiting } = question;
  const { terminator, successors } = exiting;
  let counts: (AssumedCount | null)[] = [null];
  if (terminator instanceof SwitchInst) counts = switchCounts(question, terminator);
  else if (terminator instanceof BranchInst && terminator.condition !== null) {
    counts = countsWhile(question, terminator.condition, loop.contains(successors[0]), 0);
  }
  return counts.length === 0 || loop.runsEveryIteration(exiting) ? counts : [null];
}

function countsWhile(question: Question, condition: Value, outcome: boolean, depth: number): (AssumedCount | null)[] {
  if (condition instanceof ConstantInt) {
    const neverLeaves = condition.isZero !== outcome;
    return neverLeaves ? [] : [{ count: Expression.constant(condition.type, 0), assumptions: [] }];
  }
  const parts = depth === MAX_CONDITION_DEPTH ? null : partsOf(condition, outcome);
  if (parts !== null) return parts.flatMap(([part, has]) => countsWhile(question, part, has, depth + 1));
  const comparison = comparisonOf(condition, outcome, question.reader);
  return [comparison && solve(question, comparison, depth === 0)];
}

function switchCounts(question: Question, { condition, cases, defaultDest }: SwitchInst): (AssumedCount | null)[] {
  const leaves = (block: BasicBlock): boolean =>
    !question.loop.contains(block) && block.firstNonPhi?.opcode !== "unreachable";
  const leaving = cases.filter(({ dest }) => leaves(dest));
  if (leaves(defaultDest) || leaving.length > MAX_LEAVING_CASES) return [null];
  return leaving.map(({ value }) =>
    solve(question, { predicate: "ne", lhs: condition, rhs: value, sameSign: false }, leaving.length === 1),
  );
}

/** The loop goes on while the comparison holds. */
function solve(
  question: Question,
  { predicate, lhs, rhs, sameSign }: Comparison,
  isWholeTest: boolean,
): AssumedCount | null {
  const attempt = (solver: (problem: ExitProblem) => Expression | null): AssumedCount | null => {
    const problem = new ExitProblem(question, isWholeTest);
    const count = solver(problem);
    return count && { count: problem.facts.simplifyExpression(count), assumptions: problem.assumptions };
  };
  if (predicate === "ne") return attempt((problem) => untilEqual(problem, lhs, rhs));
  if (predicate === "eq") return attempt((problem) => whileEqual(problem, lhs, rhs));
  const [low, high] = IntPredicate.isLess(predicate) ? [lhs, rhs] : [rhs, lhs];
  const isStrict = IntPredicate.isStrict(predicate);
  const readAs = (signed: boolean): AssumedCount | null =>
    attempt((problem) => whileBelow(problem, { low, high, signed, isStrict }));
  return readAs(IntPredicate.isSigned(predicate)) ?? (sameSign ? readAs(!IntPredicate.isSigned(predicate)) : null);
}
