import type { Item, View } from "../protocol.js";

export type Relation = "selected" | "operand" | "user";

const BUNDLE_COLOURS = 6;

/** How each value stands to the selected one. */
export function relationsOf({ uses, items }: View, selected: number | null): Map<number, Relation> {
  const relations = new Map<number, Relation>();
  if (selected === null || !items.has(selected)) return relations;
  const isGone = items.get(selected)?.presence === "removed";
  for (const { from, to, presence } of uses) {
    if (presence === "removed" && !isGone) continue;
    if (to === selected) relations.set(from, "operand");
    if (from === selected) relations.set(to, "user");
  }
  return relations.set(selected, "selected");
}

export const bundleClass = (item: Item | undefined): string =>
  item?.bundle === undefined ? "" : `bundle bundle-${item.bundle.group % BUNDLE_COLOURS}`;

export const laneText = ({ lane }: NonNullable<Item["bundle"]>): string => (lane === null ? "vector" : `lane ${lane}`);
