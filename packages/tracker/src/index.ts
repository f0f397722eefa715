export { type Attempt, type BestOfOptions, bestOf, type Choice } from "./best-of.js";
export { type ChangeKind, type CheckpointEvent, type Observer, TrackerError } from "./change.js";
export type { Stash } from "./stash.js";
export { Tracker, type Transaction } from "./tracker.js";
export { UndoHistory, type UndoHistoryOptions } from "./undo-history.js";
