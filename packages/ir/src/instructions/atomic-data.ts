import { DATA } from "../core/changes.js";
import { setField } from "../core/edits.js";
import type { Node } from "../core/node.js";
import { type AtomicData, atomicData, ORDERINGS, RMW_OPERATIONS } from "../core/payloads.js";
import { describe } from "../text/print.js";
import { checkChoice, checkString, editable, fail } from "../values/checks.js";
import { typingProblem } from "./typing.js";

export function checkedAtomic({
  ordering,
  syncScope = "",
  failureOrdering = null,
  operation = null,
}: Partial<AtomicData>): AtomicData {
  return {
    ordering: checkChoice(ordering as AtomicData["ordering"], ORDERINGS, "an ordering"),
    syncScope: checkString(syncScope, "a sync scope"),
    failureOrdering: failureOrdering && checkChoice(failureOrdering, ORDERINGS, "an ordering"),
    operation: operation && checkChoice(operation, RMW_OPERATIONS, "an atomicrmw operation"),
  };
}

/** Changes some of an instruction's atomic properties, or with null makes it non-atomic. */
export function setAtomicData(node: Node, fields: Partial<AtomicData> | null): void {
  const old = atomicData(editable(node));
  const { format } = node.op;
  if (fields === null && format !== "load" && format !== "store") fail(`${describe(node)} is always atomic`);
  if (old === null && fields !== null && fields.ordering === undefined)
    fail(`${describe(node)} is not atomic; give it an ordering first`);
  if (Object.values(fields ?? {}).some((value) => value == null))
    fail(`${describe(node)} cannot do without that property`);
  const data = fields === null ? null : checkedAtomic({ ...old, ...fields });
  if (JSON.stringify(data) === JSON.stringify(old)) return;
  const problem = typingProblem({ ...node, data });
  if (problem !== null) fail(`cannot edit ${describe(node)}: ${problem}`);
  setField(node, DATA, data);
}
