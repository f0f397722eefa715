export { type ChangeKind, type CheckpointEvent, type Observer, TrackerError } from "./change.js";
export type { Stash } from "./stash.js";
export { Tracker, type Transaction } from "./tracker.js";
