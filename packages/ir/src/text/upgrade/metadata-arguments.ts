import { relink } from "../../core/build.js";
import { type Node, usesOf } from "../../core/node.js";
import { signatureOf } from "../../core/payloads.js";
import { MDNode, ValueAsMetadata } from "../../metadata/metadata.js";

/** As an argument, `!{i32 1}` is an old way to write `i32 1`, and `!{null}` to write `!{}`. */
export function unwrapMetadataArguments(fn: Node): void {
  if (!signatureOf(fn).params.some(({ kind }) => kind === "metadata")) return;
  const { metadata } = fn.graph;
  for (const { user } of usesOf(fn)) {
    for (const edge of user.operands) {
      const { data } = edge.value;
      if (!(data instanceof MDNode) || data.form !== "tuple" || data.values.length !== 1) continue;
      const [only] = data.values;
      if (only === null) relink(edge, metadata.asValue(metadata.node("tuple", null, [], false)));
      else if (only instanceof ValueAsMetadata) relink(edge, metadata.asValue(only));
    }
  }
}
