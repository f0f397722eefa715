// The operand bundles that LLVM gives a meaning to.

import type { Node } from "../core/node.js";
import { bundlesOf } from "../core/payloads.js";
import { calledFunction } from "../instructions/effects.js";
import { quote } from "../text/escape.js";
import { callHas, callsIntrinsic, isIntOfWidth } from "./queries.js";
import { firstReason, need, type Reason } from "./run.js";

/** Gives what the bundle needs and lacks. */
type BundleRule = (inputs: readonly Node[], call: Node) => Reason;

const ARC_FUNCTION = /^(llvm\.objc\.|objc_)(retain|claim|unsafeClaim)AutoreleasedReturnValue$/;

const single =
  (fits: (input: Node) => boolean, wanted: string): BundleRule =>
  (inputs) =>
    need(inputs.length === 1 && fits(inputs[0]), `one operand, ${wanted}`);
const anything: BundleRule = () => null;

export function isConvergenceToken(value: Node): boolean {
  return ["entry", "anchor", "loop"].some((kind) => callsIntrinsic(value, `experimental.convergence.${kind}`));
}

/** A call has at most one of each. */
const RULES = new Map<string, BundleRule>([
  ["deopt", anything],
  ["gc-transition", anything],
  ["gc-live", anything],
  ["funclet", single(({ op }) => op.format === "pad", "a catchpad or cleanuppad")],
  ["cfguardtarget", single(() => true, "the target")],
  ["kcfi", single((input) => isIntOfWidth(input, 32), "a constant i32")],
  [
    "preallocated",
    single((input) => callsIntrinsic(input, "call.preallocated.setup"), "a token from llvm.call.preallocated.setup"),
  ],
  ["convergencectrl", single(isConvergenceToken, "a token from a convergence intrinsic")],
  [
    "ptrauth",
    (inputs, call) =>
      need(
        inputs.length === 2 && isIntOfWidth(inputs[0], 32) && inputs[1].type === call.graph.context.i64,
        "a constant i32 key and an i64 discriminator",
      ) ?? need(calledFunction(call) === null, "an indirect call"),
  ],
  [
    "clang.arc.attachedcall",
    (inputs, call) =>
      need(
        call.type.isPointer || (call.type.isVoid && callHas(call, "noreturn")),
        "a call that returns a pointer, or is void and noreturn",
      ) ??
      single(
        ({ kind, name }) => kind === "function" && ARC_FUNCTION.test(name),
        "a function that retains or claims an autoreleased result",
      )(inputs, call),
  ],
]);

export function bundlesProblem(call: Node): Reason {
  const seen = new Set<string>();
  return firstReason(bundlesOf(call), ({ tag, inputs }) => {
    const rule = RULES.get(tag);
    if (rule === undefined) return null;
    if (seen.has(tag)) return `a call may have only one ${quote(tag)} bundle`;
    seen.add(tag);
    const lack = rule(inputs, call);
    return lack && `a ${quote(tag)} bundle needs ${lack}`;
  });
}
