// No object fills half of the address space, and an access stays in its object. That limits how far an address
// can move, even if no flag says that it does not wrap.

import { type BasicBlock, BranchInst } from "sandbox-ir";
import { Atom } from "../evolution/atom.js";
import type { Expression } from "../evolution/expression.js";
import type { Facts } from "../evolution/facts.js";
import { magnitude, modulusOf } from "../evolution/intervals.js";
import { Polynomial } from "../evolution/polynomial.js";
import type { Tables } from "../evolution/tables.js";
import type { Loop } from "../loops/loops.js";

/** An access in some block, at an address that is a function of the iterations of the loops around it. */
interface Placed {
  readonly address: Expression;
  readonly size: number;
  readonly block: BasicBlock;
}

/** The first address of an access, and the unbounded number of bytes that it has moved since. */
export interface Movement {
  readonly origin: Expression;
  readonly moved: Polynomial;
}

/** Polynomials that are at least 0, because an access with a constant stride runs in every iteration of its loop. */
export function limitsOfObject({ address, size, block }: Placed, loop: Loop, tables: Tables): Polynomial[] {
  const stride = magnitude(address.recurrenceIn(loop)?.step.constant ?? 0n);
  if (stride === 0n || !loop.runsEveryIteration(block)) return [];
  const reached = [Polynomial.of(Atom.iteration(loop))];
  const [count, certain] = [tables.exactCount(loop, false)?.count, tables.lastCertainBlock(loop)];
  if (count !== undefined && certain !== null) {
    const last = tables.factsOnEntry(loop).read(count, false);
    reached.push(last.minus(tables.dominators.dominates(block, certain) ? 0n : 1n));
  }
  return reached.map((iteration) => iteration.times(-stride).plus(modulusOf(address.width - 1) - 1n - BigInt(size)));
}

/**
 * Two addresses in one object differ by the signed reading of their difference. So if every iteration in which an
 * access runs is linked to the first by neighbours in which it runs too, it has moved by its signed strides.
 */
export function movementOf(
  { address, block }: Placed,
  loops: readonly Loop[],
  facts: Facts,
  tables: Tables,
): Movement | null {
  const isLinked = loops.every((loop, level) => {
    const next = loops[level + 1]?.header ?? block;
    if (level === 0) return runsAlwaysOrNever(next, loop, tables);
    // The link from one iteration of the loop around it to the next is through its first iteration.
    return [...loop.exitingBlocks, ...loop.latches].every((end) => tables.dominators.dominates(next, end));
  });
  if (!isLinked) return null;
  let [origin, moved] = [address, Polynomial.constant(0n)];
  for (const loop of loops.toReversed()) {
    const recurrence = origin.recurrenceIn(loop);
    if (!recurrence?.step.isInvariantIn(loops[0])) return null;
    moved = moved.plus(facts.read(recurrence.step, true).times(Polynomial.of(Atom.iteration(loop))));
    origin = recurrence.start;
  }
  return { origin, moved };
}

/** Whether only branches on invariants decide if a block runs in an iteration that takes a backedge. */
function runsAlwaysOrNever(block: BasicBlock, loop: Loop, { dominators, loops }: Tables): boolean {
  for (let current = block; !loop.runsEveryIteration(current); ) {
    const [to, from] = [current, dominators.idom(current) as BasicBlock];
    const branch = from.terminator;
    if (loops.loopFor(from) !== loop || !(branch instanceof BranchInst) || !loop.isInvariant(branch.condition ?? to))
      return false;
    if (!to.predecessors.every((each) => each === from || dominators.dominates(to, each))) return false;
    current = from;
  }
  return true;
}
