// Puts main loops in front of a loop, which stays as the remainder:
//
//   preheader → enough iterations? → checks → guard → setup → main loop → middle → exit, if nothing is left
//                      │               │        │                           │
//                      │               │        └───────────────────────────┴→ the next stage's guard …
//                      └───────────────┴→ resume → the original loop               └→ resume
//
// Counts are unsigned, and at least as wide as a pointer's index. A trip count that still wraps to 0 fails every guard.

import {
  BasicBlock,
  type BranchInst,
  ConstantInt,
  type Instruction,
  IntegerType,
  IRBuilder,
  IRError,
  type IRFunction,
  type PHINode,
  type Value,
} from "sandbox-ir";
import { type Condition, type Expression, estimatedTripCount, type Recurrence, scalarEvolution } from "#analysis";
import { killVariablesSetIn } from "../debug-info.js";
import { nameAfter, splitPredecessors } from "../edges.js";
import { eraseUnreachableBlocks } from "../unreachable.js";
import { copyObstacle, LIKELY_WEIGHTS } from "./copies.js";
import { MainLoop, type Original, type Progress, recurrenceOf } from "./main-loop.js";
import { setEstimatedTripCount } from "./metadata.js";
import { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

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

export interface SplitOptions {
  /** The backedges taken. By default it is the exact count, or else the least count of the exits that have one. */
  readonly count?: Expression;
  /** Run-time checks. If one fails, the original loop does all the iterations. */
  readonly conditions?: readonly Condition[];
  /**
   * Whether the remainder runs at least the last iteration, and so is the only way out. By default it does unless the
   * latch is the only exiting block. If it does not, `count` must be exactly that of the latch's exit.
   */
  readonly keepLast?: boolean;
  /** The trip count to share out among the loops. By default it is `estimatedTripCount`. */
  readonly estimate?: number;
}

export interface LoopSplit {
  /** One loop for each stage. */
  readonly mains: SimpleLoop[];
  /** The original loop. It is null, and erased, if nothing can lead to it: after a masked stage without checks. */
  readonly remainder: SimpleLoop | null;
  /** The old preheader, which is their only entry, and all the new blocks between it and the remainder or the exit. */
  readonly blocks: BasicBlock[];
}

class Splitter {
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

  addStage(stage: Stage, isGuarded: boolean): void {
    const { b, original, keepLast } = this;
    const { step, masked = false, name = "main" } = stage;
    const available = this.expected - (keepLast ? 1 : 0);
    const rounds = Math.max(0, masked ? Math.ceil(available / step) : Math.floor(available / step));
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
    const end = masked ? original.total : b.sub(original.total, b.urem(left, step), `${name}.end`);

    b.setPosition({ atStart: body });
    const index = b.phi(end.type, [[start.done, setup]], "index");
    const next = b.add(index, step, { name: "index.next", flags: masked ? [] : ["nuw"] }) as Instruction;
    index.addIncoming(next, body);
    const main = new MainLoop(original, start, index, {
      setup: setupEnd,
      body: next,
      middle: middle.terminator as Instruction,
    });
    const again = masked ? b.icmp("uge", main.remaining, step) : b.icmp("ne", next, end);
    const backEdge = this.branch(again, body, middle, true);
    backEdge.setMetadata("llvm.loop", this.latchBranch.getMetadata("llvm.loop"));

    stage.build(main);
    const latch = backEdge.parent as BasicBlock;
    main.closePhis(latch);
    const loop = new SimpleLoop(body, latch);
    setEstimatedTripCount(loop, rounds);
    this.mains.push(loop);
    this.fallbacks.push(...main.bailOuts);
    if (!masked) this.pending.push(main.progress(end));
    if (!keepLast) this.addExit(main, masked ? null : end);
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

function checkStages(stages: readonly Stage[]): void {
  if (stages.length === 0) throw new IRError("splitLoop needs at least one stage");
  for (const [i, { step, masked }] of stages.entries()) {
    if (!Number.isInteger(step) || step < 1 || step >= 2 ** 15)
      throw new IRError(`the step of a main loop must be a whole number from 1 to 32767, but is ${step}`);
    if (masked && i < stages.length - 1) throw new IRError("only the last stage of splitLoop can be masked");
  }
}

/**
 * Those of the instructions that the checks have added which can wait until the checks run. A new counter of an
 * outer loop stays, and so does a frozen input, so that the main loops use the very value that was checked.
 */
function onlyForChecks(added: readonly Instruction[]): Instruction[] {
  const isAdded = new Set<Value>(added);
  const waiting = new Set<Value>();
  for (const inst of added.toReversed()) {
    const isFrozenInput = inst.opcode === "freeze" && !isAdded.has(inst.getOperand(0));
    if (inst.opcode !== "phi" && !isFrozenInput && inst.users.every((user) => waiting.has(user))) waiting.add(inst);
  }
  return added.filter((inst) => waiting.has(inst));
}

/** The blocks that are reached from `entry` without passing one of `ends`. */
function blocksFrom(entry: BasicBlock, ends: ReadonlySet<BasicBlock>): BasicBlock[] {
  const blocks = new Set([entry]);
  for (const block of blocks) for (const to of block.successors) if (!ends.has(to)) blocks.add(to);
  return [...blocks];
}

/**
 * Puts a main loop for each stage in front of a loop, which runs the iterations that they leave. It builds the guards,
 * the checks and the counters, joins the values that go on or leave, and shares out the estimated trip count.
 * Returns the reason if it cannot. If that happens or a stage throws, nothing has changed.
 */
export function splitLoop(
  loop: SimpleLoop,
  stages: Stage | readonly Stage[],
  options: SplitOptions = {},
): LoopSplit | string {
  const all = [stages].flat();
  checkStages(all);
  return loop.header.context.transaction((transaction) => {
    const outcome = copyObstacle(loop) ?? split(restoreForm(loop), all, options);
    if (typeof outcome === "string") transaction.revert();
    return outcome;
  });
}

function split(loop: SimpleLoop, stages: readonly Stage[], options: SplitOptions): LoopSplit | string {
  const { header, latch, preheader, exitingBlocks, snapshot } = loop;
  const evolution = scalarEvolution(header.parent as IRFunction);
  const latchExits = latch.terminator?.opcode === "br" && exitingBlocks.includes(latch);
  const { conditions = [], keepLast = !latchExits || exitingBlocks.length > 1 } = options;
  const isMasked = stages.some(({ masked }) => masked);
  if (!keepLast && !latchExits) return "its latch does not end in an exit test";
  if (keepLast && isMasked) return "its last iteration must stay in the remainder, so it cannot be masked";
  const count =
    options.count ?? evolution.backedgeTakenCount(snapshot) ?? evolution.symbolicMaxBackedgeTakenCount(snapshot);
  if (count === null) return "its trip count is unknown";

  const jump = preheader.terminator as Instruction;
  const canExpand = (expression: Expression): boolean => evolution.canExpand(expression, { before: jump });
  if (!canExpand(count) || !conditions.every(({ lhs, rhs }) => canExpand(lhs) && canExpand(rhs)))
    return "its trip count or a run-time check cannot be computed before it";
  const recurrences = new Map<Value, Recurrence>();
  for (const value of [...header.phis, ...loop.liveOuts]) {
    const recurrence = recurrenceOf(value, snapshot);
    if (recurrence !== null && canExpand(recurrence.start) && canExpand(recurrence.step))
      recurrences.set(value, recurrence);
  }
  const estimate = options.estimate ?? estimatedTripCount(snapshot);

  // All the analyses have been asked by now, so none is computed again for the half-built loops.
  const expander = evolution.expanderAt({ before: jump });
  const indexBits = jump.dataLayout.getIndexType(header.context.ptr).bitWidth;
  // Every step must fit, however narrow a pointer is.
  const indexType = IntegerType.get(header.context, Math.max(indexBits, 16));
  const wide = count.width < indexType.bitWidth ? count.cast(indexType) : count;
  const total = expander.expand(keepLast ? wide : wide.plus(1));
  const earlier = new Set<Value>(preheader.instructions);
  const passed = evolution.expandConditions(conditions, { before: jump });
  const checks = onlyForChecks(preheader.instructions.filter((inst) => !earlier.has(inst)));

  const values = new Map(header.phis.map((phi) => [phi, loop.initialValue(phi)]));
  const resume = splitPredecessors(header, [preheader], nameAfter(header, "resume"));
  const entry = splitPredecessors(resume, [preheader], nameAfter(header, "guard"));
  const expand = (expression: Expression): Value => expander.expand(expression);
  const original: Original = { loop, snapshot, recurrences, total, resume, expand };
  const splitter = new Splitter(
    original,
    keepLast,
    { from: entry, done: ConstantInt.get(total.type, 0), values },
    estimate,
  );

  // A loop that is too short for every stage does not pay for the checks.
  const least = conditions.length === 0 || isMasked ? null : Math.min(...stages.map(({ step }) => step));
  if (least !== null) splitter.check("enough", (b) => b.icmp("uge", total, least));
  if (conditions.length > 0) {
    splitter.check("checks", (b) => {
      for (const inst of checks) inst.moveTo(b.position);
      return passed;
    });
  }
  for (const [i, stage] of stages.entries()) splitter.addStage(stage, i === 0 && stage.step === least);

  const ends = new Set([header, ...loop.exitBlocks]);
  const hasRemainder = splitter.resumeOriginal();
  if (hasRemainder) setEstimatedTripCount(restoreForm(loop), splitter.expected);
  else eraseUnreachableBlocks([resume, ...loop.blocks]);
  const mains = splitter.mains.map(restoreForm);
  return { mains, remainder: hasRemainder ? loop : null, blocks: blocksFrom(preheader, ends) };
}
