import { BasicBlock, type Instruction, type IRFunction, UnreachableInst, type Value } from "sandbox-ir";
import type { Loop } from "#analysis";
import { copyIterations, eraseUnreachableBlocks, leadTo } from "../../utils/index.js";

/** Replaces a closed loop whose header runs at most `count` times by as many copies. Returns their blocks. */
export function unrollFully(loop: Loop, preheader: BasicBlock, count: number): BasicBlock[] {
  const { header } = loop;
  const initial = header.phis.map((phi) => phi.getIncomingValueForBlock(preheader) as Value);
  const iterations = copyIterations(loop, count, initial);
  const beyond = BasicBlock.create(header.parent as IRFunction, { before: header });
  UnreachableInst.create(header.context, { atEnd: beyond });
  leadTo(iterations[count - 1], beyond);
  (preheader.terminator as Instruction).setOperand(0, iterations[0].header);
  eraseUnreachableBlocks(loop.blocks);
  return [...iterations.flatMap(({ blocks }) => blocks), beyond];
}
