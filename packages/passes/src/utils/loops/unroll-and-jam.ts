// Each iteration of the outer loop is a part before the inner loop, the inner loop, and a part after it. The main loop
// runs the first parts of several iterations, then one inner loop with all their bodies, and then their last parts.

import {
  type BasicBlock,
  BranchInst,
  type Instruction,
  type IRFunction,
  replaceTerminator,
  type Value,
} from "sandbox-ir";
import {
  type Condition,
  type Dependence,
  dependences,
  Expression,
  type LoopAccess,
  recurrences,
  scalarEvolution,
} from "#analysis";
import { nameAfter } from "../edges.js";
import { eliminateRedundancy } from "../redundancy.js";
import { simplifyBlocks } from "../simplify.js";
import { eraseUnreachableBlocks } from "../unreachable.js";
import { copyIterations, type Iteration } from "./copies.js";
import type { MainLoop } from "./main-loop.js";
import { removeLoopProperties, setLoopProperty } from "./metadata.js";
import { checksAgainst, passGuard, type RectangularNest } from "./nest.js";
import { restoreForm } from "./simplify.js";
import { type LoopSplit, splitLoop } from "./split.js";

/** The blocks of the original nest that the copies are linked by. */
interface Joints {
  readonly preheader: BasicBlock;
  readonly header: BasicBlock;
  readonly latch: BasicBlock;
  readonly exit: BasicBlock;
}

/**
 * Puts a main loop in front of a nest, which does `factor` outer iterations with one inner loop. If it cannot, it
 * returns the reason and has changed nothing.
 */
export function unrollAndJam(nest: RectangularNest, factor: number): LoopSplit | string {
  const { outer, inner, guards } = nest;
  const checks = checksAgainst(dependences(outer.snapshot, { assume: true }), isBrokenBy(nest, factor));
  if (typeof checks === "string") return checks;
  const layout = (outer.header.terminator as Instruction).dataLayout;
  const entered = guards.map(({ condition, enters }): Condition => {
    const lhs = Expression.opaque(condition, layout);
    return { predicate: enters ? "ne" : "eq", lhs, rhs: Expression.constant(lhs.type, 0), reason: "guard" };
  });
  const evolution = scalarEvolution(outer.header.parent as IRFunction);
  const counters = outer.header.phis.map((phi) => evolution.of(phi));
  const steps = counters.map((counter) => counter.recurrenceIn(outer.snapshot)?.step as Expression);
  const shared = inner.header.phis.filter((phi) => {
    const recurrence = recurrences(inner.snapshot).of(phi);
    return (
      recurrence?.kind === "induction" &&
      [recurrence.start, recurrence.step].every((part) => part.isInvariantIn(outer.snapshot))
    );
  });
  const joints = { preheader: inner.preheader, header: inner.header, latch: inner.latch, exit: inner.exitBlocks[0] };

  const build = (main: MainLoop): void => {
    const initial = Array.from({ length: factor }, (_, copy) =>
      counters.map((counter, i) => main.valueOf(counter.plus(steps[i].times(copy))) as Value),
    );
    const top = main.body.block;
    const again = top.splitBefore(main.body.position.before as Instruction, nameAfter(outer.header, "again"));
    const copies = initial.map((values) => copyIterations(outer, 1, values, again)[0]);
    top.terminator?.setSuccessor(0, copies[0].header);
    for (const { copyOf } of copies) for (const guard of guards) passGuard(guard, copyOf(guard.block));
    jam(copies, joints, again);
    for (const { copyOf } of copies.slice(1)) for (const phi of shared) copyOf(phi).replaceWith(copies[0].copyOf(phi));
  };
  const options = { conditions: [...entered, ...checks], keepLast: outer.liveOuts.length > 0 };
  const split = splitLoop(outer, { step: factor, name: "jammed", build }, options);
  if (typeof split === "string") return split;
  const [main] = split.mains;
  eliminateRedundancy(simplifyBlocks(main.blocks, { keepEdges: true }));
  restoreForm(main);
  for (const loop of [...split.mains, split.remainder].filter((each) => each !== null)) {
    removeLoopProperties(loop, "llvm.loop.unroll_and_jam.");
    setLoopProperty(loop, "llvm.loop.unroll_and_jam.disable");
  }
  return split;
}

function isBrokenBy({ outer, inner }: RectangularNest, factor: number): (dependence: Dependence) => boolean {
  const after = new Set(inner.exitBlocks);
  for (const block of after) if (block !== outer.latch) for (const next of block.successors) after.add(next);
  const partOf = ({ inst }: LoopAccess): number =>
    inner.contains(inst) ? 1 : after.has(inst.parent as BasicBlock) ? 2 : 0;
  return ({ source, sink, minDistance, directions: [, second] }) =>
    minDistance > 0n && minDistance < factor && (partOf(source) > partOf(sink) || second === ">" || second === "*");
}

function jam(copies: readonly Iteration[], { preheader, header, latch, exit }: Joints, again: BasicBlock): void {
  const [first, last] = [copies[0], copies[copies.length - 1]];
  const unreached = copies.flatMap(({ blocks, header: entry }) => {
    const reached = new Set([entry]);
    for (const block of reached) for (const next of block.successors) if (blocks.includes(next)) reached.add(next);
    return blocks.filter((block) => !reached.has(block));
  });
  eraseUnreachableBlocks(unreached);

  const jumpFrom = (block: BasicBlock, to: BasicBlock): void => {
    block.terminator?.setMetadata("llvm.loop", null);
    replaceTerminator(block.terminator as Instruction, BranchInst.create(to));
  };
  const jammed = first.copyOf(header);
  const phis = copies.flatMap(({ copyOf }) =>
    copyOf(header).phis.map((phi) => ({
      phi,
      values: [preheader, latch].map((from) => phi.getIncomingValueForBlock(copyOf(from)) as Value),
    })),
  );
  for (const { copyOf } of copies) for (const phi of copyOf(exit).phis) phi.replaceWith(phi.getIncomingValue(0));
  // Out of their blocks, the phis are left alone while the edges change.
  for (const { phi } of phis) phi.removeFromParent();

  for (const [i, { copyOf, latch: end }] of copies.entries()) {
    const next = copies.at(i + 1);
    jumpFrom(copyOf(preheader), next?.header ?? jammed);
    jumpFrom(end, next?.copyOf(exit) ?? again);
    if (next !== undefined) jumpFrom(copyOf(latch), next.copyOf(header));
  }
  const branch = last.copyOf(latch).terminator as Instruction;
  branch.replaceUsesOfWith(last.copyOf(header), jammed);
  branch.replaceUsesOfWith(last.copyOf(exit), first.copyOf(exit));
  // One copy may depend on an earlier iteration of another.
  removeLoopProperties({ header: jammed, latches: [last.copyOf(latch)] }, "llvm.loop.parallel_accesses");
  for (const { phi, values } of phis.toReversed()) {
    phi.removeIncomingValueIf(() => true);
    for (const [i, from] of [preheader, latch].entries()) phi.addIncoming(values[i], last.copyOf(from));
    phi.insert({ atStart: jammed });
  }
}
