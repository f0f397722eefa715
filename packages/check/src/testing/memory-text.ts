// Memory that differs between two runs, in words.

import { BLANK, type Contents, POISON, UNDEF } from "../interpreter/contents.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import { Pointer } from "../interpreter/values.js";

const SHOWN_BYTES = 16;
const WORDS: Readonly<Record<number, string>> = { [BLANK]: "undef", [UNDEF]: "undef", [POISON]: "poison" };

/** What `shown` holds around the byte `at`, in which it differs from `other`. */
export function memoryText(object: MemoryObject, shown: Contents, other: Contents, at: number): string {
  const from = Math.max(at - (Number(object.base + BigInt(at)) % 4), Math.min(shown.dirtyFrom, other.dirtyFrom));
  const size = Math.min(Math.max(shown.dirtyTo, other.dirtyTo) - from, SHOWN_BYTES);
  shown.settle(from, size, null);
  const byte = (i: number): string => WORDS[shown.states[i]] ?? shown.bytes[i].toString(16).padStart(2, "0");
  const bytes = Array.from({ length: size }, (_, i) => byte(from + i)).join(" ");
  return `has the bytes ${bytes} at ${new Pointer(object, object.base + BigInt(from))}`;
}
