// The built-in cost models. scripts/checks/cost-models.ts compares them with LLVM's.

import type { CostModelData, CostTable } from "./cost-data.js";

/** Spreads `{ "add sub": 1 }` into one entry for each key. */
function table(rows: CostTable): CostTable {
  return Object.fromEntries(Object.entries(rows).flatMap(([keys, cost]) => keys.split(" ").map((key) => [key, cost])));
}

const SCALAR = table({
  default: 1,
  call: 8,
  "call.argument": 1,
  "phi freeze unreachable alloca extractvalue insertvalue trunc ptrtoint ptrtoaddr inttoptr zext.i32.i64": 0,
  "getelementptr.const getelementptr.scaled": 0,
  // A jump is nearly free. A conditional one carries its share of mispredictions.
  br: 0.25,
  "br.cond indirectbr": 2,
  "alloca.variable": 4,
  "cmpxchg atomicrmw fence": 20,
  "store.atomic": 4,
  "udiv sdiv urem srem": 12,
  "udiv.i64 sdiv.i64 urem.i64 srem.i64": 24,
  "udiv.pow2 urem.pow2": 1,
  "sdiv.pow2 udiv.const": 3,
  "srem.pow2 sdiv.const": 4,
  "urem.const srem.const": 6,
  fdiv: 4,
  frem: 20,
  "llvm.assume llvm.expect llvm.lifetime.start llvm.lifetime.end llvm.invariant.start llvm.invariant.end": 0,
  "llvm.experimental.noalias.scope.decl llvm.is.constant llvm.objectsize llvm.sideeffect llvm.donothing": 0,
  "llvm.fabs llvm.bswap llvm.threadlocal.address llvm.ptrmask llvm.fshl.const llvm.fshr.const": 1,
  "llvm.smin llvm.smax llvm.umin llvm.umax llvm.abs llvm.fmuladd llvm.copysign llvm.ctlz llvm.cttz": 2,
  "llvm.uadd.sat llvm.usub.sat llvm.fshl llvm.fshr llvm.umul.with.overflow llvm.smul.with.overflow": 2,
  "llvm.uadd.with.overflow llvm.sadd.with.overflow llvm.usub.with.overflow llvm.ssub.with.overflow": 2,
  "llvm.sadd.sat llvm.ssub.sat llvm.minnum llvm.maxnum llvm.ctpop llvm.scmp llvm.ucmp llvm.sqrt": 4,
});

const VECTOR = table({
  "load store add sub mul and or xor shl lshr ashr fadd fsub fmul fneg icmp fcmp select": 1,
  "zext sext trunc fpext fptrunc sitofp uitofp fptosi fptoui": 1,
  "extractelement insertelement shufflevector": 1,
  "extractelement.variable insertelement.variable": 4,
  "extractelement.first.float extractelement.first.double": 0,
  "ptrtoint inttoptr sext.mask": 0,
  "udiv.pow2 urem.pow2": 1,
  "sdiv.pow2": 4,
  "srem.pow2 udiv.const sdiv.const": 6,
  "urem.const srem.const": 8,
  "udiv.const.i64 sdiv.const.i64 urem.const.i64 srem.const.i64": null,
  "fdiv llvm.sqrt": 4,
  "llvm.fabs llvm.smin llvm.smax llvm.umin llvm.umax llvm.abs": 1,
  "llvm.fmuladd llvm.copysign llvm.uadd.sat llvm.usub.sat llvm.bswap": 2,
  "llvm.fshl.const llvm.fshr.const": 3,
  "llvm.sadd.sat llvm.ssub.sat llvm.minnum llvm.maxnum": 4,
});

const COMMON = { version: 1, scalarBits: 64, vectorBits: 128, sizeWeight: 0.25 } as const;

export const GENERIC: CostModelData = { ...COMMON, name: "generic", scalar: SCALAR, vector: VECTOR };
export const SSE2: CostModelData = { ...GENERIC, name: "x86-64-sse2" };
export const AVX2: CostModelData = { ...GENERIC, name: "x86-64-avx2", vectorBits: 256 };
export const NEON: CostModelData = { ...GENERIC, name: "aarch64-neon" };
