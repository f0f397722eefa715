// Decides whether a loop may run several iterations at once, and gathers all that emitting a plan
// will need. It edits nothing, and the emitter asks no analysis, so every plan starts from the same facts.

import {
  type BasicBlock,
  CallBase,
  type Instruction,
  type IRFunction,
  LoadInst,
  type PHINode,
  StoreInst,
  type Value,
} from "sandbox-ir";
import {
  type Condition,
  dependences,
  type Expression,
  type Loop,
  type Recurrence,
  recurrences,
  type ScalarEvolution,
  scalarEvolution,
} from "#analysis";
import type { SimpleLoop } from "../../utils/index.js";
import { isLaneType } from "../shared/lanes.js";
import type { Carrier, CarrierRule } from "./carrier.js";
import { LoopMemory } from "./memory.js";
import { LoopRefusal } from "./refusal.js";

export const MAX_INSTRUCTIONS = 600;

/** They state facts about one iteration, which the vector loop can do without. */
const DROPPED = ["llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.sideeffect", "llvm.pseudoprobe"];

export interface LegalLoop {
  readonly loop: SimpleLoop;
  /** In program order. */
  readonly instructions: readonly Instruction[];
  /** How often the backedge is taken, unless an early exit comes first. */
  readonly count: Expression;
  /** A bound on the number of iterations. */
  readonly maxTripCount: number;
  /** What must hold at run time for `count` and the addresses to be right. */
  readonly assumptions: readonly Condition[];
  /** The blocks that every iteration runs, but for the last. */
  readonly unconditional: ReadonlySet<BasicBlock>;
  /** The blocks that leave the loop at a time that `count` does not foresee. */
  readonly earlyExits: readonly BasicBlock[];
  /** The inductions, and the integers and pointers that follow from them. */
  readonly linear: ReadonlyMap<Value, Recurrence>;
  readonly carriers: readonly Carrier[];
  readonly memory: LoopMemory;
  /** The scalar loop must run the last iteration, for its exit, its values or its stores. */
  readonly keepsLast: boolean;
}

/** Throws a `LoopRefusal` if the loop cannot be vectorized, or if its count varies but stays below `minTripCount`. */
export function judgeLoop(loop: SimpleLoop, rules: readonly CarrierRule[], minTripCount = 0): LegalLoop {
  const { snapshot } = loop;
  // The dependences speak of the snapshot's order of blocks.
  const { blocks } = snapshot;
  const instructions = blocks.flatMap((block) => block.instructions);
  if (instructions.length > MAX_INSTRUCTIONS)
    throw new LoopRefusal("too-large", undefined, `over ${MAX_INSTRUCTIONS} instructions`);
  checkControlFlow(loop);
  for (const inst of instructions) checkInstruction(inst);
  const carriers = carriersOf(snapshot, rules);

  const evolution = scalarEvolution(loop.header.parent as IRFunction);
  const assumed = evolution.assumedBackedgeTakenCount(snapshot);
  const count = assumed?.count ?? evolution.symbolicMaxBackedgeTakenCount(snapshot);
  if (count === null) throw new LoopRefusal("unknown-trip-count", loop.exitingBlocks[0]?.terminator ?? undefined);
  const maxTripCount = Math.min(2 ** count.width, Number(evolution.maxBackedgeTakenCount(snapshot) ?? 2n ** 64n) + 1);
  if (count.constant === null && maxTripCount < minTripCount)
    throw new LoopRefusal("too-short", undefined, `at most ${maxTripCount}`);
  const earlyExits = assumed ? [] : loop.exitingBlocks.filter((block) => evolution.exitCount(snapshot, block) === null);
  const exitsAtLatch = loop.exitingBlocks.every((block) => block === loop.latch) && earlyExits.length === 0;

  const unconditional = new Set(blocks.filter((block) => snapshot.runsEveryIteration(block)));
  const found = dependences(snapshot, { assume: true, unitStrides: true });
  const unanalyzed = found.unanalyzed.find((inst) => !DROPPED.includes(inst.facts.name));
  if (unanalyzed !== undefined) throw new LoopRefusal("side-effect", unanalyzed, nameOf(unanalyzed));
  const memory = new LoopMemory(loop, found, { unconditional, exitsAtLatch, exitsEarly: earlyExits.length > 0 });
  const needed = carriers.flatMap(({ stores }) => stores ?? []).find((store) => !memory.overwritten.has(store));
  if (needed !== undefined) throw new LoopRefusal("unknown-recurrence", needed, "its running value is stored");

  const linear = linearValues(instructions, snapshot, evolution);
  const results = new Set(carriers.flatMap(({ phis }) => phis.map((phi) => loop.nextValue(phi))));
  const needsLastLane = loop.liveOuts.some((value) => !linear.has(value) && !results.has(value));
  return {
    loop,
    instructions,
    count,
    maxTripCount,
    assumptions: [...(assumed?.assumptions ?? []), ...found.assumptions],
    unconditional,
    earlyExits,
    linear,
    carriers,
    memory,
    keepsLast: !exitsAtLatch || needsLastLane || memory.overwritten.size > 0,
  };
}

const nameOf = (inst: Instruction): string =>
  inst instanceof CallBase
    ? `a call of ${inst.calledOperand.ref}`
    : `${inst.isVolatile ? "volatile " : ""}${inst.opcode}`;

/** Masks need a body without cycles, in which each block's condition comes from a branch or a switch. */
function checkControlFlow({ blocks, header }: SimpleLoop): void {
  const passed = new Set<BasicBlock>();
  for (const block of blocks) {
    const terminator = block.terminator as Instruction;
    passed.add(block);
    if (terminator.opcode !== "br" && terminator.opcode !== "switch")
      throw new LoopRefusal("control-flow", terminator, terminator.opcode);
    if (block.successors.some((next) => next !== header && passed.has(next)))
      throw new LoopRefusal("control-flow", terminator, "it has an inner cycle");
  }
}

/** Refuses an instruction that has an effect other than a plain load or store, or a type that no lane can have. */
export function checkInstruction(inst: Instruction): void {
  if (inst.isTerminator || DROPPED.includes(inst.facts.name)) return;
  const isAccess = inst instanceof LoadInst || inst instanceof StoreInst;
  const isBound = inst instanceof CallBase && (inst.hasFnAttr("convergent") || inst.hasFnAttr("noduplicate"));
  const hasEffect = isAccess ? !inst.isSimple : inst.mayHaveSideEffects || inst.mayReadFromMemory;
  if (hasEffect || isBound || inst.opcode === "alloca") throw new LoopRefusal("side-effect", inst, nameOf(inst));
  const { type } = inst instanceof StoreInst ? inst.valueOperand : inst;
  if (type.isVector || !(type.isVoid || isLaneType(type))) throw new LoopRefusal("unsupported-type", inst, `${type}`);
}

function carriersOf(loop: Loop, rules: readonly CarrierRule[]): Carrier[] {
  const known = recurrences(loop);
  const carriers: Carrier[] = [];
  const open = new Set<PHINode>(loop.header.phis.filter((phi) => known.of(phi)?.kind !== "induction"));
  // A rule may take several phis, so an earlier rule gets to see all of them before a later one does.
  for (const rule of rules) {
    for (const phi of open) {
      const carrier = rule(phi, known.of(phi), loop);
      if (carrier === null || !carrier.phis.every((each) => open.has(each))) continue;
      carriers.push(carrier);
      for (const taken of carrier.phis) open.delete(taken);
    }
  }
  for (const phi of open) {
    const recurrence = known.of(phi);
    const isStrict =
      recurrence?.kind === "float-induction" || (recurrence?.kind === "reduction" && recurrence.isOrdered);
    const update = phi.getIncomingValueForBlock(loop.latch as BasicBlock) as Instruction;
    throw new LoopRefusal(isStrict ? "strict-order" : "unknown-recurrence", loop.isInvariant(update) ? phi : update);
  }
  return carriers;
}

function linearValues(
  instructions: readonly Instruction[],
  loop: Loop,
  evolution: ScalarEvolution,
): Map<Value, Recurrence> {
  const linear = new Map<Value, Recurrence>();
  for (const inst of instructions) {
    const found = evolution.recurrence(inst, loop);
    if (found !== null) linear.set(inst, found);
  }
  return linear;
}
