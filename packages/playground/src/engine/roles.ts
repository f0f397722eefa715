// Finds what the blocks do that an attempt has put around a loop. A trace does not say, and names are optional,
// so it goes by the shape of the code. It only labels the views.

import { type BasicBlock, BranchInst, Instruction, type Value } from "sandbox-ir";
import { type Loop, loopInfo } from "sandbox-ir/passes";
import type { Role } from "../protocol.js";
import { excerptOf } from "./excerpt.js";
import type { Page } from "./page.js";

/** The blocks that are reached from the exits of some loops, going on only through those that pass a test. */
function reachedFrom(loops: readonly Loop[], mayPass: (block: BasicBlock) => boolean): Set<BasicBlock> {
  const reached = new Set(loops.flatMap(({ exitBlocks }) => exitBlocks));
  for (const block of reached) if (mayPass(block)) for (const next of block.successors) reached.add(next);
  return reached;
}

/** The roles of a function's blocks in the second version, if that has a loop which the first has not. */
export function rolesBetween(first: Page, second: Page, id: number): Map<number, Role> {
  const roles = new Map<number, Role>();
  const hasNewBlock = second.body(id).some((node) => node.kind === "block" && first.node(node.id) === null);
  const excerpt = hasNewBlock && first.node(id) !== null ? excerptOf(second, id) : null;
  if (excerpt === null) return roles;
  const { fn, ids } = excerpt;
  const idOf = (value: Value): number => ids.get(value) as number;
  const isNew = (value: Value): boolean => ids.has(value) && first.node(idOf(value)) === null;
  const mark = (blocks: readonly BasicBlock[], role: Role): void => {
    for (const block of blocks) if (!roles.has(idOf(block))) roles.set(idOf(block), role);
  };

  const { loops } = loopInfo(fn);
  const ownBlocks = (loop: Loop): BasicBlock[] => loop.blocks.filter((block) => loopInfo(fn).loopFor(block) === loop);
  const isVector = (inst: Instruction): boolean =>
    isNew(inst) && [inst, ...inst.operands].some(({ type }) => type.isVector);
  // A loop around a vector loop holds its set-up, and is no vector loop for that.
  const isVectorLoop = (loop: Loop): boolean =>
    (loop.children.length === 0 || isNew(loop.header)) &&
    ownBlocks(loop).some(({ instructions }) => instructions.some(isVector)) &&
    loop.children.every(isVectorLoop);
  const vectorLoops = loops.filter(isVectorLoop);
  const copies = loops.filter((loop) => !vectorLoops.includes(loop) && loop.blocks.every(isNew));
  if (![...vectorLoops, ...copies].some(({ header }) => isNew(header))) return roles;
  for (const loop of vectorLoops) mark(loop.blocks, "vector body");
  // A stage that runs at most once is no loop.
  const accessesVector = (inst: Instruction): boolean =>
    isVector(inst) && inst.operands.some(({ type }) => type.isPointer);
  mark(
    fn.blocks.filter((block) => isNew(block) && block.instructions.some(accessesVector)),
    "vector body",
  );

  const resumes = (loop: Loop): boolean =>
    loop.header.phis.some((phi) => {
      const old = first.node(idOf(phi))?.operands;
      const starts = loop.entering.map((block) => phi.getIncomingValueForBlock(block) as Value);
      return starts.some((start) => ids.has(start) && !old?.includes(idOf(start)));
    });
  const isGlue = (block: BasicBlock): boolean => isNew(block) && !loops.some(({ header }) => header === block);
  const after = reachedFrom(vectorLoops, isGlue);
  const followers = loops.filter((loop) => after.has(loop.header) && !vectorLoops.includes(loop) && resumes(loop));
  const later = reachedFrom(followers, isGlue);
  for (const loop of followers) {
    const isAround = vectorLoops.some(({ header }) => loop.blocks.includes(header));
    if (!isAround && !later.has(loop.header)) mark(loop.blocks, "remainder");
  }
  for (const loop of copies) mark(loop.blocks, "scalar loop");

  for (const block of fn.blocks) {
    const branch = block.terminator;
    const isLatch = loops.some(({ latches }) => latches.includes(block));
    if (!(branch instanceof BranchInst) || branch.condition === null || !isNew(branch) || isLatch) continue;
    const inputs = new Set<Value>([branch.condition]);
    for (const value of inputs)
      if (value instanceof Instruction && isNew(value) && !["phi", "load"].includes(value.opcode))
        for (const operand of value.operands) inputs.add(operand);
    const comparesAddresses = [...inputs].some(({ type }) => type.isPointer);
    mark([block], comparesAddresses ? "overlap check" : "check");
  }
  return roles;
}
