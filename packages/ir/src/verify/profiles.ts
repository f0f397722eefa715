// Profile data: `!prof`, `!memprof` and `!callsite`.

import { type Node, successorsOf } from "../core/node.js";
import { isCall } from "../core/payloads.js";
import type { MDNode } from "../metadata/metadata.js";
import { constantOf, type Item, intOf, itemsOf, stringOf, unsignedOf } from "./metadata-queries.js";
import { counted } from "./queries.js";
import { firstReason, need, type Reason } from "./run.js";

const isInt = (item: Item): boolean => intOf(item) !== null;

/** The numbers of branch weights that an instruction may have. */
function weightCounts(node: Node): number[] {
  switch (node.op.format) {
    case "br":
    case "switch":
    case "indirectbr":
    case "callbr":
      return [successorsOf(node.parent as Node).length].filter((count) => count > 0);
    case "invoke":
      return [1, 2];
    case "call":
      return [1];
    case "select":
      return [2];
    default:
      return [];
  }
}

function unknownProblem(items: readonly Item[]): Reason {
  return need(
    items.length === 2 && Boolean(stringOf(items[1])),
    '"unknown" needs one string, the name of the pass that set it',
  );
}

export function profileProblem(profile: MDNode, node: Node): Reason {
  const items = itemsOf(profile);
  const name = stringOf(items[0]);
  if (name === "VP") return valueProfileProblem(items, node);
  if (name !== "branch_weights" && name !== "unknown") return 'it must start with "branch_weights", "VP" or "unknown"';
  const counts = weightCounts(node);
  if (counts.length === 0) return `${node.op.name} cannot have branch weights`;
  if (name === "unknown") return unknownProblem(items);
  const hasOrigin = items.length > 2 && stringOf(items[1]) !== null;
  const weights = items.slice(hasOrigin ? 2 : 1);
  if (!counts.includes(weights.length))
    return `it has ${counted(weights.length, "weight")}, but this ${node.op.name} needs ${counts.join(" or ")}`;
  return need(weights.every(isInt), "branch weights must be integers");
}

function valueProfileProblem(items: readonly Item[], node: Node): Reason {
  const kind = unsignedOf(items[1]);
  if (items.length < 5 || items.length % 2 === 0 || kind === null || kind > 2n) {
    return '"VP" needs a kind from 0 to 2, a total, and then pairs of a value and a count';
  }
  return need(kind === 2n || isCall(node), 'a "VP" of kind 0 or 1 is only for calls');
}

export function entryCountProblem(profile: MDNode): Reason {
  const items = itemsOf(profile);
  const name = stringOf(items[0]);
  if (name === "unknown") return unknownProblem(items);
  return need(
    (name === "function_entry_count" || name === "synthetic_function_entry_count") && constantOf(items[1]) !== null,
    'it must be "function_entry_count" or "synthetic_function_entry_count", and then a number',
  );
}

export function callStackProblem(stack: Item): Reason {
  return need(itemsOf(stack).length > 0 && itemsOf(stack).every(isInt), "a call stack is one or more integers");
}

export function memoryProfileProblem(profile: MDNode): Reason {
  const isPair = (item: Item): boolean => itemsOf(item).length === 2 && itemsOf(item).every(isInt);
  return (
    need(itemsOf(profile).length > 0, "it needs at least one entry") ??
    firstReason(itemsOf(profile), (entry) => {
      const [stack, tag, ...sizes] = itemsOf(entry);
      return (
        need(
          stringOf(tag) !== null && sizes.every(isPair),
          "each entry is a call stack, a string, and then pairs of integers",
        ) ?? callStackProblem(stack)
      );
    })
  );
}
