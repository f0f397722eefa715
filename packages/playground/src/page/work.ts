// A user's work, in the form that is stored and shared.

import { en } from "zod/locales";
import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import type { Command, Input } from "../protocol.js";

export const VERSION = 1;

export interface Work {
  readonly input: Input;
  /** All that was done to the input, in order. Doing it again rebuilds the IR and its history. */
  readonly commands: readonly Command[];
  readonly script: string;
  readonly pipeline: string;
  /** The `ref` of the function on show. */
  readonly function: string;
  /** The text of a lesson's file, or "". */
  readonly lesson: string;
  /** Null means the end. */
  readonly position: number | null;
}

const LUCK = z.object({ seed: z.int(), times: z.array(z.tuple([z.int(), z.int()])) });

const COMMAND = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("script"),
    code: z.string(),
    label: z.string(),
    function: z.string(),
    luck: z.optional(LUCK),
  }),
  z.object({ kind: z.literal("pipeline"), text: z.string() }),
  z.object({ kind: z.enum(["save", "accept", "revert", "undo", "redo"]) }),
]);

export const WORK = z.object({
  input: z.object({ kind: z.enum(["ir", "trace"]), name: z.string(), text: z.string() }),
  commands: z._default(z.array(COMMAND), []),
  script: z._default(z.string(), ""),
  pipeline: z._default(z.string(), "default"),
  function: z._default(z.string(), ""),
  lesson: z._default(z.string(), ""),
  position: z._default(z.nullable(z.int().check(z.gte(0))), null),
}) satisfies z.ZodMiniType<Work>;

/** Work with what its commands did. A link is too small for that. */
export interface RecordedWork extends Work {
  /** The trace, in parts. */
  readonly journal: readonly string[];
}

export const RECORDED_WORK = z.extend(WORK, {
  journal: z._default(z.array(z.string()), []),
}) satisfies z.ZodMiniType<RecordedWork>;

export const workOn = (input: Input, rest: Partial<Work> = {}): Work => ({ ...WORK.parse({ input }), ...rest });

/** The option that makes a schema put its issues in words. */
export const IN_ENGLISH = { error: en().localeError };

/** Where data first fails a schema, and why. */
export function firstIssue({ issues: [{ path, message }] }: z.core.$ZodError): string {
  return `${toDotPath(path) || "top level"}: ${message}`;
}
