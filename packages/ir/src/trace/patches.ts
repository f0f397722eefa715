// The patches between two versions of a node. A wide node, such as a phi with a hundred entries, is patched item by
// item, so that a small change to it takes little room.

import { diffArrays } from "diff";
import {
  FIELDS,
  type ItemPatch,
  LIST_FIELDS,
  type ListField,
  type Patch,
  type SnapshotNode,
  sameValue,
  type Template,
} from "./model.js";

/** A node is wide if its `widthOf` is more than this. */
export const WIDE = 400;
const CHARACTERS_PER_ITEM = 16;
/** Past this many differences, the whole list is replaced. */
const MAX_DIFFERENCES = 48;
/** A patch takes about as much room as this many items. */
const ITEMS_PER_PATCH = 10;

/** Roughly the work of capturing a node, in items. A long text without names in it, such as a table's, counts too. */
export function widthOf(node: SnapshotNode): number {
  const last = node.text.at(-1);
  const characters = typeof last === "string" ? last.length : 0;
  return LIST_FIELDS.reduce((sum, field) => sum + node[field].length, characters / CHARACTERS_PER_ITEM);
}

export function fieldPatches(before: SnapshotNode, after: SnapshotNode): Patch[] {
  const { id } = after;
  const lists = widthOf(after) > WIDE ? LIST_FIELDS : [];
  return FIELDS.filter((field) => !sameValue(before[field], after[field])).flatMap((field): Patch[] => {
    const list = lists.find((each) => each === field);
    const items = list && itemPatches(id, list, before[list], after[list]);
    return items ?? [{ op: "replace", path: [id, field], value: after[field] }];
  });
}

/** The patches that lead from one list to the other, or null if replacing it whole is as short. */
function itemPatches(id: number, field: ListField, before: Template, after: Template): ItemPatch[] | null {
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start++;
  let end = 0;
  while (end < shared - start && before[before.length - 1 - end] === after[after.length - 1 - end]) end++;
  const maxEditLength = Math.min(MAX_DIFFERENCES, Math.floor(after.length / ITEMS_PER_PATCH));
  const middleOf = (list: Template): (string | number)[] => list.slice(start, list.length - end);
  const runs = diffArrays(middleOf(before), middleOf(after), { maxEditLength });
  if (runs === undefined) return null;

  const patches: ItemPatch[] = [];
  let index = start;
  for (const { added, removed, value: items } of runs) {
    if (added) for (const value of items) patches.push({ op: "add", path: [id, field, index++], value });
    else if (removed) for (const _ of items) patches.push({ op: "remove", path: [id, field, index] });
    else index += items.length;
  }
  return patches;
}
