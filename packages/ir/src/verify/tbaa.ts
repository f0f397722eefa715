// Access tags for type-based alias analysis. A tag names a base type, an accessed type and an offset,
// and following the offset through the base type's fields must lead to the accessed type.
//
//   type in the usual format    !{name, (field type, offset)*}, where a scalar's one field is its parent
//   type in the sized format    !{parent, size, name, (field type, offset, size)*}

import { bitsOf } from "../core/payloads.js";
import type { MDNode } from "../metadata/metadata.js";
import { lastAtMost } from "../sorted.js";
import type { Type } from "../types/type.js";
import { type Item, intOf, isNode, itemsOf, stringOf, unsignedOf } from "./metadata-queries.js";
import { need, type Reason, type Run } from "./run.js";

interface Fields {
  readonly types: readonly Item[];
  readonly offsets: readonly bigint[];
  readonly offsetType: Type | null;
}

const isRoot = (type: Item): boolean => itemsOf(type).length < 2;

function isScalar(run: Run, start: MDNode): boolean {
  const verdicts = run.table<Item, boolean>(isScalar);
  const chain: Item[] = [];
  let type: Item = start;
  while (!verdicts.has(type)) {
    // False for now, which also ends a cycle.
    verdicts.set(type, false);
    const items = itemsOf(type);
    const shaped =
      (items.length === 2 || (items.length === 3 && unsignedOf(items[2]) === 0n)) && stringOf(items[0]) !== null;
    if (!shaped || !isNode(items[1])) return false;
    chain.push(type);
    if (isRoot(items[1])) verdicts.set(type, true);
    else type = items[1];
  }
  const verdict = verdicts.get(type) as boolean;
  for (const link of chain) verdicts.set(link, verdict);
  return verdict;
}

function fieldsOf(type: MDNode, sized: boolean): Fields | string {
  const items = itemsOf(type);
  const [first, step] = sized ? [3, 3] : [1, 2];
  const malformed = sized
    ? "a type is !{parent, size, name} and then a type, an offset and a size per field"
    : "a struct type is a name and then a type and an offset per field";
  if ((items.length - first) % step !== 0 || (sized ? intOf(items[1]) : stringOf(items[0])) === null) return malformed;
  const types: Item[] = [];
  const offsets: bigint[] = [];
  const offsetType = intOf(items[first + 1])?.type ?? null;
  for (let i = first; i < items.length; i += step) {
    const offset = intOf(items[i + 1]);
    if (!isNode(items[i]) || offset === null || (sized && intOf(items[i + 2]) === null)) return malformed;
    if (offset.type !== offsetType) return "the offsets of a struct type must have one width";
    if (bitsOf(offset) < (offsets.at(-1) ?? 0n)) return "the offsets of a struct type must not decrease";
    types.push(items[i]);
    offsets.push(bitsOf(offset));
  }
  return { types, offsets, offsetType };
}

const usualFields = (type: MDNode): Fields | string => fieldsOf(type, false);
const sizedFields = (type: MDNode): Fields | string => fieldsOf(type, true);

export function accessTagProblem(tag: MDNode, run: Run): Reason {
  const items = itemsOf(tag);
  const [base, access] = items;
  const sized = itemsOf(access).length >= 3 && isNode(itemsOf(access)[0]);
  const length = sized ? 4 : 3;
  const offset = intOf(items[2]);
  const shaped = (items.length === length || items.length === length + 1) && (!sized || intOf(items[3]) !== null);
  if (!shaped || !isNode(base) || !isNode(access) || offset === null) {
    return `an access tag is !{base type, access type, offset${sized ? ", size" : ""}}, and then perhaps whether it is constant`;
  }
  return (
    need(
      items.length === length || (unsignedOf(items[length]) ?? 2n) <= 1n,
      "the last operand of an access tag must be 0 or 1",
    ) ??
    need(
      sized || isScalar(run, access),
      "the access type must be a scalar, !{name, parent}, whose parents lead to a root",
    ) ??
    pathProblem(run, base, access, bitsOf(offset), offset.type, sized)
  );
}

function pathProblem(run: Run, base: MDNode, access: MDNode, start: bigint, offsetType: Type, sized: boolean): Reason {
  const passed = new Set<Item>();
  let offset = start;
  for (let type: Item = base; isNode(type) && !isRoot(type); ) {
    if (passed.has(type)) return "the base type contains itself";
    passed.add(type);
    const items = itemsOf(type);
    const scalar = isScalar(run, type);
    // LLVM accepts a type of two operands that is no scalar.
    if (items.length === 2 && !scalar) return null;
    const fields: Fields | string | null =
      items.length === 2 ? null : run.once(sized ? sizedFields : usualFields, type);
    if (typeof fields === "string") return fields;
    if ((scalar || type === access) && offset !== 0n) return `the offset ends ${offset} bytes into a scalar`;
    if ((fields?.offsetType ?? offsetType) !== offsetType)
      return "the offsets of the tag and of its types must have one width";
    if (type === access) return null;
    if (fields === null || fields.types.length === 0) {
      // The parent comes second in the usual format, and first in the sized one.
      type = items[fields === null ? 1 : 0];
      continue;
    }
    const index = lastAtMost(fields.offsets, offset);
    if (index < 0) return "the offset lies before the first field of a struct type";
    offset -= fields.offsets[index];
    type = fields.types[index];
  }
  return "the access type is not what the base type has at that offset";
}
