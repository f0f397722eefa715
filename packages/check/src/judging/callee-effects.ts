// What the attributes of a call, and of the functions around it, allow an unknown callee to do.

import {
  type AttributeKind,
  AttributeList,
  type AttributeSet,
  type LLVMVersion,
  type MemoryLocationKind,
} from "sandbox-ir";
import type { CallSite, Code, Frame } from "../interpreter/code.js";
import type { Foreign, Observation } from "../interpreter/machine.js";
import { UNKNOWN_ROUTE } from "../interpreter/values.js";

type Access = "read" | "write";

export interface Effects {
  readonly readsArgs: readonly boolean[];
  readonly writesArgs: readonly boolean[];
  /** What later calls may do through each argument. */
  readonly keepsArgs: readonly (Access | null)[];
  /** Memory that it was not passed. */
  readonly readsAll: boolean;
  readonly writesAll: boolean;
  readonly freesArgs: readonly boolean[];
  /** The arguments that are marked `nofree`. */
  readonly sparesArgs: readonly boolean[];
  readonly freesAll: boolean;
  /** It may hand all shared memory to another thread, which may free it. In LLVM 23, `nofree` rules that out too. */
  readonly releases: boolean;
  /** State that the module cannot reach, such as files. */
  readonly writesHidden: boolean;
  /** It may call back into the module, and so reach its private variables. */
  readonly callsBack: boolean;
  /** It returns, and does nothing but what its accesses show. */
  readonly returns: boolean;
  /** It only computes a result, so it may be dropped, moved and merged. */
  readonly isPure: boolean;
  /** Its attributes may allow it to be reordered with other events. */
  readonly isRestricted: boolean;
}

/** Each argument of the function under test has a bit of its own, above `UNKNOWN_ROUTE`, while the bits last. */
export const routeOf = (argument: number): number => (argument < 29 ? 2 << argument : UNKNOWN_ROUTE);

export function mayAccess(attributes: AttributeSet, where: MemoryLocationKind, access: Access): boolean {
  return attributes.get("memory")?.effects[where].includes(access) ?? true;
}

export function mayAccessArgument({ attributes: { fn }, parameters }: Code, index: number, access: Access): boolean {
  const { attributes } = parameters[index];
  const isForbidden = attributes.has("readnone") || attributes.has(access === "read" ? "writeonly" : "readonly");
  return !isForbidden && mayAccess(fn, "argmem", access);
}

export function attributesOf({ symbol }: Foreign, site: CallSite): AttributeList[] {
  return [site.attributes, symbol?.callee?.attributes ?? AttributeList.EMPTY];
}

/** Whether all the functions and calls under way allow an access to one of some places. */
export function callersAllow(frame: Frame | null, access: Access, ...places: MemoryLocationKind[]): boolean {
  for (let at = frame; at !== null; at = at.caller) {
    for (const { fn } of [at.code.attributes, at.site?.attributes ?? AttributeList.EMPTY])
      if (!places.some((where) => mayAccess(fn, where, access))) return false;
  }
  return true;
}

/** Whether any of the functions and calls under way has an attribute. */
export function callersPromise(frame: Frame | null, kind: AttributeKind): boolean {
  for (let at = frame; at !== null; at = at.caller)
    if (at.code.attributes.fn.has(kind) || at.site?.attributes.fn.has(kind)) return true;
  return false;
}

export function mustReturn(frame: Frame | null): boolean {
  for (let at = frame; at !== null; at = at.caller) if (at.code.willReturn || at.site?.willReturn) return true;
  return false;
}

const USUAL_PLACES = ["argmem", "other", "inaccessiblemem"] as const;
const HIDDEN_PLACES = ["inaccessiblemem", "errnomem", "target_mem0", "target_mem1"] as const;

/** Each call remembers its last callee, since most have only one. */
const lastEffects = new WeakMap<CallSite, { declared: AttributeList; version: LLVMVersion; effects: Effects }>();

export function effectsOf(callee: Foreign, site: CallSite, version: LLVMVersion): Effects {
  const lists = attributesOf(callee, site);
  const last = lastEffects.get(site);
  const isKnown = last?.declared === lists[1] && last.version === version;
  const effects = isKnown ? last.effects : effectsUnder(lists, site, version);
  if (!isKnown) lastEffects.set(site, { declared: lists[1], version, effects });
  // A body in the module can name its private variables, whatever `nocallback` says.
  return effects.callsBack || !callee.symbol?.callee?.isDefined ? effects : { ...effects, callsBack: true };
}

function effectsUnder(lists: readonly AttributeList[], site: CallSite, version: LLVMVersion): Effects {
  const may = (where: MemoryLocationKind, access: Access): boolean =>
    lists.every(({ fn }) => mayAccess(fn, where, access));
  const has = (kind: AttributeKind): boolean => lists.some(({ fn }) => fn.has(kind));
  const lacking = (...kinds: AttributeKind[]): boolean[] =>
    site.argShapes.map((_, i) => !lists.some((list) => kinds.some((kind) => list.param(i).has(kind))));
  const writesHidden = HIDDEN_PLACES.some((where) => may(where, "write"));
  const writes = writesHidden || may("argmem", "write") || may("other", "write");
  const keeps = (isShared: boolean, i: number): Access | null => {
    const captured = lists.map((list) => list.param(i).get("captures")?.other.provenance ?? "provenance");
    if (!writes || !isShared || captured.includes("none")) return null;
    return captured.includes("read_provenance") ? "read" : "write";
  };
  const returns = site.willReturn && site.neverUnwinds;
  const isCopied = lacking("byval").map((lacks) => !lacks);
  return {
    readsArgs: lacking("readnone", "writeonly", "initializes").map(
      (free, i) => isCopied[i] || (free && may("argmem", "read")),
    ),
    writesArgs: lacking("readnone", "readonly", "byval").map((free) => free && may("argmem", "write")),
    keepsArgs: lacking("byval").map(keeps),
    readsAll: may("other", "read") && !lacking("initializes").includes(false),
    writesAll: may("other", "write"),
    freesArgs: lacking("readnone", "readonly", "byval", "nofree").map(
      (free) => free && may("argmem", "write") && !has("nofree"),
    ),
    sparesArgs: lacking("nofree").map((lacks) => !lacks),
    // An allocator may have kept a pointer in its own state.
    freesAll: (may("other", "write") || may("inaccessiblemem", "write")) && !has("nofree"),
    releases: may("other", "write") && !has("nosync") && !(version === 23 && has("nofree")),
    writesHidden,
    callsBack: !has("nocallback"),
    returns,
    isPure: returns && !writes && !has("convergent"),
    isRestricted: has("speculatable") || !USUAL_PLACES.every((where) => may(where, "read") && may(where, "write")),
  };
}

/** Other threads may read at a release, and may have written by an acquire. Volatile accesses never pass each other. */
export function observationEffects({ kind, args, ordering = "unordered" }: Observation): Effects {
  const isBoth = ordering === "acq_rel" || ordering === "seq_cst";
  return {
    readsArgs: args.map(() => false),
    writesArgs: args.map(() => false),
    keepsArgs: args.map(() => null),
    readsAll: isBoth || ordering === "release",
    writesAll: isBoth || ordering === "acquire",
    freesArgs: args.map(() => false),
    sparesArgs: args.map(() => false),
    freesAll: false,
    releases: isBoth || ordering === "release",
    writesHidden: true,
    callsBack: true,
    returns: true,
    isPure: false,
    isRestricted: kind !== "volatile access",
  };
}
