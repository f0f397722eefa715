// The processors behind the built-in models. The x86 figures are fitted to native runs on Sapphire Rapids by
// scripts/checks/loop-costs.ts. Those of AArch64 follow llvm-mca's Neoverse N2.

import type { Machine } from "./cost-data.js";

/** A cost model of version 1 gets this one. */
export const GENERIC_MACHINE: Machine = {
  issueWidth: 4,
  window: 160,
  scalarRegisters: 15,
  vectorRegisters: 16,
  cacheLineBytes: 64,
  mispredictCycles: 14,
  stallCycles: 21,
  backEdgeCycles: 0.2,
  loopEntryCycles: 1,
  ports: { load: 2, store: 1, vector: 3, shuffle: 2, multiply: 2, divide: 2, branch: 2, memory: 0.75 },
  latency: {
    ...{ load: 5, "load.vector": 7, mul: 3, "mul.const": 2, "mul.vector": 5, udiv: 14, sdiv: 14, urem: 14, srem: 14 },
    ...{ fadd: 3, fsub: 3, fmul: 4, fdiv: 12, fcmp: 4, "llvm.sqrt": 14, "llvm.fma": 4, "llvm.fmuladd": 4 },
    ...{ "llvm.minnum": 6, "llvm.maxnum": 6, sitofp: 5, uitofp: 5, fptosi: 5, fptoui: 5, fpext: 5, fptrunc: 5 },
    ...{ extractelement: 3, insertelement: 1, shufflevector: 2 },
  },
};

export const SSE2_MACHINE: Machine = {
  ...GENERIC_MACHINE,
  issueWidth: 5,
  window: 300,
  ports: { ...GENERIC_MACHINE.ports, load: 2.5, store: 1.5 },
  latency: {
    ...GENERIC_MACHINE.latency,
    "mul.vector.i32": 10,
    "mul.vector.i64": 13,
    "llvm.fmuladd": 7,
    shufflevector: 1,
  },
};

export const AVX2_MACHINE: Machine = {
  ...SSE2_MACHINE,
  latency: { ...SSE2_MACHINE.latency, "llvm.fmuladd": 4, shufflevector: 3, "select.vector": 3 },
};

export const NEON_MACHINE: Machine = {
  ...GENERIC_MACHINE,
  issueWidth: 3,
  scalarRegisters: 29,
  vectorRegisters: 32,
  ports: { ...GENERIC_MACHINE.ports, store: 0.8, vector: 2, divide: 1.3 },
  latency: {
    ...GENERIC_MACHINE.latency,
    ...{
      load: 4,
      "load.vector": 6,
      mul: 2,
      "mul.vector": 4,
      fadd: 2,
      fsub: 2,
      fmul: 3,
      "llvm.minnum": 2,
      "llvm.maxnum": 2,
    },
    ...{ "add.vector": 2, "sub.vector": 2, "and.vector": 2, "or.vector": 2, "xor.vector": 2, "select.vector": 2 },
  },
};
