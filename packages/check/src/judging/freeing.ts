// An unknown callee may free what it may write, and another thread may free what a release hands over. No run does
// so. Instead, the target may not need an object after such an event unless the source needs it after that event too.

import type { AttributeSet, LLVMVersion } from "sandbox-ir";
import type { MemoryObject } from "../interpreter/memory-object.js";
import type { Event } from "./events.js";
import type { Run } from "./run.js";

const LASTING = ["byval", "byref", "sret", "inalloca", "preallocated"] as const;

/** Whether a parameter's attributes promise that its object is not freed before the function ends. */
export function outlivesCall(attributes: AttributeSet, version: LLVMVersion): boolean {
  if (LASTING.some((kind) => attributes.has(kind))) return true;
  // In LLVM 23, `dereferenceable` holds only on entry, and `nofree` says nothing of aliases.
  if (version === 23) return attributes.has("nofree") && attributes.has("noalias");
  return attributes.has("nofree") || attributes.has("dereferenceable") || attributes.has("dereferenceable_or_null");
}

export const canBeFreed = ({ kind, alive, writable }: MemoryObject): boolean =>
  alive && writable && (kind === "buffer" || kind === "heap");

/** An event that may free an object which only the target needs afterwards. The runs must have the same events. */
export function useAfterFree(source: Run, target: Run): { event: Event; object: MemoryObject } | null {
  for (const [i, event] of source.world.events.entries()) {
    const { step, mayFree } = target.world.events[i];
    for (const [object, label] of event.mayFree) {
      if (object.isPinned || object.neededAt > event.step) continue;
      const theirs = object.isLocal
        ? [...mayFree].find(([, other]) => other === label)?.[0]
        : target.world.objects.get(object.key);
      if (theirs !== undefined && theirs.neededAt > step) return { event, object };
    }
  }
  return null;
}
