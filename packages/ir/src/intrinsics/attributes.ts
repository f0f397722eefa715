// An intrinsic's attributes are `set place=set…`: the name of the function's set, and then one for the
// return value (place 0) or a parameter (from 1). A set is a list of `kind` or `kind:argument…`, and its
// name may be followed by `+kind` for one more.

import {
  type Attribute,
  type FlagAttributeKind,
  MEMORY_LOCATIONS,
  type MemoryEffects,
  MOD_REFS,
} from "../attributes/attribute.js";
import { AttributeList } from "../attributes/attribute-list.js";
import { AttributeSet } from "../attributes/attribute-set.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import type { Intrinsic } from "./lookup.js";
import { ATTRIBUTE_SETS } from "./table.js";

const NOTHING = Object.freeze({ address: "none", provenance: "none" } as const);

/** Sets that do not depend on a type, so that declarations share them. */
const sharedSets = new Map<string, AttributeSet>();

function decodeAttribute(text: string, type: Type): Attribute {
  const [kind, first, second] = text.split(":");
  switch (kind) {
    case "captures":
      return { kind, other: NOTHING, ret: NOTHING };
    case "align":
      return { kind, value: Number(first) };
    case "memory": {
      const effects = MEMORY_LOCATIONS.map((where, index) => [where, MOD_REFS[(Number(first) >> (2 * index)) & 3]]);
      return { kind, effects: Object.freeze(Object.fromEntries(effects)) as MemoryEffects };
    }
    case "range": {
      const [lower, upper] = [first, second].map((bound) => BigInt.asIntN(type.scalarSizeInBits, BigInt(bound)));
      return { kind, type: type.scalarType, lower, upper };
    }
    default:
      return { kind: kind as FlagAttributeKind };
  }
}

function decodeSet(name: string, type: Type): AttributeSet {
  const shared = sharedSets.get(name);
  if (shared !== undefined) return shared;
  const [listed, ...more] = name.split("+");
  const start = ATTRIBUTE_SETS.indexOf(";", ATTRIBUTE_SETS.indexOf(`\n${listed};`)) + 1;
  const words = ATTRIBUTE_SETS.slice(start, ATTRIBUTE_SETS.indexOf("\n", start)).match(/\S+/g) ?? [];
  const set = AttributeSet.of([...words, ...more].map((word) => decodeAttribute(word, type)));
  if (!set.has("range")) sharedSets.set(name, set);
  return set;
}

/** The attributes that LLVM gives a declaration. Its type must match the intrinsic's signature. */
export function intrinsicAttributes(intrinsic: Intrinsic, type: FunctionType): AttributeList {
  const [functionSet, ...places] = intrinsic.attributes.split(" ");
  const sets = type.parts.map(() => AttributeSet.EMPTY);
  for (const [place, set] of places.map((text) => text.split("="))) {
    const index = Number(place);
    if (index < sets.length) sets[index] = decodeSet(set, type.parts[index]);
  }
  return new AttributeList(decodeSet(functionSet, type), sets[0], sets.slice(1));
}
