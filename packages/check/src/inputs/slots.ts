// The single values of an input, so that mutation and shrinking can change one at a time.

import type { Parameter } from "../interpreter/code.js";
import type { LaneType } from "../interpreter/shape.js";
import type { Cell, Input, InputLane } from "./input.js";

export interface Slot {
  /** The same for the same place in a copy of the input. */
  readonly name: string;
  /** Null for plain bytes. */
  readonly type: LaneType | null;
  readonly bits: number;
  readonly value: InputLane;
  /** Changes that place in `copy`. */
  set(copy: Input, value: InputLane): void;
}

export function argumentSlots(input: Input, { shape }: Parameter, index: number): Slot[] {
  return shape.lanes.map((type, lane) => ({
    name: `argument ${index} ${lane}`,
    type,
    bits: type.bits,
    value: input.args[index][lane],
    set(copy, value) {
      copy.args[index] = copy.args[index].with(lane, value);
    },
  }));
}

export function resultSlots(input: Input): Slot[] {
  return [...input.results].flatMap(([key, { shape, lanes }]) =>
    shape.lanes.map(
      (type, lane): Slot => ({
        name: `${key} ${lane}`,
        type,
        bits: type.bits,
        value: lanes[lane],
        set: (copy, value) => void copy.results.set(key, { shape, lanes: lanes.with(lane, value) }),
      }),
    ),
  );
}

export function cellSlot(origin: string, cell: Cell): Slot {
  return {
    name: `${origin} ${cell.offset}`,
    type: cell.type,
    bits: cell.type?.bits ?? 8 * cell.size,
    value: cell.value,
    set: (copy, value) => copy.setCell(origin, { ...cell, value }),
  };
}

export function cellSlots(input: Input, include: (cell: Cell) => boolean = () => true): Slot[] {
  const slots: Slot[] = [];
  for (const [origin, cells] of input.cells)
    for (const [offset, cell] of cells) if (offset === cell.offset && include(cell)) slots.push(cellSlot(origin, cell));
  return slots;
}
