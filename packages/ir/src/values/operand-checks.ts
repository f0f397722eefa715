import { CONSTANT, type Edge, GLOBAL, type Node } from "../core/node.js";
import { typingProblem } from "../instructions/typing.js";
import { describe } from "../text/print.js";
import { editable, fail } from "./checks.js";

/** Refuses a new value for an operand unless its user stays well-typed. */
export function checkOperand(edge: Edge, value: Node): void {
  const user = editable(edge.user);
  // Most instructions ask nothing of an operand but its type.
  if (user.kind !== "instruction" || value.type !== edge.value.type || user.op.picky) checkClosely(edge, value);
}

function checkClosely(edge: Edge, value: Node): void {
  const { user } = edge;
  const problem = operandProblem(edge, value);
  if (problem !== null) fail(`cannot make ${describe(value)} operand ${edge.index} of ${describe(user)}: ${problem}`);
}

function operandProblem(edge: Edge, value: Node): string | null {
  const { user, value: old } = edge;
  const mismatch = value.type === old.type ? null : `it has type ${value.type}, and the operand type ${old.type}`;
  if ((user.state & GLOBAL) !== 0) return (value.state & CONSTANT) === 0 ? "it is not a constant" : mismatch;
  if (user.kind !== "instruction") return "constants are immutable; make a new one";
  if (user.op.format === "ret") return mismatch;
  // Checking all of a switch for each of its cases would be quadratic.
  if (user.op.format === "switch" && mismatch === null && value.kind === old.kind) return null;
  // The rules read operands, so the candidate stands in for a moment. No link changes.
  edge.value = value;
  const problem = typingProblem(user);
  edge.value = old;
  return problem ?? (old.kind === "block" || value.kind === "block" ? mismatch : null);
}
