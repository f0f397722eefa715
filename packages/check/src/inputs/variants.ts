// Inputs that differ from one that has run in a way that chance seldom gives: one poison value, or two accesses that meet.

import type { MemoryObject } from "../interpreter/memory-object.js";
import type { Run } from "../judging/run.js";
import type { Input, Reference } from "./input.js";
import type { Random } from "./random.js";
import { argumentSlots, cellSlots, resultSlots, type Slot } from "./slots.js";

const MAX_VARIANTS = 6;

function slotsOf(input: Input, { subject }: Run): Slot[] {
  const args = subject.code.parameters.flatMap((parameter, i) => argumentSlots(input, parameter, i));
  return [...args, ...cellSlots(input), ...resultSlots(input)];
}

function someOf<Choice>(choices: readonly Choice[], random: Random): Choice[] {
  const left = [...choices];
  const count = Math.min(MAX_VARIANTS, left.length);
  return Array.from({ length: count }, () => left.splice(random.below(left.length), 1)[0]);
}

/** Each has poison in the place of one value. */
export function poisonedVariants(input: Input, run: Run, random: Random): Input[] {
  return someOf(slotsOf(input, run), random).map((slot) => {
    const copy = input.reopened(random);
    slot.set(copy, "poison");
    return copy;
  });
}

/** The lowest place that a run wrote, if any. */
function writtenPlaces({ key, base, origin, loaded }: MemoryObject): Reference[] {
  if (loaded === null || loaded.dirtyTo <= 0) return [];
  return [{ key, offset: Number(base - origin) + loaded.dirtyFrom }];
}

function readPlaces({ key, kind, readVia, usedFrom }: MemoryObject, { cells }: Input): Reference[] {
  const offsets = new Set(Array.from(cells.get(key)?.values() ?? [], ({ offset }) => offset));
  // What comes from an initializer is no cell of the input.
  if (kind === "global" && readVia !== 0) offsets.add(usedFrom);
  return Array.from(offsets, (offset) => ({ key, offset }));
}

/**
 * Each moves a buffer, so that a place that the run wrote is one that it accessed through another pointer.
 * With `reachesAll`, a pointer may also lead to a variable whose address never leaves a function.
 */
export function aliasedVariants(input: Input, run: Run, random: Random, reachesAll: boolean): Input[] {
  const objects = [...run.world.objects.values()].filter(
    ({ key, writable, symbol }) =>
      writable && !input.buffers.get(key)?.isolated && (reachesAll || !symbol?.isUnexposed),
  );
  const written = objects.flatMap(writtenPlaces);
  const read = objects.flatMap((object) => readPlaces(object, input));
  const meetings = someOf(written, random).flatMap((store) =>
    [...written, ...read].flatMap((other) => {
      const [moved, fixed] = input.buffers.has(other.key) ? [other, store] : [store, other];
      return moved.key !== fixed.key && input.buffers.has(moved.key) ? [{ moved, fixed }] : [];
    }),
  );
  const slots = meetings.length === 0 ? [] : slotsOf(input, run);
  return someOf(meetings, random).map(({ moved, fixed }) => {
    const copy = input.reopened(random);
    copy.flavor = { ...input.flavor, spread: "distinct", overlaps: true, initializes: false };
    const shift = fixed.offset - moved.offset;
    for (const { value, set } of slots) {
      if (typeof value === "object" && value.key === moved.key)
        set(copy, { key: fixed.key, offset: value.offset + shift });
    }
    // The contents go along to keep the path. The shared place is drawn anew, so that it differs from what is stored.
    for (const cell of new Set(copy.cells.get(moved.key)?.values()))
      if (cell.offset !== moved.offset) copy.setCell(fixed.key, { ...cell, offset: cell.offset + shift });
    return copy;
  });
}
