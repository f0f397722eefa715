// Turns `while (test) body` into `if (test) do body while (test)`: a copy of the header guards the loop,
// and the header itself becomes the end of the latch.

import {
  type BasicBlock,
  BranchInst,
  cloneBlocks,
  type Instruction,
  mergeBlockIntoPredecessor,
  PHINode,
  splitEdge,
  type Value,
} from "sandbox-ir";
import { killDebugValue } from "../debug-info.js";
import { nameAfter } from "../edges.js";
import { calledIntrinsic } from "../intrinsics.js";
import { blockOfUse } from "../ssa-updater.js";
import { blocksCopyObstacle } from "./copies.js";
import { removeLoopProperties } from "./metadata.js";
import { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

function obstacle(loop: SimpleLoop): string | null {
  const { header, latch } = loop;
  if (latch.successors.length > 1) return "its latch already ends in a test";
  if (!(header.terminator instanceof BranchInst) || header.successors.every((to) => loop.contains(to)))
    return "its header does not end in an exit test";
  // The declaration would no longer separate the end of one iteration from the header of the next.
  if (header.instructions.some((inst) => calledIntrinsic(inst) === "llvm.experimental.noalias.scope.decl"))
    return "its header declares an alias scope";
  return blocksCopyObstacle([header]);
}

/** Makes the rest of the loop read a value of the old header through a phi of the new one. */
function carry(value: Instruction, first: Value, guard: BasicBlock, newHeader: BasicBlock, name: string): void {
  const header = value.parent as BasicBlock;
  const uses = value.uses.filter((use) => blockOfUse(use) !== header && blockOfUse(use) !== guard);
  const incoming = [[first, guard] as const, [value, header] as const];
  const phi =
    uses.length === 0
      ? null
      : PHINode.create(value.type, incoming, { before: newHeader.firstNonPhi as Instruction, name });
  for (const use of uses) use.set(phi as Value);
  for (const record of value.debugUsers) {
    if (record.parent === header) continue;
    if (phi === null) killDebugValue(record);
    for (const [i, operand] of record.operands.entries()) if (operand === value) record.setOperand(i, phi as Value);
  }
}

/** Moves the exit test of a loop's header to its latch. Returns the new loop, or the reason why it stays as it is. */
export function rotateLoop(loop: SimpleLoop): SimpleLoop | string {
  const reason = obstacle(loop);
  if (reason !== null) return reason;
  const { header, latch, preheader } = restoreForm(loop);
  const { phis } = header;
  let body = header.successors.find((to) => loop.contains(to)) as BasicBlock;
  if (body.singlePredecessor === null || body.phis.length > 0)
    body = splitEdge(header, body, nameAfter(header, "body"));

  const map = new Map<Value, Value>(phis.map((phi) => [phi, loop.initialValue(phi)]));
  const [guard] = cloneBlocks([header], { map, suffix: ".first", before: header });
  preheader.terminator?.replaceUsesOfWith(header, guard);
  for (const phi of phis) phi.removeIncomingValue(preheader);

  for (const inst of header.instructions) {
    // The new phi of an old one takes its place, and so its name.
    const name = inst instanceof PHINode ? inst.name : nameAfter(inst, "rotated");
    if (inst instanceof PHINode) inst.setName("");
    carry(inst, map.get(inst) as Value, guard, body, name);
  }

  header.terminator?.setMetadata("llvm.loop", latch.terminator?.getMetadata("llvm.loop") ?? null);
  const touchesMemory = header.instructions.some((inst) => inst.mayReadFromMemory || inst.mayWriteToMemory);
  mergeBlockIntoPredecessor(header);
  mergeBlockIntoPredecessor(guard);
  const rotated = new SimpleLoop(body, latch);
  // The header's accesses now run in the iteration before the one that may depend on them.
  if (touchesMemory) removeLoopProperties(rotated, "llvm.loop.parallel_accesses");
  return restoreForm(rotated);
}
