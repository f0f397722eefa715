import type { MDNode, MDString } from "../metadata/metadata.js";

/** Rust 1.99 is the first release on LLVM 23. Its early nightlies were still on LLVM 22. */
const FIRST_RUST = 99;

/** Whether an entry of `!llvm.ident` names a compiler that is built on LLVM 23 or later. */
export function namesLLVM23(ident: MDNode): boolean {
  const [first] = ident.values;
  if ((first as MDString | null)?.kind !== "string") return false;
  const { value } = first as MDString;
  const [, minor, nightly] = /^rustc version 1\.(\d+)\.\d+(-nightly)?/.exec(value) ?? [];
  if (minor !== undefined) return Number(minor) >= (nightly === undefined ? FIRST_RUST : FIRST_RUST + 1);
  // Apple and Arm number their compilers in their own ways.
  return !/^(Apple|Arm) /.test(value) && Number(/\b[cf]lang version (\d+)\./.exec(value)?.[1]) >= 23;
}
