// The attributes of one parameter, argument or return value.

import { type Attribute, type AttributeKind, FP_CLASSES, fitsPlace } from "../attributes/attribute.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { holdsFloats } from "../instructions/typing.js";
import { MAX_ALIGNMENT } from "../limits.js";
import { bitWidthOf } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { stackTypeProblem } from "./memory.js";
import { isPowerOfTwo } from "./queries.js";
import { firstReason, need, type Reason, type Run, words } from "./run.js";
import { switchValueProblem } from "./string-attributes.js";

const MAX_PASSED_BYTES = 2 ** 32;

const FOR_POINTERS = words(`noalias nonnull readnone readonly dereferenceable dereferenceable_or_null writable
  dead_on_unwind dead_on_return initializes captures nest swifterror preallocated inalloca byval sret byref
  elementtype allocptr`);
const FOR_INTEGERS = words("allocalign signext zeroext");

/** No two of a group go together. */
const EXCLUSIVE: readonly (readonly AttributeKind[])[] = [
  ["byval", "inalloca", "preallocated", "nest", "byref", "sret"],
  ["byval", "inalloca", "preallocated", "nest", "byref", "inreg"],
  ["inalloca", "readonly"],
  ["sret", "returned"],
  ["zeroext", "signext"],
  ["readnone", "readonly", "writeonly"],
  ["writable", "readnone"],
  ["writable", "readonly"],
];

export function exclusionProblem(set: AttributeSet, groups: readonly (readonly AttributeKind[])[]): Reason {
  return firstReason(groups, (group) => {
    const [first, second] = group.filter((kind) => set.has(kind));
    return second === undefined ? null : `the attributes ${first} and ${second} do not go together`;
  });
}

export function valueAttributesProblem(run: Run, set: AttributeSet, type: Type, place: "parameter" | "return"): Reason {
  if (set.size === 0) return null;
  const passed = run.table<AttributeSet, Set<Type>>(place);
  const types = passed.get(set);
  if (types?.has(type)) return null;
  const reason =
    firstReason(set, (attribute) =>
      fitsPlace(attribute, place)
        ? (typeProblem(attribute, type) ?? argumentProblem(run, attribute))
        : `${attribute.kind} is not an attribute of a ${place === "return" ? "return value" : place}`,
    ) ??
    exclusionProblem(set, EXCLUSIVE) ??
    need(
      !set.has("immarg") || set.size === (set.has("range") ? 2 : 1),
      "immarg goes with no other attribute but range",
    );
  if (reason === null) passed.set(set, (types ?? new Set<Type>()).add(type));
  return reason;
}

function typeProblem(attribute: Attribute, type: Type): Reason {
  const wanted = wantedType(attribute, type);
  return wanted === null ? null : `the attribute ${attribute.kind} needs ${wanted}, but is on ${type}`;
}

function wantedType(attribute: Attribute, type: Type): Reason {
  if (FOR_POINTERS.has(attribute.kind)) return need(type.isPointer, "a pointer");
  if (FOR_INTEGERS.has(attribute.kind)) return need(type.isInteger, "an integer");
  switch (attribute.kind) {
    case "align":
      return need(type.isPtrOrPtrVector, "a pointer");
    case "noundef":
      return need(!type.isVoid, "a value");
    case "nofpclass":
      return need(holdsFloats(type), "a floating-point type");
    case "range":
      return need(type.isIntOrIntVector && bitWidthOf(type) === bitWidthOf(attribute.type), `${attribute.type}`);
    default:
      return null;
  }
}

function argumentProblem(run: Run, attribute: Attribute): Reason {
  switch (attribute.kind) {
    case "byval":
    case "byref":
    case "inalloca":
    case "preallocated": {
      const { kind, type } = attribute;
      if (!type.isSized) return `${kind} needs a type with a size, but has ${type}`;
      if (run.layout.getTypeAllocSize(type) >= MAX_PASSED_BYTES) return `${kind} needs a type of less than 4 GiB`;
      return kind === "byval" ? run.once(stackTypeProblem, type) : null;
    }
    case "align":
      return alignmentProblem(attribute.value);
    case "dead_on_return":
      return need(!("bytes" in attribute) || attribute.bytes > 0n, "dead_on_return needs at least one byte");
    case "nofpclass":
      return need(
        attribute.mask > 0 && attribute.mask <= FP_CLASSES.all,
        `the mask of nofpclass must be from 1 to ${FP_CLASSES.all}`,
      );
    case "initializes": {
      const { ranges } = attribute;
      const ordered = ranges.every(([from, to], i) => from < to && (i === 0 || ranges[i - 1][1] < from));
      return need(ranges.length > 0 && ordered, "initializes needs ranges that are not empty, in order and apart");
    }
    case "string":
      return switchValueProblem(attribute.key, attribute.value);
    default:
      return null;
  }
}

export function alignmentProblem(alignment: number | bigint): Reason {
  return isPowerOfTwo(alignment) && alignment <= MAX_ALIGNMENT
    ? null
    : `an alignment must be a power of two up to ${MAX_ALIGNMENT}, but is ${alignment}`;
}
