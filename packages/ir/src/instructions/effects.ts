// What an instruction may do besides giving a result, as far as it and its callee's attributes say.

import { type AttributeKind, MEMORY_LOCATIONS } from "../attributes/attribute.js";
import { AttributeList } from "../attributes/attribute-list.js";
import type { Node } from "../core/node.js";
import { atomicData, callData, calleeOf, globalData, isCall, versionAround } from "../core/payloads.js";
import { CLEANUP, HAS_UNWIND, VOLATILE } from "./flags.js";

type Access = "read" | "write";

/** Operand bundles that touch no memory, and those that only read it. Any other may also write. */
const INERT_BUNDLES = ["ptrauth", "kcfi", "convergencectrl", "deactivation-symbol"];
const READING_BUNDLES = ["deopt", "funclet"];

/** The function that a call names, provided that it has the call's type. */
export function calledFunction(call: Node): Node | null {
  const callee = calleeOf(call);
  return callee.kind === "function" && globalData(callee).valueType === callData(call).functionType ? callee : null;
}

export function calleeAttributes(call: Node): AttributeList {
  const callee = calledFunction(call);
  return callee === null ? AttributeList.EMPTY : globalData(callee).attributes;
}

export function callHasFnAttr(call: Node, kind: AttributeKind): boolean {
  return callData(call).attributes.fn.has(kind) || calleeAttributes(call).fn.has(kind);
}

/** Passing an argument in memory is an access by the call itself, whatever `memory(…)` says of the callee. */
function accessesArguments({ params }: AttributeList, access: Access): boolean {
  return params.some(
    (set) => set.has("inalloca") || set.has("preallocated") || (access === "read" && set.has("byval")),
  );
}

function bundleMay(tag: string, access: Access): boolean {
  return !INERT_BUNDLES.includes(tag) && (access === "read" || !READING_BUNDLES.includes(tag));
}

/** For one kind of access: whether passing the arguments makes it, and a bit for each location that allows it. */
interface Allowance {
  readonly byArguments: boolean;
  readonly locations: number;
}

const ANYWHERE = -1;
/** Passes ask about every call again and again, and attribute lists never change. */
const ALLOWANCES = { read: new WeakMap<AttributeList, Allowance>(), write: new WeakMap<AttributeList, Allowance>() };

function allowanceOf(attributes: AttributeList, access: Access): Allowance {
  let allowance = ALLOWANCES[access].get(attributes);
  if (allowance === undefined) {
    const effects = attributes.fn.get("memory")?.effects;
    const bits = MEMORY_LOCATIONS.map((where, i) => (effects?.[where].includes(access) === false ? 0 : 1 << i));
    allowance = { byArguments: accessesArguments(attributes, access), locations: bits.reduce((a, b) => a | b) };
    ALLOWANCES[access].set(attributes, allowance);
  }
  return allowance;
}

function callMay(call: Node, access: Access): boolean {
  const { attributes, bundles } = callData(call);
  const own = allowanceOf(attributes, access);
  const declared = allowanceOf(calleeAttributes(call), access);
  if (own.byArguments || declared.byArguments) return true;
  // A bundle overrides what the callee declares, but not what the call does. Those of `llvm.assume` only state facts.
  const overridden = bundles.some(({ tag }) => bundleMay(tag, access)) && calleeOf(call).name !== "llvm.assume";
  return (own.locations & (overridden ? ANYWHERE : declared.locations)) !== 0;
}

export function isUnordered(access: Node): boolean {
  return (access.flags & VOLATILE) === 0 && (atomicData(access)?.ordering ?? "unordered") === "unordered";
}

function mayAccess(node: Node, access: Access): boolean {
  switch (node.op.name) {
    case "load":
      return access === "read" || !isUnordered(node);
    case "store":
      return access === "write" || !isUnordered(node);
    case "va_arg":
    case "fence":
    case "cmpxchg":
    case "atomicrmw":
    case "catchpad":
    case "catchret":
      return true;
    default:
      return isCall(node) && callMay(node, access);
  }
}

export const mayReadFromMemory = (node: Node): boolean => mayAccess(node, "read");
export const mayWriteToMemory = (node: Node): boolean => mayAccess(node, "write");

/** Whether an exception may leave the function here. */
export function mayThrow(node: Node): boolean {
  switch (node.op.name) {
    case "call":
      return !callHasFnAttr(node, "nounwind");
    case "invoke":
      return !callHasFnAttr(node, "nounwind") && !stopsEverything(node.operands[node.operands.length - 2].value);
    case "cleanupret":
      return node.operands.length === 1;
    case "catchswitch":
      return (node.flags & HAS_UNWIND) === 0;
    default:
      return node.op.name === "resume";
  }
}

/** Whether every exception enters an unwind destination. A funclet pad says for itself where they go on to. */
function stopsEverything(block: Node): boolean {
  let pad = block.first;
  while (pad?.op.format === "phi") pad = pad.next;
  if (pad?.op.format !== "landingpad" || (pad.flags & CLEANUP) !== 0) return true;
  return pad.operands.some(({ value }) => value.kind === "null" || (value.type.kind === "array" && value.type.isEmpty));
}

export function willReturn(node: Node): boolean {
  if (isCall(node)) return callHasFnAttr(node, "willreturn");
  // From LLVM 23 on, a volatile load may trap too.
  return (node.flags & VOLATILE) === 0 || (node.op.name === "load" && versionAround(node) === 22);
}

export function mayHaveSideEffects(node: Node): boolean {
  return mayWriteToMemory(node) || mayThrow(node) || !willReturn(node);
}
