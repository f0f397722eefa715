// A rewrite of a whole module may know more than one function shows: who calls it, and who writes a global.

import { type AttributeList, GlobalVariable } from "sandbox-ir";
import type { GlobalSymbol } from "../interpreter/program.js";
import type { Run } from "./run.js";

/** Types in attributes may be of two contexts, so they are compared as text. */
const promisesOf = ({ fn, ret, params }: AttributeList): string =>
  [fn.filter(({ kind }) => kind !== "string"), ret, ...params].join(";");

function differ(ours: GlobalSymbol, theirs: GlobalSymbol): boolean {
  if (ours.callee === null || theirs.callee === null)
    return ours.isConstant !== theirs.isConstant || ours.size !== theirs.size;
  return !ours.callee.isDefined && promisesOf(ours.callee.attributes) !== promisesOf(theirs.callee.attributes);
}

/** Such knowledge that a difference between two runs may rest on, or null. */
export function moduleKnowledge(source: Run, target: Run): string | null {
  const [entry] = target.subject.symbols.values();
  const [before, after] = [source, target].map(({ subject }) => subject.code.attributes.params.join(";"));
  if (entry.isPrivate && before !== after) return `what the callers of ${entry.ref} pass`;
  for (const key of new Set([...source.world.objects.keys(), ...target.world.objects.keys()])) {
    const [ours, theirs] = [source, target].map(({ subject }) => subject.symbols.get(key));
    const either = ours ?? theirs;
    if (either === undefined) continue;
    const namesake = target.subject.program.module.getNamedValue(either.name);
    const isGone = ours === undefined || !(namesake instanceof GlobalVariable) || namesake.isConstant;
    const changed =
      ours !== undefined && theirs !== undefined
        ? differ(ours, theirs)
        : either.isPrivate && !either.isConstant && isGone;
    if (changed) return `a change to ${either.ref}`;
  }
  return null;
}
