import { CallBase, type CallInst, type IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { reversePostOrder } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { bottomUp } from "./inline/call-graph.js";
import { calleeObstacle, siteObstacle } from "./inline/legality.js";
import { inlineCall } from "./inline/splice.js";
import { CLEAN_UP, costOf, sizeOf, tidy } from "./tidy.js";

const count = (fallback: number) => z._default(z.int().check(z.gte(0)), fallback);
const options = z.object({
  /** By how much the cleaned-up copy may cost more than the call. */
  growth: z._default(z.number(), 25),
  /** In instructions. These bound the work of trying. */
  "max-callee": count(200),
  "max-caller": count(5000),
});
type Context = PassContext<z.infer<typeof options>>;

/** What is known of a function once its own calls have been dealt with. */
interface Callee {
  readonly obstacle: string | null;
  readonly size: number;
}

/** Returns by how many instructions the caller grew, or null if the call stays. */
function tryCall(call: CallInst, callee: IRFunction, pass: Context): number | null {
  const model = pass.costModelFor(call.function as IRFunction);
  // With its last call, a private function goes too, so the code only moves.
  const isLast = callee.hasLocalLinkage && callee.hasOneUse && callee.comdat === null;
  let cost = model.instructionCost(call) + (isLast ? costOf(callee.blocks, model) : 0);
  let size = 0;
  const threshold = call.hasFnAttr("alwaysinline") ? Number.NEGATIVE_INFINITY : -pass.options.growth;
  const body = (): void => {
    const blocks = tidy(inlineCall(call, callee));
    [cost, size] = [costOf(blocks, model), sizeOf(blocks)];
    if (isLast && !callee.hasUses) callee.eraseFromParent();
  };
  return pass.attempt(`inline ${callee.ref}`, body, { at: call, cost: () => cost, threshold }) ? size : null;
}

function inlineInto(caller: IRFunction, finished: ReadonlyMap<IRFunction, Callee>, pass: Context): void {
  const instructions = reversePostOrder(caller).flatMap((block) => block.instructions);
  const { "max-callee": maxCallee, "max-caller": maxCaller } = pass.options;
  let callerSize = instructions.length;
  let changed = false;
  for (const call of instructions) {
    const callee = call instanceof CallBase && !call.isErased ? call.calledFunction : null;
    if (!(call instanceof CallBase) || callee === null || callee.isDeclaration) continue;
    const { obstacle, size } = finished.get(callee) ?? { obstacle: "it is part of a recursion", size: 0 };
    let reason = obstacle ?? siteObstacle(call, caller, callee);
    if (size > maxCallee && !call.hasFnAttr("alwaysinline")) reason ??= `it has more than ${maxCallee} instructions`;
    if (callerSize + size > maxCaller) reason ??= `the caller would have more than ${maxCaller} instructions`;
    if (reason !== null) {
      pass.remark(`${callee.ref} not inlined: ${reason}`, call);
      continue;
    }
    const growth = tryCall(call as CallInst, callee, pass);
    if (growth === null) continue;
    callerSize += growth;
    changed = true;
    pass.count("calls inlined");
  }
  if (changed) pass.run(CLEAN_UP, caller);
}

/** Callees go first, so that each is copied in its final form, and no copied call needs another look. */
export const inline = definePass({
  name: "inline",
  description: "Try inlining each call, clean up the copy, and keep it if the code grew little",
  options,
  runOnModule(module, pass) {
    const finished = new Map<IRFunction, Callee>();
    for (const group of bottomUp(module)) {
      for (const fn of group) if (pass.mayOptimize(fn)) inlineInto(fn, finished, pass);
      for (const fn of group) {
        const isRecursive =
          group.length > 1 || fn.users.some((user) => user instanceof CallBase && user.function === fn);
        if (!isRecursive) finished.set(fn, { obstacle: calleeObstacle(fn), size: sizeOf(fn.blocks) });
      }
    }
  },
});
