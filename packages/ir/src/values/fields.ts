import { type AttributePlace, fitsPlace } from "../attributes/attribute.js";
import { AttributeList } from "../attributes/attribute-list.js";
import { AttributeSet } from "../attributes/attribute-set.js";
import { DATA } from "../core/changes.js";
import { setField } from "../core/edits.js";
import type { Node } from "../core/node.js";
import { editable, fail, ownType } from "./checks.js";

/** Replaces a node's payload with one that differs in some fields, unless it does not differ. */
export function updateData<Data>(node: Node, fields: Partial<Data>): void {
  const data = editable(node).data as Data;
  const changed = (Object.keys(fields) as (keyof Data)[]).some((key) => fields[key] !== data[key]);
  if (changed) setField(node, DATA, { ...data, ...fields });
}

export function checkAttributeSet(node: Node, set: AttributeSet, place: AttributePlace): AttributeSet {
  if (!(set instanceof AttributeSet)) fail(`expected an AttributeSet, but got ${set}`);
  for (const attribute of set) {
    if (!fitsPlace(attribute, place)) fail(`${attribute.kind} is not a ${place} attribute`);
    if ("type" in attribute) ownType(node.graph, attribute.type);
  }
  return set;
}

/** Gives a function or a call its attributes. */
export function setAttributeList(node: Node, attributes: AttributeList, numParams: number): void {
  if (!(attributes instanceof AttributeList)) fail(`expected an AttributeList, but got ${attributes}`);
  if (attributes.params.length > numParams)
    fail(`there is no parameter ${attributes.params.length - 1} to give attributes to`);
  checkAttributeSet(node, attributes.fn, "function");
  checkAttributeSet(node, attributes.ret, "return");
  for (const set of attributes.params) checkAttributeSet(node, set, "parameter");
  const current = (editable(node).data as { attributes: AttributeList }).attributes;
  if (!attributes.equals(current)) updateData(node, { attributes });
}
