// Builds the blocks of `splitLoop`, one check or stage after another, and keeps track of the edges that are still open.

import {
  BasicBlock,
  type BranchInst,
  ConstantInt,
  type Instruction,
  IRBuilder,
  type IRFunction,
  type PHINode,
  type Value,
} from "sandbox-ir";
import { killVariablesSetIn } from "../debug-info.js";
import { nameAfter } from "../edges.js";
import { LIKELY_WEIGHTS } from "./copies.js";
import { MainLoop, type Original, type Progress } from "./main-loop.js";
import { setEstimatedTripCount } from "./metadata.js";
import { SimpleLoop } from "./simple-loop.js";

/** One main loop. It runs while at least `step` iterations are left. */
export interface Stage {
  /** How many iterations of the original loop one of its iterations does. */
  readonly step: number;
  /** It goes on until no iteration is left, so its body must mask those past the end. Only the last stage can. */
  readonly masked?: boolean;
  /** Added to the header's name for its blocks. It is `main` by default. */
  readonly name?: string;
  build(main: MainLoop): void;
}

/** How often a stage goes round, if it finds so many iterations left. */
export function roundsOf({ step, masked }: Pick<Stage, "step" | "masked">, left: number): number {
  return Math.max(0, masked ? Math.ceil(left / step) : Math.floor(left / step));
}

export class Splitter {
  readonly mains: SimpleLoop[] = [];
  /** The edges into the remainder. */
  readonly fallbacks: Progress[] = [];
  /** The edges into the next stage, each with the branch that still leads to `resume`. */
  private pending: Progress[];
  private readonly b: IRBuilder;
  private readonly latchBranch: Instruction;

  constructor(
    private readonly original: Original,
    private readonly keepLast: boolean,
    start: Progress,
    /** The iterations that are expected to be left. */
    public expected: number,
    /** The most that can be left. With a bound, a stage that cannot run twice gets no backedge. */
    private most = Number.POSITIVE_INFINITY,
  ) {
    this.pending = [start];
    this.latchBranch = original.loop.latch.terminator as Instruction;
    this.b = new IRBuilder({ before: start.from.terminator as Instruction });
    this.b.setDebugLoc(this.latchBranch.debugLoc);
  }

  /** Goes on only if a test holds, and otherwise leaves everything to the original loop. */
  check(name: string, test: (b: IRBuilder) => Value): void {
    const progress = this.join(name);
    const next = this.block(`${name}.passed`);
    this.branch(test(this.b), next, this.original.resume, true);
    this.fallbacks.push(progress);
    this.pending = [{ ...progress, from: next }];
  }

  addStage(stage: Stage, isGuarded: boolean): MainLoop {
    const { b, original, keepLast } = this;
    const { step, masked = false, name = "main" } = stage;
    const rounds = roundsOf(stage, Math.min(this.expected - (keepLast ? 1 : 0), this.most));
    const repeats = roundsOf(stage, this.most) > 1;
    if (Number.isFinite(this.most)) this.most = Math.min(this.most, step - 1);
    this.expected = Math.max(0, this.expected - rounds * step);

    const start = this.join(`${name}.guard`);
    const [setup, body, middle] = [`${name}.setup`, name, `${name}.middle`].map((suffix) => this.block(suffix));
    const isFirst = start.done instanceof ConstantInt && start.done.isZero;
    const left = isFirst ? original.total : b.sub(original.total, start.done, "left");
    this.pending = [];
    if (masked || isGuarded) start.from.terminator?.setSuccessor(0, setup);
    else {
      this.branch(b.icmp("uge", left, step), setup, original.resume, rounds > 0);
      this.pending.push(start);
    }

    const setupEnd = setup.terminator as Instruction;
    setupEnd.setSuccessor(0, body);
    killVariablesSetIn(original.loop.blocks, setupEnd);
    b.setPosition({ before: setupEnd });
    let end = original.total;
    if (!masked) end = repeats ? b.sub(end, b.urem(left, step), `${name}.end`) : b.add(start.done, step, `${name}.end`);

    b.setPosition({ atStart: body });
    const index = b.phi(end.type, [[start.done, setup]], "index");
    const next = b.add(index, step, { name: "index.next", flags: masked ? [] : ["nuw"] }) as Instruction;
    const main = new MainLoop(original, start, index, {
      setup: setupEnd,
      body: next,
      middle: middle.terminator as Instruction,
    });
    let last = body.terminator as Instruction;
    if (repeats) {
      const again = masked ? b.icmp("uge", main.remaining, step) : b.icmp("ne", next, end);
      last = this.branch(again, body, middle, true);
      index.addIncoming(next, body);
      last.setMetadata("llvm.loop", this.latchBranch.getMetadata("llvm.loop"));
    } else last.setSuccessor(0, middle);

    stage.build(main);
    const latch = repeats ? (last.parent as BasicBlock) : null;
    main.closePhis(latch);
    if (latch !== null) {
      const loop = new SimpleLoop(body, latch);
      setEstimatedTripCount(loop, rounds);
      this.mains.push(loop);
    }
    this.fallbacks.push(...main.bailOuts);
    if (!masked) this.pending.push(main.progress(end));
    if (!keepLast) this.addExit(main, masked ? null : end);
    return main;
  }

  /** Leads all the open edges into the original loop. Returns false if there are none. */
  resumeOriginal(): boolean {
    const { loop, resume } = this.original;
    const ways = [...this.fallbacks, ...this.pending];
    if (ways.length === 0) return false;
    this.b.setPosition({ atStart: resume });
    for (const phi of loop.header.phis) phi.setIncomingValue(phi.getBasicBlockIndex(resume), this.merge(ways, phi));
    return true;
  }

  /** Lets the middle block leave the loop: always, or if `end` iterations are all. */
  private addExit(main: MainLoop, end: Value | null): void {
    const { loop, total, resume } = this.original;
    const { b } = this;
    const exit = loop.latch.successors.find((to) => to !== loop.header) as BasicBlock;
    const lastValues = exit.phis.map((phi) => main.lastValue(phi.getIncomingValueForBlock(loop.latch) as Value));
    const from = main.middle.block;
    b.setPosition({ before: from.terminator as Instruction });
    if (end === null) from.terminator?.setSuccessor(0, exit);
    else this.branch(b.icmp("ne", end, total), resume, exit, this.expected > 0);
    for (const [i, phi] of exit.phis.entries()) phi.addIncoming(lastValues[i], from);
  }

  /** A new block, which leads to the original loop until it is given somewhere else to go. */
  private block(suffix: string): BasicBlock {
    const { resume, loop } = this.original;
    const block = BasicBlock.create(resume.parent as IRFunction, {
      before: resume,
      name: nameAfter(loop.header, suffix),
    });
    this.b.at({ atEnd: block }, () => this.b.br(resume));
    return block;
  }

  /** Brings the pending edges together in one block, and leaves the builder at its end. */
  private join(suffix: string): Progress {
    const ways = this.pending;
    const [first] = ways;
    const isAlone = ways.length === 1 && first.from.successors.length === 1;
    const from = isAlone ? first.from : this.block(suffix);
    this.b.setPosition({ before: from.terminator as Instruction });
    if (isAlone) return first;
    for (const way of ways) way.from.terminator?.replaceUsesOfWith(this.original.resume, from);
    const done = this.b.phi(
      first.done.type,
      ways.map((way) => [way.done, way.from]),
      "done",
    );
    return { from, done, values: new Map([...first.values.keys()].map((phi) => [phi, this.merge(ways, phi)])) };
  }

  private merge(ways: readonly Progress[], phi: PHINode): Value {
    const incoming = ways.map(({ from, values }) => [values.get(phi) as Value, from] as const);
    return this.b.phi(phi.type, incoming, nameAfter(phi, "resume"));
  }

  /** Replaces the branch of the builder's block. Its weights say which way the estimated trip count goes. */
  private branch(test: Value, ifTrue: BasicBlock, ifFalse: BasicBlock, isLikely: boolean): BranchInst {
    const old = this.b.block.terminator as Instruction;
    const branch = this.b.condBr(test, ifTrue, ifFalse);
    old.eraseFromParent();
    this.b.setPosition({ before: branch });
    branch.setBranchWeights(isLikely ? LIKELY_WEIGHTS : LIKELY_WEIGHTS.toReversed());
    return branch;
  }
}

/** The blocks that are reached from `entry` without passing one of `ends`. */
export function blocksFrom(entry: BasicBlock, ends: ReadonlySet<BasicBlock>): BasicBlock[] {
  const blocks = new Set([entry]);
  for (const block of blocks) for (const to of block.successors) if (!ends.has(to)) blocks.add(to);
  return [...blocks];
}
