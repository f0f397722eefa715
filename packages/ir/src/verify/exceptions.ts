// Exception pads: where they stand, and which edges may enter them.

import { firstNonPhi, type Node, operandsOf, usesOf } from "../core/node.js";
import { bundleInputs, calleeOf, firstDestIndex, slotValue } from "../core/payloads.js";
import { CLEANUP, HAS_UNWIND } from "../instructions/flags.js";
import { describe, refText } from "../text/print.js";
import { callHas, enclosingFunction, isIntrinsic, operand } from "./queries.js";
import { firstReason, type Reason, type Run } from "./run.js";

const isPad = ({ op }: Node): boolean => op.leading && op.format !== "phi";
export const parentPad = (pad: Node): Node => operand(pad, 0);

/** The block that a terminator unwinds to, or null for the caller. */
export function unwindBlock(terminator: Node): Node | null {
  const { op, operands, flags } = terminator;
  if (op.format === "invoke") return operand(terminator, firstDestIndex(terminator) + 1);
  const unwinds =
    op.format === "cleanupret" ? operands.length > 1 : op.format === "catchswitch" && (flags & HAS_UNWIND) !== 0;
  return unwinds ? operand(terminator, 1) : null;
}

/** The pad that a block starts with, or null. */
export function padOf(run: Run, block: Node): Node | null {
  const first = run.once(firstNonPhi, block);
  return first !== null && isPad(first) ? first : null;
}

/** The innermost pad that an unwind edge leaves, or null if it is in none. */
export function sourcePad(terminator: Node): Node | null {
  if (terminator.op.format === "catchswitch") return terminator;
  const pad = terminator.op.format === "invoke" ? bundleInputs(terminator, "funclet")?.[0] : operand(terminator, 0);
  return pad === undefined || pad.kind === "none" ? null : pad;
}

/** Checks an invoke, a pad, or a terminator that leaves one. */
export function checkExceptional(run: Run, node: Node): void {
  const { format, name } = node.op;
  const fn = enclosingFunction(node);
  if ((isPad(node) || format === "resume") && slotValue(fn, "personality") === null) {
    run.add(node, `${name} needs a personality, but ${refText(fn)} has none`);
  }
  if (format === "landingpad" || format === "resume") run.check(node, exceptionTypeProblem(run, node, fn));
  if (run.check(node, ownProblem(run, node) ?? unwindTargetProblem(run, node)) && isPad(node)) checkEntries(run, node);
}

function exceptionTypeProblem(run: Run, node: Node, fn: Node): Reason {
  const { type } = node.op.format === "resume" ? operand(node, 0) : node;
  const types = run.table<Node, Node["type"]>(exceptionTypeProblem);
  const earlier = types.get(fn) ?? type;
  types.set(fn, earlier);
  return earlier === type
    ? null
    : `every landingpad and resume in a function must have one type, but ${type} follows ${earlier}`;
}

function ownProblem(run: Run, node: Node): Reason {
  switch (node.op.name) {
    case "landingpad":
      if (node.operands.length === 0 && (node.flags & CLEANUP) === 0)
        return "a landingpad needs 'cleanup' or at least one clause";
      return firstReason(operandsOf(node), clauseProblem);
    case "catchpad":
      return operandProblem(node, "catchswitch");
    case "catchret":
      return operandProblem(node, "catchpad");
    case "cleanupret":
      return operandProblem(node, "cleanuppad");
    case "cleanuppad":
      return nestingProblem(node);
    case "catchswitch": {
      const handlers = operandsOf(node).slice(unwindBlock(node) === null ? 1 : 2);
      if (handlers.length === 0) return "a catchswitch needs at least one handler";
      const stray = handlers.find((handler) => padOf(run, handler)?.op.name !== "catchpad");
      return stray === undefined ? nestingProblem(node) : `the handler ${refText(stray)} must start with a catchpad`;
    }
    default:
      return null;
  }
}

function clauseProblem(clause: Node): Reason {
  const fits =
    clause.type.kind === "array" ? clause.kind === "aggregate" || clause.kind === "zero" : clause.type.isPointer;
  return fits
    ? null
    : `a landingpad catches a pointer or filters by an array of constants, but has ${describe(clause)}`;
}

function operandProblem(node: Node, opcode: string): Reason {
  const pad = operand(node, 0);
  return pad.op.name === opcode ? null : `${node.op.name} needs the token of a ${opcode}, but has ${describe(pad)}`;
}

function nestingProblem(pad: Node): Reason {
  const parent = parentPad(pad);
  return parent.kind === "none" || parent.op.format === "pad"
    ? null
    : `a ${pad.op.name} must be within none, a catchpad or a cleanuppad, but is within ${describe(parent)}`;
}

function unwindTargetProblem(run: Run, node: Node): Reason {
  const block = unwindBlock(node);
  if (block === null) return null;
  const pad = padOf(run, block);
  const invoke = node.op.format === "invoke";
  if (pad !== null && (invoke || pad.op.format !== "landingpad")) return null;
  return `the unwind destination ${refText(block)} must start with a ${invoke ? "landingpad, " : ""}cleanuppad or catchswitch`;
}

function checkEntries(run: Run, pad: Node): void {
  const block = pad.parent as Node;
  if (block.prev === null) run.add(pad, `a ${pad.op.name} cannot be in the entry block`);
  if (padOf(run, block) !== pad) return;
  for (const { user } of usesOf(block)) {
    if (user.op.terminator && user.parent?.parent === block.parent) run.check(user, entryProblem(user, pad));
  }
}

function entryProblem(terminator: Node, pad: Node): Reason {
  const block = pad.parent as Node;
  const { format } = terminator.op;
  const unwinds =
    unwindBlock(terminator) === block &&
    (format !== "invoke" || operand(terminator, firstDestIndex(terminator)) !== block);
  const only = (way: string): string => `${refText(block)} starts with a ${pad.op.name}, so only ${way} may lead to it`;
  if (pad.op.name === "catchpad")
    return terminator === parentPad(pad) && !unwinds ? null : only("the handler list of its catchswitch");
  if (pad.op.name === "landingpad") return format === "invoke" && unwinds ? null : only("the unwind edge of an invoke");
  if (!unwinds) return only("an unwind edge");
  if (format === "invoke" && neverUnwinds(terminator)) return null;
  const outer = parentPad(pad);
  if (format === "cleanupret" && operand(terminator, 0) === outer)
    return `a cleanupret must leave its cleanuppad, but ${refText(pad)} is within it`;
  const left = new Set<Node>();
  for (let from = sourcePad(terminator); from !== outer; from = parentPad(from)) {
    if (from === null || from.kind === "none") {
      return outer.kind === "none"
        ? null
        : `an unwind edge may enter only one pad, but this enters ${refText(outer)} and ${refText(pad)}`;
    }
    if (from === pad) return `${refText(pad)} cannot handle an exception that is raised within it`;
    if (left.has(from)) return `the pad ${refText(from)} is nested within itself`;
    if (from.op.format !== "pad" && from.op.format !== "catchswitch") return `${describe(from)} is not a pad`;
    left.add(from);
  }
  return null;
}

/** An invoke of an intrinsic that cannot unwind only marks a region, as `llvm.seh.scope.begin` does. */
function neverUnwinds(invoke: Node): boolean {
  const callee = calleeOf(invoke);
  return isIntrinsic(callee) && callHas(invoke, "nounwind") && !callee.name.startsWith("llvm.objc.");
}
