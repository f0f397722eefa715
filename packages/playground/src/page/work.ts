// A user's work, in the forms that are shared and stored.

import { en } from "zod/locales";
import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import type { Input } from "../protocol.js";

/** Of links, of stored work and of downloaded work. */
export const VERSION = 2;

const LUCK = z.object({ seed: z.int(), times: z.readonly(z.array(z.readonly(z.tuple([z.int(), z.int()])))) });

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

const INDEX = z.int().check(z.gte(0));

/** Two plans of a decision, by their rows. Null is the code before the decision. */
const COMPARISON = z.object({
  decision: INDEX,
  sides: z.tuple([z.nullable(INDEX), z.nullable(INDEX)]),
  as: z.enum(["ir", "cfg"]),
});
export type Comparison = z.infer<typeof COMPARISON>;

/** What a link holds. Every field that version 2 has added has a default, so this reads version 1 too. */
export const WORK = z.object({
  input: z.object({ kind: z.enum(["ir", "trace"]), name: z.string(), text: z.string() }),
  /** All that was done to the input, in order. Doing it again rebuilds the IR and its history. */
  commands: z._default(z.array(COMMAND), []),
  script: z._default(z.string(), ""),
  pipeline: z._default(z.string(), "default"),
  /** The text of a lesson's file, or "". */
  lesson: z._default(z.string(), ""),
  isLessonClosed: z._default(z.boolean(), false),
  /** The `ref` of the function on show. */
  function: z._default(z.string(), ""),
  /** Null means the end. */
  position: z._default(z.nullable(INDEX), null),
  /** The timeline's chosen row. Null means the innermost at the position. */
  row: z._default(z.nullable(INDEX), null),
  baseline: z._default(z.enum(["transaction", "step", "start"]), "transaction"),
  graph: z._default(z.enum(["def-use", "cfg"]), "def-use"),
  /** The words that the timeline's rows must have, and the function that they must be about. */
  filter: z._default(z.string(), ""),
  only: z._default(z.string(), ""),
  comparison: z._default(z.nullable(COMPARISON), null),
});
export type Work = Readonly<z.infer<typeof WORK>>;

/** What is stored of a piece of work. */
export const CONTENT = z.extend(WORK, {
  /** The trace of what the commands did, in parts. A link is too small for it. */
  journal: z._default(z.array(z.string()), []),
  /** Whether the commands are someone else's, and wait for the user's consent. */
  isWaiting: z._default(z.boolean(), false),
  /** The last answer to the lesson that was graded as correct. */
  accepted: z._default(z.nullable(z.string()), null),
});
export type Content = Readonly<z.infer<typeof CONTENT>>;
export const CONTENT_FIELDS = Object.keys(CONTENT.shape) as (keyof Content)[];

/** What the list of work shows. A damaged field must not hide the piece. */
export const SUMMARY = z.object({
  id: z.string(),
  version: z.catch(z.int(), VERSION),
  /** It changes with each edit, so that a tab can tell that another has written. */
  revision: z.catch(z.string(), ""),
  title: z.catch(z.string(), "Untitled"),
  /** Equal for pieces that began as the same example, file, link or lesson. */
  origin: z.catch(z.string(), ""),
  /** The lesson that it answers. `key` is equal for all editions of one lesson. */
  course: z.catch(z.nullable(z.object({ key: z.string(), title: z.string() })), null),
  isEdited: z.catch(z.boolean(), true),
  isSolved: z.catch(z.boolean(), false),
  /** Of the last edit, or of the last return to a lesson's answer, in milliseconds. */
  time: z.catch(z.number().check(z.refine((time) => !Number.isNaN(new Date(time).getTime()))), 0),
});
export type Summary = Readonly<z.infer<typeof SUMMARY>>;

/** A piece of work. Stored content is checked only when it is opened, so damage loses none of it. */
export interface Piece<Held = Readonly<Record<string, unknown>>> {
  readonly summary: Summary;
  readonly content: Held;
}

export const workOn = (input: Input, rest: Partial<Work> = {}): Work => ({ ...WORK.parse({ input }), ...rest });

/** The option that makes a schema put its issues in words. */
export const IN_ENGLISH = { error: en().localeError };

/** Where data first fails a schema, and why. */
export function firstIssue({ issues: [{ path, message }] }: z.core.$ZodError): string {
  return `${toDotPath(path) || "top level"}: ${message}`;
}

export const newerVersion = (what: string, version: number): Error =>
  new Error(`${what} has version ${version}, and this playground reads up to version ${VERSION}.`);
