// Copies of a loop and of its iterations. Alias scopes that a loop declares are fresh in each copy.

import {
  BasicBlock,
  BranchInst,
  CallBase,
  cloneBlocks,
  type Instruction,
  IRError,
  type IRFunction,
  Value,
} from "sandbox-ir";
import { type Condition, estimatedTripCount, isGuaranteedNotPoison, type Loop, scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { nameAfter, splitPredecessors } from "../edges.js";
import { renewLoopIds, setEstimatedTripCount } from "./metadata.js";
import { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

/** The branch weights of a run-time check, as for `__builtin_expect`. */
export const LIKELY_WEIGHTS: readonly number[] = [2000, 1];

/** A loop's copy. */
export interface LoopCopy {
  readonly loop: SimpleLoop;
  /** What a value or a block of the original is in the copy. */
  copyOf<V extends Value>(value: V): V;
}

/** The two loops that `versionLoop` leaves. */
export interface LoopVersions {
  /** It runs if the condition holds, and consists of the original instructions. */
  readonly checked: SimpleLoop;
  readonly fallback: SimpleLoop;
  /** What a value or a block of the original is in the fallback. */
  copyOf<V extends Value>(value: V): V;
}

/** A copy of one iteration of a loop. Its header has no phis. */
export interface Iteration {
  readonly blocks: readonly BasicBlock[];
  readonly header: BasicBlock;
  readonly latch: BasicBlock;
  /** What a value or a block of the loop is in this iteration. */
  copyOf<V extends Value>(value: V): V;
  /** What the phis of the loop's header are in the next iteration. */
  readonly carried: readonly Value[];
}

function instructionObstacle(inst: Instruction): string | null {
  if (inst.type.kind === "token" || inst.type.kind === "x86_amx") return `it makes a value of type ${inst.type}`;
  if (inst.opcode === "alloca") return "it has an alloca";
  if (!(inst instanceof CallBase)) return null;
  const attribute = (["convergent", "noduplicate"] as const).find((kind) => inst.hasFnAttr(kind));
  return attribute === undefined ? null : `it has a ${attribute} call`;
}

/** Why some blocks may not be copied, or null. */
export function blocksCopyObstacle(blocks: readonly BasicBlock[]): string | null {
  if (blocks.some((block) => block.hasAddressTaken)) return "the address of one of its blocks is taken";
  return blocks.flatMap((block) => block.instructions.map(instructionObstacle)).find(Boolean) ?? null;
}

/** Why a loop may not be copied, or null. The utilities that copy a loop throw if there is a reason. */
export const copyObstacle = (loop: Loop | SimpleLoop): string | null => blocksCopyObstacle(loop.blocks);

/** Runs an edit that copies a loop, wholly or not at all. */
function copying<Result>(loop: SimpleLoop, edit: () => Result): Result {
  const reason = copyObstacle(loop);
  if (reason !== null) throw new IRError(`cannot copy the loop ${loop.header.ref}: ${reason}`);
  return loop.header.context.tracker.atomically(() => {
    restoreForm(loop);
    return edit();
  });
}

const lookUpIn =
  (map: ReadonlyMap<Value, Value>) =>
  <V extends Value>(value: V): V =>
    (map.get(value) ?? value) as V;

/** The copy shares the original's exit blocks, and nothing leads to its preheader. */
function copyLoop(loop: SimpleLoop, suffix: string, before: BasicBlock): LoopCopy {
  const { header, latch, preheader, blocks } = loop;
  const entry = BasicBlock.create(header.parent as IRFunction, {
    before,
    name: header.name && `${header.name}${suffix}.preheader`,
  });
  const map = new Map<Value, Value>([[preheader, entry]]);
  renewLoopIds(cloneBlocks(blocks, { map, suffix, before }));
  const copyOf = lookUpIn(map);
  BranchInst.create(copyOf(header), { atEnd: entry }).setDebugLoc(preheader.terminator?.debugLoc ?? null);
  return { loop: new SimpleLoop(copyOf(header), copyOf(latch)), copyOf };
}

/** Copies a loop. The copy leaves to where the original does. Its preheader is empty, and nothing leads there yet. */
export function cloneLoop(loop: SimpleLoop, suffix = ".copy"): LoopCopy {
  return copying(loop, () => {
    const copy = copyLoop(loop, suffix, loop.header);
    restoreForm(loop);
    restoreForm(copy.loop);
    return copy;
  });
}

/** Puts a copy of a loop in front of it. By whichever exit the copy ends, the original then runs from its start. */
export function cloneLoopBefore(loop: SimpleLoop, suffix = ".copy"): LoopCopy {
  return copying(loop, () => {
    const { header, preheader, exitBlocks } = loop;
    if (exitBlocks.some((exit) => exit.isEHPad))
      throw new IRError(`cannot put a copy before the loop ${header.ref}: an exception may leave it`);
    const between = splitPredecessors(header, [preheader], nameAfter(header, "preheader"));
    const copy = copyLoop(loop, suffix, between);
    const exiting = new Set(copy.loop.exitingBlocks);
    for (const exit of exitBlocks) {
      for (const phi of exit.phis) phi.removeIncomingValueIf((_, from) => exiting.has(from));
      for (const from of exiting) from.terminator?.replaceUsesOfWith(exit, between);
    }
    preheader.terminator?.replaceUsesOfWith(between, copy.copyOf(between));
    return copy;
  });
}

/** Makes a loop run only if an `i1` from before it is true, or if all the conditions hold. Otherwise a copy runs. */
export function versionLoop(loop: SimpleLoop, condition: Value | readonly Condition[]): LoopVersions {
  return copying(loop, () => {
    const { header, preheader } = loop;
    if (condition instanceof Value && !loop.isInvariant(condition))
      throw new IRError(`cannot version the loop ${header.ref} on ${condition.ref}, which is computed inside it`);
    const jump = preheader.terminator as Instruction;
    const b = builderBefore(jump);
    let test: Value;
    if (!(condition instanceof Value)) test = scalarEvolution(b.function).expandConditions(condition, b.position);
    else test = isGuaranteedNotPoison(condition) ? condition : b.freeze(condition);

    const checked = splitPredecessors(header, [preheader], nameAfter(header, "checked"));
    const { loop: fallback, copyOf } = copyLoop(loop, ".fallback", checked);
    b.condBr(test, checked, fallback.preheader).setBranchWeights(LIKELY_WEIGHTS);
    jump.eraseFromParent();
    return { checked: restoreForm(loop), fallback: restoreForm(fallback), copyOf };
  });
}

/**
 * Copies the body `count` times in a row, in front of the block `next`, to which the last copy leads. The header's phis
 * start as `initial`. Each copy keeps the exits of the loop. Nothing leads to the first copy yet.
 */
export function copyIterations(
  loop: SimpleLoop,
  count: number,
  initial: readonly Value[],
  next: BasicBlock,
): Iteration[] {
  const { header, latch, blocks } = loop;
  const { phis } = header;
  const reason = copyObstacle(loop);
  if (reason !== null) throw new IRError(`cannot copy the loop ${header.ref}: ${reason}`);
  const nextValues = phis.map((phi) => loop.nextValue(phi));
  const iterations: Iteration[] = [];
  for (let i = 0; i < count; i++) {
    const values = iterations.at(-1)?.carried ?? initial;
    const map = new Map<Value, Value>(phis.map((phi, j) => [phi, values[j]]));
    const copies = cloneBlocks(blocks, { map, suffix: `.${i}`, before: next });
    const copyOf = lookUpIn(map);
    copyOf(latch).terminator?.setMetadata("llvm.loop", null);
    renewLoopIds(copies);
    iterations.push({
      blocks: copies,
      header: copyOf(header),
      latch: copyOf(latch),
      copyOf,
      carried: nextValues.map(copyOf),
    });
  }
  for (const [i, copy] of iterations.entries())
    copy.latch.terminator?.replaceUsesOfWith(copy.header, iterations[i + 1]?.header ?? next);
  return iterations;
}

/** Runs the first `count` iterations of a loop as copies in front of it. */
export function peelLoop(loop: SimpleLoop, count: number): { loop: SimpleLoop; iterations: Iteration[] } {
  if (!Number.isInteger(count) || count < 1) throw new IRError(`cannot peel ${count} iterations: it must be 1 or more`);
  const estimate = estimatedTripCount(loop.snapshot);
  return copying(loop, () => {
    const { header, preheader } = loop;
    const { phis } = header;
    const initial = phis.map((phi) => loop.initialValue(phi));
    const rest = splitPredecessors(header, [preheader], nameAfter(header, "peeled"));
    const iterations = copyIterations(loop, count, initial, rest);
    preheader.terminator?.replaceUsesOfWith(rest, iterations[0].header);
    const { carried } = iterations[count - 1];
    for (const [i, phi] of phis.entries()) phi.setIncomingValue(phi.getBasicBlockIndex(rest), carried[i]);
    setEstimatedTripCount(loop, estimate - count);
    return { loop: restoreForm(loop), iterations };
  });
}
