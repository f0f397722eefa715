import { freeze } from "immer";
import { TraceError } from "./error.js";
import { type Patch, patched, type Snapshot, type SnapshotNode } from "./model.js";
import { printSnapshot } from "./render.js";
import type { Step } from "./steps.js";

/** The steps from one keyframe to the next. Keyframes are kept, and so are the snapshots of the run last visited. */
const RUN = 64;

/** A starting snapshot and the steps after it. Position 0 is the start, and position `n` follows `steps[n - 1]`. */
export class Trace {
  readonly steps: readonly Step[];
  private readonly keyframes: Snapshot[] = [];
  private run: Snapshot[] = [];
  private runIndex = -1;

  /** @internal */
  constructor(
    /** @internal */ readonly root: number,
    /** @internal */ readonly nodes: readonly SnapshotNode[],
    steps: readonly Step[],
  ) {
    this.steps = freeze(steps, true);
  }

  /** The snapshot at a position. Once a position has been reached, going back to it or before it costs at most 64 steps. */
  snapshotAt(position: number): Snapshot {
    const { steps } = this;
    if (!(Number.isInteger(position) && position >= 0 && position <= steps.length)) {
      throw new TraceError(`there is no position ${position}: the trace has positions 0 to ${steps.length}`);
    }
    const index = Math.floor(position / RUN);
    if (index !== this.runIndex) {
      this.run = [this.keyframe(index)];
      this.runIndex = index;
    }
    const { run } = this;
    while (run.length <= position % RUN)
      run.push(patched(run[run.length - 1], steps[index * RUN + run.length - 1].patches));
    return run[position % RUN];
  }

  /** What `printModule` printed at a position. */
  textAt(position: number): string {
    return printSnapshot(this.snapshotAt(position));
  }

  private keyframe(index: number): Snapshot {
    const { keyframes } = this;
    if (keyframes.length === 0) {
      const additions = this.nodes.map((value): Patch => ({ op: "add", path: [value.id], value }));
      keyframes.push(patched({ root: this.root, pages: {} }, additions));
    }
    for (let last = keyframes.length - 1; last < index; last++) {
      const steps = this.steps.slice(last * RUN, (last + 1) * RUN);
      keyframes.push(
        patched(
          keyframes[last],
          steps.flatMap(({ patches }) => patches),
        ),
      );
    }
    return keyframes[index];
  }
}
