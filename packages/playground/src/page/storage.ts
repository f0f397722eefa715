// Keeps work across reloads. Each field has its own key, so a keystroke does not write a large input again.

import { createStore, getMany, promisifyRequest } from "idb-keyval";
import * as z from "zod/mini";
import { firstIssue, IN_ENGLISH, RECORDED_WORK, type RecordedWork, VERSION, WORK, type Work } from "./work.js";

export interface Saved extends RecordedWork {
  /** Commands from a link that wait for the user's consent. */
  readonly pending: Work["commands"];
  /** The work that was open before this. */
  readonly previous: RecordedWork | null;
  /** Stored work that did not fit the schema. It is kept, as JSON, until the user discards it. */
  readonly unreadable: { readonly problem: string; readonly json: string } | null;
}

const SAVED = z.extend(RECORDED_WORK, {
  pending: WORK.shape.commands,
  previous: z.nullable(RECORDED_WORK),
  unreadable: z._default(z.nullable(z.object({ problem: z.string(), json: z.string() })), null),
});
const FIELDS = Object.keys(SAVED.shape).filter((field) => field !== "journal") as (keyof Saved)[];

/** A tab keeps its own work, in a slot. A new tab starts from that of the one that saved last. */
const [TAB, LATEST, COUNTER] = ["tab", "latest", "tabs"].map((name) => `sandbox-ir/${VERSION}/${name}`);
const SLOTS = 16;

const keyOf = (slot: string, field: string): string => `sandbox-ir/${VERSION}/${slot}/${field}`;

/** The keys of a journal's parts, from one of them on. */
const partsOf = (slot: string, from: number): IDBKeyRange =>
  IDBKeyRange.bound([keyOf(slot, "journal"), from], [keyOf(slot, "journal"), Number.POSITIVE_INFINITY]);

function nextSlot(): string {
  const slot = `${(Number(localStorage.getItem(COUNTER)) + 1) % SLOTS}`;
  localStorage.setItem(COUNTER, slot);
  return slot;
}

export class Storage {
  private readonly table = createStore("keyval-store", "keyval");
  /** Marks the slot as this page's. */
  private readonly token = `${Math.random()}`;
  private slot: string | null = null;
  private written: Partial<Saved> = {};

  /** The fields that were stored. If it fails, nothing is ever saved over them. */
  async load(): Promise<Partial<Saved>> {
    const own = sessionStorage.getItem(TAB);
    const from = own ?? localStorage.getItem(LATEST);
    const saved = from === null ? {} : await this.read(from);
    // A duplicate of a tab inherits its session, and must not write over its work.
    const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    this.claim(own !== null && visit.type === "reload" ? own : nextSlot());
    return saved;
  }

  async save(saved: Saved): Promise<void> {
    const isNew = (field: keyof Saved): boolean => saved[field] !== this.written[field];
    if (this.slot === null || !(isNew("journal") || FIELDS.some(isNew))) return;
    if (localStorage.getItem(keyOf(this.slot, "owner")) !== this.token) this.claim(nextSlot());
    const { slot, written } = this;
    const changed = FIELDS.filter(isNew);
    this.written = saved;
    try {
      await this.table("readwrite", (table) => {
        for (const field of changed) table.put(saved[field], keyOf(slot, field));
        table.delete(partsOf(slot, saved.journal.length));
        for (const [index, part] of saved.journal.entries())
          if (part !== written.journal?.[index]) table.put(part, [keyOf(slot, "journal"), index]);
        // Otherwise a reload just after an edit could abort it.
        table.transaction.commit();
        return promisifyRequest(table.transaction);
      });
    } catch (error) {
      // Later fields would not fit the ones that are missing.
      this.slot = null;
      throw error;
    }
    sessionStorage.setItem(TAB, slot);
    localStorage.setItem(LATEST, slot);
  }

  private async read(slot: string): Promise<Partial<Saved>> {
    const keys = FIELDS.map((field) => keyOf(slot, field));
    const [values, journal] = await Promise.all([
      getMany(keys, this.table),
      this.table("readonly", (table) => promisifyRequest(table.getAll(partsOf(slot, 0)))),
    ]);
    if (journal.length === 0 && values.every((value) => value === undefined)) return {};
    const stored = { ...Object.fromEntries(FIELDS.map((field, i) => [field, values[i]])), journal };
    const { data, error } = SAVED.safeParse(stored, IN_ENGLISH);
    return data ?? { unreadable: { problem: firstIssue(error), json: JSON.stringify(stored) } };
  }

  private claim(slot: string): void {
    localStorage.setItem(keyOf(slot, "owner"), this.token);
    this.slot = slot;
    this.written = {};
  }
}
