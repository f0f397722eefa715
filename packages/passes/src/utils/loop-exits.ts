// Loop-closed form: what a loop computes leaves it only through phis in its exit blocks. Each copy of
// the body can then hand out its own values just by adding entries to those phis.

import { type BasicBlock, type Instruction, PHINode, type Use, type Value } from "sandbox-ir";
import type { Loop } from "#analysis";
import { killDebugValue } from "./debug-info.js";
import { removeTrivialPhis } from "./phis.js";

/** A phi reads its operand at the end of the block that it comes from. */
function blockOf({ user, operandNo }: Use): BasicBlock {
  return (user instanceof PHINode ? user.getOperand(operandNo + 1) : (user as Instruction).parent) as BasicBlock;
}

function close(value: Instruction, loop: Loop): void {
  const uses = value.uses.filter((use) => !loop.contains(blockOf(use)));
  const live = new Set(uses.map(blockOf));
  for (const block of live) for (const from of block.predecessors) if (!loop.contains(from)) live.add(from);
  const name = value.name && `${value.name}.out`;
  const phis = new Map([...live].map((block) => [block, PHINode.create(value.type, [], { atStart: block, name })]));
  for (const [block, phi] of phis)
    for (const from of block.predecessors) phi.addIncoming(phis.get(from) ?? value, from);
  for (const use of uses) use.set(phis.get(blockOf(use)) as Value);

  for (const record of value.debugUsers) {
    const block = record.parent as BasicBlock;
    if (loop.contains(block)) continue;
    const phi = phis.get(block);
    if (phi !== undefined && record.operands.length === 1) record.setOperand(0, phi);
    else killDebugValue(record);
  }
  removeTrivialPhis([...phis.values()].filter((phi) => !phi.incomingValues.includes(value)));
}

export function closeLoop(loop: Loop): void {
  for (const block of loop.blocks) for (const inst of block) if (!inst.type.isVoid) close(inst, loop);
}
