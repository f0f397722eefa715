export {
  type Attempt,
  type BestOfOptions,
  type Choice,
  UndoHistory,
  type UndoHistoryOptions,
} from "sandbox-ir/tracker";
