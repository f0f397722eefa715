// How LLVM 23's intrinsics differ from the generated table, which is LLVM 22's. Only those that every target has are
// listed. For the rest, a module of LLVM 23 keeps the declarations that it came with.

import type { LLVMVersion } from "../versions/version.js";
import type { Intrinsic } from "./lookup.js";

const ADDED = new RegExp(
  `^llvm\\.(${`cond.loop convert.from.arbitrary.fp convert.to.arbitrary.fp coro.dead looptrap masked.[su]div masked.[su]rem
  pdep pext ptrauth.auth.with.pc.and.resign ptrauth.resign.load.relative structured.alloca structured.gep
  write_volatile_register`
    .replaceAll(".", "\\.")
    .replace(/\s+/g, "|")})(\\.|$)`,
);

/** Overloaded on an address that in LLVM 22 is a pointer of address space 0. */
const SIGNATURES: Readonly<Record<string, string>> = {
  "llvm.clear_cache": "void ptr0 T0",
  "llvm.loop.dependence.raw.mask": "vec0 int1 T1 T1",
  "llvm.loop.dependence.war.mask": "vec0 int1 T1 T1",
  "llvm.masked.compressstore": "void vec0 ptr1 like0 i1",
  "llvm.masked.expandload": "vec0 ptr1 like0 i1 T0",
  "llvm.returnaddress": "ptr0 i32",
};

/** Attributes that are added to the function's (place -1) or to a parameter's (from 1). */
const ATTRIBUTES: readonly (readonly [name: RegExp, added: Readonly<Record<number, string>>])[] = [
  [/^llvm\.mem(cpy|move|set)(\.inline)?$/, { [-1]: "nosync" }],
  [/^llvm\.vector\.reduce\.(add|and|mul|or|xor|[su]max|[su]min)$/, { [-1]: "nocreateundeforpoison" }],
  [/^llvm\.prefetch$/, { 2: "range:0:2", 3: "range:0:4", 4: "range:0:2" }],
];

/** Their offset may be any value. In LLVM 22 it is an `immarg`, which must lie within the vector. */
export const SPLICES = /^llvm\.vector\.splice\.(left|right)(\.|$)/;

/** Whether a function's name is that of an intrinsic which only LLVM 23 has. */
export function isNewIntrinsic(name: string): boolean {
  return name.startsWith("llvm.") && ADDED.test(name);
}

/** An intrinsic of the table, as a version declares it. */
export function inVersion(intrinsic: Intrinsic, version: LLVMVersion): Intrinsic {
  if (version === 22 || intrinsic.target !== null) return intrinsic;
  const signature = SIGNATURES[intrinsic.name];
  if (signature !== undefined) return { ...intrinsic, signature, isOverloaded: true };
  if (SPLICES.test(intrinsic.name)) return { ...intrinsic, attributes: intrinsic.attributes.split(" ")[0] };
  const [, added] = ATTRIBUTES.find(([name]) => name.test(intrinsic.name)) ?? [];
  if (added === undefined) return intrinsic;
  const sets = intrinsic.attributes.split(" ").map((set, i) => {
    const more = added[i === 0 ? -1 : Number.parseInt(set, 10)];
    return more === undefined ? set : `${set}+${more}`;
  });
  return { ...intrinsic, attributes: sets.join(" ") };
}

const NEW_SUFFIX =
  /^llvm\.((returnaddress|clear_cache|masked\.(compressstore|expandload)\.\w+)\.p|loop\.dependence\.(raw|war)\.mask\.\w+\.i)\d+$/;

/** Whether a declaration is named with the suffix that only LLVM 23 gives it. */
export function hasNewSuffix(name: string): boolean {
  return name.startsWith("llvm.") && NEW_SUFFIX.test(name);
}
