// Loop-closed SSA: what a loop computes leaves it only through phis in its exit blocks. Each copy of
// the body can then hand out its own values just by adding entries to those phis.

import { type BasicBlock, type Instruction, PHINode, type Use } from "sandbox-ir";
import type { Loop } from "#analysis";
import { killDebugValue } from "../debug-info.js";
import { nameAfter } from "../edges.js";
import { isLifetimeMarker } from "../intrinsics.js";
import { blockOfUse, SSAUpdater } from "../ssa-updater.js";
import type { SimpleLoop } from "./simple-loop.js";

const usesOutside = (value: Instruction, loop: Loop | SimpleLoop): Use[] =>
  value.uses.filter((use) => !loop.contains(blockOfUse(use)));

/** Whether a value leaves a loop but cannot go through a phi: a token, or an alloca that a lifetime marker names. */
export function cannotBeClosed(value: Instruction, loop: Loop | SimpleLoop): boolean {
  const isToken = value.type.kind === "token";
  if (!isToken && value.opcode !== "alloca") return false;
  return usesOutside(value, loop).some(({ user }) => isToken || isLifetimeMarker(user));
}

function close(value: Instruction, loop: Loop | SimpleLoop): number {
  const uses = usesOutside(value, loop);
  const live = new Set(uses.map(blockOfUse));
  const exits = new Set<BasicBlock>();
  for (const block of live) {
    for (const from of block.predecessors) {
      if (loop.contains(from)) exits.add(block);
      else live.add(from);
    }
  }

  const name = nameAfter(value, "lcssa");
  const variable = new SSAUpdater(value.type, name);
  const phis = [...exits].map((exit) => PHINode.create(value.type, [], { atStart: exit, name }));
  for (const phi of phis) variable.define(phi.parent as BasicBlock, phi);
  for (const phi of phis) {
    for (const from of (phi.parent as BasicBlock).predecessors.reverse())
      phi.addIncoming(loop.contains(from) ? value : variable.valueAtEnd(from), from);
  }
  for (const use of uses) use.set(variable.valueAtEnd(blockOfUse(use)));

  // A debug record must not cause a phi, or the code would depend on the debug info.
  for (const record of value.debugUsers) {
    const block = record.parent as BasicBlock;
    if (loop.contains(block)) continue;
    if (!live.has(block)) killDebugValue(record);
    for (const [i, operand] of record.operands.entries())
      if (operand === value) record.setOperand(i, variable.valueAtEnd(block));
  }
  return phis.length;
}

/** Makes the values of a loop leave it only through phis of its exit blocks. Returns how many such phis it added. */
export function closeLoop(loop: Loop | SimpleLoop): number {
  let added = 0;
  for (const block of loop.blocks) {
    for (const inst of block) {
      const leaves = usesOutside(inst, loop).length > 0 || inst.debugUsers.length > 0;
      if (leaves && !cannotBeClosed(inst, loop)) added += close(inst, loop);
    }
  }
  return added;
}
