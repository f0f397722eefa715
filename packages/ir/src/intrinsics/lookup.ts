// Each target has a file in rows/ with a line for each intrinsic: `name;signature/attributes`. The build shortens
// the lines: a name `6,cos` starts with 6 characters of the name above, and a number after the `;` repeats the
// signature and attributes that were spelled out in that place, counting from 0.
// A target is decoded when it is first needed. Its text sits in a function, so that V8 does not load it before then.

import { hasNewSuffix } from "./revisions.js";
import { TARGETS } from "./table.js";

/** One of LLVM's intrinsics, with all its overloads. */
export interface Intrinsic {
  /** Without type suffixes, as in `llvm.memcpy`. */
  readonly name: string;
  /** Such as `x86`; null if every target has it. */
  readonly target: string | null;
  /** Whether its full name ends in type suffixes. */
  readonly isOverloaded: boolean;
  /** In the notation of signature.ts. */
  readonly signature: string;
  /** In the notation of attributes.ts. */
  readonly attributes: string;
}

/** Maps each name to its intrinsic, and each dotted prefix that is no name itself to null. */
type Index = ReadonlyMap<string, Intrinsic | null>;

const indexes = new Map<string, Index>();
/** Passes ask about every call again and again. */
const byFullName = new Map<string, Intrinsic | null>();
const MAX_REMEMBERED = 4096;

function indexOf(target: string): Index {
  const cached = indexes.get(target);
  if (cached !== undefined) return cached;
  const index = new Map<string, Intrinsic | null>([["llvm", null]]);
  const shapes: Shape[] = [];
  let name = "";
  for (const row of TARGETS[target]().trim().split("\n")) {
    const [spelling, shape] = row.split(";");
    const [shared, rest] = spelling.split(",");
    name = rest === undefined ? spelling : name.slice(0, Number(shared)) + rest;
    const isSpelledOut = shape.includes("/");
    if (isSpelledOut) shapes.push(shapeOf(shape));
    const { isOverloaded, signature, attributes } = shapes[isSpelledOut ? shapes.length - 1 : Number(shape)];
    index.set(name, { name, target: target === "generic" ? null : target, isOverloaded, signature, attributes });
    for (let prefix = parentOf(name); !index.has(prefix); prefix = parentOf(prefix)) index.set(prefix, null);
  }
  indexes.set(target, index);
  return index;
}

type Shape = Omit<Intrinsic, "name" | "target">;

function shapeOf(written: string): Shape {
  const [signature, attributes] = written.split("/");
  return { isOverloaded: /\b(any|int|fp|vec|ptrs?)\d\b/.test(signature), signature, attributes };
}

const parentOf = (name: string): string => name.slice(0, name.lastIndexOf("."));

/** The target that an `llvm.*` name belongs to, whether or not it has such an intrinsic. */
export function targetOf(name: string): string | null {
  const [, target] = name.split(".", 2);
  return target !== "generic" && Object.hasOwn(TARGETS, target) ? target : null;
}

/** The intrinsic that a function's name stands for. Its suffixes are not checked, and may be missing. */
export function lookupIntrinsic(name: string): Intrinsic | null {
  if (!name.startsWith("llvm.")) return null;
  let intrinsic = byFullName.get(name);
  if (intrinsic === undefined) {
    intrinsic = search(name);
    if (byFullName.size === MAX_REMEMBERED) byFullName.clear();
    byFullName.set(name, intrinsic);
  }
  return intrinsic;
}

function search(name: string): Intrinsic | null {
  const index = indexOf(targetOf(name) ?? "generic");
  const exact = index.get(name);
  if (exact !== undefined) return exact;
  let longest: Intrinsic | null = null;
  for (let end = name.indexOf(".", 5); end >= 0; end = name.indexOf(".", end + 1)) {
    const found = index.get(name.slice(0, end));
    if (found === undefined) break;
    longest = found;
  }
  return longest?.isOverloaded || hasNewSuffix(name) ? longest : null;
}

/** The intrinsics of one target, or those that every target has. */
export function listIntrinsics(target = "generic"): Intrinsic[] {
  return [...indexOf(target).values()].filter((intrinsic) => intrinsic !== null);
}
