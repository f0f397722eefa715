// What becomes of function attributes when one body is copied into another. The rules cover those of LLVM's
// `Attributes.td` and of its targets. An attribute that is not named here must be the same on both sides.

import { type Attribute, AttributeSet, type IRFunction } from "sandbox-ir";

/** These describe a function as a whole, its entry or its tuning, and do not change what its instructions mean. */
const FREE_TO_DIFFER = new Set(
  `allockind allocsize alloc-family alwaysinline builtin cold convergent coro_elide_safe
  coro_only_destroy_when_complete flatten fn_ret_thunk_extern frame-pointer hot inlinehint jumptable memory minsize
  nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noinline noipa nomerge
  nonlazybind norecurse noreturn nosync nounwind optsize returns_twice speculatable tune-cpu
  uwtable willreturn`.split(/\s+/),
);

/** These ask for something at each call, so they keep a callee from being inlined even if its caller has them too. */
const NEEDS_A_CALL = `noinline optnone naked presplitcoroutine returns_twice hybrid_patchable loader-replaceable
  marked_for_windows_hot_patching aarch64_new_za aarch64_new_zt0 instrument-function-entry instrument-function-exit
  interrupt`.split(/\s+/);

/** Assumptions, which the caller keeps only if the callee makes them too. */
const ASSUMPTIONS = [
  "mustprogress",
  "less-precise-fpmad",
  "no-infs-fp-math",
  "no-nans-fp-math",
  "no-signed-zeros-fp-math",
];

/** Restrictions, which the caller takes over from the callee. */
const RESTRICTIONS = [
  "noimplicitfloat",
  "no-jump-tables",
  "null_pointer_is_valid",
  "profile-sample-accurate",
  "speculative_load_hardening",
];

/** From the weakest to the strongest. */
const STACK_PROTECTORS = ["ssp", "sspstrong", "sspreq"] as const;

const MERGED = new Set([...ASSUMPTIONS, ...RESTRICTIONS, ...STACK_PROTECTORS, "min-legal-vector-width"]);

const nameOf = (attribute: Attribute): string => (attribute.kind === "string" ? attribute.key : attribute.kind);

function attributesOf(fn: IRFunction): Map<string, Attribute> {
  return new Map(Array.from(fn.attributes.fn, (attribute) => [nameOf(attribute), attribute]));
}

const textOf = (attribute: Attribute | undefined): string => String(AttributeSet.of(attribute ? [attribute] : []));

function isOn(attribute: Attribute | undefined): attribute is Attribute {
  return attribute !== undefined && (attribute.kind !== "string" || attribute.value === "true");
}

const protectionOf = (fn: IRFunction): number => STACK_PROTECTORS.findLastIndex((kind) => fn.hasFnAttr(kind));

/** Without the attribute, a function may need vectors of any width. */
function vectorWidthOf(fn: IRFunction): number {
  return Number(fn.attributes.fn.getString("min-legal-vector-width") ?? Number.POSITIVE_INFINITY);
}

/** The name of an attribute that keeps a function from being inlined anywhere, or null. */
export function attributeThatNeedsACall(callee: IRFunction): string | null {
  const attributes = attributesOf(callee);
  return NEEDS_A_CALL.find((name) => attributes.has(name)) ?? null;
}

/** Why the attributes of two functions cannot be merged, or null if they can. */
export function attributeConflict(caller: IRFunction, callee: IRFunction): string | null {
  const [ours, theirs] = [attributesOf(caller), attributesOf(callee)];
  for (const name of new Set([...theirs.keys(), ...ours.keys()])) {
    if (FREE_TO_DIFFER.has(name) || MERGED.has(name) || textOf(ours.get(name)) === textOf(theirs.get(name))) continue;
    return `its ${JSON.stringify(name)} attribute differs from the caller's`;
  }
  // A function without a protector may have opted out, for instance because it changes the canary.
  const isProtected = (fn: IRFunction): boolean => protectionOf(fn) >= 0;
  if (isProtected(caller) !== isProtected(callee)) return "only one of it and the caller has a stack protector";
  // Raising the caller's width could change how its other calls pass vectors.
  return vectorWidthOf(callee) > vectorWidthOf(caller) ? "it needs wider vectors than the caller" : null;
}

/** Makes the caller's attributes true of the callee's body too. They must not conflict. */
export function mergeAttributes(caller: IRFunction, callee: IRFunction): void {
  const [merged, theirs] = [attributesOf(caller), attributesOf(callee)];
  for (const name of ASSUMPTIONS) if (isOn(merged.get(name)) && !isOn(theirs.get(name))) merged.delete(name);
  for (const name of RESTRICTIONS) {
    const restriction = theirs.get(name);
    if (isOn(restriction)) merged.set(name, restriction);
  }
  if (protectionOf(callee) > protectionOf(caller)) {
    const kind = STACK_PROTECTORS[protectionOf(callee)];
    for (const weaker of STACK_PROTECTORS) merged.delete(weaker);
    merged.set(kind, { kind });
  }
  const attributes = AttributeSet.of(merged.values());
  if (!attributes.equals(caller.attributes.fn)) caller.setAttributes(caller.attributes.withFn(attributes));
}
