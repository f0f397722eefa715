// How large the parts of a trace are, without writing them out.

import { addedNode } from "./apply.js";
import { TraceError } from "./error.js";
import { FIELDS, type NodeField, type Patch, type SnapshotNode } from "./model.js";

export const MAX_MEGABYTES = 256;
export const MAX_LENGTH = MAX_MEGABYTES * 2 ** 20;

export function refuseLength(): never {
  throw new TraceError(
    `the trace would be over the limit of ${MAX_MEGABYTES} MB; record fewer passes or a smaller module`,
  );
}

function valueLength(value: SnapshotNode[NodeField]): number {
  if (value === null || value === 0) return 0;
  if (typeof value === "number") return Math.floor(Math.log10(value)) + 1;
  if (typeof value === "string") return value === "" ? 0 : value.length + 2;
  let length = value.length;
  for (const item of value) length += valueLength(item);
  return length;
}

// Each of these lengths is a little less than that of the JSON.

function nodeLength(node: SnapshotNode): number {
  let length = '{"id":1,"kind":""}'.length + node.kind.length;
  for (const field of FIELDS) {
    const stated = valueLength(node[field]);
    if (stated > 0) length += field.length + stated + 4;
  }
  return length;
}

export function patchLength(patch: Patch): number {
  const added = addedNode(patch);
  if (added !== null) return nodeLength(added);
  const value = patch.op === "remove" ? null : (patch.value as SnapshotNode[NodeField]);
  return '{"op":"add","path":}'.length + valueLength(patch.path) + valueLength(value);
}
