// The two ways to unroll. Each returns the blocks that do the work of the copied iterations, their entry first.

import {
  BasicBlock,
  BranchInst,
  type Instruction,
  type IRFunction,
  replaceTerminator,
  UnreachableInst,
} from "sandbox-ir";
import { scalarEvolution } from "#analysis";
import { nameAfter } from "../edges.js";
import { eraseUnreachableBlocks } from "../unreachable.js";
import { copyIterations } from "./copies.js";
import type { MainLoop } from "./main-loop.js";
import { removeLoopProperties, setLoopProperty } from "./metadata.js";
import type { SimpleLoop } from "./simple-loop.js";
import { simplifyLoop } from "./simplify.js";
import { type SplitOptions, splitLoop } from "./split.js";

/** Replaces a loop whose header runs at most `count` times by as many copies. */
export function unrollFully(loop: SimpleLoop, count: number): BasicBlock[] {
  simplifyLoop(loop);
  const { header, preheader, blocks } = loop;
  const initial = header.phis.map((phi) => loop.initialValue(phi));
  const beyond = BasicBlock.create(header.parent as IRFunction, { before: header });
  UnreachableInst.create(header.context, { atEnd: beyond });
  const iterations = copyIterations(loop, count, initial, beyond);
  preheader.terminator?.replaceUsesOfWith(header, iterations[0].header);
  eraseUnreachableBlocks(blocks);
  return [...iterations.flatMap((iteration) => iteration.blocks), beyond];
}

/** The exiting blocks whose tests the main loop can do without, and the count that allows it. */
function countedExits(loop: SimpleLoop): { exiting: BasicBlock[]; options: SplitOptions } | null {
  const { snapshot, latch } = loop;
  const evolution = scalarEvolution(latch.parent as IRFunction);
  const branching = loop.exitingBlocks.filter((block) => block.terminator instanceof BranchInst);
  for (const exiting of branching.toReversed()) {
    const count = evolution.exitCount(snapshot, exiting);
    if (count !== null) return { exiting: [exiting], options: { count, keepLast: exiting !== latch } };
  }
  const assumed = evolution.assumedBackedgeTakenCount(snapshot);
  return assumed && { exiting: branching, options: { count: assumed.count, conditions: assumed.assumptions } };
}

function buildCopies(loop: SimpleLoop, main: MainLoop, factor: number, untested: readonly BasicBlock[]): void {
  const { phis } = loop.header;
  const carried = phis.map((phi) => main.carry(main.initialValue(phi), nameAfter(phi, "unrolled")));
  const top = main.body.block;
  const again = top.splitBefore(main.body.position.before as Instruction, nameAfter(loop.header, "again"));
  const stays = untested.map((block) => block.successors.findIndex((to) => loop.contains(to)));
  const { liveOuts } = loop;
  const iterations = copyIterations(loop, factor, carried, again);
  top.terminator?.setSuccessor(0, iterations[0].header);
  for (const { copyOf } of iterations) {
    for (const [i, block] of untested.map(copyOf).entries())
      replaceTerminator(block.terminator as Instruction, BranchInst.create(block.successors[stays[i]]));
  }
  const last = iterations[factor - 1];
  for (const [i, phi] of phis.entries()) {
    main.setNext(carried[i], last.carried[i]);
    main.resume(phi, last.carried[i]);
  }
  for (const value of liveOuts) main.leave(value, last.copyOf(value));
}

/** Puts a main loop of `factor` copies in front of a loop, or returns the reason why it cannot. */
export function unrollByFactor(loop: SimpleLoop, factor: number): readonly BasicBlock[] | string {
  const counted = countedExits(loop);
  if (counted === null) return "its trip count is unknown";
  const build = (main: MainLoop): void => buildCopies(loop, main, factor, counted.exiting);
  const split = splitLoop(loop, { step: factor, name: "unrolled", build }, counted.options);
  if (typeof split === "string") return split;
  const [main] = split.mains;
  for (const each of [main, loop]) removeLoopProperties(each, "llvm.loop.unroll.");
  setLoopProperty(main, "llvm.loop.unroll.disable");
  setLoopProperty(loop, "llvm.loop.unroll.runtime.disable");
  return main.blocks;
}
