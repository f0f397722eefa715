// Reads metadata whose shape is not yet known to be right.

import { CONSTANT, type Node } from "../core/node.js";
import { bitsOf, moduleData } from "../core/payloads.js";
import { MDNode, MDString, type Stored, ValueAsMetadata } from "../metadata/metadata.js";
import { isNode } from "../text/printer/numbering.js";

export type Item = Stored | undefined;

export { isNode };

export function isTuple(item: unknown): item is MDNode {
  return item instanceof MDNode && item.form === "tuple";
}

/** The operands of a node, and none for anything else. */
export function itemsOf(item: Item): readonly Item[] {
  return !isNode(item) ? [] : item.form === "tuple" ? item.values : item.operands;
}

export function stringOf(item: Item): string | null {
  return item instanceof MDString ? item.value : null;
}

export function constantOf(item: Item): Node | null {
  return item instanceof ValueAsMetadata && (item.target.state & CONSTANT) !== 0 ? item.target : null;
}

/** An erased global leaves a gap that reads as `null`. */
export function isAbsent(item: Item): boolean {
  return item === null || item === undefined || (item instanceof ValueAsMetadata && item.target.kind === "placeholder");
}

export function intOf(item: Item): Node | null {
  const constant = constantOf(item);
  return constant?.kind === "int" ? constant : null;
}

export function unsignedOf(item: Item): bigint | null {
  const constant = intOf(item);
  return constant === null ? null : bitsOf(constant);
}

/** The metadata that an argument of a call passes. */
export function metadataIn(argument: Node): Item {
  return argument.kind === "metadata" ? (argument.data as Stored) : undefined;
}

export function namedMetadata(module: Node, name: string): readonly MDNode[] {
  return moduleData(module).namedMetadata.get(name) ?? [];
}

export function attachmentsNamed({ attachments }: Node, name: string): MDNode[] {
  return (attachments ?? []).filter(({ kind }) => kind === name).map(({ node }) => node);
}
