// A signature is the return type and then the parameters, in prefix notation. N is an overload's index.
//
//   i32  p1  float  …        a fixed type                v4 X, nxv4 X     a vector of X
//   s2 X Y                   a struct                    ...              variable arguments
//   anyN intN fpN vecN ptrN  overload N, of that class   ptrsN X          overload N: pointers, one per lane of X
//   TN                       overload N again            likeN X          X, with N's lanes if N has any
//   wideN, narrowN           twice or half the width     halvesN          twice the lanes at half the width
//   laneN                    N's element                 quartersN        that, twice over
//   bitsN                    integer lanes of N's width  part2 X          half the lanes of X

import type { Context } from "../context.js";
import { IRError } from "../errors.js";
import type { FunctionType } from "../types/derived-types.js";
import { elementCount, sameShape } from "../types/elements.js";
import type { PrimitiveKind, Type } from "../types/type.js";
import type { Intrinsic } from "./lookup.js";

interface Pattern {
  readonly word: string;
  readonly number: number;
  readonly parts: readonly Pattern[];
}

interface Signature {
  /** The return type first. */
  readonly patterns: readonly Pattern[];
  readonly isVarArg: boolean;
  /** The pattern that introduces each overload. */
  readonly overloads: readonly Pattern[];
}

const CLASSES: Readonly<Record<string, { readonly text: string; test(type: Type): boolean }>> = {
  any: { text: "a type", test: () => true },
  int: { text: "an integer or a vector of integers", test: (type) => type.isIntOrIntVector },
  fp: { text: "a floating-point type or a vector of them", test: (type) => type.isFPOrFPVector },
  vec: { text: "a vector", test: (type) => type.isVector },
  ptr: { text: "a pointer", test: (type) => type.isPointer },
  ptrs: { text: "a vector of pointers", test: (type) => type.isVector && type.isPtrOrPtrVector },
};
const ONE_PART = new Set(["v", "nxv", "like", "ptrs", "part"]);

const signatures = new Map<string, Signature>();

function signatureOf({ signature: text }: Intrinsic): Signature {
  const cached = signatures.get(text);
  if (cached !== undefined) return cached;
  const tokens = text.split(" ");
  const isVarArg = tokens.at(-1) === "...";
  if (isVarArg) tokens.pop();
  const overloads: Pattern[] = [];
  const read = (): Pattern => {
    const token = tokens.shift() as string;
    const numbered = token === "fp128" ? null : /^([a-zA-Z]+)(\d+)$/.exec(token);
    const word = numbered?.[1] ?? token;
    const number = Number(numbered?.[2] ?? 0);
    const length = word === "s" ? number : Number(ONE_PART.has(word));
    const pattern = { word, number, parts: Array.from({ length }, read) };
    if (word in CLASSES) overloads[pattern.number] ??= pattern;
    return pattern;
  };
  const patterns: Pattern[] = [];
  while (tokens.length > 0) patterns.push(read());
  const signature = { patterns, isVarArg, overloads };
  signatures.set(text, signature);
  return signature;
}

/** The type that a pattern stands for, or null if these overloads give it none. */
function instantiate({ word, number, parts }: Pattern, overloads: readonly Type[], context: Context): Type | null {
  const { types } = context.graph;
  const inner = parts.map((part) => instantiate(part, overloads, context));
  if (!inner.every((type) => type !== null)) return null;
  const overload = overloads[number];
  switch (word) {
    case "i":
      return types.int(number);
    case "p":
      return types.pointer(number);
    case "v":
    case "nxv":
      return types.vector(inner[0], number, word === "nxv");
    case "s":
      return types.struct(inner, false);
    case "svcount":
      return types.target("aarch64.svcount", [], []);
    case "like":
      return overload.withScalarType(inner[0]);
    case "ptrs":
      return sameShape(overload, inner[0]) ? overload : null;
    case "lane":
      return overload.isVector ? overload.scalarType : null;
    case "bits":
      return overload.isVector && !overload.isPtrOrPtrVector ? resize(overload, 1, 1, true) : null;
    case "wide":
      return resize(overload, 1, 2, true);
    case "narrow":
      return resize(overload, 1, 1 / 2);
    case "halves":
      return resize(overload, 2, 1 / 2);
    case "quarters":
      return resize(overload, 4, 1 / 4);
    case "part":
      return resize(inner[0], 1 / number, 1);
    default:
      return word === "T" || word in CLASSES ? overload : types.primitive(word as PrimitiveKind);
  }
}

const FLOATS_BY_WIDTH: Readonly<Record<number, PrimitiveKind>> = { 16: "half", 32: "float" };

/** Multiplies the number of lanes and the width of each. */
function resize(type: Type, lanes: number, width: number, toInteger = false): Type | null {
  const { types } = type.context.graph;
  const bits = type.scalarSizeInBits * width;
  let scalar = type.scalarType;
  if (width !== 1 || toInteger) {
    if (!Number.isInteger(bits) || bits === 0) return null;
    if (toInteger || scalar.isInteger) scalar = types.int(bits);
    else if (bits in FLOATS_BY_WIDTH) scalar = types.primitive(FLOATS_BY_WIDTH[bits]);
    else return null;
  }
  if (!type.isVector) return lanes === 1 ? scalar : null;
  const length = elementCount(type) * lanes;
  return Number.isInteger(length) ? types.vector(scalar, length, type.isScalable) : null;
}

export type SignatureMatch =
  | { readonly ok: true; readonly overloads: readonly Type[] }
  /** `reason` reads like "parameter 2 must be i1, but is i32". */
  | { readonly ok: false; readonly reason: string };

/** Finds the overload types that give an intrinsic this function type. */
export function matchSignature(intrinsic: Intrinsic, type: FunctionType): SignatureMatch {
  const { patterns, isVarArg } = signatureOf(intrinsic);
  const refuse = (reason: string): SignatureMatch => ({ ok: false, reason });
  const count = patterns.length - 1;
  if (type.params.length !== count) {
    return refuse(`it must have ${count} parameter${count === 1 ? "" : "s"}, but has ${type.params.length}`);
  }
  if (type.isVarArg !== isVarArg) return refuse(`it must ${isVarArg ? "" : "not "}take variable arguments`);
  const mismatch = (index: number, expected: string): SignatureMatch =>
    refuse(`${index === 0 ? "the return type" : `parameter ${index}`} must ${expected}, but is ${type.parts[index]}`);

  // A pattern may refer to a later overload, so all are collected before any is used.
  const overloads: Type[] = [];
  for (const [index, pattern] of patterns.entries()) {
    const expected = collect(pattern, type.parts[index], overloads);
    if (expected !== null) return mismatch(index, `be ${expected}`);
  }
  for (const [index, pattern] of patterns.entries()) {
    const expected = instantiate(pattern, overloads, type.context);
    if (expected === type.parts[index]) continue;
    return mismatch(index, expected === null ? `be derived from ${overloads.join(", ")}` : `be ${expected}`);
  }
  return { ok: true, overloads };
}

/** Notes the overloads that a pattern introduces. Returns what it expected, if the type is not that. */
function collect({ word, number, parts }: Pattern, type: Type, overloads: Type[]): string | null {
  if (word in CLASSES) {
    overloads[number] ??= type;
    return CLASSES[word].test(type) ? null : CLASSES[word].text;
  }
  if (word === "like") return collect(parts[0], type.scalarType, overloads);
  if (word !== "s") return null;
  if (type.kind !== "struct" || type.parts.length !== number) return `a struct of ${number} elements`;
  for (const [index, part] of parts.entries()) {
    const expected = collect(part, type.parts[index], overloads);
    if (expected !== null) return `a struct whose element ${index} is ${expected}`;
  }
  return null;
}

/** How many overload types an intrinsic takes. */
export function overloadCount(intrinsic: Intrinsic): number {
  return signatureOf(intrinsic).overloads.length;
}

/** The function type for these overload types. Throws an `IRError` if they do not fit. */
export function intrinsicType(intrinsic: Intrinsic, overloads: readonly Type[], context: Context): FunctionType {
  const signature = signatureOf(intrinsic);
  const count = signature.overloads.length;
  if (overloads.length !== count) {
    const takes = `${count} overload type${count === 1 ? "" : "s"}`;
    throw new IRError(`${intrinsic.name} takes ${takes}, but got ${overloads.length}`);
  }
  for (const [index, { word }] of signature.overloads.entries()) {
    const { test, text } = CLASSES[word];
    if (test(overloads[index])) continue;
    throw new IRError(`overload type ${index + 1} of ${intrinsic.name} must be ${text}, but is ${overloads[index]}`);
  }
  const types = signature.patterns.map((pattern) => instantiate(pattern, overloads, context));
  if (!types.every((type) => type !== null)) {
    throw new IRError(`${intrinsic.name} has no overload for ${overloads.join(", ")}`);
  }
  return context.graph.types.function(types[0], types.slice(1), signature.isVarArg);
}

/** The overload types that these argument types imply, or null if the return type is needed too. */
export function inferOverloads(intrinsic: Intrinsic, argumentTypes: readonly Type[]): Type[] | null {
  const signature = signatureOf(intrinsic);
  const overloads: Type[] = [];
  for (const [index, pattern] of signature.patterns.slice(1, argumentTypes.length + 1).entries()) {
    if (pattern.word === "T") overloads[pattern.number] ??= argumentTypes[index];
    else collect(pattern, argumentTypes[index], overloads);
  }
  return signature.overloads.every((_, index) => index in overloads) ? overloads : null;
}
