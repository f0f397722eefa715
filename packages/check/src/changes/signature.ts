// Everything about an instruction but the local values that it uses, as text that can be compared across modules.

import {
  AllocaInst,
  Argument,
  BasicBlock,
  CallBase,
  Constant,
  GetElementPtrInst,
  Instruction,
  MDNode,
  type Metadata,
  type Type,
  type Value,
} from "sandbox-ir";
import type { Program } from "../interpreter/program.js";

/** Metadata that cannot change what a run does. */
const HINTS = ["dbg", "prof", "llvm.loop", "unpredictable", "annotation", "srcloc", "DIAssignID"];
/** Names, attribute groups and metadata are numbered differently in each module. */
const NAMES = /[%@](?:[\w.$-]+|"[^"]*")| #\d+|, ![\w.]+ !\S+/g;

const metadataTexts = new WeakMap<MDNode, string>();

function metadataText(node: Metadata | null): string {
  if (!(node instanceof MDNode)) return `${node}`;
  if (!metadataTexts.has(node)) {
    // A node that refers to itself meets this placeholder.
    metadataTexts.set(node, node.kind);
    if (node.kind === "tuple") metadataTexts.set(node, `{${node.operands.map(metadataText)}}`);
  }
  return metadataTexts.get(node) as string;
}

/** Named structs of two modules may share a name and differ. */
const structure = (type: Type): string =>
  type.isAggregate
    ? `${`${type}`.replace(NAMES, "")}${Reflect.get(type, "isPacked")}{${type.subtypes.map(structure)}}`
    : `${type}`;

export const isLocal = (value: Value): value is Instruction | Argument =>
  value instanceof Instruction || value instanceof Argument;

/** An operand that is no instruction or argument. */
export function constantText(value: Value, matchBy: Program["matchBy"]): string {
  if (value instanceof BasicBlock) return "label";
  return matchBy === "identity" && value instanceof Constant ? `#${value.id}` : `${value}`;
}

export function signatureOf(inst: Instruction, matchBy: Program["matchBy"]): string {
  if (inst.opcode === "phi") return `phi ${inst.flags} ${structure(inst.type)}`;
  const parts = [`${inst}`.replace(NAMES, ""), structure(inst.type)];
  for (const operand of inst.operands) parts.push(isLocal(operand) ? "_" : constantText(operand, matchBy));
  for (const { kind, node } of inst.metadata) if (!HINTS.includes(kind)) parts.push(kind, metadataText(node));
  if (inst instanceof GetElementPtrInst) parts.push(structure(inst.sourceElementType));
  if (inst instanceof AllocaInst) parts.push(structure(inst.allocatedType));
  if (inst instanceof CallBase) parts.push(`${inst.attributes.fn}`);
  return parts.join(" ");
}
