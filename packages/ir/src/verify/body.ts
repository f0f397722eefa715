// The walk over a function's body, which hands each instruction to the rules for its format.

import { CONSTANT, type Edge, GLOBAL, type Node } from "../core/node.js";
import { bundleInputs, callData, isCall, isCallee } from "../core/payloads.js";
import { opaqueProblem, typingProblem } from "../instructions/typing.js";
import { describe, refText } from "../text/print.js";
import { attachmentProblem } from "./attachments.js";
import { isConvergenceToken } from "./bundles.js";
import { callProblem } from "./calls.js";
import { checkEntry, incomingProblem, returnProblem, switchProblem } from "./control-flow.js";
import { checkConvergence } from "./convergence.js";
import { checkDominance } from "./dominance.js";
import { checkExceptional } from "./exceptions.js";
import { checkFunclets } from "./funclets.js";
import { atomicAccessProblem, checkAlloca } from "./memory.js";
import { addressWidthProblem, constantProblem, localProblem } from "./operands.js";
import { isIntrinsic, isTokenLike, operand } from "./queries.js";
import type { Reason, Run } from "./run.js";

export class BodyCheck {
  private readonly pads: Node[] = [];
  private makesTokens = false;

  constructor(
    private readonly run: Run,
    private readonly fn: Node,
  ) {}

  check(): void {
    const { run, fn } = this;
    if (fn.first === null) return;
    const earlier = run.problems.length;
    checkEntry(run, fn.first);
    for (let block: Node | null = fn.first; block !== null; block = block.next) this.checkBlock(block);
    // The rules below follow operands and edges that the ones above have checked.
    if (run.problems.length > earlier) return;
    if (this.pads.length > 0) checkFunclets(run, fn, this.pads);
    if (this.makesTokens) checkConvergence(run, fn);
  }

  private checkBlock(block: Node): void {
    const { run } = this;
    let firstOther: Node | null = null;
    let ended = false;
    for (let node = block.first; node !== null; node = node.next) {
      if (node.kind === "record") {
        this.checkWeakOperands(node, node);
        continue;
      }
      const { op, operands, attachments } = node;
      if (op.terminator && node.next !== null) run.add(node, `${op.name} ends its block, so nothing may follow it`);
      if (op.leading && firstOther !== null) run.add(node, latenessProblem(node, firstOther));
      ended ||= op.terminator;
      if (firstOther === null && op.format !== "phi") firstOther = node;
      const mistyped = typingProblem(node) ?? opaqueProblem(node.type, "the result");
      if (mistyped !== null) {
        run.add(node, mistyped);
        continue;
      }
      for (let i = 0; i < operands.length; i++) this.checkOperand(operands[i]);
      run.check(node, this.formatProblem(node));
      if (attachments === null) continue;
      for (let i = 0; i < attachments.length; i++) run.check(node, attachmentProblem(run, node, attachments[i]));
    }
    if (!ended) run.add(block, `${describe(block)} must end in a terminator, such as br, ret or unreachable`);
  }

  private checkOperand(use: Edge): void {
    const { run, fn } = this;
    const { user, value } = use;
    const { kind } = value;
    if (kind === "instruction") {
      if (value.parent !== null && value.parent.parent === fn) checkDominance(run, fn, use);
      else run.check(user, localProblem(value, fn));
    } else if ((value.state & CONSTANT) !== 0) {
      run.check(user, constantProblem(run, value, fn));
      if ((value.state & GLOBAL) !== 0 && !isCallee(use) && isIntrinsic(value) && !isAttached(use)) {
        run.add(user, `the intrinsic ${refText(value)} has no address, so it can only be called`);
      }
    } else if (kind === "asm") {
      if (!isCallee(use)) run.add(user, "inline assembly has no address, so it can only be called");
    } else if (kind === "metadata") {
      this.checkWeakOperands(value, user);
    } else if (value.parent !== fn) {
      run.check(user, localProblem(value, fn));
    }
  }

  /** What metadata and debug records refer to must be in this function or module, but need not dominate them. */
  private checkWeakOperands({ operands }: Node, user: Node): void {
    for (const { value } of operands) {
      if (value.kind === "placeholder") continue;
      const isLocal = (value.state & CONSTANT) === 0 && value.kind !== "asm";
      this.run.check(user, isLocal ? localProblem(value, this.fn) : constantProblem(this.run, value, this.fn));
    }
  }

  private formatProblem(node: Node): Reason {
    const { run } = this;
    switch (node.op.format) {
      case "load":
        return node.data === null ? null : atomicAccessProblem(run, node, node.type);
      case "store":
        return node.data === null ? null : atomicAccessProblem(run, node, operand(node, 0).type);
      case "call":
      case "callbr":
        this.makesTokens ||= node.type.kind === "token" && isConvergenceToken(node);
        return callProblem(run, node);
      case "phi":
        return isTokenLike(node.type) ? `a phi cannot merge values of type ${node.type}` : incomingProblem(run, node);
      case "alloca":
        checkAlloca(run, node);
        return null;
      case "cast":
        return addressWidthProblem(run, node);
      case "ret":
        return returnProblem(node, this.fn);
      case "switch":
        return switchProblem(node);
      case "cmpxchg":
      case "atomicrmw":
        return atomicAccessProblem(run, node, operand(node, 1).type);
      case "invoke":
      case "landingpad":
      case "resume":
      case "pad":
      case "catchswitch":
      case "catchret":
      case "cleanupret":
        if (node.op.leading && node.op.format !== "landingpad") this.pads.push(node);
        checkExceptional(run, node);
        return node.op.format === "invoke" ? callProblem(run, node) : null;
      default:
        return null;
    }
  }
}

function latenessProblem({ op }: Node, earlier: Node): string {
  const rule =
    op.format === "phi"
      ? "phis must come first in their block"
      : `a ${op.name} must come first in its block, after any phis`;
  return `${rule}, but ${describe(earlier)} comes before this one`;
}

/** Whether a use names an intrinsic in a "clang.arc.attachedcall" bundle, which takes no address. */
function isAttached({ user, value, index }: Edge): boolean {
  return (
    isCall(user) &&
    index >= callData(user).numArgs &&
    bundleInputs(user, "clang.arc.attachedcall")?.includes(value) === true
  );
}
