// Keeps a memory location in a register while a loop runs: one load before the loop, and one store at each exit.

import {
  AllocaInst,
  type BasicBlock,
  type Instruction,
  IRError,
  type IRFunction,
  LoadInst,
  StoreInst,
  type Value,
} from "sandbox-ir";
import {
  aliasAnalysis,
  isDereferenceable,
  mayEscape,
  memoryLocation,
  transfersExecution,
  underlyingObject,
} from "#analysis";
import { builderBefore } from "../builder.js";
import { nameAfter } from "../edges.js";
import { SSAUpdater } from "../ssa-updater.js";
import type { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

/** Each location is compared with each instruction that touches memory. */
const MAX_ACCESSES = 128;

/** Memory that a loop stores to through an invariant pointer. */
export interface InvariantLocation {
  readonly pointer: Value;
  /** The loads and stores of that pointer, in the order of the loop's blocks. */
  readonly accesses: readonly (LoadInst | StoreInst)[];
  /** The loop's other instructions that may touch it, which a run-time check may rule out. Empty with an obstacle. */
  readonly conflicts: readonly Instruction[];
  /** Why it must stay in memory even without conflicts, or null. */
  readonly obstacle: string | null;
}

const alignmentOf = (accesses: InvariantLocation["accesses"]): number =>
  accesses.reduce((least, { alignment }) => Math.min(least, alignment), Number.POSITIVE_INFINITY);

/** Whether entering a loop means reaching one of some instructions in its first iteration. */
export function alwaysReaches(loop: SimpleLoop, targets: ReadonlySet<Instruction>): boolean {
  const passed = new Set<BasicBlock>();
  const reached = new Set([loop.header]);
  for (const block of loop.blocks) {
    passed.add(block);
    if (!reached.has(block)) continue;
    const stop = block.instructions.find((inst) => targets.has(inst) || !transfersExecution(inst));
    if (stop !== undefined && !targets.has(stop)) return false;
    for (const to of stop === undefined ? block.successors : []) {
      if (passed.has(to) || !loop.contains(to)) return false;
      reached.add(to);
    }
  }
  return true;
}

function obstacleOf(loop: SimpleLoop, accesses: InvariantLocation["accesses"], mayNotReturn: boolean): string | null {
  const [first] = accesses;
  const fn = first.function as IRFunction;
  if (!accesses.every(({ isSimple }) => isSimple)) return "an access is volatile or atomic";
  if (accesses.some(({ accessType }) => accessType !== first.accessType)) return "it is accessed as several types";
  // At the exit where a coroutine suspends, its frame may be gone already.
  if (fn.hasFnAttr("presplitcoroutine")) return "the function is a coroutine";
  if (loop.exitBlocks.some((exit) => exit.isEHPad)) return "an exception may leave the loop";

  // No other thread and no handler can see a slot whose address stays here, so extra or missing stores do no harm.
  const { pointer, size } = memoryLocation(first);
  const object = underlyingObject(pointer);
  const isPrivate = object instanceof AllocaInst && !mayEscape(object);
  if (mayNotReturn && !isPrivate) return "a call in the loop may throw or not return";
  if (isPrivate && size !== null && isDereferenceable(pointer, size, alignmentOf(accesses), fn)) return null;
  const stores = new Set(accesses.filter((access) => access instanceof StoreInst));
  return alwaysReaches(loop, stores) ? null : "the loop may not store to it at all";
}

/** Whether two accesses to the same bytes get the same answers from alias analysis. */
const aliasAlike = (a: Instruction, b: Instruction): boolean =>
  ["tbaa", "alias.scope", "noalias"].every((kind) => a.getMetadata(kind) === b.getMetadata(kind));

/** The locations that a loop stores to through invariant pointers, each with what stands against promoting it. */
export function invariantLocations(loop: SimpleLoop): InvariantLocation[] {
  const instructions = loop.blocks.flatMap((block) => block.instructions);
  const touching = instructions.filter(
    (inst) => inst.mayReadFromMemory || inst.mayWriteToMemory || inst.opcode === "call",
  );
  const groups = new Map<Value, (LoadInst | StoreInst)[]>();
  for (const inst of touching) {
    if (!(inst instanceof LoadInst || inst instanceof StoreInst) || !loop.isInvariant(inst.pointerOperand)) continue;
    if (!groups.has(inst.pointerOperand)) groups.set(inst.pointerOperand, []);
    groups.get(inst.pointerOperand)?.push(inst);
  }

  const aliases = aliasAnalysis(loop.header.parent as IRFunction);
  const mayNotReturn = instructions.some((inst) => !transfersExecution(inst));
  const written = [...groups].filter(([, accesses]) => accesses.some((access) => access instanceof StoreInst));
  return written.map(([pointer, accesses]) => {
    const obstacle =
      touching.length > MAX_ACCESSES
        ? `the loop has more than ${MAX_ACCESSES} accesses and calls`
        : obstacleOf(loop, accesses, mayNotReturn);
    if (obstacle !== null) return { pointer, accesses, conflicts: [], obstacle };
    const own = new Set<Instruction>(accesses);
    const unlike = accesses.filter((access, i) => accesses.findIndex((other) => aliasAlike(access, other)) === i);
    const mayTouch = (inst: Instruction): boolean =>
      unlike.some((access) => aliases.modRef(inst, access, { acrossIterations: true }) !== "none");
    return { pointer, accesses, conflicts: touching.filter((inst) => !own.has(inst) && mayTouch(inst)), obstacle };
  });
}

/**
 * Keeps a location in a register during a loop. It must have no obstacle, and the caller must know that its
 * conflicts never touch it: there are none, or the loop is a version that runs behind a check.
 * With `keepStores` only the loads go, so the conflicts may read it.
 */
export function promoteLocation(loop: SimpleLoop, location: InvariantLocation, { keepStores = false } = {}): void {
  const { pointer, accesses, obstacle } = location;
  if (obstacle !== null) throw new IRError(`cannot keep ${pointer.ref} in a register: ${obstacle}`);
  const { preheader, exitBlocks } = restoreForm(loop);
  const [first] = accesses;
  const align = alignmentOf(accesses);
  const tag = first.getMetadata("tbaa");
  const tbaa = accesses.every((access) => access.getMetadata("tbaa") === tag) ? tag : null;

  const name = nameAfter(pointer, "promoted");
  const initial = builderBefore(preheader.terminator as Instruction).load(first.accessType, pointer, { align, name });
  initial.setMetadata("tbaa", tbaa);
  const variable = new SSAUpdater(first.accessType, name);
  variable.define(preheader, initial);

  // A stored value may be one of the loads, so those stay until everything has been put in terms of them.
  const sources = new Map<LoadInst, StoreInst | undefined>();
  const lastStores = new Map<BasicBlock | null, StoreInst>();
  for (const access of accesses) {
    if (access instanceof StoreInst) lastStores.set(access.parent, access);
    else sources.set(access, lastStores.get(access.parent));
  }
  for (const [block, store] of lastStores) variable.define(block as BasicBlock, store.valueOperand);
  for (const exit of keepStores ? [] : exitBlocks) {
    const value = variable.valueAtStart(exit);
    builderBefore(exit.firstInsertionPoint as Instruction)
      .store(value, pointer, { align })
      .setMetadata("tbaa", tbaa);
  }
  const replacements = new Map<Value, Value>();
  for (const [load, store] of sources)
    replacements.set(load, store?.valueOperand ?? variable.valueAtStart(load.parent as BasicBlock));
  for (const [load, replacement] of replacements) {
    let value = replacement;
    while (replacements.has(value)) value = replacements.get(value) as Value;
    load.replaceAllUsesWith(value);
  }

  for (const access of keepStores ? sources.keys() : accesses) access.eraseFromParent();
  if (!initial.hasUses) initial.eraseFromParent();
  restoreForm(loop);
}
