// An intrinsic's attributes are `set place=set…`: the index of the function's set, and then one for the
// return value (place 0) or a parameter (from 1). A set is a list of `kind` or `kind:argument…`.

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

let setTexts: string[] | undefined;
/** Sets that do not depend on a type, so that declarations share them. */
const sharedSets = new Map<number, AttributeSet>();

function decodeAttribute(text: string, type: Type): Attribute {
  const [kind, first, second] = text.split(":");
  switch (kind) {
    case "captures":
      return { kind, other: NOTHING, ret: NOTHING };
    case "align":
      return { kind, value: +first };
    case "memory": {
      const effects = MEMORY_LOCATIONS.map((where, index) => [where, MOD_REFS[(+first >> (2 * index)) & 3]]);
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

function decodeSet(index: number, type: Type): AttributeSet {
  const shared = sharedSets.get(index);
  if (shared !== undefined) return shared;
  setTexts ??= ATTRIBUTE_SETS.split(";");
  const set = AttributeSet.of((setTexts[index].match(/\S+/g) ?? []).map((text) => decodeAttribute(text, type)));
  if (!set.has("range")) sharedSets.set(index, set);
  return set;
}

/** The attributes that LLVM gives a declaration. Its type must match the intrinsic's signature. */
export function intrinsicAttributes(intrinsic: Intrinsic, type: FunctionType): AttributeList {
  const [functionSet, ...places] = intrinsic.attributes.split(" ");
  const sets = type.parts.map(() => AttributeSet.EMPTY);
  for (const [place, set] of places.map((text) => text.split("=").map(Number))) {
    if (place < sets.length) sets[place] = decodeSet(set, type.parts[place]);
  }
  return new AttributeList(decodeSet(+functionSet, type), sets[0], sets.slice(1));
}
