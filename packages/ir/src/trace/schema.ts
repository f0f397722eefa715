// The shape of a trace file. docs/traces.md describes it.

import { en } from "zod/locales";
import * as z from "zod/mini";
import { DEFAULTS, LIST_FIELDS, NODE_KINDS, type NodeField } from "./model.js";

export const FORMAT = "sandbox-ir-trace";
export const VERSION = 3;
export const IN_ENGLISH = { error: en().localeError };

const id = z.int().check(z.positive());
const ids = z.array(id);
const link = z.nullable(id);
const template = z.array(z.union([z.string(), id]));

export const FIELD_SCHEMAS = {
  name: z.string(),
  opcode: z.string(),
  type: template,
  text: template,
  operands: ids,
  parent: link,
  prev: link,
  next: link,
  first: link,
  last: link,
  args: ids,
  predecessors: ids,
  mentions: ids,
  comdat: z.union([z.tuple([]), z.tuple([z.string(), z.string()])]),
  namedMetadata: template,
} satisfies Record<NodeField, z.ZodMiniType>;

const stored = z.strictObject({ id, kind: z.enum(NODE_KINDS), ...z.partial(z.object(FIELD_SCHEMAS)).shape });
const node = z.pipe(
  stored,
  z.transform(({ id, kind, ...fields }) => ({ id, kind, ...DEFAULTS, ...fields })),
);

const itemPath = z.tuple([id, z.enum(LIST_FIELDS), z.int().check(z.nonnegative())]);

// A new value is checked against its field's schema when the patches are replayed.
const nodePatch = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("add"), path: z.tuple([id]), value: node }),
  z.strictObject({ op: z.literal("remove"), path: z.tuple([id]) }),
  z.strictObject({
    op: z.literal("replace"),
    path: z.tuple([id, z.keyof(z.object(FIELD_SCHEMAS))]),
    value: z.unknown(),
  }),
]);
const itemPatch = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("add"), path: itemPath, value: z.unknown() }),
  z.strictObject({ op: z.literal("remove"), path: itemPath }),
]);

/** The path's length picks the schema. A union's error would not name the place. */
const patch = z.transform((input: { path?: unknown[] } | null, context) => {
  const result = (input?.path?.length === 3 ? itemPatch : nodePatch).safeParse(input, IN_ENGLISH);
  for (const { path, message } of result.error?.issues ?? [])
    context.issues.push({ code: "custom", input, path, message });
  return result.data;
});
const patches = z._default(z.array(patch), []);

const parts = z.optional(z.record(z.string(), z.number()));

const candidate = z
  .strictObject({
    name: z.string(),
    index: z.int().check(z.nonnegative()),
    count: z.int(),
    best: z.boolean(),
    cost: z.optional(z.number()),
    parts,
    refusal: z.optional(z.string()),
  })
  .check(z.refine(({ index, count }) => index < count, "the index must be below the count"));

const step = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("change"),
    change: z.enum(["create", "erase", "move", "set-use", "set-field"]),
    target: id,
    patches,
  }),
  z.strictObject({ kind: z.enum(["save", "accept", "revert", "stash", "apply"]), patches }),
  // Version 1 has no `end`. It is checked once the steps are up to date.
  z.strictObject({
    kind: z.literal("pass"),
    pass: z.string(),
    function: z.optional(id),
    end: z.optional(z.int()),
    patches,
  }),
  z.strictObject({
    kind: z.literal("remark"),
    pass: z.string(),
    verdict: z.enum(["kept", "reverted", "skipped", "note"]),
    message: z.string(),
    function: z.optional(id),
    at: z.optional(id),
    reason: z.optional(z.string()),
    location: z.optional(z.string()),
    transaction: z.optional(z.int()),
    costBefore: z.optional(z.number()),
    costAfter: z.optional(z.number()),
    partsBefore: parts,
    candidate: z.optional(candidate),
    patches,
  }),
]);

export const HEADER = z.object({ format: z.literal(FORMAT), version: z.int().check(z.positive()) });

export const FILE = z.strictObject({
  format: z.literal(FORMAT),
  version: z.int(),
  start: z.strictObject({ root: id, nodes: z.array(node) }),
  steps: z.array(step),
});
