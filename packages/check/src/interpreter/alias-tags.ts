// Finds accesses to one byte that `!tbaa`, `!alias.scope` or `!noalias` say cannot meet.

import { CallBase, type Instruction, type MDNode, type Metadata, type MetadataAsValue } from "sandbox-ir";
import { scopesAreDisjoint, typesAreDisjoint } from "#analysis";
import type { Op } from "./code.js";
import type { Doubts } from "./doubts.js";
import type { MemoryObject } from "./memory-object.js";

/** The alias metadata of one instruction. */
export interface AliasTags {
  getMetadata(kind: string): MDNode | null;
  /** Scopes that hold only from one `llvm.experimental.noalias.scope.decl` to the next, and are not checked. */
  readonly declared: ReadonlySet<Metadata | null>;
}

export interface TaggedAccess {
  readonly tags: AliasTags;
  readonly writes: boolean;
  /** It is a vector load in the target, which may read lanes that the source did not, and that nothing uses. */
  readonly mayBeUnused: boolean;
  /** Scopes hold within one call, so only those of the function under test are checked. */
  readonly isInEntry: boolean;
}

export const ALIAS_KINDS = ["tbaa", "alias.scope", "noalias"];

export function declaredScopes(instructions: readonly Instruction[]): Set<Metadata | null> {
  return new Set(
    instructions.flatMap((inst) =>
      inst instanceof CallBase && inst.intrinsicID === "llvm.experimental.noalias.scope.decl"
        ? ((inst.getArgOperand(0) as MetadataAsValue).metadata as MDNode).operands
        : [],
    ),
  );
}

/** Adds to an op what checks its instruction's alias metadata, in the runs that ask for it. */
export function withAliasTags(inst: Instruction, op: Op, declared: AliasTags["declared"]): Op {
  const nodes = new Map(ALIAS_KINDS.map((kind) => [kind, inst.getMetadata(kind)]));
  if (![...nodes.values()].some((node) => node !== null)) return op;
  const tags: AliasTags = { getMetadata: (kind) => nodes.get(kind) ?? null, declared };
  const hasScopes = nodes.get("alias.scope") !== null || nodes.get("noalias") !== null;
  const { isVector } = inst.type;
  const isOpaque = inst instanceof CallBase && inst.intrinsicID === null;
  return (machine, registers, frame) => {
    const { memory } = machine;
    const isInEntry = frame.caller === null;
    if (isOpaque || (hasScopes && (!isInEntry || declared.size > 0))) machine.doubts.allow("alias metadata");
    if (memory.checksTags !== null)
      memory.tagged = { tags, isInEntry, mayBeUnused: isVector && memory.checksTags === "target" };
    op(machine, registers, frame);
    memory.tagged = null;
  };
}

function checkPair(a: TaggedAccess, b: TaggedAccess, doubts: Doubts): void {
  if (!a.writes && !b.writes) return;
  if (a.isInEntry && b.isInEntry && scopesAreDisjoint(a.tags, b.tags, a.tags.declared))
    doubts.breaks("two accesses meet that their alias scopes keep apart");
  else if (typesAreDisjoint(a.tags, b.tags) && !a.mayBeUnused && !b.mayBeUnused)
    doubts.breaks("two accesses meet that their !tbaa tags keep apart");
}

export function noteAccess(object: MemoryObject, at: number, size: number, access: TaggedAccess, doubts: Doubts): void {
  object.accesses ??= new Map();
  // Neighbouring bytes mostly share their list.
  let before: readonly TaggedAccess[] | undefined | null = null;
  let after: readonly TaggedAccess[] = [];
  for (let i = at; i < at + size; i++) {
    const earlier = object.accesses.get(i);
    if (earlier !== before) {
      before = earlier;
      after = earlier ?? [];
      if (!after.some(({ tags, writes }) => tags === access.tags && writes === access.writes)) {
        for (const other of after) checkPair(other, access, doubts);
        after = [...after, access];
      }
    }
    object.accesses.set(i, after);
  }
}
