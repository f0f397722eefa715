// The rules for every `call`, `invoke` and `callbr`, beyond the types of their arguments.

import type { AttributeKind } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import { callingConvName } from "../attributes/calling-conventions.js";
import type { Node } from "../core/node.js";
import { firstNonPhi } from "../core/node.js";
import {
  argumentsOf,
  bundleInputs,
  type CallData,
  callData,
  calleeOf,
  firstDestIndex,
  globalData,
} from "../core/payloads.js";
import { calledFunction, calleeAttributes } from "../instructions/effects.js";
import { INALLOCA, SWIFTERROR } from "../instructions/flags.js";
import { opaqueProblem } from "../instructions/typing.js";
import { MAX_ALIGNMENT } from "../limits.js";
import { describe, refText } from "../text/print.js";
import type { FunctionType } from "../types/derived-types.js";
import { attributesProblem, type Target } from "./attributes.js";
import { bundlesProblem } from "./bundles.js";
import { inlineAsmProblem } from "./inline-asm.js";
import { intrinsicCallProblem, isRetired } from "./intrinsics/index.js";
import { argumentHas, callsIntrinsic, isIntrinsic, isTokenLike, operand, parameterHas, underlying } from "./queries.js";
import { firstReason, need, type Reason, type Run } from "./run.js";
import { mustTailProblem } from "./tail-calls.js";

/** The conventions of entry points, which only a driver or the hardware starts. */
const UNCALLABLE = /^(amdgpu_(cs.*|[eghlpv]s|kernel|gfx_whole_wave)|spir_kernel)$/;

export function callProblem(run: Run, call: Node): Reason {
  const data = callData(call);
  const callee = calleeOf(call);
  const target = isIntrinsic(callee) ? "intrinsic" : callee.kind === "asm" ? "asm" : "function";
  return (
    signatureProblem(run, call, target) ??
    markedArgumentsProblem(run, call) ??
    (data.bundles.length === 0 ? null : bundlesProblem(call)) ??
    (target === "intrinsic" ? intrinsicCallProblem(run, call) : null) ??
    (target === "asm" ? inlineAsmProblem(run, call) : null) ??
    (data.tailKind === "musttail" ? mustTailProblem(call) : null) ??
    (call.op.format === "callbr" && target !== "asm" ? branchingCallProblem(call) : null)
  );
}

function signatureProblem(run: Run, call: Node, target: Target): Reason {
  const data = callData(call);
  const passed = run.table<CallData, Target>(signatureProblem);
  if (passed.get(data) === target) return null;
  const { functionType, attributes, callingConv } = data;
  const types = functionType.isVarArg ? argumentsOf(call).map(({ type }) => type) : functionType.params;
  const reason =
    run.once(conventionProblem, callingConv) ??
    run.once(opaqueParameterProblem, functionType) ??
    attributesProblem(run, attributes, functionType, types, target) ??
    callSiteProblem(call) ??
    (target === "intrinsic" ? null : run.once(ordinaryTypeProblem, functionType));
  // Many calls share their data. Only with these does the answer depend on the operands too.
  const looksAtOperands =
    functionType.isVarArg || attributes.fn.has("preallocated") || attributes.fn.has("speculatable");
  if (reason === null && !looksAtOperands) passed.set(data, target);
  return reason;
}

export function opaqueParameterProblem({ params }: FunctionType): Reason {
  return firstReason(params, (type) => opaqueProblem(type, "a parameter"));
}

function conventionProblem(callingConv: number): Reason {
  const name = callingConvName(callingConv);
  return UNCALLABLE.test(name) ? `a function with the calling convention ${name} cannot be called` : null;
}

/** What only intrinsics may take and give. */
export function reservedTypeProblem({ params, returnType }: FunctionType): Reason {
  const reserved = params.find((type) => isTokenLike(type) || type.kind === "metadata");
  if (reserved !== undefined) return `only an intrinsic may take ${reserved}`;
  return isTokenLike(returnType) || returnType.kind === "x86_amx" ? `only an intrinsic may return ${returnType}` : null;
}

function ordinaryTypeProblem(type: FunctionType, run: Run): Reason {
  const huge = type.parts.find((part) => part.isSized && run.layout.getABITypeAlign(part) > MAX_ALIGNMENT);
  return huge === undefined
    ? reservedTypeProblem(type)
    : `${huge} needs too large an alignment to be passed or returned`;
}

function callSiteProblem(call: Node): Reason {
  const { fn } = callData(call).attributes;
  if (fn.has("preallocated") && !callsIntrinsic(call, "call.preallocated.arg"))
    return "only a call of llvm.call.preallocated.arg may have preallocated as a function attribute";
  if (fn.has("denormal_fpenv")) return "denormal_fpenv is only for functions";
  if (!fn.has("speculatable")) return null;
  const callee = calleeOf(call);
  return need(
    callee.kind === "function" && globalData(callee).attributes.fn.has("speculatable"),
    "a call may be speculatable only if its callee is",
  );
}

/** The attributes that ask something of the argument itself. */
const MARKS: readonly AttributeKind[] = ["swifterror", "inalloca", "immarg", "preallocated"];
const hasMarks = ({ params }: AttributeList): boolean => params.some((set) => MARKS.some((kind) => set.has(kind)));

function markedArgumentsProblem(run: Run, call: Node): Reason {
  const { attributes, functionType } = callData(call);
  if (!run.once(hasMarks, attributes) && !run.once(hasMarks, calleeAttributes(call))) return null;
  return firstReason(functionType.params, (_, index) => markedArgumentProblem(call, index));
}

function markedArgumentProblem(call: Node, index: number): Reason {
  const has = (kind: AttributeKind): boolean => argumentHas(call, index, kind);
  const reason =
    (has("immarg") ? immediateProblem(call, index) : null) ??
    (has("swifterror") ? swiftErrorProblem(underlying(operand(call, index), "offsets")) : null) ??
    (has("inalloca") ? inallocaProblem(underlying(operand(call, index), "offsets")) : null) ??
    (has("preallocated") ? preallocatedProblem(call) : null);
  if (reason === null) return null;
  const callee = calledFunction(call);
  return `argument ${index + 1}${callee === null ? "" : ` of ${refText(callee)}`} ${reason}`;
}

function immediateProblem(call: Node, index: number): Reason {
  const callee = calleeOf(call);
  const declared = callee.kind === "function" ? globalData(callee).attributes.param(index) : null;
  if (!declared?.has("immarg")) return "has immarg, which the callee's parameter lacks";

  const value = operand(call, index);
  if (value.kind !== "int" && value.kind !== "fp")
    return isRetired(callee) ? null : `is an immarg, so it must be a literal number, but is ${describe(value)}`;
  const range = callData(call).attributes.param(index).get("range") ?? declared.get("range");
  if (range === null || value.kind !== "int") return null;
  // The range may wrap, so both numbers are measured from its lower end.
  const wrap = (number: bigint): bigint => BigInt.asUintN(value.type.primitiveSizeInBits, number - range.lower);
  return wrap(value.data as bigint) < wrap(range.upper)
    ? null
    : `must be in the range [${range.lower}, ${range.upper}), but is ${refText(value)}`;
}

function swiftErrorProblem(source: Node): Reason {
  const marked =
    source.kind === "argument"
      ? parameterHas(source, "swifterror")
      : source.op.format === "alloca" && (source.flags & SWIFTERROR) !== 0;
  return need(marked, "is swifterror, so it must be a swifterror alloca or parameter");
}

function inallocaProblem(source: Node): Reason {
  return need(
    source.op.format !== "alloca" || (source.flags & INALLOCA) !== 0,
    "is inalloca, so its alloca must be too",
  );
}

function preallocatedProblem(call: Node): Reason {
  return need(
    (bundleInputs(call, "preallocated") !== null) !== (callData(call).tailKind === "musttail"),
    'is preallocated, so the call needs either a "preallocated" bundle or musttail',
  );
}

function branchingCallProblem(call: Node): Reason {
  if (!callsIntrinsic(call, "amdgcn.kill")) return "callbr can only call inline assembly or llvm.amdgcn.kill";
  const indirect = firstDestIndex(call) + 1;
  const first = call.operands.length === indirect + 2 ? firstNonPhi(operand(call, indirect)) : null;
  return need(
    callData(call).bundles.length === 0 &&
      (first?.op.format === "unreachable" || callsIntrinsic(first, "amdgcn.unreachable")),
    "a callbr of llvm.amdgcn.kill takes no bundles, and one indirect destination that is unreachable",
  );
}
