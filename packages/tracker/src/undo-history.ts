// Each step is a pair of stashes, one that redoes it and one that undoes it, so no checkpoint stays
// open between steps. The position is found from the tracker's version, and so cannot go stale.

import { TrackerError } from "./change.js";
import { Stash } from "./stash.js";
import { assertSynchronous } from "./synchronous.js";
import type { Tracker } from "./tracker.js";

interface Step {
  readonly label: string;
  readonly redo: Stash;
  readonly undo: Stash;
}

const versionAt = (line: readonly Step[], position: number): number =>
  position === 0 ? line[0].redo.from : line[position - 1].redo.to;

function positionOn(line: readonly Step[], version: number): number | null {
  for (let position = 0; position <= line.length; position++)
    if (versionAt(line, position) === version) return position;
  return null;
}

export interface UndoHistoryOptions {
  /** The most steps to keep; the oldest are forgotten first. By default there is no limit. */
  readonly limit?: number;
}

/** A line of labelled steps to travel along. A change made outside a step cuts the model off from it. */
export class UndoHistory {
  private steps: Step[] = [];
  /** The lines that steps have replaced under an open checkpoint. A revert can lead back onto one of them. */
  private replaced: Step[][] = [];
  /** Where the model was last seen. */
  private hint = 0;
  private running: string | null = null;
  private readonly limit: number;

  constructor(
    private readonly tracker: Tracker,
    { limit = Number.POSITIVE_INFINITY }: UndoHistoryOptions = {},
  ) {
    if (typeof tracker?.attempt !== "function") throw new TrackerError("expected a tracker, such as context.tracker");
    if (!(limit >= 1)) throw new TrackerError(`the limit must be at least 1, but is ${limit}`);
    this.limit = limit;
  }

  /** The labels of all steps, oldest first. Those from `position` on are undone. */
  get labels(): string[] {
    this.locate();
    return this.steps.map(({ label }) => label);
  }

  /** How many steps are in effect, or null if the model has been changed outside a step. */
  get position(): number | null {
    return this.locate();
  }

  get canUndo(): boolean {
    return (this.position ?? 0) > 0;
  }

  get canRedo(): boolean {
    return (this.position ?? this.steps.length) < this.steps.length;
  }

  /**
   * Runs `body` as a transaction, and makes its changes a step in place of any undone ones. If it throws
   * or changes nothing there is no step. After a change outside a step, the history starts afresh.
   */
  step<Result>(label: string, body: () => Result): Result {
    this.assertIdle("start a step");
    assertSynchronous(body);
    const { tracker } = this;
    const position = this.position ?? 0;
    const from = tracker.version;
    if (!tracker.isTracking) this.replaced = [];
    const mayBeReverted = tracker.isTracking;
    // An observer's error waits until the step is both made and listed.
    return tracker.atomically(() =>
      tracker.transaction(() => {
        this.running = label;
        try {
          const result = tracker.atomically(() => body());
          if (tracker.version !== from) this.add(position, this.capture(label, from), mayBeReverted);
          return result;
        } finally {
          this.running = null;
        }
      }),
    );
  }

  /** Takes back the last step in effect and returns its label, or null if there is none. */
  undo(): string | null {
    const position = this.located("undo");
    if (position === 0) return null;
    this.jumpTo(position - 1);
    return this.steps[position - 1].label;
  }

  /** Redoes the first undone step and returns its label, or null if there is none. */
  redo(): string | null {
    const position = this.located("redo");
    if (position === this.steps.length) return null;
    this.jumpTo(position + 1);
    return this.steps[position].label;
  }

  /** Undoes or redoes steps until `position` of them are in effect. */
  jumpTo(position: number): void {
    let at = this.located("jump");
    const { steps, tracker } = this;
    if (!(Number.isInteger(position) && position >= 0 && position <= steps.length)) {
      throw new TrackerError(`cannot jump to ${position}: the positions are 0 to ${steps.length}`);
    }
    tracker.hold();
    while (at > position) tracker.apply(steps[--at].undo);
    while (at < position) tracker.apply(steps[at++].redo);
    this.hint = position;
    tracker.release();
  }

  /** Forgets every step. The model stays as it is. */
  clear(): void {
    this.assertIdle("clear the history");
    this.steps = [];
    this.replaced = [];
    this.hint = 0;
  }

  private capture(label: string, from: number): Step {
    const { tracker } = this;
    const forward: unknown[] = [];
    const backward: unknown[] = [];
    tracker.replay(undefined, {
      changed(kind, target, previous, state) {
        forward.push(kind, target, state);
        backward.push(previous, target, kind);
      },
    });
    const redo = new Stash(tracker, forward, from, tracker.version);
    return { label, redo, undo: new Stash(tracker, backward.reverse(), tracker.version, from) };
  }

  /** Finds the model on the line, or else goes back to the latest replaced line that it is on. */
  private locate(): number | null {
    const { steps, replaced, hint } = this;
    const { version } = this.tracker;
    if (steps.length === 0) return 0;
    if (hint <= steps.length && versionAt(steps, hint) === version) return hint;
    const position = positionOn(steps, version);
    if (position !== null) return position;
    const index = replaced.findLastIndex((line) => positionOn(line, version) !== null);
    if (index < 0) return null;
    [this.steps] = replaced.splice(index);
    return positionOn(this.steps, version);
  }

  private add(position: number, step: Step, mayBeReverted: boolean): void {
    if (mayBeReverted && position < this.steps.length) this.replaced.push([...this.steps]);
    this.steps.length = position;
    if (this.steps.push(step) > this.limit) this.steps.shift();
    this.hint = this.steps.length;
  }

  private located(action: string): number {
    this.assertIdle(action);
    const { position } = this;
    if (position === null) throw new TrackerError(`cannot ${action}: there are changes that were made outside a step`);
    return position;
  }

  private assertIdle(action: string): void {
    if (this.running !== null) throw new TrackerError(`cannot ${action} while the step '${this.running}' is running`);
  }
}
