// The rules that an instruction or constant expression must obey by itself, wherever it stands.
// Creation, operand edits, the parser and the verifier all ask here.

import { splatInt } from "../core/constant-pool.js";
import { CONSTANT, type Edge, type Node, operandsOf } from "../core/node.js";
import { type AtomicData, atomicData, callData, firstDestIndex, gepData, indicesOf } from "../core/payloads.js";
import { IRError } from "../errors.js";
import { bitWidthOf, elementCount, elementType, sameShape } from "../types/elements.js";
import type { StructType } from "../types/struct-type.js";
import type { Type } from "../types/type.js";
import { castProblem } from "./cast-rules.js";
import { ELEMENTWISE, FAST, FLAG_BITS, flagNames, INBOUNDS, type IRFlag, NUSW, OPTIONAL_FLAGS } from "./flags.js";
import { type CastOpcode, perOpcode } from "./opcodes.js";
import { FLOAT_PREDICATES, INT_PREDICATES } from "./predicates.js";

type Problem = string | null;
type Rule = (node: Node, operands: readonly Edge[]) => Problem;

/** Why an instruction or constant expression is ill-typed, or null. */
export function typingProblem(node: Node): Problem {
  const flags = node.flags & OPTIONAL_FLAGS;
  if ((flags & ~allowedFlags(node)) !== 0) return flagProblem(node, flags);
  return RULES[node.op.index](node, node.operands);
}

/** An opaque struct has no values, so nothing may give or take one. */
export function opaqueProblem(type: Type, what: string): Problem {
  return type.kind === "struct" && (type as StructType).isOpaque ? `${what} cannot have the opaque type ${type}` : null;
}

/** The optional flags that an instruction may carry. A phi, select or call takes fast-math flags if it gives floats. */
export function allowedFlags({ op, type }: Node): number {
  return op.flags !== FAST || op.float || holdsFloats(type) ? op.flags : 0;
}

export function flagProblem(node: Node, flags: number): string {
  const names = flagNames(flags & ~allowedFlags(node)).join(" ");
  return `${node.op.name}${(node.op.flags & flags) === 0 ? "" : ` of type ${node.type}`} cannot have the flag ${names}`;
}

/** The bits for a list of flags. `inbounds` implies `nusw`, and `fast` is every fast-math flag. */
export function flagBits(names: readonly (IRFlag | "fast")[]): number {
  let bits = 0;
  for (const name of names) {
    if (name !== "fast" && !Object.hasOwn(FLAG_BITS, name)) throw new IRError(`there is no flag named ${name}`);
    bits |= name === "fast" ? FAST : FLAG_BITS[name];
  }
  return (bits & INBOUNDS) === 0 ? bits : bits | NUSW;
}

/** Floats and vectors of them: alone, in arrays, or as the equal members of a literal struct. */
export function holdsFloats(type: Type): boolean {
  if (type.kind === "struct") {
    const { isLiteral, parts } = type as StructType;
    return isLiteral && parts.length > 0 && parts.every((part) => part === parts[0] && part.isFPOrFPVector);
  }
  let inner = type;
  while (inner.kind === "array") inner = inner.parts[0];
  return inner.isFPOrFPVector;
}

/** The type of a comparison's result. */
export function comparisonType(operand: Type): Type {
  return operand.withScalarType(operand.context.i1);
}

/** The type of a `getelementptr`: a vector of pointers if any operand is a vector. */
export function gepResultType(operands: readonly Node[]): Type {
  const base = operands[0].type;
  if (base.kind !== "pointer") return base;
  for (let i = 1; i < operands.length; i++)
    if (operands[i].type.kind === "vector") return operands[i].type.withScalarType(base);
  return base;
}

/** The type that a `getelementptr` ends at, given its indices after the first, or why they are invalid. */
export function gepIndexedType(source: Type, indices: readonly Node[]): Type | string {
  let type = source;
  for (const index of indices) {
    if (type.kind === "struct") {
      const field = index.type.isScalable || bitWidthOf(index.type) !== 32 ? null : splatInt(index);
      if (field === null) return `an index into the struct ${type} must be a constant i32`;
      if (field >= type.parts.length) return `${type} has no element ${field}`;
      type = type.parts[Number(field)];
    } else if (type.kind === "array" || type.kind === "vector") type = type.parts[0];
    else return `there are too many indices: ${type} has no elements`;
  }
  return type;
}

/** The type that `extractvalue` gives, or null if the indices are invalid. */
export function indexedType(aggregate: Type, indices: readonly number[]): Type | null {
  let type = aggregate;
  for (const index of indices) {
    if (!(type.isAggregate && Number.isInteger(index) && index >= 0 && index < elementCount(type))) return null;
    type = elementType(type, index);
  }
  return type;
}

function expect(ok: boolean, node: Node, what: string, found: Type): Problem {
  return ok ? null : `${node.op.name} needs ${what}, but has ${found}`;
}

function same(node: Node, what: string, a: Type, b: Type): Problem {
  return a === b ? null : `${node.op.name} needs ${what} of one type, but has ${a} and ${b}`;
}

function blocks(node: Node, operands: readonly Edge[], from: number, step = 1, end = operands.length): Problem {
  for (let i = from; i < end; i += step) {
    if (operands[i].value.kind !== "block") return expect(false, node, "a block", operands[i].value.type);
  }
  return null;
}

const pointer = (node: Node, { value }: Edge): Problem =>
  expect(value.type.kind === "pointer", node, "a pointer", value.type);
const token = (node: Node, { value }: Edge): Problem =>
  expect(value.type.kind === "token", node, "a pad's token", value.type);
const sized = (node: Node, type: Type): Problem => expect(type.isSized, node, "a type with a size", type);
const isValue = ({ isFirstClass, kind }: Type): boolean => isFirstClass && kind !== "label" && kind !== "metadata";

function arithmetic(node: Node, operands: readonly Edge[]): Problem {
  const { type } = operands[0].value;
  const ok = node.op.float ? type.scalarType.floatFormat !== null : type.scalarType.kind === "integer";
  const other = operands[operands.length - 1].value.type;
  return (
    same(node, "operands", type, other) ??
    expect(ok, node, node.op.float ? "floating-point operands" : "integer operands", type) ??
    same(node, "a result and operands", node.type, type)
  );
}

function compare(node: Node, operands: readonly Edge[]): Problem {
  const a = operands[0].value;
  const b = operands[1].value;
  const { float, name } = node.op;
  const predicates: readonly unknown[] = float ? FLOAT_PREDICATES : INT_PREDICATES;
  if (!predicates.includes(node.data)) return `${name} has no predicate '${node.data}'`;
  const ok = float ? a.type.isFPOrFPVector : a.type.isIntOrIntVector || a.type.isPtrOrPtrVector;
  return (
    same(node, "operands", a.type, b.type) ??
    expect(ok, node, float ? "floating-point operands" : "integers or pointers", a.type) ??
    (sameShape(a.type, node.type) ? null : expect(false, node, `operands that give ${node.type}`, a.type))
  );
}

function getelementptr(node: Node, operands: readonly Edge[]): Problem {
  const { sourceType } = gepData(node);
  const base = operands[0].value.type;
  if (base.scalarType.kind !== "pointer") return expect(false, node, "a pointer as its base", base);
  let vector = false;
  for (let index = 0; index < operands.length; index++) {
    const { value } = operands[index];
    if (index > 0 && value.type.scalarType.kind !== "integer")
      return expect(false, node, "integer indices", value.type);
    if (value.type.kind !== "vector") continue;
    if (!sameShape(value.type, node.type)) return expect(false, node, "vectors of one length", value.type);
    vector = true;
  }
  if (base.scalarType !== node.type.scalarType || vector !== node.type.isVector) {
    return expect(false, node, `operands that give ${node.type}`, base);
  }
  if (operands.length > 1 && !sourceType.isSized) return sized(node, sourceType);
  if (sourceType.kind === "struct" && sourceType.isScalable)
    return expect(false, node, "a struct of fixed size", sourceType);
  const end = operands.length > 2 ? gepIndexedType(sourceType, operandsOf(node).slice(2)) : sourceType;
  return typeof end === "string" ? end : null;
}

function ordering(node: Node, forbidden: string, alsoForbidden = forbidden): Problem {
  const found = atomicData(node)?.ordering;
  return found === forbidden || found === alsoForbidden ? `${node.op.name} cannot be ${found}` : null;
}

function access(node: Node, address: Edge, type: Type, forbidden: string): Problem {
  return pointer(node, address) ?? sized(node, type) ?? ordering(node, forbidden, "acq_rel");
}

function atomicrmw(node: Node, [address, { value }]: readonly Edge[]): Problem {
  const operation = (node.data as AtomicData).operation as string;
  const byLane = (node.flags & ELEMENTWISE) !== 0;
  if (byLane && (!value.type.isVector || value.type.isScalable))
    return expect(false, node, "a fixed vector to be elementwise", value.type);
  const type = byLane ? value.type.scalarType : value.type;
  const [ok, what] =
    operation === "xchg"
      ? [type.isInteger || type.isFloatingPoint || type.isPointer, "an integer, floating-point or pointer value"]
      : operation.startsWith("f")
        ? [type.isFPOrFPVector && !type.isScalable, "a floating-point value"]
        : [type.isIntOrIntVector && !type.isScalable, "an integer"];
  return (
    pointer(node, address) ??
    ordering(node, "unordered") ??
    expect(ok, node, `${what} for ${operation}`, value.type) ??
    same(node, "a result and a value", node.type, value.type)
  );
}

function cmpxchg(node: Node, [address, { value: expected }, { value: desired }]: readonly Edge[]): Problem {
  const { failureOrdering: failure } = node.data as AtomicData;
  const { type } = expected;
  return (
    pointer(node, address) ??
    ordering(node, "unordered") ??
    (failure === "unordered" || failure === "release" || failure === "acq_rel"
      ? `a failed cmpxchg cannot be ${failure}`
      : null) ??
    same(node, "values", type, desired.type) ??
    expect(type.isInteger || type.isPointer, node, "integers or pointers", type) ??
    same(node, "a result and values", node.type.parts[0], type)
  );
}

function call(node: Node, operands: readonly Edge[]): Problem {
  const { functionType, numArgs } = callData(node);
  const { params, isVarArg } = functionType;
  if (numArgs < params.length || (numArgs > params.length && !isVarArg)) {
    return `a function of type ${functionType} takes ${isVarArg ? "at least " : ""}${params.length} arguments, but gets ${numArgs}`;
  }
  for (let i = 0; i < numArgs; i++) {
    const { type } = operands[i].value;
    if (i < params.length && type === params[i]) continue;
    if (i < params.length) return `argument ${i + 1} must have type ${params[i]}, but has ${type}`;
    if (!type.isFirstClass) return `argument ${i + 1} cannot have type ${type}`;
  }
  const last = operands.length - 1;
  return (
    pointer(node, operands[last]) ?? (node.op.terminator ? blocks(node, operands, firstDestIndex(node), 1, last) : null)
  );
}

function switchRule(node: Node, operands: readonly Edge[]): Problem {
  const { type } = operands[0].value;
  if (!type.isInteger) return expect(false, node, "an integer", type);
  for (let i = 2; i < operands.length; i += 2) {
    const { value } = operands[i];
    if (value.type !== type) return same(node, "a value and cases", type, value.type);
    if (value.kind !== "int") return "a case of a switch must be a constant integer";
  }
  return blocks(node, operands, 1, 2);
}

function phi(node: Node, operands: readonly Edge[]): Problem {
  for (let i = 0; i < operands.length; i += 2) {
    if (operands[i].value.type !== node.type)
      return same(node, "a result and values", node.type, operands[i].value.type);
  }
  return (
    expect(node.type.isFirstClass && node.type.kind !== "token", node, "a type that values can have", node.type) ??
    blocks(node, operands, 1, 2)
  );
}

function select(node: Node, [{ value: condition }, { value: a }, { value: b }]: readonly Edge[]): Problem {
  const { i1 } = node.graph.context;
  const fits = condition.type === i1 || (condition.type.scalarType === i1 && sameShape(condition.type, a.type));
  return (
    same(node, "values", a.type, b.type) ??
    expect(a.type.isFirstClass && a.type.kind !== "token", node, "values that can be chosen between", a.type) ??
    expect(fits, node, "an i1 condition, or one i1 per lane", condition.type) ??
    same(node, "a result and values", node.type, a.type)
  );
}

function shufflevector(node: Node, [{ value: a }, { value: b }]: readonly Edge[]): Problem {
  const problem = expect(a.type.isVector, node, "vectors", a.type) ?? same(node, "vectors", a.type, b.type);
  if (problem !== null) return problem;
  const mask = indicesOf(node);
  const limit = 2 * elementCount(a.type);
  const stray = mask.find((lane) => !(Number.isInteger(lane) && lane >= -1 && lane < limit));
  if (stray !== undefined) return `the mask picks lane ${stray}, but the two vectors have ${limit} lanes`;
  if (a.type.isScalable && mask.some((lane) => lane > 0 || lane !== mask[0])) {
    return "the mask of a scalable shuffle must be all zeros or all poison";
  }
  const fits = node.type.scalarType === a.type.scalarType && node.type.isScalable === a.type.isScalable;
  return expect(fits, node, `vectors that give ${node.type}`, a.type);
}

function lane(node: Node, vector: Type, element: Type, index: Type): Problem {
  return (
    expect(vector.isVector, node, "a vector", vector) ??
    expect(index.isInteger, node, "an integer index", index) ??
    same(node, "lanes and an element", vector.scalarType, element)
  );
}

function member(node: Node, aggregate: Type, element: Type): Problem {
  const indices = indicesOf(node);
  if (!aggregate.isAggregate) return expect(false, node, "a struct or an array", aggregate);
  const found = indices.length === 0 ? null : indexedType(aggregate, indices);
  return found === null
    ? `${aggregate} has no element at [${indices.join(", ")}]`
    : same(node, "a member and a value", found, element);
}

const RULES = perOpcode<Rule>({
  ret: (node, operands) =>
    operands.length === 0 ? null : expect(operands[0].value.type.isFirstClass, node, "a value", operands[0].value.type),
  br: (node, operands) => {
    if (operands.length === 1) return blocks(node, operands, 0);
    const { type } = operands[0].value;
    return expect(type === node.graph.context.i1, node, "an i1 condition", type) ?? blocks(node, operands, 1);
  },
  switch: switchRule,
  indirectbr: (node, operands) => pointer(node, operands[0]) ?? blocks(node, operands, 1),
  invoke: call,
  callbr: call,
  call,
  resume: (node, [{ value }]) => expect(isValue(value.type), node, "a value", value.type),
  unreachable: () => null,
  cleanupret: (node, operands) => token(node, operands[0]) ?? blocks(node, operands, 1),
  catchret: (node, operands) => token(node, operands[0]) ?? blocks(node, operands, 1),
  catchswitch: (node, operands) => token(node, operands[0]) ?? blocks(node, operands, 1),
  pad: (node, operands) => token(node, operands[0]),
  landingpad: (node, operands) =>
    operands.every(({ value }) => (value.state & CONSTANT) !== 0)
      ? expect(isValue(node.type), node, "a type that values can have", node.type)
      : "the clauses of a landingpad must be constants",
  unary: arithmetic,
  binary: arithmetic,
  cast: (node, operands) => castProblem(node.op.name as CastOpcode, operands[0].value.type, node.type),
  cmp: compare,
  alloca: (node, operands) => {
    const { type } = operands[0].value;
    return sized(node, node.data as Type) ?? expect(type.isInteger, node, "an integer count", type);
  },
  load: (node, operands) => access(node, operands[0], node.type, "release"),
  store: (node, operands) => access(node, operands[1], operands[0].value.type, "acquire"),
  fence: (node) => ordering(node, "unordered", "monotonic"),
  cmpxchg,
  atomicrmw,
  getelementptr,
  phi,
  select,
  freeze: (node, [{ value }]) =>
    expect(isValue(value.type), node, "a value", value.type) ??
    same(node, "a result and an operand", node.type, value.type),
  va_arg: (node) => expect(isValue(node.type), node, "a type that values can have", node.type),
  extractelement: (node, [vector, index]) => lane(node, vector.value.type, node.type, index.value.type),
  insertelement: (node, [vector, element, index]) =>
    lane(node, vector.value.type, element.value.type, index.value.type) ??
    same(node, "a result and a vector", node.type, vector.value.type),
  shufflevector,
  extractvalue: (node, [aggregate]) => member(node, aggregate.value.type, node.type),
  insertvalue: (node, [aggregate, element]) =>
    member(node, aggregate.value.type, element.value.type) ??
    same(node, "a result and an aggregate", node.type, aggregate.value.type),
});
