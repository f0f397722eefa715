// The lists of scopes that `!alias.scope`, `!noalias` and their declarations hold.

import { type Item, isNode, itemsOf, stringOf } from "./metadata-queries.js";
import { firstReason, need, type Reason } from "./run.js";

export function scopeListProblem(list: Item): Reason {
  return firstReason(itemsOf(list), (scope) => {
    const domain = itemsOf(scope)[1];
    return (
      need(
        isNamed(scope, 2) && isNode(domain),
        "a scope is !{itself or a string, its domain}, and then perhaps a string",
      ) ?? need(isNamed(domain, 1), "the domain of a scope is !{itself or a string}, and then perhaps a string")
    );
  });
}

function isNamed(node: Item, length: number): boolean {
  const items = itemsOf(node);
  const fits = items.length === length || (items.length === length + 1 && stringOf(items[length]) !== null);
  return fits && (items[0] === node || stringOf(items[0]) !== null);
}
