// The branch weights in an instruction's `!prof`.

import type { Node } from "../core/node.js";
import { bitsOf, isCall } from "../core/payloads.js";
import { ValueAsMetadata } from "../metadata/metadata.js";
import { attachmentOf } from "../metadata/store.js";
import { describe } from "../text/print.js";
import { attach } from "../values/attachments.js";
import { fail } from "../values/checks.js";

export function branchWeights(node: Node): number[] | null {
  const values = attachmentOf(node, "prof")?.values;
  if (values === undefined || values[0] !== node.graph.metadata.string("branch_weights")) return null;
  return values.flatMap((value) =>
    value instanceof ValueAsMetadata && value.target.kind === "int" ? [Number(bitsOf(value.target))] : [],
  );
}

export function setBranchWeights(node: Node, weights: readonly number[]): void {
  const { metadata, constants, context } = node.graph;
  const successors = node.op.terminator ? node.operands.filter(({ value }) => value.kind === "block").length : 0;
  const expected = node.op.format === "select" ? 2 : Math.max(successors, isCall(node) ? 1 : 0);
  if (expected === 0 || weights.length !== expected) {
    fail(`${describe(node)} takes ${expected} branch weights, but got ${weights.length}`);
  }
  const stray = weights.findIndex((weight) => weight >>> 0 !== weight);
  if (stray >= 0) fail(`a branch weight must be a whole number below 2^32, but is ${weights[stray]}`);
  const numbers = weights.map((weight) => metadata.value(constants.int(context.i32, weight)));
  attach(node, "prof", metadata.node("tuple", null, [metadata.string("branch_weights"), ...numbers], false), true);
}
