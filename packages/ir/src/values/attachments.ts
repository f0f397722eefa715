// The metadata that is attached to instructions and globals.

import { ATTACHMENTS, DEBUG_LOC } from "../core/changes.js";
import { setField } from "../core/edits.js";
import type { Node } from "../core/node.js";
import { type Attachment, checkedLocation, checkedNode, type MDNode } from "../metadata/metadata.js";
import { editable, fail } from "./checks.js";

export function attachmentsOf({ dbg, attachments }: Node): Attachment[] {
  const copies = (attachments ?? []).map(({ kind, node }) => ({ kind, node }));
  return dbg === null ? copies : [{ kind: "dbg", node: dbg }, ...copies];
}

/** Attaches a node after, or in place of, the others of its kind. Null only removes them. */
export function attach(owner: Node, kind: string, node: MDNode | null, replace: boolean): void {
  const { graph, attachments } = editable(owner);
  if (typeof kind !== "string" || kind === "") fail(`expected a kind of metadata, such as "tbaa", but got '${kind}'`);
  if (node !== null) checkedNode(graph.context, node);
  if (kind === "dbg" && (owner.kind === "instruction" || owner.kind === "record")) {
    if (node !== null) checkedLocation(graph.context, node);
    if (node !== owner.dbg) setField(owner, DEBUG_LOC, node);
    return;
  }
  graph.tracker.hold();
  if (node !== null) graph.metadata.registerKind(kind);
  const kept = (attachments ?? []).filter((other) => !replace || other.kind !== kind);
  const next = node === null ? kept : graph.metadata.withAttachment(kept, kind, node);
  const same =
    next.length === (attachments?.length ?? 0) && next.every((entry, i) => entry.node === attachments?.[i].node);
  if (!same) setField(owner, ATTACHMENTS, next.length === 0 ? null : next);
  graph.tracker.release();
}
