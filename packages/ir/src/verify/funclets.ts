// The rules that relate the `catchpad`s, `cleanuppad`s and `catchswitch`es of a function to each other.

import { type Node, successorsOf, usesOf } from "../core/node.js";
import { bundleInputs, calleeOf, isCall, slotValue } from "../core/payloads.js";
import { describe, refText } from "../text/print.js";
import { padOf, parentPad, sourcePad, unwindBlock } from "./exceptions.js";
import { operand, underlying } from "./queries.js";
import { type Run, words } from "./run.js";

const FUNCLET_PERSONALITIES = words(`_except_handler3 _except_handler4 __C_specific_handler __CxxFrameHandler3
  ProcessCLRException __gxx_wasm_personality_v0`);

/** The intrinsics that become calls of the Objective-C runtime. */
const RUNTIME_CALL = /^llvm\.objc\.(?!clang\.arc\.|arc\.annotation\.|claimAuto)/;

const TOKEN_USERS = words("call invoke cleanupret catchret cleanuppad catchswitch");

const isFunclet = (node: Node | null): node is Node => node?.op.format === "pad";
const isNestable = (node: Node | null): node is Node => node?.op.format === "catchswitch" || isFunclet(node);
const target = (pad: Node | null): string => (pad === null ? "the caller" : refText(pad.parent as Node));

/** `pads` are all those of the function, and each is right by itself. */
export function checkFunclets(run: Run, fn: Node, pads: readonly Node[]): void {
  const nested = findCycle(pads, (pad) => (isNestable(parentPad(pad)) ? parentPad(pad) : null));
  if (nested !== null) {
    run.add(nested, `the pad ${refText(nested)} is nested within itself`);
    return;
  }
  /** The pad that exceptions go to when they leave a pad, or null for the caller. */
  const exits = new Map<Node, Node | null>();
  for (let block = fn.first; block !== null; block = block.next) checkExit(run, block.last as Node, exits);
  for (const pad of pads) if (isFunclet(pad)) checkUses(run, pad);
  const circular = findCycle(pads, (pad) => {
    const next = exits.get(pad) ?? null;
    return next !== null && parentPad(next) === parentPad(pad) ? next : null;
  });
  if (circular !== null) {
    run.add(circular, `pads cannot handle each other's exceptions, but those of ${refText(circular)} come back to it`);
  }
  const personality = underlying(slotValue(fn, "personality") as Node);
  if (FUNCLET_PERSONALITIES.has(personality.name)) checkRuntimeCalls(run, pads);
}

function findCycle(starts: readonly Node[], next: (node: Node) => Node | null): Node | null {
  const reachedFrom = new Map<Node, Node>();
  for (const start of starts) {
    let node: Node | null = start;
    if (reachedFrom.has(start)) continue;
    for (; node !== null && !reachedFrom.has(node); node = next(node)) reachedFrom.set(node, start);
    if (node !== null && reachedFrom.get(node) === start) return node;
  }
  return null;
}

/** All unwind edges that leave a pad must go to one place. */
function checkExit(run: Run, terminator: Node, exits: Map<Node, Node | null>): void {
  const { format } = terminator.op;
  const block = unwindBlock(terminator);
  // A catchswitch that cannot unwind also says "to caller", so that agrees with anything.
  if (block === null && format !== "cleanupret") return;
  const destination = block === null ? null : padOf(run, block);
  if (block !== null && !isNestable(destination)) return;
  const stop = destination === null ? null : parentPad(destination);
  if (format === "catchswitch") exits.set(terminator, destination);
  let pad = format === "catchswitch" ? parentPad(terminator) : sourcePad(terminator);
  for (; isFunclet(pad) && pad !== stop; pad = parentPad(pad)) {
    const isCatch = pad.op.name === "catchpad";
    const switchExit = isCatch ? unwindBlock(parentPad(pad)) : null;
    const expected = isCatch ? switchExit && padOf(run, switchExit) : exits.get(pad);
    if (expected === undefined) {
      exits.set(pad, destination);
      continue;
    }
    if (expected !== destination) {
      const other = isCatch ? "its catchswitch" : "another edge";
      run.add(
        terminator,
        `this leaves ${refText(pad)} for ${target(destination)}, but ${other} unwinds to ${target(expected)}`,
      );
    }
    return;
  }
}

function checkUses(run: Run, pad: Node): void {
  for (const { user } of usesOf(pad)) {
    const { name } = user.op;
    if (user.parent === null || TOKEN_USERS.has(name)) continue;
    run.add(user, `${name} cannot use the token of a pad, ${describe(pad)}`);
  }
}

/** Code generation treats a call in a funclet as unreachable unless a bundle names the funclet. */
function checkRuntimeCalls(run: Run, pads: readonly Node[]): void {
  const seen = new Set<Node>();
  const pending = pads.filter(isFunclet).map((pad): [Node, Node] => [pad.parent as Node, pad]);
  for (const [block, pad] of pending) {
    if (seen.has(block)) continue;
    seen.add(block);
    for (let node = block.first; node !== null; node = node.next) {
      if (isCall(node) && RUNTIME_CALL.test(calleeOf(node).name) && bundleInputs(node, "funclet") === null) {
        run.add(node, `this call is within ${refText(pad)}, so it needs a "funclet" bundle`);
      }
    }
    const last = block.last as Node;
    const inside = last.op.format === "catchret" ? parentPad(parentPad(operand(last, 0))) : pad;
    if (!isFunclet(inside)) continue;
    for (const next of successorsOf(block)) if (padOf(run, next) === null) pending.push([next, inside]);
  }
}
