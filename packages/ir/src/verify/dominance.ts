// Every use of an instruction's result must come after that instruction on every path.

import type { Edge, Node } from "../core/node.js";
import { comesBefore } from "../core/order.js";
import { firstDestIndex } from "../core/payloads.js";
import { describe, refText } from "../text/print.js";
import type { FlowGraph } from "./flow-graph.js";
import type { Run } from "./run.js";

/** Finding a path walks the function, so only the first problems of a run get one. */
const MAX_EXPLAINED = 50;
const SHOWN_AT_EACH_END = 4;

/** Checks a use whose value and user are instructions of `fn`. */
export function checkDominance(run: Run, fn: Node, use: Edge): void {
  const { user, value: definition } = use;
  const home = definition.parent as Node;
  const inPhi = user.op.format === "phi";
  // A phi uses its value at the end of the incoming block.
  const block = inPhi ? user.operands[use.index + 1].value : (user.parent as Node);
  if (definition.op.format === "invoke") {
    checkInvokeResult(run, fn, use, block);
  } else if (block === home) {
    if (inPhi || comesBefore(definition, user) || !run.flow(fn).reaches(block)) return;
    const name = refText(definition);
    run.add(
      user,
      definition === user
        ? `${name} uses its own result, which only a phi may do`
        : `${name} does not dominate its use in ${describe(user)}: it is defined later in ${describe(block)}`,
    );
  } else if (home !== fn.first && !run.flow(fn).dominates(home, block)) {
    const path = pathText(run, run.flow(fn), block, (_, to) => to !== home);
    const reason = run.flow(fn).reaches(home)
      ? `${path} reaches ${refText(block)} without passing it`
      : "nothing reaches it";
    run.add(user, `${headline(use, block)}: it is defined in ${describe(home)}, and ${reason}`);
  }
}

function checkInvokeResult(run: Run, fn: Node, use: Edge, block: Node): void {
  const { user, value: invoke } = use;
  const home = invoke.parent as Node;
  const first = firstDestIndex(invoke);
  const normal = invoke.operands[first].value;
  // An invoke with one block for both destinations is reported for that.
  if (normal === invoke.operands[first + 1].value) return;
  if (user.op.format === "phi" && block === home && user.parent === normal) return;
  if (run.flow(fn).edgeDominates(home, normal, block)) return;
  const path = pathText(run, run.flow(fn), block, (from, to) => from !== home || to !== normal);
  const rule = `an invoke has a result only on its normal edge, from ${refText(home)} to ${refText(normal)}`;
  run.add(user, `${headline(use, block)}: ${rule}, and ${path} reaches ${refText(block)} without taking it`);
}

function headline({ user, value }: Edge, block: Node): string {
  const edge = user.op.format === "phi" ? `, on the edge from ${refText(block)}` : "";
  return `${refText(value)} does not dominate its use in ${describe(user)}${edge}`;
}

function pathText(run: Run, flow: FlowGraph, goal: Node, allowed: (from: Node, to: Node) => boolean): string {
  const path = run.problems.length < MAX_EXPLAINED ? flow.pathTo(goal, allowed) : null;
  if (path === null) return "a path";
  const hidden = path.length - 2 * SHOWN_AT_EACH_END;
  const names =
    hidden > 1
      ? [
          ...path.slice(0, SHOWN_AT_EACH_END).map(refText),
          `(${hidden} more)`,
          ...path.slice(-SHOWN_AT_EACH_END).map(refText),
        ]
      : path.map(refText);
  return `the path ${names.join(" -> ")}`;
}
