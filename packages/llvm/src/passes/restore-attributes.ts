// A function of LLVM 23 loses attributes on its way through LLVM 22, which lacks them or would misread them. They
// describe what the function does or what its callers owe it, so they still hold of the new body.

import type { AttributeKind, AttributeSet, IRFunction } from "sandbox-ir";

const OF_FUNCTION: readonly AttributeKind[] = ["flatten", "nofree", "nosync"];
const OF_POINTER: readonly AttributeKind[] = ["dead_on_return", "dereferenceable", "dereferenceable_or_null", "nofree"];

/** Gives `theirs`, which LLVM 22 has made of `ours`, what the conversion dropped. */
export function restoreAttributes(ours: IRFunction, theirs: IRFunction): void {
  let { attributes } = theirs;
  const restore = (place: "fn" | "ret" | number, own: AttributeSet, kinds: readonly AttributeKind[]): void => {
    for (const attribute of own)
      if (attribute.kind !== "string" && kinds.includes(attribute.kind)) attributes = attributes.with(place, attribute);
  };
  restore("fn", ours.attributes.fn, OF_FUNCTION);
  restore("ret", ours.attributes.ret, OF_POINTER);
  // For an argument that is no longer used, LLVM may have made the callers pass poison.
  for (const [i, arg] of theirs.args.entries()) if (arg.hasUses) restore(i, ours.attributes.param(i), OF_POINTER);
  theirs.setAttributes(attributes);
}
