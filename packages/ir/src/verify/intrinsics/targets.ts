// The few intrinsics of single targets that have rules beyond their signatures.

import { callingConvName } from "../../attributes/calling-conventions.js";
import { type Node, skipRecords } from "../../core/node.js";
import { callData, globalData, signatureOf } from "../../core/payloads.js";
import { addressSpaceOf, elementCount } from "../../types/elements.js";
import { isNode, itemsOf, metadataIn, stringOf } from "../metadata-queries.js";
import { argumentHas, callsIntrinsic, enclosingFunction, parameterHas } from "../queries.js";
import { firstReason, need, type Reason } from "../run.js";
import { atMost, type IntrinsicRule, immediate, type RuleTable, type Site } from "./rule.js";

const conventionOf = (fn: Node): string => callingConvName(globalData(fn).callingConv);

function typedPointer(index: number): IntrinsicRule {
  return ({ call }) =>
    need(callData(call).attributes.param(index).has("elementtype"), `needs elementtype on argument ${index + 1}`);
}

function chain({ call }: Site): Reason {
  const next = skipRecords(call.next);
  return (
    need(
      /^amdgpu_(cs.*|[eghlv]s)$/.test(conventionOf(enclosingFunction(call))),
      "cannot be called under this function's calling convention",
    ) ??
    need(
      argumentHas(call, 2, "inreg") && !argumentHas(call, 3, "inreg"),
      "needs inreg on its SGPR arguments, and not on its VGPR arguments",
    ) ??
    need(
      next?.op.format === "unreachable" || callsIntrinsic(next, "amdgcn.unreachable"),
      "must be followed by unreachable",
    )
  );
}

function inactiveLanes({ call, args }: Site): Reason {
  return (
    need(
      conventionOf(enclosingFunction(call)).startsWith("amdgpu_cs_chain"),
      "is only for amdgpu_cs_chain and amdgpu_cs_chain_preserve functions",
    ) ??
    need(
      args[1].kind === "argument" && !parameterHas(args[1], "inreg") && !argumentHas(call, 1, "inreg"),
      "needs a parameter without inreg for the inactive lanes",
    )
  );
}

function wholeWave({ call, args }: Site): Reason {
  const [target] = args;
  if (target.kind !== "function" || conventionOf(target) !== "amdgpu_gfx_whole_wave")
    return "needs a function with the calling convention amdgpu_gfx_whole_wave";
  const { params, isVarArg } = signatureOf(target);
  const fits = (index: number): boolean =>
    index === 0 ||
    (args[index].type === params[index] &&
      argumentHas(call, index, "inreg") === globalData(target).attributes.param(index).has("inreg"));
  return need(
    !isVarArg && params.length === args.length && params.every((_, i) => fits(i)),
    "needs the arguments of its target after the first, with the same inreg",
  );
}

/** Matrix operands and their formats, by position. `widths` has the i32 lanes of an 8-, 6- and 4-bit format. */
function packedMatrices(widths: readonly number[], ...pairs: (readonly [number, number])[]): IntrinsicRule {
  return ({ args, call }) =>
    firstReason(pairs, ([matrix, format]) => {
      const { type } = args[matrix];
      // Formats 0 and 1 have 8 bits, 2 and 3 have 6, and 4 has 4.
      const needed = widths[Math.floor(immediate(args[format]) / 2)];
      if (immediate(args[format]) > 4) return `needs a format from 0 to 4 as argument ${format + 1}`;
      const fits =
        type.scalarType === call.graph.context.i32 &&
        widths.includes(elementCount(type)) &&
        elementCount(type) >= needed;
      return need(
        fits,
        `needs a vector of ${widths.filter((width) => width >= needed).join(" or ")} i32 as argument ${matrix + 1}`,
      );
    });
}

function cooperative({ args }: Site): Reason {
  const scope = metadataIn(args[args.length - 1]);
  return (
    need(addressSpaceOf(args[0].type) <= 1, "needs a generic or global pointer") ??
    need(
      isNode(scope) && itemsOf(scope).length === 1 && stringOf(itemsOf(scope)[0]) !== null,
      "needs a node with one string as its last argument",
    )
  );
}

/** AMDGPU's address spaces for regions, local memory, the stack and buffers. */
const NOT_GLOBAL = [2, 3, 5, 7, 8, 9];

export const TARGET_RULES: RuleTable = [
  [/^(preserve\.(array|struct)\.access\.index|aarch64\.lda?xr|arm\.ld[ar]ex)$/, typedPointer(0)],
  [/^(aarch64\.stl?xr|arm\.st[lr]ex)$/, typedPointer(1)],
  [/^aarch64\.prefetch$/, atMost({ 1: 1, 2: 3, 3: 1, 4: 1 })],
  [/^aarch64\.range\.prefetch$/, atMost({ 1: 1, 2: 1 })],
  [/^amdgcn\.cs\.chain$/, chain],
  [
    /^amdgcn\.init\.exec\.from\.input$/,
    ({ args: [input] }) => need(input.kind === "argument" && parameterHas(input, "inreg"), "needs an inreg parameter"),
  ],
  [/^amdgcn\.set\.inactive\.chain\.arg$/, inactiveLanes],
  [/^amdgcn\.call\.whole\.wave$/, wholeWave],
  [
    /^amdgcn\.s\.prefetch\.data$/,
    ({ args }) => need(!NOT_GLOBAL.includes(addressSpaceOf(args[0].type)), "needs global or constant memory"),
  ],
  [/^amdgcn\.mfma\.scale\.f32\.\w+\.f8f6f4$/, packedMatrices([8, 6, 4], [0, 3], [1, 4])],
  [/^amdgcn\.wmma\.(scale(16)?\.)?f32\.16x16x128\.f8f6f4$/, packedMatrices([16, 12, 8], [1, 0], [3, 2])],
  [/^amdgcn\.cooperative\.atomic\./, cooperative],
  [/^nvvm\.setmaxnreg\./, ({ args }) => need(immediate(args[0]) % 8 === 0, "needs a multiple of 8")],
];
