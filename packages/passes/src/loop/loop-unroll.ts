import type { BasicBlock, IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { estimatedTripCount, type Loop, loopInfo, maxTripCount } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import {
  CLEAN_UP_PIPELINE,
  copyObstacle,
  costOfBlocks,
  loopProperty,
  type SimpleLoop,
  simplifyBlocks,
  sizeOfBlocks,
  unrollByFactor,
  unrollFully,
} from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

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

/** An attempt on one loop. All are planned before any is made, because each changes the control flow. */
interface Plan {
  readonly description: string;
  readonly copies: number;
  /** The new blocks must cost less than this many iterations, plus `growth`. */
  readonly iterations: number;
  readonly growth: number;
  unroll(loop: SimpleLoop): readonly BasicBlock[] | string;
}

/** One way to unroll. */
interface Manner {
  readonly name: string;
  plan(loop: Loop, pass: Context): Plan | string;
}

const IN_FULL: Manner = {
  name: "in full",
  plan(loop, { options: { growth } }) {
    const count = maxTripCount(loop);
    if (count === null) return "its trip count is not a constant";
    const copies = Number(count);
    const unroll = (simple: SimpleLoop): BasicBlock[] => unrollFully(simple, copies);
    return { description: `unroll ${count} times, in full`, copies, iterations: 1, growth, unroll };
  },
};

const BY_FACTOR: Manner = {
  name: "by a factor",
  plan(loop, { options: { factor, force } }) {
    if (loopProperty(loop, "llvm.loop.unroll.runtime.disable")) return "its metadata forbids a remainder";
    if (!force && estimatedTripCount(loop) < factor) return `it runs fewer than ${factor} times`;
    const unroll = (simple: SimpleLoop): readonly BasicBlock[] | string => unrollByFactor(simple, factor);
    return { description: `unroll by ${factor}`, copies: factor, iterations: factor, growth: 0, unroll };
  },
};

function planFor(loop: Loop, manner: Manner, pass: Context): Plan | string {
  if (loopProperty(loop, "llvm.loop.unroll.disable") || loopProperty(loop, "llvm.loop.disable_nonforced"))
    return "its metadata forbids it";
  const plan = copyObstacle(loop) ?? manner.plan(loop, pass);
  const limit = pass.options["max-copied"];
  const isTooLarge = typeof plan !== "string" && plan.copies * sizeOfBlocks(loop.blocks) > limit;
  return isTooLarge ? `that would copy more than ${limit} instructions` : plan;
}

function attempt(loop: SimpleLoop, { description, iterations, growth, unroll }: Plan, pass: Context): boolean {
  let cost = iterations * costOfBlocks(loop.blocks, pass.costModel);
  const body = (): string | undefined => {
    const blocks = unroll(loop);
    if (typeof blocks === "string") return blocks;
    cost = costOfBlocks(simplifyBlocks(blocks), pass.costModel);
    return undefined;
  };
  const threshold = pass.options.force ? Number.NEGATIVE_INFINITY : -growth;
  return pass.attempt(description, body, { at: loop.header.terminator ?? undefined, cost: () => cost, threshold });
}

/** Tries each innermost loop whose header is not in `tried`. Returns whether any was unrolled. */
function round(fn: IRFunction, manner: Manner, tried: Set<BasicBlock>, pass: Context): boolean {
  const plans = new Map<BasicBlock, Plan>();
  for (const loop of loopInfo(fn).loops) {
    if (loop.children.length > 0 || tried.has(loop.header)) continue;
    tried.add(loop.header);
    const plan = planFor(loop, manner, pass);
    if (typeof plan !== "string") plans.set(loop.header, plan);
    else pass.remark(`not unrolled ${manner.name}: ${plan}`, loop.header.terminator ?? undefined);
  }
  if (plans.size === 0) return false;

  let changed = false;
  for (const loop of simpleLoopsOf(fn, pass)) {
    const plan = plans.get(loop.header);
    if (plan === undefined || !attempt(loop, plan, pass)) continue;
    pass.count("loops unrolled");
    changed = true;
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
    const tried = new Set<BasicBlock>();
    for (let i = 0; full && i < MAX_ROUNDS; i++) if (!round(fn, IN_FULL, tried, pass)) break;
    // A remainder may have a constant trip count of its own.
    if (factor > 1 && round(fn, BY_FACTOR, new Set(), pass) && full) round(fn, IN_FULL, new Set(), pass);
  },
});
