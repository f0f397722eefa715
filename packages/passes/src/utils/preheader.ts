import { BasicBlock, BranchInst, type Instruction, type IRFunction, PHINode, type Value } from "sandbox-ir";
import type { Loop } from "#analysis";

/** A loop's one way in, which is made if need be. Null if its edges cannot be redirected. */
export function ensurePreheader(loop: Loop): BasicBlock | null {
  const { header } = loop;
  // The loop is a snapshot, but other loops may have been rewritten since, so the edges are read afresh.
  const edges = header.predecessors.filter((block) => !loop.contains(block)).reverse();
  const terminators = new Set(edges.map((block) => block.terminator as Instruction));
  const [first] = terminators;
  if (edges.length === 1 && first.opcode === "br" && first.numOperands === 1) return edges[0];
  const isFixed = ({ opcode }: Instruction): boolean => opcode !== "br" && opcode !== "switch" && opcode !== "invoke";
  if (edges.length === 0 || header.isEHPad || [...terminators].some(isFixed)) return null;

  const name = header.name && `${header.name}.preheader`;
  const preheader = BasicBlock.create(header.parent as IRFunction, { before: header, name });
  for (const phi of header.phis) {
    const incoming = edges.map((block) => [phi.getIncomingValueForBlock(block) as Value, block] as const);
    const [[value]] = incoming;
    const agree = incoming.every(([other]) => other === value);
    phi.removeIncomingValueIf((_, block) => !loop.contains(block));
    phi.addIncoming(agree ? value : PHINode.create(phi.type, incoming, { atEnd: preheader }), preheader);
  }
  for (const terminator of terminators) terminator.replaceUsesOfWith(header, preheader);
  BranchInst.create(header, { atEnd: preheader }).setDebugLoc(first.debugLoc);
  return preheader;
}
