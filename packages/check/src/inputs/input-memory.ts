// Memory whose contents come from an input, as a run first reads them.

import { type Backing, BLANK, Contents } from "../interpreter/contents.js";
import type { LaneType } from "../interpreter/shape.js";
import type { Lane } from "../interpreter/values.js";
import type { Cell, Input, InputLane } from "./input.js";

/** Where an object's contents lie in the input. */
export interface Origin {
  readonly key: string;
  /** What a counterexample calls the object. */
  readonly name: string;
  /** The input's offset of the object's first byte. */
  readonly shift: number;
  /** Names the call that last overwrote the object. Empty for what it held on entry. */
  readonly era: string;
}

export class InputMemory {
  /** What the run has read, in order. */
  readonly usedCells = new Map<Cell, Origin>();
  private readonly scratch: Contents;

  constructor(
    private readonly input: Input,
    private readonly word: LaneType,
    private readonly littleEndian: boolean,
    private readonly laneOf: (type: LaneType | null, value: InputLane) => Lane,
  ) {
    this.scratch = new Contents(littleEndian);
  }

  contents(origin: Origin): () => Contents {
    const { input, scratch, word } = this;
    const { shift } = origin;
    const key = origin.key + origin.era;
    const backing: Backing = (into, at, size, hint) => {
      let offset = at;
      while (offset < at + size) {
        if (into.states[offset] !== BLANK) {
          offset++;
          continue;
        }
        const cell = input.cellAt(key, offset + shift, at + shift, size, hint, word);
        this.usedCells.set(cell, origin);
        const start = cell.offset - shift;
        const end = Math.min(start + cell.size, at + size);
        scratch.writeLane(0, cell.size, this.laneOf(cell.type, cell.value));
        for (; offset < end; offset++)
          if (into.states[offset] === BLANK) into.copyByte(scratch, offset - start, offset);
      }
    };
    return () => new Contents(this.littleEndian, backing);
  }
}
