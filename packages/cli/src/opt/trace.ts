import type { Module } from "sandbox-ir";
import { recordTrace, serializeTrace, type TraceRecording } from "sandbox-ir/trace";
import { writeOutput } from "../output.js";

export function traceTo(path: string, module: Module): { recording: TraceRecording; finish(): Promise<void> } {
  const recording = recordTrace(module, { forFile: true });
  return { recording, finish: () => writeOutput(path, serializeTrace(recording.stop())) };
}
