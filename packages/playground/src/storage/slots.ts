// Turns version 1 of stored work into pieces. It had 16 slots, each with a tab's work and its "previous work".

import { fingerprint, lessonIdentity, newSummary } from "../page/identity.js";
import { builtInLesson, STARTS } from "../page/library.js";
import { CONTENT, type Piece } from "../page/work.js";
import { quietly } from "./tab.js";

export const V1_PREFIX = "sandbox-ir/1/";

type Fields = Record<string, unknown>;

/** A field's key is `sandbox-ir/1/SLOT/FIELD`. A part of a journal has that and its index, and they come in order. */
function slotsOf(entries: readonly (readonly [unknown, unknown])[]): Map<string, Fields> {
  const slots = new Map<string, Fields>();
  for (const [key, value] of entries) {
    const [slot, field] = `${Array.isArray(key) ? key[0] : key}`.slice(V1_PREFIX.length).split("/");
    const fields = slots.get(slot) ?? {};
    slots.set(slot, fields);
    if (Array.isArray(key)) {
      fields[field] ??= [];
      (fields[field] as unknown[]).push(value);
    } else fields[field] = value;
  }
  return slots;
}

/** The contents of one slot, with the tab's own first. */
function contentsOf({ previous, pending, result, unreadable, digest, ...work }: Fields): Fields[] {
  const contents = [work];
  if (Array.isArray(pending) && pending.length > 0) {
    // A link's steps, which waited beside the reader's own.
    const link = { ...work, commands: pending, journal: [], isWaiting: true };
    if (Array.isArray(work.commands) && work.commands.length > 0) contents.push(link);
    else contents[0] = link;
  }
  if (previous) contents.push(...contentsOf(previous as Fields));
  // The text that the commands gave, in work that was stored without a journal.
  if (typeof result === "string") contents.push({ input: { kind: "ir", name: "result.ll", text: result } });
  const damaged = quietly(() => JSON.parse((unreadable as { json: string }).json));
  return damaged ? [...contents, ...contentsOf(damaged)] : contents;
}

function pieceOf(fields: Fields, time: number): Piece {
  const { data: stored } = CONTENT.safeParse(fields);
  const data = stored?.lesson ? { ...stored, lesson: builtInLesson(stored.lesson) ?? stored.lesson } : stored;
  const identity = quietly(() => (data?.lesson ? lessonIdentity(data.lesson) : null));
  const isUntouched =
    data?.commands.length === 0 &&
    STARTS.some(({ input, script, pipeline }) =>
      [input.text, script, pipeline].every((text, i) => text === [data.input.text, data.script, data.pipeline][i]),
    );
  const title = data === undefined ? "Damaged work" : data.input.name;
  const summary = newSummary({ title, ...identity, isEdited: !isUntouched, time });
  // Equal slots become one piece, and so does one that is migrated twice.
  return { summary: { ...summary, id: `v1-${fingerprint(stored ?? fields)}` }, content: data ?? fields };
}

/** The pieces, and the id of each slot's own. `latest` is the slot that was saved last. */
export function migrateSlots(
  entries: readonly (readonly [unknown, unknown])[],
  latest: string | null,
): { readonly pieces: Piece[]; readonly ids: Map<string, string> } {
  const pieces = new Map<string, Piece>();
  const ids = new Map<string, string>();
  // Slots were taken in turn and have no times, so their order stands in.
  const age = (slot: string): number => (Number(latest) - Number(slot) + 16) % 16 || 0;
  const now = Date.now();
  for (const [slot, fields] of [...slotsOf(entries)].sort(([a], [b]) => age(a) - age(b))) {
    for (const content of contentsOf(fields)) {
      const piece = pieceOf(content, now - 1 - pieces.size);
      const { id } = piece.summary;
      if (!pieces.has(id)) pieces.set(id, piece);
      if (!ids.has(slot)) ids.set(slot, id);
    }
  }
  return { pieces: [...pieces.values()], ids };
}
