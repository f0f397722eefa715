// Keeps work across reloads. Each field has its own key, so a keystroke does not write a large input again.

import { getMany, setMany } from "idb-keyval";
import * as z from "zod/mini";
import { VERSION, WORK, type Work } from "./work.js";

export interface Saved extends Work {
  /** The text that the commands gave, which a replay must give again. Null if it is not known. */
  readonly result: string | null;
  /** Commands from a link that wait for the user's consent. */
  readonly pending: Work["commands"];
  /** The work that was open before this. */
  readonly previous: Work | null;
}

const SAVED = z.extend(WORK, {
  result: z.nullable(z.string()),
  pending: WORK.shape.commands,
  previous: z.nullable(WORK),
});
const FIELDS = Object.keys(SAVED.shape) as (keyof Saved)[];

/** A tab keeps its own work. A new tab starts from that of the one that saved last. */
const [TAB, LATEST] = ["tab", "latest"].map((name) => `sandbox-ir/${VERSION}/${name}`);
const SLOTS = 16;

function takeSlot(): { readonly from: string | null; readonly to: string } {
  const own = sessionStorage.getItem(TAB);
  if (own !== null) return { from: own, to: own };
  const counter = `${TAB}s`;
  const to = `${(Number(localStorage.getItem(counter)) + 1) % SLOTS}`;
  localStorage.setItem(counter, to);
  return { from: localStorage.getItem(LATEST), to };
}

const keyOf = (slot: string, field: string): string => `sandbox-ir/${VERSION}/${slot}/${field}`;

export class Storage {
  private slot: string | null = null;
  private written: Partial<Saved> = {};

  async load(): Promise<Saved | null> {
    const { from, to } = takeSlot();
    this.slot = to;
    if (from === null) return null;
    const values = await getMany(FIELDS.map((field) => keyOf(from, field)));
    return SAVED.safeParse(Object.fromEntries(FIELDS.map((field, i) => [field, values[i]]))).data ?? null;
  }

  async save(saved: Saved): Promise<void> {
    const { slot, written } = this;
    const changed = FIELDS.filter((field) => saved[field] !== written[field]);
    if (slot === null || changed.length === 0) return;
    this.written = saved;
    await setMany(changed.map((field) => [keyOf(slot, field), saved[field]]));
    sessionStorage.setItem(TAB, slot);
    localStorage.setItem(LATEST, slot);
  }
}
