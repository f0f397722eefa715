// Turns the tracker's primitive changes into the events that listeners see.

import {
  ATTACHMENTS,
  DATA,
  DEBUG_LOC,
  FLAGS,
  LIFE,
  MOVE,
  NAME,
  OPERAND,
  type Place,
  parentAt,
  SET_USE,
  TYPE,
  type UseAnchor,
  valueAt,
} from "./core/changes.js";
import { type Edge, handleOf, handleOrNull, type Node } from "./core/node.js";
import type { Instruction } from "./instructions/instruction.js";
import type { DbgRecord } from "./metadata/debug-record.js";
import { MD_VALUES, type MDNode } from "./metadata/metadata.js";
import type { StructType } from "./types/struct-type.js";
import { STRUCT_BODY, STRUCT_NAME } from "./types/type-table.js";
import type { BasicBlock } from "./values/basic-block.js";
import type { MetadataAsValue } from "./values/call-operands.js";
import type { IRFunction } from "./values/function.js";
import type { GlobalValue } from "./values/global-value.js";
import type { Module } from "./values/module.js";
import { type Use, type User, useOf, type Value } from "./values/value.js";

/** Whatever can be created, moved and erased. */
export type Entity = Instruction | DbgRecord | BasicBlock | GlobalValue;
export type Container = BasicBlock | IRFunction | Module;

/** `flags` includes alignment and volatility. `properties` is whatever else is particular to the target's class. */
export type Field = "name" | "flags" | "type" | "properties" | "debugLoc" | "metadata";

/** One change, seen just after it was made. Undoing a creation is an erasure, and the other way round. */
export type IREvent =
  | { readonly kind: "create"; readonly target: Entity }
  | { readonly kind: "erase"; readonly target: Entity; readonly from: Container | null }
  /** Insertion is a move from null, and removal a move after which the target has no parent. */
  | { readonly kind: "move"; readonly target: Entity; readonly from: Container | null }
  | {
      readonly kind: "set-use";
      readonly target: User | DbgRecord | MetadataAsValue;
      readonly use: Use;
      /** Null if the operand was added. */
      readonly previous: Value | null;
      /** Null if the operand was dropped. */
      readonly value: Value | null;
    }
  | {
      readonly kind: "set-field";
      readonly target: Value | DbgRecord | Module | StructType | MDNode;
      readonly field: Field;
    };

export type Listener = (event: IREvent) => void;

const NODE_FIELDS = new Map<unknown, Field>([
  [NAME, "name"],
  [FLAGS, "flags"],
  [TYPE, "type"],
  [DATA, "properties"],
  [DEBUG_LOC, "debugLoc"],
  [ATTACHMENTS, "metadata"],
]);

const OTHER_FIELDS = new Map<unknown, Field>([
  [STRUCT_NAME, "name"],
  [STRUCT_BODY, "properties"],
  [MD_VALUES, "properties"],
]);

/** Null for bookkeeping, such as stamps. */
export function eventOf(kind: unknown, target: unknown, previous: unknown): IREvent | null {
  if (kind === SET_USE || kind === OPERAND)
    return useEvent(target as Edge, previous as UseAnchor | null, kind === OPERAND);
  if (kind === LIFE || kind === MOVE) {
    const node = target as Node;
    const place = previous as Place | undefined;
    if (place === undefined) return { kind: "create", target: handleOf(node) };
    return {
      kind: kind === LIFE ? "erase" : "move",
      target: handleOf<Entity>(node),
      from: handleOrNull(place && parentAt(node, place)),
    };
  }
  const field = NODE_FIELDS.get(kind);
  if (field !== undefined) return { kind: "set-field", target: handleOf(target as Node), field };
  const other = OTHER_FIELDS.get(kind);
  return other === undefined ? null : { kind: "set-field", target: target as StructType | MDNode, field: other };
}

function useEvent(edge: Edge, anchor: UseAnchor | null, addedOrDropped: boolean): IREvent {
  const visible = (node: Node | null): Value | null => (node?.kind === "placeholder" ? null : handleOrNull(node));
  const value = addedOrDropped && anchor !== null ? null : visible(edge.value);
  return {
    kind: "set-use",
    target: handleOf(edge.user),
    use: useOf(edge),
    previous: visible(anchor && valueAt(anchor)),
    value,
  };
}
