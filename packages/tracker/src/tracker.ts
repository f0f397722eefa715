// The log holds (kind, target, previous state) triples.
// A checkpoint is a position in it. Changes are undone last-in, first-out, so each swap meets
// exactly the state that it left, and a state may name its neighbours without ever being remapped.

import { type AnyChangeKind, type ChangeKind, type CheckpointEvent, type Observer, TrackerError } from "./change.js";
import { Log, SLOTS } from "./log.js";
import { Stash } from "./stash.js";
import { assertNotPromise, assertSynchronous } from "./synchronous.js";

/** The handle that a transaction's body receives. */
export interface Transaction {
  /** Undoes the body's edits at once. Whatever it edits afterwards is undone when it returns. */
  revert(): void;
}

const LISTENING = "a listener may read, but not edit, save, accept or revert";

interface Checkpoint {
  top: number;
  version: number;
  /** Closed by the call that opened it, never by `accept` or `revert`. */
  scoped: boolean;
  /** Hidden from `depth` and from observers' checkpoint events. */
  quiet: boolean;
  /** How many checkpoints up to this one are not quiet. */
  depth: number;
}

/** @internal Reads the model while `replay` takes it from a checkpoint back to the present. */
export interface ReplayVisitor {
  start?(): void;
  /** Runs after each change, which gave `state` to `target`. */
  changed?(kind: AnyChangeKind, target: unknown, previous: unknown, state: unknown): void;
}

/** Performs changes to a model and records them, so that they can be taken back exactly. */
export class Tracker {
  private readonly log = new Log();
  /** Reused; the first `open` are live. */
  private readonly checkpoints: Checkpoint[] = [];
  private open = 0;
  private clock = 0;
  private current = 0;
  private period = 0;
  private observers: readonly Observer[] = [];
  /** Whether an observer has to be told, or its error rethrown. */
  private watched = false;
  /** @internal While it is set, every edit is refused with this message. */
  refusal: string | null = null;
  private holds = 0;
  private failure: { error: unknown } | null = null;

  /** The number of open checkpoints. */
  get depth(): number {
    return this.open === 0 ? 0 : this.checkpoints[this.open - 1].depth;
  }

  /** Whether changes are being recorded, which they are while a checkpoint is open. */
  get isTracking(): boolean {
    return this.open > 0;
  }

  /** Whether anything has changed since the innermost checkpoint. */
  get hasChanges(): boolean {
    return this.open > 0 && this.current !== this.checkpoint(undefined).version;
  }

  /** Names the model's state. Every change makes a new version; revert and redo restore old ones. */
  get version(): number {
    return this.current;
  }

  /**
   * @internal Differs after each save, and after anything that undoes or redoes changes. A value that is logged once
   * per epoch is restored by any revert.
   */
  get epoch(): number {
    return this.period;
  }

  /** Whether an observer is running, so that the model may be part-way through an operation. */
  get isNotifying(): boolean {
    return this.refusal === LISTENING;
  }

  /** Makes a change, records it if a checkpoint is open, and tells the observers. */
  perform<Target, State>(kind: ChangeKind<Target, State>, target: Target, state: State): void {
    this.assertWritable();
    this.record(kind, target, kind.swap(target, state));
  }

  /** @internal The rest of `perform`, for a caller that has made the swap itself, where V8 can inline it. */
  record<Target, State>(kind: ChangeKind<Target, State>, target: Target, previous: State): void {
    this.current = ++this.clock;
    if (this.open > 0) this.log.push(kind, target, previous);
    if (this.watched) this.report(kind, target, previous);
  }

  /**
   * Like `perform`, for bookkeeping such as a counter. Revert and redo restore it, but it is no change to the model:
   * it makes no new version, and observers hear of it only when it is undone or redone.
   */
  performAside<Target, State>(kind: ChangeKind<Target, State>, target: Target, state: State): void {
    this.assertWritable();
    const previous = kind.swap(target, state);
    if (this.open > 0) this.log.push(kind, target, previous);
  }

  /** Opens a checkpoint. Checkpoints nest. */
  save(): void {
    this.begin(false, false);
    this.settle();
  }

  /** Closes the innermost checkpoint and keeps its changes. An outer revert still undoes them. */
  accept(): void {
    this.assertClosable("accept");
    this.keep();
    this.settle();
  }

  /** Closes the innermost checkpoint and undoes its changes. */
  revert(): void {
    this.assertClosable("revert");
    this.discard("revert", null);
    this.settle();
  }

  /** Like `revert`, but returns the changes for `apply`. */
  stash(): Stash {
    this.assertClosable("stash");
    const stash = this.shelve();
    this.settle();
    return stash;
  }

  /** Whether the model is in the state in which the stash's checkpoint was saved. */
  canApply(stash: Stash): boolean {
    return stash.owner === this && stash.from === this.current;
  }

  /** Redoes a stash. The objects that it created come back with their identity. */
  apply(stash: Stash): void {
    if (stash?.owner !== this) throw new TrackerError("cannot apply a stash that was not made here");
    if (!this.canApply(stash)) {
      throw new TrackerError("cannot apply the stash: the state is not the one in which its checkpoint was saved");
    }
    this.hold();
    this.notify("before", "apply");
    const { entries } = stash;
    for (let i = 0; i < entries.length; i += SLOTS) {
      this.perform(entries[i] as AnyChangeKind, entries[i + 1], entries[i + 2]);
    }
    this.current = stash.to;
    this.period++;
    this.notify("after", "apply");
    this.release();
  }

  /** Runs `body` under a checkpoint, which is accepted on return and reverted on a throw or by `tx.revert()`. */
  transaction<Result>(body: (tx: Transaction) => Result): Result {
    return this.scoped(body, false, null);
  }

  /** Runs `body` under a checkpoint, which is stashed on return and reverted on a throw. */
  attempt(body: () => unknown): Stash {
    const stashes: Stash[] = [];
    assertSynchronous(body);
    this.scoped(() => body(), false, stashes);
    return stashes[0];
  }

  /**
   * Runs `body` as one operation: if it throws, nothing has changed. Unlike a transaction it does
   * not count as a checkpoint, and an observer's error waits until it is complete.
   */
  atomically<Result>(body: () => Result): Result {
    this.hold();
    let result: Result;
    try {
      result = this.scoped(body, true, null);
    } catch (error) {
      this.holds--;
      throw error;
    }
    this.release();
    return result;
  }

  /** Adds an observer and returns the function that removes it. Its error is rethrown once the operation is complete. */
  observe(observer: Observer): () => void {
    if (!this.observers.includes(observer)) this.observers = [...this.observers, observer];
    this.watched = true;
    return () => {
      this.observers = this.observers.filter((other) => other !== observer);
    };
  }

  /** @internal Like `observe`, for an observer whose state the others may read. */
  observeFirst(observer: Observer): () => void {
    this.observers = [observer, ...this.observers];
    return this.observe(observer);
  }

  /** @internal Starts an operation of several changes that cannot throw. Observers' errors wait for `release`. */
  hold(): void {
    this.assertWritable();
    this.holds++;
  }

  /** @internal */
  release(): void {
    this.holds--;
    this.settle();
  }

  /** @internal */
  assertWritable(): void {
    if (this.refusal !== null) refuse(this.refusal);
  }

  /**
   * @internal Undoes the changes since a checkpoint and redoes them, unseen by observers. The visitor
   * runs as an observer would. `depth` counts from 1 for the outermost; the default is the innermost.
   */
  replay(depth: number | undefined, visitor: ReplayVisitor): void {
    if (this.isNotifying) throw new TrackerError("a listener cannot look back at a checkpoint");
    const log = this.log.slice(this.checkpoint(depth).top);
    const end = log.length;
    const swap = (i: number): void => {
      log[i + 2] = (log[i] as AnyChangeKind).swap(log[i + 1], log[i + 2]);
    };
    let i = end;
    for (; i > 0; i -= SLOTS) swap(i - SLOTS);
    const { refusal } = this;
    this.refusal = LISTENING;
    try {
      visitor.start?.();
      while (i < end) {
        const at = i;
        const state = log[at + 2];
        swap(at);
        i += SLOTS;
        visitor.changed?.(log[at] as AnyChangeKind, log[at + 1], log[at + 2], state);
      }
    } finally {
      for (; i < end; i += SLOTS) swap(i);
      this.refusal = refusal;
      this.period++;
    }
  }

  /** @internal A model may name its common kinds here, since V8 cannot inline a call whose target varies. */
  protected undo(kind: AnyChangeKind, target: unknown, state: unknown): unknown {
    return kind.swap(target, state);
  }

  /** A checkpoint that `depth` counts. After `tx.revert()` there may be only a quiet one. */
  private checkpoint(depth: number | undefined): Checkpoint {
    if (this.open === 0) throw new TrackerError("no checkpoint is open; call save() first");
    const wanted = depth ?? this.depth;
    for (let i = this.open - 1; i >= 0; i--) {
      const checkpoint = this.checkpoints[i];
      if (!checkpoint.quiet && checkpoint.depth === wanted) return checkpoint;
    }
    if (depth === undefined) return this.checkpoints[0];
    throw new TrackerError(`there is no checkpoint ${depth}: ${this.depth} are open`);
  }

  /** With `stashes`, the changes are stashed into it and not accepted. */
  private scoped<Result>(body: (tx: Transaction) => Result, quiet: boolean, stashes: Stash[] | null): Result {
    assertSynchronous(body);
    this.begin(true, quiet);
    const level = this.open;
    let running = true;
    let reverted = false;
    const revert = (): void => {
      this.assertWritable();
      if (!running) throw new TrackerError("cannot revert a transaction that has ended");
      if (this.checkpoints.slice(level, this.open).some((inner) => inner.scoped)) {
        throw new TrackerError("cannot revert a transaction from inside an inner one");
      }
      this.unwind(level);
      this.begin(true, true);
      reverted = true;
    };

    let result: Result;
    // An observer's error from before the body must not surface in one of the body's edits.
    const heldAtStart = this.failure;
    this.failure = null;
    try {
      result = body({ revert });
      assertNotPromise(result);
      if (this.open > level) {
        throw new TrackerError(
          `the transaction's body left ${this.open - level} checkpoint(s) open, so it was reverted`,
        );
      }
    } catch (error) {
      this.unwind(level);
      this.failure = this.holds > 0 ? heldAtStart : null;
      throw error;
    } finally {
      running = false;
    }
    if (reverted) this.unwind(level);
    else if (stashes === null) this.keep();
    else stashes.push(this.shelve());
    this.failure = heldAtStart ?? this.failure;
    this.settle();
    return result;
  }

  private assertClosable(action: string): void {
    this.assertWritable();
    if (this.open === 0) throw new TrackerError(`cannot ${action}: no checkpoint is open; call save() first`);
    if (this.checkpoints[this.open - 1].scoped) {
      throw new TrackerError(`cannot ${action}: the innermost checkpoint belongs to a running transaction`);
    }
  }

  private begin(scoped: boolean, quiet: boolean): void {
    this.assertWritable();
    if (!quiet) this.notify("before", "save");
    const depth = quiet ? this.depth : this.depth + 1;
    if (this.open === this.checkpoints.length) this.checkpoints.push({ top: 0, version: 0, scoped, quiet, depth });
    const checkpoint = this.checkpoints[this.open++];
    checkpoint.top = this.log.length;
    checkpoint.version = this.current;
    checkpoint.scoped = scoped;
    checkpoint.quiet = quiet;
    checkpoint.depth = depth;
    this.period++;
    if (!quiet) this.notify("after", "save");
  }

  private keep(): void {
    const { quiet } = this.checkpoints[this.open - 1];
    if (!quiet) this.notify("before", "accept");
    if (--this.open === 0) this.log.clear();
    if (!quiet) this.notify("after", "accept");
  }

  private shelve(): Stash {
    const { top, version } = this.checkpoints[this.open - 1];
    const stash = new Stash(this, this.log.slice(top), version, this.current);
    this.discard("stash", stash.entries as unknown[]);
    return stash;
  }

  /** Undoes the innermost checkpoint. The states that would redo it are written into `redo`. */
  private discard(event: "revert" | "stash", redo: unknown[] | null): void {
    const { top, version, quiet } = this.checkpoints[this.open - 1];
    if (!quiet) this.notify("before", event);
    const { log } = this;
    for (let i = log.length - top; i > 0; ) {
      const { page } = log;
      const start = log.startOf(top);
      for (let at = log.used - SLOTS; at >= start; at -= SLOTS, i -= SLOTS) {
        const kind = page[at] as AnyChangeKind;
        const target = page[at + 1];
        const undone = this.undo(kind, target, page[at + 2]);
        if (redo !== null) redo[i - 1] = undone;
        if (this.watched) this.notifyChange(kind, target, undone);
      }
      log.cut(start, top);
    }
    this.current = version;
    this.open--;
    this.period++;
    if (!quiet) this.notify("after", event);
  }

  /** Reverts the checkpoint at `level` and every one inside it. */
  private unwind(level: number): void {
    while (this.open >= level) this.discard("revert", null);
  }

  private report(kind: AnyChangeKind, target: unknown, previous: unknown): void {
    this.notifyChange(kind, target, previous);
    this.watched = this.observers.length > 0 || this.failure !== null;
    this.settle();
  }

  private notifyChange(kind: AnyChangeKind, target: unknown, previous: unknown): void {
    this.broadcast((observer) => observer.changed?.(kind, target, previous));
  }

  private notify(moment: "before" | "after", event: CheckpointEvent): void {
    if (this.watched) this.announce(moment, event);
  }

  // Apart from `notify`, which would otherwise allocate this closure's context even when no one watches.
  private announce(moment: "before" | "after", event: CheckpointEvent): void {
    this.broadcast((observer) => observer[moment]?.(event));
  }

  private broadcast(call: (observer: Observer) => void): void {
    const { refusal } = this;
    this.refusal = LISTENING;
    for (const observer of this.observers) {
      try {
        call(observer);
      } catch (error) {
        this.failure ??= { error };
      }
    }
    this.refusal = refusal;
  }

  /** Rethrows the first error of an observer, unless an operation is still under way. */
  private settle(): void {
    if (this.failure !== null && this.holds === 0) this.rethrow(this.failure);
  }

  private rethrow({ error }: { error: unknown }): never {
    this.failure = null;
    throw error;
  }
}

function refuse(message: string): never {
  throw new TrackerError(message);
}
