// Intrinsics of targets that only changed their name or the types of their operands. Those that LLVM
// expands into instructions are not here.

import type { FunctionType } from "../../types/derived-types.js";
import type { Type } from "../../types/type.js";
import { type Renaming, type Rule, retyped, withParams } from "./rules.js";

export const TARGET_RENAMINGS: readonly Renaming[] = [
  [/^(aarch64|arm)\.thread\.pointer$/, "thread.pointer"],
  [/^(aarch64|arm)\.rbit\b/, "bitreverse"],
  [/^aarch64\.neon\.rbit\./, "bitreverse."],
  [/^aarch64\.neon\.frintn\./, "roundeven."],
  [/^arm\.neon\.vcnt\./, "ctpop."],
  [/^arm\.neon\.vq(add|sub)([su])\./, "$2$1.sat."],
  [/^amdgcn\.alignbit$/, "fshr"],
  [/^nvvm\.brev(32|64)$/, "bitreverse"],
  [/^nvvm\.popc\.i$/, "ctpop"],
  [/^wasm\.fma\./, "wasm.relaxed.madd."],
  [/^wasm\.fms\./, "wasm.relaxed.nmadd."],
  [/^wasm\.(laneselect\.|dot\.i8x16\.i7x16\.)/, "wasm.relaxed.$1"],
  [/^x86\.seh\.recoverfp$/, "eh.recoverfp"],
];

const hasLanes = (index: number, bits: number) => (type: FunctionType) =>
  type.params.at(index)?.isIntOrIntVector === true && type.params.at(index)?.scalarSizeInBits === bits;

function bfloatDot({ returnType, context }: FunctionType): Type[] {
  const { types } = context.graph;
  return [returnType, types.vector(types.primitive("bfloat"), returnType.primitiveSizeInBits / 16, false)];
}

export const TARGET_RULES: readonly Rule[] = [
  { ...retyped(/^(?:aarch64|arm)\.neon\.bfdot(?=\.)/, bfloatDot), when: hasLanes(1, 8) },
  retyped(/^((?:aarch64|arm)\.neon\.bfm(?:mla|lalb|lalt))\.v4f32\.v16i8$/),
  { ...retyped(/^x86\.avx(?:2|512|10)\.vpdp[a-z]+\.\d+$/), when: hasLanes(1, 32) },
  { ...retyped(/^x86\.avx512bf16\.dpbf16ps\.\d+$/), when: hasLanes(1, 32) },
  {
    ...retyped(/^x86\.avx512bf16\.(?:mask\.)?cvtne2?ps2bf16\.\d+$/),
    when: ({ returnType }) => returnType.isIntOrIntVector,
  },
  {
    name: /^(arm\.neon\.vclz\.|nvvm\.clz\.i$)/,
    when: 1,
    prepare({ node, type, declare }) {
      const { i1 } = type.context;
      const callee = declare("llvm.ctlz", withParams(type, [...type.params, i1]));
      return (call) => call.replace(call.call(callee, [...call.args, node.graph.constants.int(i1, 0)]));
    },
  },
];
