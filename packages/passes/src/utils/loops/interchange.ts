// The outer loop keeps its blocks, and the inner one loses its backedge. A new loop around both steps the inner
// loop's counters instead. So the code between the two loops now runs in every iteration, and may have no effects.

import {
  BranchInst,
  ConstantInt,
  type Instruction,
  IntegerType,
  type IRFunction,
  type PHINode,
  replaceTerminator,
  type Value,
} from "sandbox-ir";
import { type Dependence, dependences, type Expression, loopAccesses, recurrences, scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { nameAfter, splitPredecessors } from "../edges.js";
import { simplifyBlocks } from "../simplify.js";
import { versionLoop } from "./copies.js";
import { removeLoopProperties } from "./metadata.js";
import { checksAgainst, passGuard, type RectangularNest } from "./nest.js";
import { reloadCarriedValues } from "./reload.js";
import { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

/** How many more of the inner loop's accesses would move by at most their size in an iteration, after interchange. */
export function localityGain({ outer, inner }: RectangularNest): number {
  const countNear = (loop: SimpleLoop): number =>
    loopAccesses(loop.snapshot, { assume: true }).filter(({ inst, stride, size }) => {
      const bytes = stride?.constant ?? null;
      return inner.contains(inst) && bytes !== null && bytes >= -size && bytes <= size;
    }).length;
  return countNear(outer) - countNear(inner);
}

/**
 * Exchanges the two loops, behind run-time checks if it needs any. `nest.outer` is then the inner loop, and the new
 * outer one is returned. If it cannot, it returns the reason and has changed nothing.
 */
export function interchangeLoops(nest: RectangularNest): SimpleLoop | string {
  return nest.outer.header.context.transaction((tx) => {
    const outcome = obstacleOf(nest) ?? tryInterchange(nest);
    if (typeof outcome === "string") tx.revert();
    return outcome;
  });
}

function obstacleOf({ outer, inner }: RectangularNest): string | null {
  if (outer.liveOuts.length > 0 || inner.liveOuts.length > 0) return "a value leaves one of the loops";
  const between = outer.blocks.filter((block) => !inner.contains(block)).flatMap((block) => block.instructions);
  // A `freeze` that runs again may give another value.
  const once = between.find((inst) => inst.mayWriteToMemory || inst.opcode === "freeze");
  return once === undefined ? null : `it has a ${once.opcode} between the loops`;
}

function tryInterchange(nest: RectangularNest): SimpleLoop | string {
  const { outer, inner } = nest;
  reloadCarriedValues(inner);
  const steps = new Map<PHINode, Expression>();
  for (const phi of inner.header.phis) {
    const found = recurrences(inner.snapshot).of(phi);
    if (found?.kind !== "induction") return `the inner loop carries ${phi.ref}, which is no induction`;
    if (!found.step.isInvariantIn(outer.snapshot)) return `the step of ${phi.ref} depends on the outer loop`;
    steps.set(phi, found.step);
  }
  // A load between the loops has one direction only. It will run again, so nothing may write what it reads.
  const isReversed = ({ directions: [first, second] }: Dependence): boolean =>
    second === undefined || (first === "<" && (second === ">" || second === "*"));
  const checks = checksAgainst(dependences(outer.snapshot, { assume: true }), isReversed);
  if (typeof checks === "string") return checks;
  if (checks.length > 0) versionLoop(outer, checks);
  return exchange(nest, steps);
}

function exchange(
  { outer, inner, innerCount, guards }: RectangularNest,
  steps: ReadonlyMap<PHINode, Expression>,
): SimpleLoop {
  const { preheader, header, latch, blocks } = outer;
  const { context } = header;
  const jump = preheader.terminator as Instruction;
  const expander = scalarEvolution(header.parent as IRFunction).expanderAt({ before: jump });
  const type = IntegerType.get(context, Math.max(innerCount.width, ...[...steps.values()].map(({ width }) => width)));
  const last = expander.expand(innerCount.cast(type));
  const strides = new Map([...steps].map(([phi, step]) => [phi, expander.expand(step)]));
  const [innerBranch, [innerExit], [exit]] = [
    inner.latch.terminator as Instruction,
    inner.exitBlocks,
    outer.exitBlocks,
  ];
  const starts = new Map(inner.header.phis.map((phi) => [phi, inner.initialValue(phi)]));

  const top = splitPredecessors(header, [preheader], nameAfter(inner.header, "outer"));
  const entry = splitPredecessors(top, [preheader], nameAfter(top, "preheader"));
  const done = splitPredecessors(exit, [latch], nameAfter(top, "done"));
  const bottom = splitPredecessors(done, [latch], nameAfter(top, "latch"));
  const atTop = builderBefore(top.terminator as Instruction);
  const index = atTop.phi(type, [[ConstantInt.get(type, 0), entry]], "index");
  const b = builderBefore(bottom.terminator as Instruction);
  b.setDebugLoc(innerBranch.debugLoc);
  index.addIncoming(b.add(index, 1, "index.next"), bottom);
  // The successors keep their order, to which the branch weights refer.
  const [ifTrue, ifFalse] = innerBranch.successors.map((to) => (to === inner.header ? top : done));
  const straightOn = bottom.terminator as Instruction;
  const branch = b.condBr(b.icmp(ifTrue === top ? "ne" : "eq", index, last), ifTrue, ifFalse);
  straightOn.eraseFromParent();
  for (const { kind, node } of innerBranch.metadata) branch.setMetadata(kind, node);
  innerBranch.setMetadata("llvm.loop", null);

  const inBody = builderBefore(inner.header.firstInsertionPoint as Instruction);
  for (const [phi, start] of starts) {
    const stride = strides.get(phi) as Value;
    const moved = atTop.mul(atTop.trunc(index, stride.type), stride);
    phi.replaceWith(
      phi.type.isPointer ? inBody.gep(context.i8, start, [moved], phi.name) : inBody.add(start, moved, phi.name),
    );
  }
  replaceTerminator(innerBranch, BranchInst.create(innerExit));

  // Without the inner loop the nest does nothing, so its guards now skip all of it.
  if (guards.length > 0) {
    const before = builderBefore(jump);
    const outcomes = guards.map(({ condition, enters }) => (enters ? condition : before.not(condition)));
    replaceTerminator(
      jump,
      BranchInst.createConditional(
        outcomes.reduce((all, next) => before.select(all, next, false)),
        entry,
        done,
      ),
    );
  }
  for (const guard of guards) passGuard(guard, guard.block);
  simplifyBlocks(blocks, { keepEdges: true });

  const made = restoreForm(new SimpleLoop(top, bottom));
  // What was true of its iterations within one iteration of the other loop need not be true across all.
  removeLoopProperties(made, "llvm.loop.parallel_accesses");
  restoreForm(outer);
  return made;
}
