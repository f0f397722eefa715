// Run-time checks that rule out dependences. They compare differences of addresses modulo the size of the address
// space, so they are right even for an address that wraps, as that of an access which never runs may.

import { type Condition, distinctConditions } from "../evolution/conditions.js";
import type { Expression } from "../evolution/expression.js";
import { type Interval, larger, magnitude, smaller } from "../evolution/intervals.js";
import type { Extent } from "./extents.js";

/** Accesses are grouped only if they are about this near each other. */
const NEAR_BITS = 24n;

/** What the checks know of an access. */
export interface Footprint {
  readonly size: number;
  readonly extent: Extent | null;
  /** The `groupOf` its extent. */
  readonly group: string | null;
  /** Its first address and its stride, if that is a constant and it is in no inner loop. */
  readonly walk: { readonly start: Expression; readonly stride: bigint } | null;
}

/** The source of a dependence, and its sink. */
export type Pair = readonly [Footprint, Footprint];

const withoutOffset = (expression: Expression): Expression => expression.minus(expression.polynomial.offset);
const hull = (a: Interval, b: Interval = a): Interval => ({ min: smaller(a.min, b.min), max: larger(a.max, b.max) });

/** Extents that differ only by constants are checked as one. */
export function groupOf(extent: Extent): string {
  const neighbourhood = (extent.start.polynomial.offset + (1n << (NEAR_BITS - 1n))) >> NEAR_BITS;
  return `${withoutOffset(extent.start).key} ${neighbourhood} ${withoutOffset(extent.length).key}`;
}

/** The two groups that a range check would compare. Null if there is no such check. */
function groupsOf([{ group: a }, { group: b }]: Pair): string | null {
  if (a === null || b === null || a === b) return null;
  return a < b ? `${a}\n${b}` : `${b}\n${a}`;
}

/** The sink's address less the source's in any one iteration, if that is an invariant but no constant. */
function fixedDifference([{ walk: from }, { walk: to }]: Pair): Expression | null {
  if (from === null || to === null || from.stride !== to.stride) return null;
  const difference = to.start.minus(from.start);
  return difference.constant === null ? difference : null;
}

export const isCheckable = (pair: Pair): boolean => groupsOf(pair) !== null || fixedDifference(pair) !== null;

/** Checks after which the two of each pair never overlap. */
export function rangeChecks(pairs: readonly Pair[]): Condition[] | null {
  if (pairs.some((pair) => groupsOf(pair) === null)) return null;
  const members = new Map<string | null, Extent[]>();
  for (const footprint of new Set(pairs.flat())) {
    members.set(footprint.group, [...(members.get(footprint.group) ?? []), footprint.extent as Extent]);
  }
  const compared = new Map(pairs.map((pair) => [groupsOf(pair), pair]));
  const conditions = [...compared.values()].flatMap((pair): Condition[] => {
    const [a, b] = pair.map((footprint) => union(members.get(footprint.group) as Extent[]));
    const isPast = (from: Extent, to: Extent): Condition => ({
      predicate: "uge",
      lhs: to.start.minus(from.start),
      rhs: from.length,
      reason: "no-overlap",
    });
    return [...a.conditions, ...b.conditions, isPast(a, b), isPast(b, a)];
  });
  return distinctConditions(conditions);
}

function union(extents: readonly Extent[]): Extent {
  const offsets = extents.map(({ start, length }) => ({
    min: start.polynomial.offset,
    max: start.polynomial.offset + length.polynomial.offset,
  }));
  const { min, max } = offsets.reduce((a, b) => hull(a, b));
  const [{ start, length }] = extents;
  const conditions = extents.flatMap((extent) => extent.conditions);
  return { start: withoutOffset(start).plus(min), length: withoutOffset(length).plus(max - min), conditions };
}

/** Checks after which no sink overlaps its source from fewer than `lanes` iterations before. */
export function laneChecks(pairs: readonly Pair[], lanes: number): Condition[] | null {
  const needRanges = new Set(pairs.filter((pair) => fixedDifference(pair) === null).map(groupsOf));
  // A range check that is needed anyway covers the other pairs of its two groups.
  const isByRange = (pair: Pair): boolean => needRanges.has(groupsOf(pair));
  const ranges = rangeChecks(pairs.filter(isByRange));
  return (
    ranges && [
      ...differenceChecks(
        pairs.filter((pair) => !isByRange(pair)),
        BigInt(lanes),
      ),
      ...ranges,
    ]
  );
}

/** One comparison for all the pairs whose differences are the same but for a constant and the sign. */
function differenceChecks(pairs: readonly Pair[], lanes: bigint): Condition[] {
  const forbidden = new Map<string, { core: Expression; values: Interval }>();
  for (const pair of pairs) {
    const [source, sink] = pair;
    const difference = fixedDifference(pair) as Expression;
    const stride = source.walk?.stride as bigint;
    const { offset, terms } = difference.polynomial;
    const nearest = -offset - smaller(stride, stride * (lanes - 1n));
    const [min, max] = [
      nearest - magnitude(stride) * (lanes - 2n) - BigInt(sink.size - 1),
      nearest + BigInt(source.size - 1),
    ];
    const flips = terms[0].coefficient < 0n;
    const core = withoutOffset(difference).times(flips ? -1 : 1);
    const values = flips ? { min: -max, max: -min } : { min, max };
    forbidden.set(core.key, { core, values: hull(values, forbidden.get(core.key)?.values) });
  }
  return [...forbidden.values()].map(({ core, values: { min, max } }) => {
    // If the forbidden values fill the type, the check is one that never passes.
    const span = smaller(max - min, BigInt.asUintN(core.width, -1n));
    return { predicate: "ugt", lhs: core.minus(min), rhs: core.times(0).plus(span), reason: "distance" };
  });
}
