// The families that debug-info nodes belong to, and the chains of scopes and types between them.

import { DW_TAG } from "../../metadata/dwarf.js";
import type { MDNode } from "../../metadata/metadata.js";
import { type Item, isNode } from "../metadata-queries.js";
import { type Run, words } from "../run.js";

export const LOCAL_SCOPES = "DISubprogram DILexicalBlock DILexicalBlockFile";
export const TYPES =
  "DIBasicType DIFixedPointType DIStringType DISubrangeType DIDerivedType DICompositeType DISubroutineType";
export const SCOPES = `${TYPES} ${LOCAL_SCOPES} DIFile DICompileUnit DINamespace DICommonBlock DIModule`;
export const VARIABLES = "DILocalVariable DIGlobalVariable";

/** The bit of `DISPFlagDefinition`. */
const DEFINITION = 8;
const LOCAL = words(LOCAL_SCOPES);

export function is(item: Item, form: MDNode["form"]): item is MDNode {
  return isNode(item) && item.form === form;
}

export function isLocalScope(item: Item): item is MDNode {
  return isNode(item) && LOCAL.has(item.form);
}

export function isDefinition(item: Item): boolean {
  return is(item, "DISubprogram") && ((item.raw("spFlags") as number) & DEFINITION) !== 0;
}

/** Without `DW_TAG_`. */
export function tagOf(node: MDNode): string {
  const tag = node.raw("tag") as number;
  return DW_TAG.nameOf(tag)?.slice(DW_TAG.prefix.length) ?? `${tag}`;
}

/** Follows `step` until it gives undefined, and gives the last item, or null if the chain is a cycle. */
function chainEnd(run: Run, start: Item, step: (item: Item) => Item): Item {
  const ends = run.table<Item, Item>(step);
  const known = ends.get(start);
  if (known !== undefined) return known;
  const passed: Item[] = [];
  let item = start;
  let end: Item;
  while (end === undefined) {
    // Null for now, which is the answer if the chain comes back here.
    ends.set(item, null);
    passed.push(item);
    const next = step(item);
    end = next === undefined ? (item ?? null) : ends.get(next);
    item = next;
  }
  for (const link of passed) ends.set(link, end);
  return end;
}

const outOfBlock = (scope: Item): Item =>
  isLocalScope(scope) && scope.form !== "DISubprogram" ? scope.raw("scope") : undefined;
const toCallSite = (location: Item): Item =>
  is(location, "DILocation") ? (location.raw("inlinedAt") ?? undefined) : undefined;
const toSizedType = (type: Item): Item =>
  is(type, "DIDerivedType") && !type.raw("size") ? type.raw("baseType") : undefined;

export function subprogramOf(run: Run, scope: Item): MDNode | null {
  const end = is(scope, "DISubprogram") ? scope : chainEnd(run, scope, outOfBlock);
  return is(end, "DISubprogram") ? end : null;
}

/** The location in the function that code was finally inlined into. */
export function outermostLocation(run: Run, location: MDNode): MDNode | null {
  const end = chainEnd(run, location, toCallSite);
  return is(end, "DILocation") ? end : null;
}

/** In bits, or 0 if it is not known. */
export function variableSize(run: Run, variable: MDNode): number {
  const type = chainEnd(run, variable.raw("type"), toSizedType);
  const size = isNode(type) ? type.raw("size") : 0;
  return typeof size === "object" ? 0 : Number(size ?? 0);
}
