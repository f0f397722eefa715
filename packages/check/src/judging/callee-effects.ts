// What the attributes of a call allow an unknown callee to do.

import { AttributeList, type AttributeSet, type MemoryLocationKind } from "sandbox-ir";
import type { CallSite, Frame } from "../interpreter/code.js";
import type { Foreign } from "../interpreter/machine.js";

export interface Effects {
  readonly readsArgs: readonly boolean[];
  readonly writesArgs: readonly boolean[];
  readonly capturesArgs: readonly boolean[];
  /** Memory that it was not passed. */
  readonly readsAll: boolean;
  readonly writesAll: boolean;
  /** It only computes a result, so it may be dropped, moved and merged. */
  readonly isPure: boolean;
  /** Its attributes may allow it to be reordered with other calls. */
  readonly isRestricted: boolean;
}

export function mayAccess(attributes: AttributeSet, where: MemoryLocationKind, access: "read" | "write"): boolean {
  return attributes.get("memory")?.effects[where].includes(access) ?? true;
}

export function attributesOf({ symbol }: Foreign, site: CallSite): AttributeList[] {
  return [site.attributes, symbol?.callee?.attributes ?? AttributeList.EMPTY];
}

/** A callee is bound by what the functions around it promise, too. */
function callersAllowWrites(frame: Frame | null): boolean {
  for (let at = frame; at !== null; at = at.caller) {
    for (const { fn } of [at.code.attributes, at.site?.attributes ?? AttributeList.EMPTY])
      if (!mayAccess(fn, "argmem", "write") || !mayAccess(fn, "other", "write")) return false;
  }
  return true;
}

export function effectsOf(callee: Foreign, site: CallSite, frame: Frame | null): Effects {
  const lists = attributesOf(callee, site);
  const may = (where: MemoryLocationKind, access: "read" | "write"): boolean =>
    lists.every(({ fn }) => mayAccess(fn, where, access));
  const has = (kind: Parameters<AttributeSet["has"]>[0]): boolean => lists.some(({ fn }) => fn.has(kind));
  const lacking = (...kinds: Parameters<AttributeSet["has"]>[0][]): boolean[] =>
    site.argShapes.map((_, i) => !lists.some((list) => kinds.some((kind) => list.param(i).has(kind))));
  const usualPlaces = ["argmem", "other", "inaccessiblemem"] as const;
  const places = [...usualPlaces, "errnomem", "target_mem0", "target_mem1"] as const;
  const mayWrite = callersAllowWrites(frame);
  const initializesAnArgument = lacking("initializes").includes(false);
  return {
    readsArgs: lacking("readnone", "writeonly", "initializes").map((free) => free && may("argmem", "read")),
    writesArgs: lacking("readnone", "readonly", "byval").map((free) => free && mayWrite && may("argmem", "write")),
    capturesArgs: lacking("captures", "byval"),
    readsAll: may("other", "read") && !initializesAnArgument,
    writesAll: mayWrite && may("other", "write"),
    isPure: has("willreturn") && has("nounwind") && !places.some((where) => may(where, "write")),
    isRestricted: has("speculatable") || !usualPlaces.every((where) => may(where, "read") && may(where, "write")),
  };
}
