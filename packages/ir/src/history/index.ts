export {
  type Attempt,
  type BestOfOptions,
  type Choice,
  UndoHistory,
  type UndoHistoryOptions,
} from "sandbox-ir/tracker";
export { type ChangeRecord, type CheckpointOptions, listChanges, textAtCheckpoint } from "./changes.js";
export { checkReverts, RevertError } from "./check-reverts.js";
