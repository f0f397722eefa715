// What a patch does to one node.

import type { ItemPatch, Patch, SnapshotNode, Template } from "./model.js";

export function isItemPatch(patch: Patch): patch is ItemPatch {
  return patch.path.length === 3;
}

/** The node that a patch adds, if it adds one. */
export function addedNode(patch: Patch): SnapshotNode | null {
  return !isItemPatch(patch) && patch.op === "add" ? patch.value : null;
}

/** What a patch makes of its node. Null is a node that is not there. */
export function patchedNode(old: SnapshotNode | null, patch: Patch): SnapshotNode | null {
  const node = old as SnapshotNode;
  if (isItemPatch(patch)) {
    const [, field, index] = patch.path;
    const list: Template = node[field];
    return { ...node, [field]: patch.op === "add" ? list.toSpliced(index, 0, patch.value) : list.toSpliced(index, 1) };
  }
  return patch.op === "replace" ? { ...node, [patch.path[1]]: patch.value } : addedNode(patch);
}
