// The whole attribute list of a function or a call.

import { type AttributeKind, type AttributeOf, fitsPlace } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { globalData, signatureOf } from "../core/payloads.js";
import { lookupName } from "../core/scope.js";
import { refText } from "../text/print.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import { exclusionProblem, valueAttributesProblem } from "./parameter-attributes.js";
import { counted, isPowerOfTwo } from "./queries.js";
import { firstReason, need, type Reason, type Run } from "./run.js";
import { signatureStringsProblem, stringAttributesProblem } from "./string-attributes.js";

/** What is declared or called. Some attributes are for intrinsics and inline assembly alone. */
export type Target = "function" | "intrinsic" | "asm";

const SINGULAR: readonly AttributeKind[] = ["nest", "returned", "sret", "swiftself", "swiftasync", "swifterror"];
const POSITIONAL: readonly AttributeKind[] = [...SINGULAR, "inalloca", "immarg", "elementtype", "writable"];

const EXCLUSIVE: readonly (readonly AttributeKind[])[] = [
  ["noinline", "alwaysinline"],
  ["optnone", "optsize", "optdebug"],
  ["optnone", "minsize", "optdebug"],
  ["sanitize_realtime", "sanitize_realtime_blocking"],
];

/** `types` are those of the parameters, followed in a call by those of the variable arguments. */
export function attributesProblem(
  run: Run,
  list: AttributeList,
  signature: FunctionType,
  types: readonly Type[],
  target: Target,
): Reason {
  const { fn, ret, params } = list;
  if (params.length > types.length)
    return `there are attributes for parameter ${params.length}, but only ${counted(types.length, "parameter")}`;
  let positional = false;
  for (let i = 0; i < params.length; i++) {
    const reason = valueAttributesProblem(run, params[i], types[i], "parameter");
    if (reason !== null) return `parameter ${i + 1}: ${reason}`;
    positional ||= run.once(isPositional, params[i]);
  }
  return (
    valueAttributesProblem(run, ret, signature.returnType, "return") ??
    need(target === "intrinsic" || !ret.has("elementtype"), "elementtype on a result is only for intrinsics") ??
    (positional ? positionProblem(list, signature, types, target) : null) ??
    run.once(functionSetProblem, fn) ??
    signatureProblem(run, fn, signature)
  );
}

function isPositional(set: AttributeSet): boolean {
  return POSITIONAL.some((kind) => set.has(kind));
}

function positionProblem(
  { fn, params }: AttributeList,
  signature: FunctionType,
  types: readonly Type[],
  target: Target,
): Reason {
  const fixed = signature.params.length;
  const repeated = SINGULAR.find((kind) => params.filter((set) => set.has(kind)).length > 1);
  if (repeated !== undefined) return `only one parameter may have the attribute ${repeated}`;
  const argumentMemory = fn.get("memory")?.effects.argmem ?? "readwrite";
  return firstReason(params, (set, index) => {
    // A statepoint passes the arguments of the call that it wraps as variable ones.
    if (set.has("sret") && index >= fixed && target !== "intrinsic") return "sret cannot be on a variable argument";
    if (set.has("sret") && index > 1 && index < fixed) return "sret must be on the first or second parameter";
    const last = (index < fixed ? fixed : types.length) - 1;
    if (set.has("inalloca") && index !== last) return "inalloca must be on the last parameter";
    if (set.has("returned") && !keepsBits(types[index], signature.returnType)) {
      return `a returned parameter has type ${types[index]}, but the function returns ${signature.returnType}`;
    }
    if (set.has("writable") && !argumentMemory.endsWith("write"))
      return "writable needs a memory attribute that allows 'argmem: write'";
    if (index >= fixed || target === "intrinsic") return null;
    if (set.has("immarg")) return "immarg is only for intrinsics";
    return need(target === "asm" || !set.has("elementtype"), "elementtype is only for intrinsics and inline assembly");
  });
}

/** Whether a value of one type can be returned as the other. */
function keepsBits(from: Type, to: Type): boolean {
  const registers = [from, to].every((type) => type.isVector || type.kind === "x86_amx");
  return (
    from === to ||
    (registers && from.primitiveSizeInBits === to.primitiveSizeInBits && from.isScalable === to.isScalable)
  );
}

function functionSetProblem(set: AttributeSet): Reason {
  const [kinds, range] = [set.get("allockind"), set.get("vscale_range")];
  return (
    firstReason(set, (attribute) =>
      need(fitsPlace(attribute, "function"), `${attribute.kind} is not an attribute of a function or call`),
    ) ??
    exclusionProblem(set, EXCLUSIVE) ??
    need(set.has("noinline") || !set.has("optnone"), "optnone needs noinline") ??
    (kinds && allocKindProblem(kinds)) ??
    (range && vscaleProblem(range)) ??
    stringAttributesProblem(set)
  );
}

function allocKindProblem({ kinds }: AttributeOf<"allockind">): Reason {
  const has = (kind: (typeof kinds)[number]): boolean => kinds.includes(kind);
  if ((["alloc", "realloc", "free"] as const).filter(has).length !== 1)
    return "allockind needs exactly one of alloc, realloc and free";
  if (has("free") && kinds.some((kind) => kind !== "free")) return 'allockind("free") takes no modifiers';
  return need(!(has("zeroed") && has("uninitialized")), "allockind cannot be both zeroed and uninitialized");
}

function vscaleProblem({ min, max }: AttributeOf<"vscale_range">): Reason {
  if (!isPowerOfTwo(min) || (max !== 0 && !isPowerOfTwo(max)))
    return "the bounds of vscale_range must be powers of two";
  return need(max === 0 || min <= max, "the minimum of vscale_range is above its maximum");
}

function refersToSignature(set: AttributeSet): boolean {
  return (
    set.has("allocsize") ||
    ["alloc-variant-zeroed", "vector-function-abi-variant", "modular-format"].some((key) => set.getString(key) !== null)
  );
}

function signatureProblem(run: Run, set: AttributeSet, signature: FunctionType): Reason {
  if (!run.once(refersToSignature, set)) return null;
  const size = set.get("allocsize");
  const stray = [size?.sizeArg, size?.countArg].find(
    (index) => typeof index === "number" && !signature.params[index]?.isInteger,
  );
  if (stray !== undefined)
    return `allocsize names parameter ${stray}, counting from 0, but ${signature} has no integer there`;
  return zeroedVariantProblem(run, set, signature) ?? signatureStringsProblem(set, signature);
}

function zeroedVariantProblem(run: Run, set: AttributeSet, signature: FunctionType): Reason {
  const name = set.getString("alloc-variant-zeroed");
  const variant = name === null || run.module === null ? null : lookupName(run.module, name);
  if (variant?.kind !== "function") return null;
  const other = globalData(variant).attributes.fn;
  const family = set.getString("alloc-family");
  const lack =
    need(family === null || family === other.getString("alloc-family"), 'the same "alloc-family"') ??
    need(other.get("allockind")?.kinds.includes("zeroed") === true, 'allockind("zeroed")') ??
    need(signatureOf(variant) === signature, "the same type");
  return lack && `"alloc-variant-zeroed" names ${refText(variant)}, which must have ${lack}`;
}
