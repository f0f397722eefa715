// What is known of the object that a pointer is based on: its identity, its size, and whether it escapes.

import {
  AllocaInst,
  Argument,
  CallBase,
  type CaptureComponents,
  type DataLayout,
  GlobalVariable,
  Instruction,
  type IRFunction,
  MemoryAccessInst,
  PHINode,
  SelectInst,
  type Use,
  type Value,
} from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { underlyingObject } from "./address.js";

const MAX_OBJECTS = 12;
/** An object with more uses is taken to escape, which bounds the work after each edit. */
const MAX_USES = 200;

/** The objects that a pointer may be based on, through selects and phis. Null if they are too many. */
export function underlyingObjects(pointer: Value): Value[] | null {
  const first = underlyingObject(pointer);
  if (!(first instanceof SelectInst || first instanceof PHINode)) return [first];
  const seen = new Set<Value>([first]);
  const objects: Value[] = [];
  for (const value of seen) {
    if (value instanceof SelectInst)
      seen.add(underlyingObject(value.trueValue)).add(underlyingObject(value.falseValue));
    else if (!(value instanceof PHINode)) objects.push(value);
    else if (value.numIncoming > MAX_OBJECTS) return null;
    else for (const input of value.incomingValues) seen.add(underlyingObject(input));
    if (seen.size > MAX_OBJECTS) return null;
  }
  return objects;
}

/** An object that nothing else can reach when the function starts, or when the object is made. */
export function isLocalObject(object: Value): boolean {
  if (object instanceof Argument) return object.hasAttr("noalias") || object.hasAttr("byval");
  return object instanceof AllocaInst || (object instanceof CallBase && object.hasRetAttr("noalias"));
}

/** An object that is distinct from every other of this kind. */
export function isIdentifiedObject(object: Value): boolean {
  return object instanceof GlobalVariable || isLocalObject(object);
}

/** The exact size of an `alloca`, or of a global that the linker cannot replace. */
export function objectSize(object: Value, layout: DataLayout): number | null {
  if (object instanceof AllocaInst) return object.allocationSize;
  if (!(object instanceof GlobalVariable) || object.isDeclaration || object.isInterposable) return null;
  const { valueType, linkage } = object;
  return valueType.isScalable || linkage === "appending" ? null : layout.knownAllocSize(valueType);
}

const knownEscapes = defineAnalysis("body and module", () => new Map<Value, boolean>());

/** Whether code that is not handed a local object might reach it, at any time. Comparing its address does not count. */
export function mayEscape(object: Value): boolean {
  const fn: IRFunction | null =
    object instanceof Argument ? object.parent : object instanceof Instruction ? object.function : null;
  if (fn === null || !isLocalObject(object)) return true;
  const known = knownEscapes(fn);
  const escapes = known.get(object) ?? findEscape(object);
  known.set(object, escapes);
  return escapes;
}

function findEscape(object: Value): boolean {
  const derived = new Set([object]);
  let budget = MAX_USES;
  for (const pointer of derived) {
    if (pointer.hasNUsesOrMore(budget + 1)) return true;
    for (const use of pointer.uses) {
      budget--;
      const effect = effectOf(use);
      if (effect === "escapes") return true;
      if (effect === "derives") derived.add(use.user);
    }
  }
  return false;
}

function effectOf({ user, operandNo }: Use): "escapes" | "derives" | "harmless" {
  if (user instanceof MemoryAccessInst) {
    const isAddress = operandNo === (user.opcode === "store" ? 1 : 0);
    return isAddress && !user.isVolatile ? "harmless" : "escapes";
  }
  if (user instanceof CallBase) return operandNo < user.numArgs && !mayKeep(user, operandNo) ? "harmless" : "escapes";
  switch ((user as Instruction).opcode) {
    case "bitcast":
      return user.type.isPtrOrPtrVector ? "derives" : "escapes";
    case "getelementptr":
    case "addrspacecast":
    case "select":
    case "phi":
      return "derives";
    case "icmp":
      return "harmless";
    default:
      return "escapes";
  }
}

function mayKeep(call: CallBase, index: number): boolean {
  if (call.paramHasAttr(index, "byval")) return false;
  if (call.paramHasAttr(index, "returned")) return true;
  const grantsNothing = ({ provenance }: CaptureComponents): boolean => provenance === "none";
  return ![call.attributes, call.calledFunction?.attributes].some((attributes) => {
    const captures = attributes?.param(index).get("captures");
    return captures != null && grantsNothing(captures.other) && grantsNothing(captures.ret);
  });
}
