// What `licm` would do if it knew that a loop's stores miss certain locations, done behind run-time checks that
// they do. Often the checks can only be stated once the loads are out, as when `s->data` or `s->length` is reloaded
// in every iteration. So they are worked out on the loop as it would be, in a transaction that is then reverted.
// That is sound because both loops do the same until a store hits such a location, which the checks rule out.

import {
  CallInst,
  FunctionType,
  type Instruction,
  type IRFunction,
  LoadInst,
  memoryEffects,
  PoisonValue,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { aliasAnalysis, type Condition, type Dependences, dependences, isSafeToSpeculate } from "#analysis";
import { builderBefore } from "../builder.js";
import { isExpression } from "../expressions.js";
import { hoist } from "../flatten.js";
import { alwaysReaches, invariantLocations, promoteLocation } from "./promote.js";
import { behindChecks, instructionsOf, type LoopRewrite, type RewrittenLoop, rewriteObstacle } from "./rewrite.js";
import type { SimpleLoop } from "./simple-loop.js";

/** The loads that would be invariant if no store hit them, and what is computed from those, in order. */
function hoistable(loop: SimpleLoop): Instruction[] {
  const instructions = instructionsOf(loop);
  const stores = instructions.filter((inst) => inst instanceof StoreInst);
  const aliases = aliasAnalysis(loop.header.parent as IRFunction);
  const found = new Set<Value>();
  /** These may differ from what the first iteration sees, until the checks have passed. No address may depend on one. */
  const doubtful = new Set<Value>();
  let hasStored = false;
  for (const inst of instructions) {
    hasStored ||= inst instanceof StoreInst;
    if (!inst.operands.every((operand) => loop.isInvariant(operand) || found.has(operand))) continue;
    const isDoubtful = inst.operands.some((operand) => doubtful.has(operand));
    if (inst instanceof LoadInst) {
      const isStored = stores.some((store) => ["must", "partial"].includes(aliases.alias(store, inst)));
      if (isDoubtful || isStored || !(isSafeToSpeculate(inst) || alwaysReaches(loop, new Set([inst])))) continue;
    } else if (!isExpression(inst) || !isSafeToSpeculate(inst)) continue;
    found.add(inst);
    if (isDoubtful || (inst instanceof LoadInst && hasStored)) doubtful.add(inst);
  }
  return [...found] as Instruction[];
}

function checksBetween(found: Dependences, accesses: readonly Instruction[]): Condition[] | null {
  const own = new Set(accesses);
  const pairs = found.all.filter(({ source, sink }) => own.has(source.inst) !== own.has(sink.inst));
  return found.checksToSeparate(pairs);
}

/**
 * The real loop may part from the changed one in any iteration, so no answer may rest on the later ones being free of
 * undefined behaviour. A call that may not return tells the analyses so.
 */
function distrustLaterIterations({ header }: SimpleLoop): void {
  const { context } = header;
  const call = CallInst.create(PoisonValue.get(context.ptr), [], {
    functionType: FunctionType.get(context.void, []),
    before: header.firstNonPhi as Instruction,
  });
  call.addFnAttr({ kind: "memory", effects: memoryEffects("none") });
}

/** The checks, and the pointers of the locations that they also free. The loop is left edited, to be reverted. */
function findChecks(
  loop: SimpleLoop,
  copies: ReadonlyMap<Instruction, Instruction>,
): { checks: Condition[]; freed: Set<Value> } | string {
  const loads = [...copies.keys()].filter((inst) => inst instanceof LoadInst);
  // The loads stay in the loop, unused, so that their dependences are found.
  for (const [inst, copy] of copies) inst.replaceAllUsesWith(copy);
  const locations = invariantLocations(loop);
  if (loads.length > 0) distrustLaterIterations(loop);

  const found = dependences(loop.snapshot, { assume: true });
  const forLoads = found.unanalyzed.length === 0 ? checksBetween(found, loads) : null;
  if (forLoads === null) return "no run-time check can show that its stores miss the invariant loads";

  const checks = [...found.assumptions, ...forLoads];
  const freed = new Set<Value>();
  for (const { pointer, accesses, obstacle } of locations) {
    const needed = obstacle === null ? checksBetween(found, accesses) : null;
    if (needed === null) continue;
    checks.push(...needed);
    freed.add(pointer);
  }
  return loads.length + freed.size > 0 ? { checks, freed } : "no run-time check can free a location";
}

function promoteBehindChecks(loop: SimpleLoop, invariants: readonly Instruction[]): RewrittenLoop | string {
  const jump = loop.preheader.terminator as Instruction;
  const copies = new Map<Instruction, Instruction>();
  for (const inst of invariants) {
    const copy = builderBefore(jump).insert(inst.clone());
    for (const use of copy.operandUses) use.set(copies.get(use.value as Instruction) ?? use.value);
    hoist(copy, jump);
    copies.set(inst, copy);
  }
  const outcome = jump.context.transaction((transaction) => {
    const found = findChecks(loop, copies);
    transaction.revert();
    return found;
  });
  if (typeof outcome === "string") return outcome;
  return behindChecks(loop, outcome.checks, () => {
    for (const [inst, copy] of copies) inst.replaceWith(copy);
    for (const location of invariantLocations(loop))
      if (location.obstacle === null && outcome.freed.has(location.pointer)) promoteLocation(loop, location);
    return [loop];
  });
}

/** Plans to hoist a loop's invariant loads and keep its invariant locations in registers, behind run-time checks. */
export function planCheckedPromotion(loop: SimpleLoop): LoopRewrite | string {
  const reason = rewriteObstacle(loop);
  if (reason !== null) return reason;
  const invariants = hoistable(loop);
  const hasWork =
    invariants.some((inst) => inst instanceof LoadInst) ||
    invariantLocations(loop).some(({ obstacle }) => obstacle === null);
  return hasWork ? () => promoteBehindChecks(loop, invariants) : "it has no invariant load or location";
}
