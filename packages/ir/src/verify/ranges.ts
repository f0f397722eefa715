// Lists of half-open, wrapping intervals, as in `!range` and `!absolute_symbol`.

import { bitsOf } from "../core/payloads.js";
import type { MDNode } from "../metadata/metadata.js";
import { bitWidthOf } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { intOf, itemsOf } from "./metadata-queries.js";
import type { Reason } from "./run.js";

type Interval = readonly [start: bigint, end: bigint];

/** With `mayBeFull`, the pair -1, -1 stands for all values. */
export function rangesProblem(list: MDNode, type: Type, mayBeFull = false): Reason {
  const bounds = itemsOf(list).map(intOf);
  if (bounds.length === 0 || bounds.length % 2 !== 0 || !bounds.every((bound) => bound !== null)) {
    return "it needs one or more pairs of integers, each a start and an end";
  }
  const stray = bounds.find((bound) => bound.type !== type);
  if (stray !== undefined) return `its bounds must have type ${type}, but one has ${stray.type}`;
  const width = bitWidthOf(type);
  const signed = bounds.map((bound) => BigInt.asIntN(width, bitsOf(bound)));
  if (mayBeFull && signed.length === 2 && signed.every((bound) => bound === -1n)) return null;
  const at = (index: number): Interval => [signed[index], signed[index + 1]];
  const reaches = ([start, end]: Interval, [other]: Interval): boolean =>
    BigInt.asUintN(width, other - start) <= BigInt.asUintN(width, end - start);
  const text = (interval: Interval): string => `[${interval.join(", ")})`;
  for (let i = 0; i < signed.length; i += 2) {
    const own = at(i);
    // The last interval may wrap around to the first.
    const before = at(i === 0 ? signed.length - 2 : i - 2);
    if (own[0] === own[1]) return `the interval ${text(own)} is empty or full`;
    if (i > 0 && own[0] < before[0]) return `the interval ${text(own)} must come before ${text(before)}`;
    if (signed.length > 2 && (reaches(own, before) || reaches(before, own)))
      return `the intervals ${text(own)} and ${text(before)} overlap or touch`;
  }
  return null;
}
