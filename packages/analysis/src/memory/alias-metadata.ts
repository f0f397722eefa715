// What `!tbaa`, `!alias.scope` and `!noalias` rule out. Malformed or unfamiliar metadata rules out nothing.

import { type Instruction, MDNode, MDString, type Metadata } from "sandbox-ir";
import { metadataInteger } from "../values/inspect.js";

/** Distinct nodes can form cycles, so walks over types are bounded. */
const MAX_TYPE_DEPTH = 64;

/** An access to the `scalar` at `offset` in a `base`. */
interface Tag {
  readonly base: MDNode;
  readonly scalar: MDNode;
  readonly offset: bigint;
}

const isType = (node: Metadata | null | undefined): node is MDNode =>
  node instanceof MDNode && node.operands[0] instanceof MDString;

type Tagged = Pick<Instruction, "getMetadata">;

function tagOf(access: Tagged): Tag | null {
  const [base, scalar, third] = access.getMetadata("tbaa")?.operands ?? [];
  const offset = metadataInteger(third);
  return isType(base) && isType(scalar) && offset !== null ? { base, scalar, offset } : null;
}

/** A scalar type and its ancestors, up to the root. */
function ancestry(type: MDNode): MDNode[] {
  const types = [type];
  for (let parent = type.operands[1]; isType(parent) && types.length < MAX_TYPE_DEPTH; parent = parent.operands[1]) {
    types.push(parent);
  }
  return types;
}

/** Follows `outer` down to the field that it accesses. If that passes the base of `inner`, the offsets decide. */
function overlapsWithin(outer: Tag, inner: Tag, common: MDNode): boolean | null {
  if (outer.base === outer.scalar && outer.scalar === common) return true;
  let { base: type, offset } = outer;
  for (let depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
    if (type === inner.base) return offset === inner.offset || type === outer.scalar || inner.base === inner.scalar;
    // A type is a name and then pairs of field and offset. A scalar's one field is its parent.
    const { operands } = type;
    let field = 1;
    while (field + 3 < operands.length && (metadataInteger(operands[field + 3]) ?? 0n) <= offset) field += 2;
    const next = operands[field];
    if (next === undefined) return null;
    if (!isType(next)) return true;
    offset -= metadataInteger(operands[field + 1]) ?? 0n;
    type = next;
  }
  return true;
}

export function typesAreDisjoint(a: Tagged, b: Tagged): boolean {
  if (a.getMetadata("tbaa") === b.getMetadata("tbaa")) return false;
  const first = tagOf(a);
  const second = first === null ? null : tagOf(b);
  if (first === null || second === null) return false;
  const others = ancestry(second.scalar);
  const common = ancestry(first.scalar).find((type) => others.includes(type));
  // Types under different roots come from different languages.
  if (common === undefined) return false;
  return !(overlapsWithin(first, second, common) ?? overlapsWithin(second, first, common) ?? false);
}

/** Whether, in some domain, `b` is declared not to alias every scope that `a` is in. */
function excludes(a: Tagged, b: Tagged, ignored: ReadonlySet<Metadata | null>): boolean {
  const excluded = b.getMetadata("noalias")?.operands ?? [];
  if (excluded.length === 0) return false;
  const covered = new Map<Metadata, boolean>();
  for (const scope of a.getMetadata("alias.scope")?.operands ?? []) {
    const domain = scope instanceof MDNode ? scope.operands[1] : null;
    const isExcluded = excluded.includes(scope) && !ignored.has(scope);
    if (domain instanceof MDNode) covered.set(domain, (covered.get(domain) ?? true) && isExcluded);
  }
  return [...covered.values()].includes(true);
}

const NO_SCOPES: ReadonlySet<Metadata> = new Set();

/** What is declared about the `ignored` scopes does not count. */
export function scopesAreDisjoint(a: Tagged, b: Tagged, ignored: ReadonlySet<Metadata | null> = NO_SCOPES): boolean {
  return excludes(a, b, ignored) || excludes(b, a, ignored);
}
