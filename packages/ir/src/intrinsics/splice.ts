import { functionOf, type Node } from "../core/node.js";
import { calleeOf, globalData } from "../core/payloads.js";
import { elementCount } from "../types/elements.js";

/** The least and the greatest constant offset that a call of a splicing intrinsic may have. */
export function spliceOffsets(call: Node): [low: number, high: number] {
  const { name } = calleeOf(call);
  const range = globalData(functionOf(call) as Node).attributes.fn.get("vscale_range");
  const predicated = name.includes(".vp.");
  const lanes = elementCount(call.type) * (range !== null && (predicated || call.type.isScalable) ? range.min : 1);
  return [predicated ? -lanes : 0, name.includes(".right") ? lanes : lanes - 1];
}
