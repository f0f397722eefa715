import { PHINode, PoisonValue, type Value } from "sandbox-ir";

/** The one value other than itself that a phi can be, poison if there is none, or null if there are several. */
function onlyValue(phi: PHINode): Value | null {
  let only: Value | null = null;
  for (let i = phi.numIncoming - 1; i >= 0; i--) {
    const value = phi.getIncomingValue(i);
    if (value === phi || value === only) continue;
    if (only !== null) return null;
    only = value;
  }
  return only ?? PoisonValue.get(phi.type);
}

/** Replaces each of the phis that has only one value besides itself, until none is left. Returns whether there were any. */
export function removeTrivialPhis(phis: readonly PHINode[]): boolean {
  if (phis.length === 0) return false;
  const allowed = new Set(phis);
  const pending = new Set(phis);
  let changed = false;
  for (const phi of pending) {
    pending.delete(phi);
    const value = phi.isErased ? null : onlyValue(phi);
    if (value === null) continue;
    for (const user of phi.users) if (user instanceof PHINode && allowed.has(user)) pending.add(user);
    phi.replaceWith(value);
    changed = true;
  }
  return changed;
}
