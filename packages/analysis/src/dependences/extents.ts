// The stretch of memory within which an access stays, over all the iterations of a loop or a nest.

import type { BasicBlock, Value } from "sandbox-ir";
import type { Assumptions } from "../evolution/assumptions.js";
import type { Atom } from "../evolution/atom.js";
import { type Condition, nonNegativeCondition } from "../evolution/conditions.js";
import { isDefinedAt } from "../evolution/defined.js";
import { Expression } from "../evolution/expression.js";
import { modulusOf } from "../evolution/intervals.js";
import { Polynomial } from "../evolution/polynomial.js";
import type { Tables } from "../evolution/tables.js";
import type { Loop } from "../loops/loops.js";
import type { Site } from "./accesses.js";

/** A check of an index that may have more values than this would hardly ever pass. */
const MAX_SPAN = 1n << 20n;

/** `length` bytes from the address `start`, which may wrap round the end of the address space. */
export interface Extent {
  readonly start: Expression;
  readonly length: Expression;
  /** That the length is right, and does not overflow. */
  readonly conditions: readonly Condition[];
}

/** `first` and the `steps` integers after it. */
interface Span {
  readonly first: bigint;
  readonly steps: Polynomial;
}

function spanOf(atom: Atom, { loops, facts }: Site, assumptions: Assumptions): Span | null {
  const loop = atom.kind === "iteration" ? loops.find(({ header }) => header === atom.value) : undefined;
  const last = loop === undefined ? null : assumptions.lastIteration(loop);
  if (last !== null) {
    const skipsLast = facts.isNonNegative(last.minus(Polynomial.of(atom)).minus(1n));
    return { first: 0n, steps: last.minus(skipsLast ? 1n : 0n) };
  }
  const { min, max } = facts.boundsOf(atom);
  return max - min <= MAX_SPAN ? { first: min, steps: Polynomial.constant(max - min) } : null;
}

export function extentOf(site: Site, tables: Tables, assumptions: Assumptions): Extent | null {
  const { address, size } = site.access;
  const [loop] = site.loops;
  const facts = tables.factsOnEntry(loop);
  let [start, length] = [address.polynomial, Polynomial.constant(BigInt(size))];
  for (const atom of address.polynomial.atoms.filter((each) => !each.isInvariantIn(loop))) {
    const [split, span] = [start.split(atom), spanOf(atom, site, assumptions)];
    if (split === null || span === null || !split.factor.isInvariantIn(loop)) return null;
    const stride = address.integer(split.factor);
    const [down, up] = [stride.min(0, true), stride.max(0, true)].map((part) => facts.read(part, true));
    start = split.rest.plus(split.factor.times(span.first)).plus(down.times(span.steps));
    length = length.plus(up.minus(down).times(span.steps));
  }
  const room = length.times(-1n).plus(modulusOf(address.width - 1));
  const conditions: Condition[] = [];
  if (!coversItsExtent(site, tables)) {
    conditions.push(...length.leaves.flatMap((leaf) => frozenInRange(leaf, loop, tables)));
    if (!facts.isNonNegative(room)) conditions.push(nonNegativeCondition(room, facts, address.type.context));
  }
  return { start: address.integer(start), length: address.integer(length), conditions };
}

/** A bound may be poison if the loop is left before it is tested. Once frozen, it need not be in its known range. */
function frozenInRange(leaf: Atom, loop: Loop, tables: Tables): Condition[] {
  const value = leaf.value as Value;
  if (!value.type.isInteger || isDefinedAt(value, loop.header, loop.header.front, tables.dominators)) return [];
  const { min, max } = [true, false]
    .map((signed) => tables.factsOnEntry(loop).boundsOf(leaf.read(signed)))
    .reduce((a, b) => (b.max - b.min < a.max - a.min ? b : a));
  if (max - min === modulusOf(leaf.width) - 1n) return [];
  const lhs = Expression.opaque(value, tables.layout).minus(min);
  return [{ predicate: "ule", lhs, rhs: Expression.constant(lhs.type, max - min), reason: "no-wrap" }];
}

/** An access that really goes from one end to the other is within one object, whose size cannot overflow. */
function coversItsExtent({ access, loops }: Site, tables: Tables): boolean {
  const [loop, inner] = loops;
  if (inner !== undefined || access.stride === null || tables.exactCount(loop, false) === null) return false;
  return loop.runsEveryIteration(access.inst.parent as BasicBlock) && tables.lastCertainBlock(loop) !== null;
}
