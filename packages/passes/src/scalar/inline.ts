import { CallBase, type CallInst, Constant, type IRFunction } from "sandbox-ir";
import * as z from "zod/mini";
import { reversePostOrder } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { CLEAN_UP_PIPELINE, costOfBlocks, simplifyBlocks, sizeOfBlocks } from "../utils/index.js";
import { bottomUp, callsUnknownCode } from "./inline/call-graph.js";
import { calleeObstacle, frameSizeOf, siteObstacle } from "./inline/legality.js";
import { inlineCall } from "./inline/splice.js";

/** By how many bytes a caller's frame may grow in all. A recursion pays for the growth at each level. */
const MAX_FRAME_GROWTH = { "the caller": 16384, "a caller that may be recursive": 256, "a recursive caller": 0 };
type CallerKind = keyof typeof MAX_FRAME_GROWTH;

/** A copy that misses the limit on growth by more than this is not tried again with like arguments. */
const FAR_TOO_MUCH = 10;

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
  readonly frameSize: number;
  /** The patterns of arguments with which a copy grew by far too much. */
  readonly hopeless: Set<string>;
}

/** With its last call, a private function goes too, so the code only moves. */
const hasOneCallLeft = (callee: IRFunction): boolean =>
  callee.hasLocalLinkage && callee.hasOneUse && callee.comdat === null;

/** Whether the call was inlined, and by how much the copy is dearer and larger than what it replaces. */
function tryCall(call: CallInst, callee: IRFunction, pass: Context): { kept: boolean; growth: number; size: number } {
  const model = pass.costModelFor(call.function as IRFunction);
  const isLast = hasOneCallLeft(callee);
  const before = model.instructionCost(call) + (isLast ? costOfBlocks(callee.blocks, model) : 0);
  let [cost, size] = [before, 0];
  const threshold = call.hasFnAttr("alwaysinline") ? Number.NEGATIVE_INFINITY : -pass.options.growth;
  const body = (): void => {
    const blocks = simplifyBlocks(inlineCall(call, callee));
    [cost, size] = [costOfBlocks(blocks, model), sizeOfBlocks(blocks)];
    if (isLast && !callee.hasUses) callee.eraseFromParent();
  };
  const kept = pass.attempt(`inline ${callee.ref}`, body, { at: call, cost: () => cost, threshold });
  return { kept, growth: cost - before, size };
}

/** What the clean-up of a copy mostly depends on: which arguments are constants, and which are the same. */
function argumentPattern({ args }: CallBase): string {
  return args.map((arg) => (arg instanceof Constant ? `c${arg.id}` : args.indexOf(arg))).join();
}

const IN_RECURSION: Callee = { obstacle: "it is part of a recursion", size: 0, frameSize: 0, hopeless: new Set() };

function inlineInto(caller: IRFunction, kind: CallerKind, finished: Map<IRFunction, Callee>, pass: Context): void {
  const instructions = reversePostOrder(caller).flatMap((block) => block.instructions);
  const { "max-callee": maxCallee, "max-caller": maxCaller } = pass.options;
  let callerSize = instructions.length;
  let frameLeft = MAX_FRAME_GROWTH[kind];
  let changed = false;
  for (const call of instructions) {
    const callee = call instanceof CallBase && !call.isErased ? call.calledFunction : null;
    if (!(call instanceof CallBase) || callee === null || callee.isDeclaration) continue;
    const { obstacle, size, frameSize, hopeless } = finished.get(callee) ?? IN_RECURSION;
    let reason = obstacle ?? siteObstacle(call, caller, callee);
    if (!call.hasFnAttr("alwaysinline")) {
      if (size > maxCallee) reason ??= `it has more than ${maxCallee} instructions`;
      if (frameSize > Math.max(0, frameLeft)) reason ??= `its frame is too large for ${kind}`;
      if (hopeless.has(argumentPattern(call)) && !hasOneCallLeft(callee))
        reason ??= "a copy for another call with the same constants grew by far too much";
    }
    if (callerSize + size > maxCaller) reason ??= `the caller would have more than ${maxCaller} instructions`;
    if (reason !== null) {
      pass.remark(`${callee.ref} not inlined: ${reason}`, call);
      continue;
    }
    const copy = tryCall(call as CallInst, callee, pass);
    if (!copy.kept) {
      if (copy.growth > pass.options.growth + FAR_TOO_MUCH) hopeless.add(argumentPattern(call));
      continue;
    }
    callerSize += copy.size;
    frameLeft -= frameSize;
    changed = true;
    pass.count("calls inlined");
  }
  if (changed) pass.run(CLEAN_UP_PIPELINE, caller);
}

/** Callees go first, so that each is copied in its final form, and no copied call needs another look. */
export const inline = definePass({
  name: "inline",
  description: "Try inlining each call, clean up the copy, and keep it if the code grew little",
  options,
  runOnModule(module, pass) {
    const finished = new Map<IRFunction, Callee>();
    const reachUnknownCode = new Set<IRFunction>();
    for (const group of bottomUp(module)) {
      const [first] = group;
      const isRecursive =
        group.length > 1 || first.users.some((user) => user instanceof CallBase && user.function === first);
      // Code that we cannot see may call back.
      const mayCallBack = group.some((fn) => callsUnknownCode(fn, reachUnknownCode));
      for (const fn of group) {
        if (mayCallBack) reachUnknownCode.add(fn);
        let kind: CallerKind = "the caller";
        if (isRecursive) kind = "a recursive caller";
        else if (mayCallBack && !fn.hasFnAttr("norecurse")) kind = "a caller that may be recursive";
        if (pass.mayOptimize(fn)) inlineInto(fn, kind, finished, pass);
      }
      if (isRecursive) continue;
      const obstacle = calleeObstacle(first);
      const frameSize = obstacle ? 0 : frameSizeOf(first);
      finished.set(first, { obstacle, size: sizeOfBlocks(first.blocks), frameSize, hopeless: new Set() });
    }
  },
});
