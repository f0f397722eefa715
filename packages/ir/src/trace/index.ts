// `sandbox-ir/trace`. It is an entry point of its own because it loads immer, zod and diff.

export { type DiffOptions, diffChanges } from "./diff.js";
export { TraceError } from "./error.js";
export { parseTrace, serializeTrace } from "./file.js";
export {
  getChildren,
  getNode,
  type Patch,
  type Snapshot,
  type SnapshotNode,
  type Template,
} from "./model.js";
export { type RecordOptions, type RemarkInput, recordTrace, type TraceRecording } from "./record-trace.js";
export { printSnapshot, type Rendering, renderSnapshot } from "./render.js";
export type { Span } from "./sheet.js";
export { snapshot, stopSnapshots } from "./snapshot.js";
export type { Step, TraceCandidate, TraceRemark } from "./steps.js";
export type { Trace } from "./trace.js";
