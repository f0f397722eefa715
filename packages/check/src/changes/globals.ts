// Namesakes in two modules that hold different things. Tests may read only a part of a table, so they cannot vouch for it.

import { GlobalAlias, type GlobalValue, GlobalVariable } from "sandbox-ir";
import type { Subject } from "../judging/subject.js";

function contentsOf(global: GlobalValue): string {
  if (global instanceof GlobalAlias) return `${global.aliasee}`;
  return global instanceof GlobalVariable ? `${global.initializer}` : "";
}

const placeOf = (global: GlobalValue): string =>
  `${global.threadLocalMode} ${global.addressSpace} ${global instanceof GlobalVariable ? global.section : ""}`;

/** Null within one module, where both sides see the same global, and a guard looks for changes itself. */
export function changedGlobal(source: Subject, target: Subject): string | null {
  if (source.program.matchBy === "identity") return null;
  for (const { key, global, ref, callee } of target.symbols.values()) {
    const before = source.symbols.get(key)?.global;
    if (callee !== null || before === undefined) continue;
    if (contentsOf(before) !== contentsOf(global)) return `the initializer of ${ref} differs`;
    if (placeOf(before) !== placeOf(global)) return `the thread-local mode, section or address space of ${ref} differs`;
  }
  return null;
}
