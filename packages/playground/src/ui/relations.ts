import type { Item, View } from "../protocol.js";

export type Relation = "selected" | "operand" | "user";

/** In degrees. Each hue is far from the few before it. */
const [FIRST_HUE, GOLDEN_ANGLE] = [235, 137.5];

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

export const hueOf = ({ group }: NonNullable<Item["bundle"]>): number => FIRST_HUE + group * GOLDEN_ANGLE;

export const laneText = ({ lane }: NonNullable<Item["bundle"]>): string => (lane === null ? "vector" : `lane ${lane}`);
