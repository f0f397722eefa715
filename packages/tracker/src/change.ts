/**
 * One kind of change. `swap` gives `target` a state and returns the state that it had, so the same
 * function does, undoes and redoes the change. It must not throw, and states must not be mutated.
 */
export interface ChangeKind<Target, State> {
  swap(target: Target, state: State): State;
}

export type AnyChangeKind = ChangeKind<unknown, unknown>;

/** What happens to a checkpoint. `apply` is the redoing of a stash. */
export type CheckpointEvent = "save" | "accept" | "revert" | "stash" | "apply";

/** Watches a tracker. An observer may read the model, but not edit, save or revert. */
export interface Observer {
  /** Runs after every change, during revert and redo too. */
  changed?(kind: AnyChangeKind, target: unknown, previous: unknown): void;
  /** Runs before the event has had any effect. */
  before?(event: CheckpointEvent): void;
  /** Runs once the event is complete. */
  after?(event: CheckpointEvent): void;
}

/** Thrown when a tracker is misused. The call has changed nothing. */
export class TrackerError extends Error {
  override readonly name = "TrackerError";

  constructor(message = "", options?: ErrorOptions) {
    // It may quote a label or a value, which must not steer a terminal.
    super(message.replace(/\p{Cc}/gu, " "), options);
  }
}
