// Two loops whose iterations form a rectangle, which is what interchange and unroll-and-jam rearrange.

import {
  type BasicBlock,
  BranchInst,
  type Instruction,
  type IRFunction,
  replaceTerminator,
  StoreInst,
  type Value,
} from "sandbox-ir";
import {
  type Condition,
  type Dependence,
  type Dependences,
  dominatorTree,
  type Expression,
  recurrences,
  scalarEvolution,
} from "#analysis";
import { copyObstacle } from "./copies.js";
import type { SimpleLoop } from "./simple-loop.js";
import { simplifyLoop } from "./simplify.js";

/** More run-time checks than this cost more than a rearranged nest is likely to gain. */
const MAX_CHECKS = 16;

/** A branch on an invariant that may skip the inner loop. */
export interface NestGuard {
  readonly block: BasicBlock;
  readonly condition: Value;
  /** The outcome that leads to the inner loop. */
  readonly enters: boolean;
}

/**
 * A loop around one innermost loop. Both are left only from their latches, after counts that are invariant in the nest.
 * The outer header has only inductions, and the only side effects are plain stores.
 */
export interface RectangularNest {
  readonly outer: SimpleLoop;
  readonly inner: SimpleLoop;
  /** How often the inner backedge is taken, if the guards let the inner loop run. */
  readonly innerCount: Expression;
  /** From the outermost in. Nothing else decides whether the inner loop runs. */
  readonly guards: readonly NestGuard[];
}

const exitsByLatch = ({ exitingBlocks, latch }: SimpleLoop): boolean =>
  exitingBlocks.length === 1 && exitingBlocks[0] === latch && latch.terminator instanceof BranchInst;

const isPlain = (inst: Instruction): boolean =>
  !inst.isVolatile && !inst.isAtomic && (inst instanceof StoreInst || !inst.mayHaveSideEffects);

/** Describes a loop as a rectangular nest, or says why it is none. It may bring the inner loop into simple form. */
export function rectangularNest(outer: SimpleLoop): RectangularNest | string {
  const [child, another] = outer.snapshot.children;
  if (child === undefined || another !== undefined || child.children.length > 0)
    return "it is not around exactly one loop";
  const inner = simplifyLoop(child);
  if (typeof inner === "string") return inner;
  if (!exitsByLatch(outer) || !exitsByLatch(inner)) return "one of the loops is not left from its latch alone";
  const effect = outer.blocks.flatMap((block) => block.instructions).find((inst) => !isPlain(inst));
  if (effect !== undefined) return `it has a ${effect.opcode} whose effects must stay in order`;

  const { snapshot } = outer;
  const evolution = scalarEvolution(outer.header.parent as IRFunction);
  const innerCount = evolution.backedgeTakenCount(inner.snapshot);
  if (innerCount === null || evolution.backedgeTakenCount(snapshot) === null) return "a trip count is unknown";
  if (!innerCount.isInvariantIn(snapshot)) return "the inner trip count depends on the outer loop";
  const carried = outer.header.phis.find((phi) => recurrences(snapshot).of(phi)?.kind !== "induction");
  if (carried !== undefined) return `the outer loop carries ${carried.ref}, which is no induction`;
  const guards = guardsOf(inner, outer);
  if (guards === null) return "the inner loop runs in only some iterations of the outer one";
  return copyObstacle(outer) ?? { outer, inner, innerCount, guards };
}

function guardsOf(inner: SimpleLoop, outer: SimpleLoop): NestGuard[] | null {
  const tree = dominatorTree(outer.header.parent as IRFunction);
  const guards: NestGuard[] = [];
  for (let to = inner.preheader; !tree.dominates(to, outer.latch); ) {
    const block = to.singlePredecessor;
    const branch = block?.terminator;
    if (block === null || !(branch instanceof BranchInst)) return null;
    const { condition } = branch;
    if (condition !== null && !outer.isInvariant(condition)) return null;
    if (condition !== null) guards.unshift({ block, condition, enters: block.successors[0] === to });
    to = block;
  }
  return guards;
}

/** Makes a guard, or its copy in `block`, always lead to the inner loop. */
export function passGuard({ enters }: NestGuard, block: BasicBlock): void {
  replaceTerminator(block.terminator as Instruction, BranchInst.create(block.successors[enters ? 0 : 1]));
}

/** The run-time checks under which none of the dependences that a rearrangement would break is real. */
export function checksAgainst(found: Dependences, breaks: (dependence: Dependence) => boolean): Condition[] | string {
  if (found.unanalyzed.length > 0) return "it touches memory in a way that is not understood";
  const checks = found.checksToSeparate(found.all.filter(breaks));
  if (checks === null) return "that would reverse a dependence";
  const all = [...found.assumptions, ...checks];
  return all.length > MAX_CHECKS ? `that would take more than ${MAX_CHECKS} run-time checks` : all;
}
