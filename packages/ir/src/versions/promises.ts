// Attributes that promise more in one version than in the other. Writing for that version drops each where the
// difference could matter, since LLVM would act on a promise that the module never made.
//
//   dereferenceable       LLVM 22 takes it to last, and speculates a load past a call that frees the object.
//   nofree, on a pointer  In LLVM 23 the object may still be freed through another pointer.
//   nosync                In LLVM 22 it also rules out volatile accesses.
//   nofree, on a function In LLVM 23 it also rules out a free by a thread that the function synchronizes with.

import type { AttributeList } from "../attributes/attribute-list.js";
import { childrenOf, forEachInBody, functionOf, type Node, usesOf } from "../core/node.js";
import {
  atomicData,
  type CallData,
  calleeOf,
  type GlobalData,
  globalData,
  isCall,
  isCallee,
} from "../core/payloads.js";
import { scopeOf } from "../core/scope.js";
import { callHasFnAttr, mayWriteToMemory } from "../instructions/effects.js";
import { VOLATILE } from "../instructions/flags.js";
import type { Replacements } from "./replacement.js";

const DEREFERENCEABLE = ["dereferenceable", "dereferenceable_or_null"] as const;
const MEMORY_TRANSFER = /^llvm\.mem(cpy|move|set)\.(?!element)/;

export function weakenPromisesFor22(module: Node, replacements: Replacements): void {
  const functions = childrenOf(module).filter(({ kind }) => kind === "function");
  const volatile = reaching(functions, isVolatile);
  const weaken = (owner: Node, fn: Node, freed: readonly Node[]): void => {
    const before = replacements.dataOf<{ attributes: AttributeList }>(owner).attributes;
    // A result outlives the call, and whoever gets it may free it.
    let attributes = before.without("ret", ...DEREFERENCEABLE);
    if (volatile.has(fn)) attributes = attributes.without("fn", "nosync");
    for (const { order } of freed) attributes = attributes.without(order, ...DEREFERENCEABLE, "nofree");
    if (!attributes.equals(before)) replacements.update<GlobalData | CallData>(owner, { attributes });
  };
  for (const fn of functions) {
    weaken(fn, fn, mayFree(fn) ? scopeOf(fn).args.filter(({ firstUse }) => firstUse !== null) : []);
    forEachInBody(fn, (node) => {
      if (isCall(node)) weaken(node, calleeOf(node), []);
      const kept = node.attachments?.filter(({ kind }) => !DEREFERENCEABLE.some((each) => each === kind));
      if (kept?.length !== node.attachments?.length) replacements.set(node, { attachments: kept });
    });
  }
}

export function weakenPromisesFor23(module: Node, replacements: Replacements): void {
  const functions = childrenOf(module).filter(({ kind }) => kind === "function");
  for (const fn of reaching(functions, mayAcquire)) {
    const calls = usesOf(fn).flatMap((use) => (isCallee(use) ? use.user : []));
    for (const owner of [fn, ...calls]) {
      const { attributes } = replacements.dataOf<{ attributes: AttributeList }>(owner);
      if (attributes.fn.has("nofree") && !attributes.fn.has("nosync"))
        replacements.update<GlobalData | CallData>(owner, { attributes: attributes.without("fn", "nofree") });
    }
  }
}

const ACQUIRING: readonly unknown[] = ["acquire", "acq_rel", "seq_cst"];

/** Whether what another thread did may come to happen before what follows an instruction. */
function mayAcquire(node: Node): boolean {
  if (!["load", "fence", "cmpxchg", "atomicrmw"].includes(node.op.format)) return false;
  const atomic = atomicData(node);
  return ACQUIRING.includes(atomic?.ordering) || ACQUIRING.includes(atomic?.failureOrdering);
}

/** Whether memory may be freed while a function's body runs, by it or by a thread that it synchronizes with. */
function mayFree(fn: Node): boolean {
  if (globalData(fn).attributes.fn.has("nofree")) return false;
  let found = false;
  forEachInBody(fn, (node) => {
    if (found || node.kind !== "instruction" || !mayWriteToMemory(node)) return;
    found = isCall(node) ? !callHasFnAttr(node, "nofree") : node.op.format !== "store" || node.data !== null;
  });
  return found;
}

function isVolatile(node: Node): boolean {
  if (!isCall(node)) return (node.flags & VOLATILE) !== 0;
  return MEMORY_TRANSFER.test(calleeOf(node).name) && node.operands[3]?.value.data === 1n;
}

/** The functions that have such an instruction, themselves or through direct calls. */
function reaching(functions: readonly Node[], isSought: (node: Node) => boolean): Set<Node> {
  const found = new Set<Node>();
  for (const fn of functions) {
    forEachInBody(fn, (node) => {
      if (isSought(node)) found.add(fn);
    });
  }
  for (const fn of found) {
    for (const use of usesOf(fn)) {
      const caller = isCallee(use) ? functionOf(use.user) : null;
      if (caller !== null) found.add(caller);
    }
  }
  return found;
}
