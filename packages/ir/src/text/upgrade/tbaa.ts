import type { Node } from "../../core/node.js";
import { MDNode } from "../../metadata/metadata.js";

/** An old `!tbaa` tag is a scalar type node. Today's is `!{base type, access type, offset, constant?}`. */
export function upgradeAccessTag(instruction: Node): void {
  const { attachments, graph } = instruction;
  // Attachments are sorted by kind, and this kind comes first.
  if (attachments === null || attachments[0]?.kind !== "tbaa") return;
  const tag = attachments[0].node;
  const { form, values } = tag;
  if (form !== "tuple" || values.length === 0 || (values[0] instanceof MDNode && values.length >= 3)) return;
  const { metadata, constants, context } = graph;
  const constness = values.length === 3 ? values.slice(2) : [];
  const type = values.length === 3 ? metadata.node("tuple", null, values.slice(0, 2), false) : tag;
  const offset = metadata.value(constants.int(context.i64, 0));
  const node = metadata.node("tuple", null, [type, type, offset, ...constness], false);
  if (node.pos < 0) node.pos = tag.pos;
  instruction.attachments = attachments.with(0, { kind: "tbaa", node });
}
