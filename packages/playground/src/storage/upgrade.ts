// Moves stored work of version 1 onto the shelf. The old copy goes only once the new one is written.

import { createStore, promisifyRequest } from "idb-keyval";
import { freeTitle } from "../page/identity.js";
import { entriesOf } from "./database.js";
import type { Shelf } from "./shelf.js";
import { migrateSlots, V1_PREFIX } from "./slots.js";
import { quietly } from "./tab.js";

/** Other tabs of version 1 are reloaded later, and look up their slot's piece here. */
const MOVED = "sandbox-ir/2/slot/";

async function moveSlots(shelf: Shelf): Promise<void> {
  const use = createStore("keyval-store", "keyval");
  const [first, last] = [V1_PREFIX, `${V1_PREFIX}\uffff`];
  const ranges = [IDBKeyRange.bound(first, last), IDBKeyRange.bound([first], [last])];
  const entries = await use("readonly", (table) => Promise.all(ranges.map((range) => entriesOf(table, range))));
  const { pieces, ids } = migrateSlots(entries.flat(), localStorage.getItem(`${V1_PREFIX}latest`));
  if (pieces.length === 0) return;
  const listed = await shelf.list();
  for (const piece of pieces) {
    if (listed.some(({ id }) => id === piece.summary.id)) continue;
    const summary = { ...piece.summary, title: freeTitle(piece.summary.title, listed) };
    listed.push(summary);
    shelf.put({ ...piece, summary }, null);
  }
  for (const [slot, id] of ids) quietly(() => localStorage.setItem(MOVED + slot, id));
  await shelf.flush();
  if (shelf.fault !== null) return;
  // A page of version 1 that is still open then takes a new slot, and writes all its fields there.
  for (const slot of ids.keys()) localStorage.removeItem(`${V1_PREFIX}${slot}/owner`);
  await use("readwrite", (table) => {
    for (const range of ranges) table.delete(range);
    return promisifyRequest(table.transaction);
  });
}

/** Returns the ids of the pieces that were in this tab's slot and in the latest one. */
export async function upgrade(shelf: Shelf): Promise<{ readonly own: string | null; readonly latest: string | null }> {
  // Blocked storage is reported by the first write, and the next visit tries again.
  await moveSlots(shelf).catch(() => {});
  const idOf = (slot: string | null): string | null => localStorage.getItem(MOVED + slot);
  return {
    own: quietly(() => idOf(sessionStorage.getItem(`${V1_PREFIX}tab`))),
    latest: quietly(() => idOf(localStorage.getItem(`${V1_PREFIX}latest`))),
  };
}
