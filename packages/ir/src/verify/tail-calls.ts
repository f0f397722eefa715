// What `musttail` asks of a call, so that the callee can take over the caller's frame.

import type { AttributeKind } from "../attributes/attribute.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { callingConvName } from "../attributes/calling-conventions.js";
import { type Node, skipRecords } from "../core/node.js";
import { callData, calleeOf, globalData, signatureOf } from "../core/payloads.js";
import { calledFunction } from "../instructions/effects.js";
import { enclosingFunction, isIntrinsic, operand } from "./queries.js";
import { firstReason, need, type Reason } from "./run.js";

const ABI_KINDS = [
  "sret",
  "byval",
  "inalloca",
  "inreg",
  "alignstack",
  "swiftself",
  "swiftasync",
  "swifterror",
  "preallocated",
  "byref",
];
const UNFIT_FOR_TAILCC: readonly AttributeKind[] = ["inalloca", "inreg", "swifterror", "preallocated", "byref"];

function abiPart(set: AttributeSet): AttributeSet {
  const inMemory = set.has("byval") || set.has("byref");
  return set.filter(({ kind }) => ABI_KINDS.includes(kind) || (inMemory && kind === "align"));
}

export function mustTailProblem(call: Node): Reason {
  const reason =
    calleeOf(call).kind === "asm" ? "cannot call inline assembly" : (returnProblem(call) ?? frameProblem(call));
  return reason && `a musttail call ${reason}`;
}

function returnProblem(call: Node): Reason {
  let result = call;
  let next = skipRecords(call.next);
  if (next?.op.name === "bitcast" && operand(next, 0) === call) [result, next] = [next, skipRecords(next.next)];
  if (next?.op.format !== "ret") return "must be followed by a ret, with at most a bitcast of its result between";
  const returned = next.operands.length === 0 ? result : operand(next, 0);
  return need(
    returned === result || returned.kind === "undef" || returned.kind === "poison",
    "must have its result returned",
  );
}

function frameProblem(call: Node): Reason {
  const fn = enclosingFunction(call);
  const [caller, callee] = [globalData(fn), callData(call)];
  const [own, called] = [signatureOf(fn), callee.functionType];
  const convention = callingConvName(callee.callingConv);
  const mismatch = (): string => `needs the type of its caller, ${own}, but has ${called}`;
  if (own.isVarArg !== called.isVarArg || own.returnType !== called.returnType) return mismatch();
  if (caller.callingConv !== callee.callingConv)
    return `needs the calling convention of its caller, ${callingConvName(caller.callingConv)}, but has ${convention}`;
  if (convention === "tailcc" || convention === "swifttailcc") {
    const sets = [...caller.attributes.params, ...callee.attributes.params];
    const unfit = UNFIT_FOR_TAILCC.find((kind) => sets.some((set) => set.has(kind)));
    if (unfit !== undefined) return `under ${convention} allows no ${unfit} parameter, in the caller or the call`;
    return need(!own.isVarArg, `under ${convention} cannot have variable arguments`);
  }
  const target = calledFunction(call);
  if (own !== called && (target === null || !isIntrinsic(target))) return mismatch();
  return firstReason(own.params, (_, index) => {
    const [expected, found] = [caller, callee].map(({ attributes }) => abiPart(attributes.param(index)));
    return expected.equals(found)
      ? null
      : `must pass argument ${index + 1} as its caller takes it, with '${expected}', but has '${found}'`;
  });
}
