// A loop's `!llvm.loop` is a distinct tuple of itself, its source range and its named properties.

import { type Context, MDNode, MDString, type Metadata } from "sandbox-ir";

export function makeLoopId(context: Context, properties: readonly (Metadata | null)[]): MDNode {
  const id = MDNode.getDistinct(context, [null, ...properties]);
  id.setOperand(0, id);
  return id;
}

export const propertiesOf = (id: MDNode | null): (Metadata | null)[] => id?.operands.slice(1) ?? [];

export function nameOfProperty(property: Metadata | null): string {
  const name = property instanceof MDNode && property.kind === "tuple" ? property.operands[0] : null;
  return name instanceof MDString ? name.value : "";
}
