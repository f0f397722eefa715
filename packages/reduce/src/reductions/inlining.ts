// Puts one function into another, which saves a call or a `ret`.

import {
  type BasicBlock,
  BranchInst,
  CallInst,
  type Instruction,
  type IRFunction,
  PHINode,
  ReturnInst,
  replaceTerminator,
  type Value,
} from "sandbox-ir";
import { changeSignatures, mayChangeSignature } from "../edits/signature.js";
import { definitionsOf, type Reduction } from "../reduction.js";
import { stripFunction } from "./debug-info.js";

/** Moves the callee's blocks, and erases it. */
function inline(call: CallInst): void {
  const callee = call.calledFunction as IRFunction;
  const caller = call.function as IRFunction;
  stripFunction(callee);
  if (caller.personality === null) caller.setPersonality(callee.personality);
  for (const arg of callee.args) arg.replaceAllUsesWith(call.getArgOperand(arg.argNo));
  const head = call.parent as BasicBlock;
  const tail = head.splitBefore(call);
  const { blocks } = callee;
  const results: [Value, BasicBlock][] = [];
  for (const block of blocks) {
    block.removeFromParent();
    block.insertInto(caller, { before: tail });
    const { terminator } = block;
    if (!(terminator instanceof ReturnInst)) continue;
    if (terminator.returnValue !== null) results.push([terminator.returnValue, block]);
    replaceTerminator(terminator, BranchInst.create(tail));
  }
  head.terminator?.setSuccessor(0, blocks[0]);
  if (call.hasUses) call.replaceWith(results.length === 1 ? results[0][0] : PHINode.create(call.type, results));
  else call.eraseFromParent();
  callee.eraseFromParent();
}

function onlyCallOf(fn: IRFunction): CallInst | null {
  const [call] = fn.users;
  return fn.hasOneUse && call instanceof CallInst && call.calledFunction === fn && call.function !== fn ? call : null;
}

/** Only functions with one call are inlined, so that no code is copied. */
export const inlining: Reduction<IRFunction> = {
  name: "calls",
  find: (module) => definitionsOf(module).filter((fn) => !fn.isVarArg && onlyCallOf(fn) !== null),
  apply(callees) {
    // In a cycle of calls, the last function has come to call itself.
    for (const callee of callees) {
      const call = onlyCallOf(callee);
      if (call !== null) inline(call);
    }
  },
};

const isStraight = (fn: IRFunction): boolean => fn.blocks.length === 1 && fn.blocks[0].terminator?.numOperands === 0;

/** Of the functions that nothing calls, those without branches move into the start of another. */
export const joinedFunctions: Reduction<{ readonly guest: IRFunction; readonly host: IRFunction }> = {
  name: "functions",
  find(module) {
    const roots = definitionsOf(module).filter((fn) => !fn.hasUses && mayChangeSignature(fn));
    const host = roots.find((fn) => !isStraight(fn)) ?? roots[0];
    return roots.flatMap((guest) => (guest !== host && isStraight(guest) ? { guest, host } : []));
  },
  apply(joins) {
    const [{ host }] = joins;
    const start = host.entryBlock?.front as Instruction;
    const guests = joins.map(({ guest }) => guest);
    for (const guest of guests) {
      stripFunction(guest);
      for (const inst of guest.instructions.slice(0, -1)) {
        inst.removeFromParent();
        inst.insertBefore(start);
      }
    }
    const added = guests.flatMap((guest) => guest.args.map(({ type, name, uses }) => ({ type, name, uses })));
    changeSignatures([{ fn: host, added }]);
    for (const guest of guests) guest.eraseFromParent();
  },
};
