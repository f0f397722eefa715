import { type BasicBlock, CallBase, type Instruction, type IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { estimatedTripCount, type Loop, loopInfo, maxTripCount } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import {
  CLEAN_UP_PIPELINE,
  closeLoop,
  costOfBlocks,
  ensurePreheader,
  nameOfProperty,
  propertiesOf,
  removeUnreachableBlocks,
  simplifyBlocks,
  sizeOfBlocks,
} from "../utils/index.js";
import { countedExit, unrollByFactor } from "./loop-unroll/by-factor.js";
import { unrollFully } from "./loop-unroll/full.js";

/** How deep a nest can be unrolled, since a loop is tried only once those inside it are gone. */
const MAX_ROUNDS = 4;

const options = z.object({
  /** Whether to replace a loop with a constant trip count by copies of its body. */
  full: z._default(z.boolean(), true),
  /** By how much those copies, cleaned up, may cost more than the body does once. */
  growth: z._default(z.number(), 100),
  /** How many iterations the other innermost loops do at a time. 1 leaves them alone. */
  factor: z._default(z.int().check(z.gte(1), z.lte(256)), 1),
  /** Keeps every attempt, for an enclosing `speculate` to judge. */
  force: z._default(z.boolean(), false),
  /** The most instructions that one attempt copies. */
  "max-copied": z._default(z.int().check(z.gte(0)), 1000),
});
type Context = PassContext<z.infer<typeof options>>;

/** An attempt on one loop, which is planned before any is made because each changes the control flow. */
interface Plan {
  readonly description: string;
  readonly copies: number;
  /** What the new blocks are measured against, and by how much they may cost more. */
  readonly cost: number;
  readonly growth: number;
  unroll(preheader: BasicBlock): BasicBlock[];
}

function hasProperty({ latch }: Loop, ...names: string[]): boolean {
  const properties = propertiesOf(latch?.terminator?.getMetadata("llvm.loop") ?? null);
  return properties.some((property) => names.includes(nameOfProperty(property)));
}

function instructionObstacle(inst: Instruction): string | null {
  if (inst.opcode === "indirectbr" || inst.opcode === "callbr") return `it uses ${inst.opcode}`;
  // A token cannot go through a phi, and nor can the alloca that a lifetime marker names.
  if (inst.type.kind === "token" || inst.type.kind === "x86_amx") return `it makes a value of type ${inst.type}`;
  if (inst.opcode === "alloca") return "it has an alloca";
  const attribute =
    inst instanceof CallBase && (["convergent", "noduplicate"] as const).find((kind) => inst.hasFnAttr(kind));
  return attribute ? `it has a ${attribute} call` : null;
}

function obstacle(loop: Loop): string | null {
  if (loop.latch?.terminator?.opcode !== "br") return "it has several latches, or one that is no branch";
  if (hasProperty(loop, "llvm.loop.unroll.disable", "llvm.loop.disable_nonforced")) return "its metadata forbids it";
  if (loop.blocks.some((block) => block.hasAddressTaken)) return "the address of one of its blocks is taken";
  return loop.blocks.flatMap((block) => block.instructions.map(instructionObstacle)).find(Boolean) ?? null;
}

function planFull(loop: Loop, { costModel, options }: Context): Plan | string {
  const count = maxTripCount(loop);
  if (count === null) return "its trip count is not a constant";
  return {
    description: `unroll ${count} times, in full`,
    copies: Number(count),
    cost: costOfBlocks(loop.blocks, costModel),
    growth: options.growth,
    unroll: (preheader) => unrollFully(loop, preheader, Number(count)),
  };
}

function planByFactor(loop: Loop, { costModel, options: { factor } }: Context): Plan | string {
  if (hasProperty(loop, "llvm.loop.unroll.runtime.disable")) return "its metadata forbids a remainder";
  const counted = countedExit(loop, factor);
  if (counted === null) return "no exit compares a counter with a bound";
  const estimate = estimatedTripCount(loop);
  if (estimate < factor) return `it runs fewer than ${factor} times`;
  return {
    description: `unroll by ${factor}`,
    copies: factor,
    cost: factor * costOfBlocks(loop.blocks, costModel),
    growth: 0,
    unroll: (preheader) => unrollByFactor(loop, preheader, counted, factor, estimate),
  };
}

function attempt(loop: Loop, { description, cost: before, growth, unroll }: Plan, pass: Context): boolean {
  let cost = before;
  const body = (): string | undefined => {
    const preheader = ensurePreheader(loop);
    if (preheader === null) return "the loop cannot be given a preheader";
    closeLoop(loop);
    cost = costOfBlocks(simplifyBlocks(unroll(preheader)), pass.costModel);
    return undefined;
  };
  const threshold = pass.options.force ? Number.NEGATIVE_INFINITY : -growth;
  return pass.attempt(description, body, { at: loop.header.terminator ?? undefined, cost: () => cost, threshold });
}

/** Tries each innermost loop whose header is not in `tried`. Returns whether any was unrolled. */
function round(fn: IRFunction, plan: typeof planFull, tried: Set<BasicBlock>, pass: Context): boolean {
  const limit = pass.options["max-copied"];
  const loops = loopInfo(fn).loops.filter((loop) => loop.children.length === 0 && !tried.has(loop.header));
  const plans = loops.map((loop) => obstacle(loop) ?? plan(loop, pass));
  let changed = false;
  for (const [i, loop] of loops.entries()) {
    tried.add(loop.header);
    const planned = plans[i];
    if (typeof planned === "string" || planned.copies * sizeOfBlocks(loop.blocks) > limit) {
      const reason = typeof planned === "string" ? planned : `that would copy more than ${limit} instructions`;
      pass.remark(
        `not unrolled ${plan === planFull ? "in full" : "by a factor"}: ${reason}`,
        loop.header.terminator ?? undefined,
      );
    } else if (attempt(loop, planned, pass)) {
      pass.count("loops unrolled");
      changed = true;
    }
  }
  if (changed) pass.run(CLEAN_UP_PIPELINE, fn);
  return changed;
}

export const loopUnroll = definePass({
  name: "loop-unroll",
  description: "Try unrolling each innermost loop, in full or by a factor, clean up, and keep that if it pays",
  options,
  runOnFunction(fn, pass) {
    const { full, factor } = pass.options;
    if (loopInfo(fn).loops.length === 0) return;
    // An unreachable block may branch into the middle of a loop.
    removeUnreachableBlocks(fn);
    const tried = new Set<BasicBlock>();
    for (let i = 0; full && i < MAX_ROUNDS; i++) if (!round(fn, planFull, tried, pass)) break;
    // A remainder may have a constant trip count of its own.
    if (factor > 1 && round(fn, planByFactor, new Set(), pass) && full) round(fn, planFull, new Set(), pass);
  },
});
