// Which memory the outside can get to. Slots, heap blocks and `noalias` buffers are confined: only a pointer leads to
// them. Two runs that do the same find them in the same order, so that order gives local objects their labels.

import { POINTER } from "../interpreter/contents.js";
import type { MemoryObject } from "../interpreter/memory-object.js";

/** Objects, each with a label that its counterpart in another run has too. */
export type Labels = Map<MemoryObject, string>;

/** The objects that an object holds pointers to, by offset. */
function pointees({ loaded }: MemoryObject): Set<MemoryObject> {
  const held = [...(loaded?.provenance ?? [])].filter(([at]) => loaded?.states[at] === POINTER);
  return new Set(held.sort(([a], [b]) => a - b).flatMap(([, object]) => object ?? []));
}

export class Reach {
  /** The confined objects that a callee may have kept a pointer to. */
  readonly escaped = new Map<MemoryObject, { readonly label: string; readonly isWritable: boolean }>();

  constructor(private readonly isConfined: (object: MemoryObject) => boolean) {}

  /** A label for an object, which is `name` if it is local. */
  static label(object: MemoryObject, name: string): string {
    return object.isLocal ? name : object.key;
  }

  /** `roots`, the escaped objects, and the confined ones that pointers in these lead to. `moment` names the event. */
  from(roots: Labels, moment: string): { all: Labels; found: Labels } {
    const all = new Map(roots);
    const found: Labels = new Map();
    const follow = (): void => {
      for (const object of all.keys()) {
        for (const next of pointees(object)) {
          if (!next.alive || !this.isConfined(next) || all.has(next)) continue;
          all.set(next, Reach.label(next, `object ${found.size + 1} behind a pointer at ${moment}`));
          found.set(next, all.get(next) as string);
        }
      }
    };
    follow();
    const { size } = all;
    for (const [object, { label }] of this.escaped) {
      if (!object.alive) this.escaped.delete(object);
      else if (!all.has(object)) all.set(object, label);
    }
    if (all.size > size) follow();
    return { all, found };
  }

  escape(object: MemoryObject, label: string, isWritable: boolean): void {
    if (!this.isConfined(object)) return;
    this.escaped.set(object, { label, isWritable: isWritable || this.escaped.get(object)?.isWritable === true });
  }
}
