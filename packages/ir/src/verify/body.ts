// The one walk over a function's body, which hands each instruction to the rules for its format.

import { ERASED, functionOf, GLOBAL, type Node, skipRecords } from "../core/node.js";
import { typingProblem } from "../instructions/typing.js";
import { describe, refText } from "../text/print.js";
import { checkBlockEnd, checkEntry, Incoming, returnProblem, switchProblem } from "./control-flow.js";
import { checkDominance } from "./dominance.js";
import type { Run } from "./run.js";

export function checkBody(run: Run, fn: Node): void {
  if (fn.first === null) return;
  checkEntry(run, fn.first);
  for (let block: Node | null = fn.first; block !== null; block = block.next) {
    let incoming: Incoming | null = null;
    let firstOther: Node | null = null;
    for (let node = block.first; node !== null; node = node.next) {
      if (node.kind === "record") continue;
      const { op } = node;
      if (op.terminator && skipRecords(node.next) !== null)
        run.add(node, `${op.name} ends its block, so nothing may follow it`);
      if (op.leading && firstOther !== null) run.add(node, `${op.name} must come before ${describe(firstOther)}`);
      if (op.format !== "phi") firstOther ??= node;
      if (!run.check(node, typingProblem(node))) continue;
      for (const use of node.operands) {
        const { value } = use;
        const local = value.kind === "instruction" || value.kind === "argument" || value.kind === "block";
        if (local ? functionOf(value) !== fn : (value.state & GLOBAL) !== 0 && value.parent !== fn.parent) {
          run.add(
            node,
            `${describe(value)} ${(value.state & ERASED) !== 0 ? "was erased" : `is out of reach of ${refText(fn)}`}`,
          );
        } else if (value.kind === "instruction") checkDominance(run, fn, use);
      }
      if (op.format === "ret") run.check(node, returnProblem(node, fn));
      else if (op.format === "switch") run.check(node, switchProblem(node));
      else if (op.format === "phi") {
        incoming ??= new Incoming(block);
        run.check(node, incoming.problem(node));
      }
    }
    checkBlockEnd(run, block);
  }
}
