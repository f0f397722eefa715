// Intrinsics that make, cut and reshape vectors and matrices.

import type { Node } from "../../core/node.js";
import { calleeOf } from "../../core/payloads.js";
import { SPLICES } from "../../intrinsics/revisions.js";
import { spliceOffsets } from "../../intrinsics/splice.js";
import { bitWidthOf, elementCount } from "../../types/elements.js";
import type { Type } from "../../types/type.js";
import { signedValue } from "../queries.js";
import { need, type Reason } from "../run.js";
import { immediate, type RuleTable, type Site } from "./rule.js";

function subvector(whole: Type, part: Type, position: Node): Reason {
  const [index, lanes] = [immediate(position), elementCount(part)];
  return (
    need(whole.scalarType === part.scalarType, "needs vectors of one element type") ??
    need(index % lanes === 0, `needs an index that is a multiple of ${lanes}, the length of the part`) ??
    need(whole.isScalable !== part.isScalable || index + lanes <= elementCount(whole), `goes past the end of ${whole}`)
  );
}

function splice({ run, args, call }: Site): Reason {
  // In LLVM 23 an offset past the end gives poison.
  if (args[2].kind !== "int" || (run.version === 23 && SPLICES.test(calleeOf(call).name))) return null;
  const [low, high] = spliceOffsets(call);
  const index = signedValue(args[2]);
  return need(index >= low && index <= high, `needs an index from ${low} to ${high}`);
}

function match({ args: [haystack, needles] }: Site): Reason {
  return need(
    haystack.type.isIntOrIntVector && haystack.type.scalarType === needles.type.scalarType && !needles.type.isScalable,
    "needs vectors of one integer type, the second of fixed length",
  );
}

function shaped(type: Type, rows: Node, columns: Node): Reason {
  const [height, width] = [rows, columns].map(immediate);
  return (
    need(type.isIntOrIntVector || type.isFPOrFPVector, "needs a matrix of numbers") ??
    need(elementCount(type) === height * width, `has a matrix of ${height} by ${width}, which ${type} does not fit`)
  );
}

function strided(type: Type, [stride, , rows, columns]: readonly Node[]): Reason {
  return (
    shaped(type, rows, columns) ??
    need(bitWidthOf(stride.type) <= 64, "needs a stride of at most 64 bits") ??
    need(stride.kind !== "int" || immediate(stride) >= immediate(rows), "needs a stride of at least the number of rows")
  );
}

function multiply({ args: [a, b, rows, inner, columns], call }: Site): Reason {
  return (
    shaped(a.type, rows, inner) ??
    shaped(b.type, inner, columns) ??
    shaped(call.type, rows, columns) ??
    need(
      [a, b].every(({ type }) => type.scalarType === call.type.scalarType),
      "needs matrices of one element type",
    )
  );
}

export const VECTOR_RULES: RuleTable = [
  [/^vector\.insert$/, ({ args }) => subvector(args[0].type, args[1].type, args[2])],
  [/^vector\.extract$/, ({ args, call }) => subvector(args[0].type, call.type, args[1])],
  [/^(vector\.splice\.(left|right)|experimental\.vp\.splice)$/, splice],
  [/^experimental\.vector\.match$/, match],
  [
    /^vector\.reduce\.(add|mul|and|x?or|[su](max|min))$/,
    ({ call }) => need(call.type.isInteger, "needs a vector of integers"),
  ],
  [
    /^vector\.reduce\.f(add|mul|max|min)$/,
    ({ call }) => need(call.type.isFloatingPoint, "needs a vector of floating-point values"),
  ],
  [
    /^vector\.partial\.reduce\.f?add$/,
    ({ args: [sum, input] }) =>
      need(
        (elementCount(input.type) || 1) % (elementCount(sum.type) || 1) === 0,
        "needs an input whose length is a multiple of the accumulator's",
      ),
  ],
  [
    /^stepvector$/,
    ({ call: { type } }) =>
      need(type.isIntOrIntVector && bitWidthOf(type) >= 8, "must return integers of at least 8 bits"),
  ],
  [
    /^get\.active\.lane\.mask$/,
    ({ call: { type } }) => need(type.isVector && bitWidthOf(type) === 1, "must return a vector of i1"),
  ],
  [
    /^experimental\.get\.vector\.length$/,
    ({ args }) => need(signedValue(args[1]) > 0n, "needs a positive vectorization factor"),
  ],
  [/^matrix\.multiply$/, multiply],
  [/^matrix\.transpose$/, ({ args, call }) => shaped(call.type, args[1], args[2])],
  [/^matrix\.column\.major\.load$/, ({ args, call }) => strided(call.type, args.slice(1))],
  [/^matrix\.column\.major\.store$/, ({ args }) => strided(args[0].type, args.slice(2))],
];
