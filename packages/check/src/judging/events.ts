// What the outside sees of a run, in order.

import { BLANK, type Contents, DATA, POINTER } from "../interpreter/contents.js";
import type { Observation } from "../interpreter/machine.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import type { Shape } from "../interpreter/shape.js";
import type { RuntimeValue } from "../interpreter/values.js";
import type { Effects } from "./callee-effects.js";

/** An object as it was at one moment. */
export interface Image {
  readonly object: MemoryObject;
  readonly contents: Contents;
  /** What it would hold if the run had not written to it. */
  readonly untouched: () => Contents;
}

export interface Event {
  readonly kind: "call" | Observation["kind"];
  /** Such as `call 2`. */
  readonly title: string;
  /** Equal for the same callee, or the same kind of access. */
  readonly key: string;
  /** Such as `calls @f`. */
  readonly text: string;
  /** How the arguments are passed, with the tags of any bundles. */
  readonly convention: string;
  readonly shapes: readonly Shape[];
  readonly args: readonly RuntimeValue[];
  readonly effects: Effects;
  /** What it may read of the memory that the run has written, by label. */
  readonly memory: ReadonlyMap<string, Image>;
  /** The labels of the confined objects that it overwrote. */
  readonly overwritten: Set<string>;
  /** The objects that may be freed by the time it ends, each with its label. */
  readonly mayFree: ReadonlyMap<MemoryObject, string>;
  readonly step: number;
  /** Nothing that it writes outlives the function, so a rewrite may drop it. */
  readonly mayBeDead: boolean;
  /** Why another event, or none, may do the same. */
  readonly unmodelled: string | null;
  readonly printed: number;
  /** How a call ended, if it did not return. A number is the selector of an exception. */
  ending: "exits" | bigint | null;
}

export function imageOf(object: MemoryObject): Image {
  return { object, contents: object.contents.clone(), untouched: object.initialize };
}

/** The bytes in which an object differs from what it would hold unwritten, as text. */
export function changesText({ contents, initialize, isLocal }: MemoryObject): string {
  const before = isLocal ? null : initialize();
  let text = "";
  for (let at = contents.dirtyFrom; at < contents.dirtyTo; at++) {
    const [state, byte] = [contents.states[at], contents.bytes[at]];
    if (state === BLANK) continue;
    before?.settle(at, 1, null);
    if (before?.states[at] === state && before.bytes[at] === byte) continue;
    const isPlain = state === DATA || (state === POINTER && !contents.objectAt(at)?.isLocal);
    text += ` ${at}=${isPlain ? byte : "?"}`;
  }
  return text;
}
