// Puts main loops in front of a loop, which stays as the remainder:
//
//   preheader → enough iterations? → checks → guard → setup → main loop → middle → exit, if nothing is left
//                      │               │        │                           │
//                      │               │        └───────────────────────────┴→ the next stage's guard …
//                      └───────────────┴→ resume → the original loop               └→ resume
//
// Counts are unsigned, and at least as wide as a pointer's index. A trip count that still wraps to 0 fails every guard.

import {
  type BasicBlock,
  ConstantInt,
  type Instruction,
  IntegerType,
  IRError,
  type IRFunction,
  type Value,
} from "sandbox-ir";
import { type Condition, type Expression, estimatedTripCount, type Recurrence, scalarEvolution } from "#analysis";
import { nameAfter, splitPredecessors } from "../edges.js";
import { eraseUnreachableBlocks } from "../unreachable.js";
import { copyObstacle } from "./copies.js";
import type { Original } from "./main-loop.js";
import { setEstimatedTripCount } from "./metadata.js";
import type { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";
import { blocksFrom, Splitter, type Stage } from "./splitter.js";

export interface SplitOptions {
  /** The backedges taken. By default it is the exact count, or else the least count of the exits that have one. */
  readonly count?: Expression;
  /** Run-time checks. If one fails, the original loop does all the iterations. */
  readonly conditions?: readonly Condition[];
  /**
   * Whether the remainder runs at least the last iteration, and so is the only way out. By default it does unless the
   * latch is the only exiting block. If it does not, `count` must be exactly that of the latch's exit.
   */
  readonly keepLast?: boolean;
  /** The trip count to share out among the loops. By default it is `estimatedTripCount`. */
  readonly estimate?: number;
  /** Whether a stage that cannot run twice is left without a backedge. It is then not among `mains`. */
  readonly straighten?: boolean;
}

export interface LoopSplit {
  /** One loop for each stage. */
  readonly mains: SimpleLoop[];
  /** The original loop. It is null, and erased, if nothing can lead to it: after a masked stage without checks. */
  readonly remainder: SimpleLoop | null;
  /** The old preheader, which is their only entry, and all the new blocks between it and the remainder or the exit. */
  readonly blocks: BasicBlock[];
}

function checkStages(stages: readonly Stage[]): void {
  if (stages.length === 0) throw new IRError("splitLoop needs at least one stage");
  for (const [i, { step, masked }] of stages.entries()) {
    if (!Number.isInteger(step) || step < 1 || step >= 2 ** 15)
      throw new IRError(`the step of a main loop must be a whole number from 1 to 32767, but is ${step}`);
    if (masked && i < stages.length - 1) throw new IRError("only the last stage of splitLoop can be masked");
  }
}

/**
 * Those of the instructions that the checks have added which can wait until the checks run. A new counter of an
 * outer loop stays, and so does a frozen input, so that the main loops use the very value that was checked.
 */
function onlyForChecks(added: readonly Instruction[]): Instruction[] {
  const isAdded = new Set<Value>(added);
  const waiting = new Set<Value>();
  for (const inst of added.toReversed()) {
    const isFrozenInput = inst.opcode === "freeze" && !isAdded.has(inst.getOperand(0));
    if (inst.opcode !== "phi" && !isFrozenInput && inst.users.every((user) => waiting.has(user))) waiting.add(inst);
  }
  return added.filter((inst) => waiting.has(inst));
}

/**
 * Puts a main loop for each stage in front of a loop, which runs the iterations that they leave. It builds the guards,
 * the checks and the counters, joins the values that go on or leave, and shares out the estimated trip count.
 * Returns the reason if it cannot. If that happens or a stage throws, nothing has changed.
 */
export function splitLoop(
  loop: SimpleLoop,
  stages: Stage | readonly Stage[],
  options: SplitOptions = {},
): LoopSplit | string {
  const all = [stages].flat();
  checkStages(all);
  return loop.header.context.transaction((transaction) => {
    const outcome = copyObstacle(loop) ?? split(restoreForm(loop), all, options);
    if (typeof outcome === "string") transaction.revert();
    return outcome;
  });
}

function split(loop: SimpleLoop, stages: readonly Stage[], options: SplitOptions): LoopSplit | string {
  const { header, latch, preheader, exitingBlocks, snapshot } = loop;
  const evolution = scalarEvolution(header.parent as IRFunction);
  const latchExits = latch.terminator?.opcode === "br" && exitingBlocks.includes(latch);
  const { conditions = [], keepLast = !latchExits || exitingBlocks.length > 1 } = options;
  const isMasked = stages.some(({ masked }) => masked);
  if (!keepLast && !latchExits) return "its latch does not end in an exit test";
  if (keepLast && isMasked) return "its last iteration must stay in the remainder, so it cannot be masked";
  const count =
    options.count ?? evolution.backedgeTakenCount(snapshot) ?? evolution.symbolicMaxBackedgeTakenCount(snapshot);
  if (count === null) return "its trip count is unknown";

  const jump = preheader.terminator as Instruction;
  const canExpand = (expression: Expression): boolean => evolution.canExpand(expression, { before: jump });
  if (!canExpand(count) || !conditions.every(({ lhs, rhs }) => canExpand(lhs) && canExpand(rhs)))
    return "its trip count or a run-time check cannot be computed before it";
  const recurrences = new Map<Value, Recurrence>();
  for (const value of [...header.phis, ...loop.liveOuts]) {
    const recurrence = evolution.recurrence(value, snapshot);
    if (recurrence !== null && canExpand(recurrence.start) && canExpand(recurrence.step))
      recurrences.set(value, recurrence);
  }
  const estimate = options.estimate ?? estimatedTripCount(snapshot);
  const maxCount = options.straighten ? evolution.range(count, { signed: false, at: snapshot }).max : null;

  // All the analyses have been asked by now, so none is computed again for the half-built loops.
  const expander = evolution.expanderAt({ before: jump });
  const indexBits = jump.dataLayout.getIndexType(header.context.ptr).bitWidth;
  // Every step must fit, however narrow a pointer is.
  const indexType = IntegerType.get(header.context, Math.max(indexBits, 16));
  const wide = count.width < indexType.bitWidth ? count.cast(indexType) : count;
  const total = expander.expand(keepLast ? wide : wide.plus(1));
  const earlier = new Set<Value>(preheader.instructions);
  const passed = evolution.expandConditions(conditions, { before: jump });
  const checks = onlyForChecks(preheader.instructions.filter((inst) => !earlier.has(inst)));

  const values = new Map(header.phis.map((phi) => [phi, loop.initialValue(phi)]));
  const resume = splitPredecessors(header, [preheader], nameAfter(header, "resume"));
  const entry = splitPredecessors(resume, [preheader], nameAfter(header, "guard"));
  const expand = (expression: Expression): Value => expander.expand(expression);
  const original: Original = { loop, snapshot, recurrences, total, resume, expand };
  const splitter = new Splitter(
    original,
    keepLast,
    { from: entry, done: ConstantInt.get(total.type, 0), values },
    estimate,
    // A total that wraps to 0 passes every guard by, and leaves all the iterations to a masked stage.
    maxCount === null || (isMasked && maxCount + 1n === 1n << BigInt(wide.width)) ? undefined : Number(maxCount) + 1,
  );

  // A loop that is too short for every stage does not pay for the checks.
  const least = conditions.length === 0 || isMasked ? null : Math.min(...stages.map(({ step }) => step));
  if (least !== null) splitter.check("enough", (b) => b.icmp("uge", total, least));
  if (conditions.length > 0) {
    splitter.check("checks", (b) => {
      for (const inst of checks) inst.moveTo(b.position);
      return passed;
    });
  }
  for (const [i, stage] of stages.entries()) splitter.addStage(stage, i === 0 && stage.step === least);

  const ends = new Set([header, ...loop.exitBlocks]);
  const hasRemainder = splitter.resumeOriginal();
  if (hasRemainder) setEstimatedTripCount(restoreForm(loop), splitter.expected);
  else eraseUnreachableBlocks([resume, ...loop.blocks]);
  const mains = splitter.mains.map(restoreForm);
  return { mains, remainder: hasRemainder ? loop : null, blocks: blocksFrom(preheader, ends) };
}
