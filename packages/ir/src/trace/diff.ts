import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { IRError } from "../errors.js";
import { type CheckpointOptions, textAtCheckpoint } from "../history/changes.js";
import { printModule } from "../text/index.js";
import type { Module } from "../values/module.js";

/** The time to find a diff grows with the square of its size. */
const MAX_CHANGED_LINES = 10_000;

export interface DiffOptions extends CheckpointOptions {
  /** The unchanged lines shown around each change. The default is 3. */
  readonly contextLines?: number;
}

/** A unified diff from a module's text at an open checkpoint to its text now, or `""` if they are equal. */
export function diffChanges(module: Module, options: DiffOptions = {}): string {
  const before = textAtCheckpoint(module, options);
  const after = printModule(module);
  if (before === after) return "";
  const diff = createTwoFilesPatch("before", "after", before, after, undefined, undefined, {
    context: options.contextLines ?? 3,
    maxEditLength: MAX_CHANGED_LINES,
    headerOptions: FILE_HEADERS_ONLY,
  });
  if (diff === undefined) {
    throw new IRError(
      `cannot make a diff of more than ${MAX_CHANGED_LINES} changed lines; use listChanges or textAtCheckpoint`,
    );
  }
  return diff;
}
