import type { AttributeList } from "../attributes/attribute-list.js";
import { newGlobal } from "../core/build.js";
import { ATTACHMENTS } from "../core/changes.js";
import { create, setField } from "../core/edits.js";
import { handleOf } from "../core/node.js";
import { globalData } from "../core/payloads.js";
import type { FunctionType } from "../types/derived-types.js";
import type { IRFunction } from "../values/function.js";

/**
 * Makes an unnamed function like another but for its type, just before it in the module, and moves the blocks and the
 * metadata there. The caller moves the uses of the arguments, and then calls `replaceGlobal`.
 */
export function moveToNewType(fn: IRFunction, valueType: FunctionType, attributes: AttributeList): IRFunction {
  const { node } = fn;
  const made = newGlobal(node.graph, "function", fn.addressSpace, { ...globalData(node), valueType, attributes });
  return node.graph.tracker.atomically(() => {
    create(made, node);
    setField(made, ATTACHMENTS, node.attachments);
    const heir = handleOf<IRFunction>(made);
    heir.setPersonality(fn.personality);
    heir.setPrefixData(fn.prefixData);
    heir.setPrologueData(fn.prologueData);
    for (const block of fn.blocks) {
      block.removeFromParent();
      block.insertInto(heir);
    }
    return heir;
  });
}
