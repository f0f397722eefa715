// Pieces of work in IndexedDB. Each field has its own key, so a keystroke does not write a large input again.

import { createStore, promisifyRequest } from "idb-keyval";
import { type Piece, SUMMARY, type Summary } from "../page/work.js";
import type { Disk } from "./shelf.js";

/** All the array keys that start with these parts. An array sorts after every string and number. */
const under = (...parts: string[]): IDBKeyRange => IDBKeyRange.bound(parts, [...parts, []]);

const summaryAt = (id: string, stored: unknown): Summary => SUMMARY.parse({ ...(stored as object), id });

/** The keys and values in a range. */
export async function entriesOf(table: IDBObjectStore, range: IDBKeyRange): Promise<[IDBValidKey, unknown][]> {
  const [keys, values] = await Promise.all([
    promisifyRequest(table.getAllKeys(range)),
    promisifyRequest(table.getAll(range)),
  ]);
  return keys.map((key, index) => [key, values[index]]);
}

function putChanges(table: IDBObjectStore, { summary, content }: Piece, base: Piece["content"]): void {
  const { id } = summary;
  table.put(summary, ["summary", id]);
  for (const [field, value] of Object.entries(content)) {
    if (value === base[field]) continue;
    if (field !== "journal" || !Array.isArray(value)) {
      table.put(value, ["field", id, field]);
      continue;
    }
    table.delete(IDBKeyRange.bound(["journal", id, value.length], ["journal", id, []]));
    for (const [index, part] of value.entries())
      if (part !== (base.journal as unknown[] | undefined)?.[index]) table.put(part, ["journal", id, index]);
  }
}

export class Database implements Disk {
  private readonly use = createStore("sandbox-ir", "work");

  async list(): Promise<Summary[]> {
    const entries = await this.use("readonly", (table) => entriesOf(table, under("summary")));
    return entries.map(([key, value]) => summaryAt((key as string[])[1], value));
  }

  async read(id: string): Promise<Piece | null> {
    const [[summary], fields, parts] = await this.use("readonly", (table) =>
      Promise.all(["summary", "field", "journal"].map((kind) => entriesOf(table, under(kind, id)))),
    );
    if (summary === undefined) return null;
    const content = Object.fromEntries(fields.map(([key, value]) => [(key as string[])[2], value]));
    return { summary: summaryAt(id, summary[1]), content: { journal: parts.map(([, part]) => part), ...content } };
  }

  write(piece: Piece, from: string | null, base: Piece["content"]): Promise<boolean> {
    const { id } = piece.summary;
    return this.use("readwrite", async (table) => {
      const { transaction } = table;
      const stored = await promisifyRequest(table.get(["summary", id]));
      if ((stored === undefined ? null : summaryAt(id, stored).revision) !== from) return false;
      try {
        putChanges(table, piece, base);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      // Otherwise a reload just after an edit could abort it.
      transaction.commit();
      await promisifyRequest(transaction);
      return true;
    });
  }

  remove(id: string): Promise<void> {
    return this.use("readwrite", (table) => {
      for (const kind of ["summary", "field", "journal"]) table.delete(under(kind, id));
      return promisifyRequest(table.transaction);
    });
  }
}
