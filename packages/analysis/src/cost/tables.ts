// The built-in cost models. The targets' entries follow the code that llc makes, as llvm-mca times it;
// scripts/checks/cost-models.ts repeats that measurement.

import type { CompleteCostData, CostTable, Machine } from "./cost-data.js";
import { AVX2_MACHINE, GENERIC_MACHINE, NEON_MACHINE, SSE2_MACHINE } from "./machines.js";

const ELEMENTS = ["i8", "i16", "i32", "i64", "float", "double"];
/** A gap in a row: the operation does not exist for that element type. */
const _ = undefined;

type Rows = Readonly<Record<string, number | null | readonly (number | null | undefined)[]>>;

/** A row serves each key that is named in it. An array gives one cost for each of `ELEMENTS`. Later layers win. */
function table(layers: readonly Rows[]): CostTable {
  const costs: Record<string, number | null> = {};
  for (const [keys, row] of layers.flatMap((rows) => Object.entries(rows))) {
    for (const key of keys.split(" ")) {
      if (typeof row === "number" || row === null) costs[key] = row;
      else for (const [i, cost] of row.entries()) if (cost !== undefined) costs[`${key}.${ELEMENTS[i]}`] = cost;
    }
  }
  return costs;
}

const SCALAR: Rows = {
  default: 1,
  call: 8,
  "call.argument": 1,
  "phi freeze unreachable alloca extractvalue insertvalue trunc ptrtoint ptrtoaddr inttoptr zext.i32.i64": 0,
  "getelementptr.const getelementptr.scaled zext.load sext.load": 0,
  // A jump is nearly free. A conditional one carries its share of mispredictions.
  br: 0.25,
  "br.cond indirectbr": 2,
  "alloca.variable": 4,
  "cmpxchg atomicrmw fence": 20,
  "store.atomic": 4,
  "udiv sdiv urem srem": 16,
  "udiv.i64 sdiv.i64 urem.i64 srem.i64": 28,
  "udiv.pow2 urem.pow2": 1,
  "sdiv.pow2 udiv.const": 3,
  "srem.pow2 sdiv.const": 4,
  "urem.const srem.const": 6,
  "fdiv llvm.sqrt": 6,
  frem: 20,
  "llvm.assume llvm.expect llvm.lifetime.start llvm.lifetime.end llvm.invariant.start llvm.invariant.end": 0,
  "llvm.experimental.noalias.scope.decl llvm.is.constant llvm.objectsize llvm.sideeffect llvm.donothing": 0,
  "llvm.fabs llvm.bswap llvm.threadlocal.address llvm.ptrmask llvm.fshl.const llvm.fshr.const": 1,
  "llvm.smin llvm.smax llvm.umin llvm.umax llvm.abs llvm.fmuladd llvm.copysign llvm.ctlz llvm.cttz": 2,
  "llvm.uadd.sat llvm.usub.sat llvm.fshl llvm.fshr llvm.umul.with.overflow llvm.smul.with.overflow": 2,
  "llvm.uadd.with.overflow llvm.sadd.with.overflow llvm.usub.with.overflow llvm.ssub.with.overflow": 2,
  "llvm.sadd.sat llvm.ssub.sat llvm.minnum llvm.maxnum llvm.ctpop llvm.scmp llvm.ucmp": 4,
  "llvm.arithmetic.fence": 0,
  "llvm.canonicalize llvm.lrint llvm.llrint": 1,
  "llvm.is.fpclass llvm.powi.const llvm.smul.fix llvm.umul.fix": 3,
  "llvm.minimum llvm.maximum llvm.minimumnum llvm.maximumnum llvm.sshl.sat llvm.ushl.sat": 6,
  "llvm.fptosi.sat llvm.fptoui.sat llvm.smul.fix.sat llvm.umul.fix.sat": 7,
  "llvm.bitreverse": 15,
  "llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.round llvm.roundeven llvm.lround llvm.llround": 8,
  "llvm.fma llvm.fptrunc.round": 8,
  "llvm.fshl.rotate llvm.fshr.rotate": 1,
  "fpext.half.float fpext.half.double fptrunc.float.half fptrunc.double.half": 10,
  // Library functions, with their bodies.
  "llvm.sdiv.fix llvm.udiv.fix llvm.sdiv.fix.sat llvm.udiv.fix.sat llvm.ldexp llvm.frexp llvm.modf llvm.powi": 25,
  "llvm.sin llvm.cos llvm.exp llvm.exp2 llvm.exp10 llvm.log llvm.log2 llvm.log10": 50,
  "llvm.tan llvm.asin llvm.acos llvm.atan llvm.atan2 llvm.sinh llvm.cosh llvm.tanh": 80,
  "llvm.sincos llvm.sincospi llvm.pow llvm.clmul": 80,
};

const VECTOR: Rows = {
  "load store add sub mul and or xor shl lshr ashr fadd fsub fmul fneg icmp fcmp select": 1,
  "zext sext trunc fpext fptrunc sitofp uitofp fptosi fptoui": 1,
  "extractelement insertelement shufflevector": 1,
  "extractelement.variable insertelement.variable": 4,
  "extractelement.first.float extractelement.first.double": 0,
  "ptrtoint inttoptr sext.mask insertelement.load": 0,
  // Less than 32 bits goes through a general register, and a constant is loaded before it is stored.
  "load.small store.small": 3,
  "store.const": 2,
  "zext.mask": 1,
  "udiv.pow2 urem.pow2": 1,
  "sdiv.pow2": 4,
  "srem.pow2 udiv.const sdiv.const": 6,
  "urem.const srem.const": 8,
  "udiv.const.i64 sdiv.const.i64 urem.const.i64 srem.const.i64": null,
  "mul.i64": 8,
  "fdiv llvm.sqrt": 8,
  "llvm.fabs llvm.smin llvm.smax llvm.umin llvm.umax llvm.abs": 1,
  "llvm.fmuladd llvm.copysign llvm.uadd.sat llvm.usub.sat llvm.bswap": 2,
  "llvm.fshl.const llvm.fshr.const": 3,
  "llvm.sadd.sat llvm.ssub.sat llvm.minnum llvm.maxnum": 4,
  "llvm.arithmetic.fence": 0,
  "llvm.canonicalize llvm.ptrmask mask.resize": 1,
  "llvm.powi.const llvm.scmp": 3,
  "fptrunc.float.half fptrunc.double.half": null,
  "llvm.is.fpclass llvm.ucmp llvm.uadd.with.overflow llvm.usub.with.overflow": 4,
  "llvm.sadd.with.overflow llvm.ssub.with.overflow llvm.minimum llvm.maximum llvm.minimumnum llvm.maximumnum": 5,
  "llvm.smul.with.overflow llvm.umul.with.overflow llvm.smul.fix llvm.umul.fix": [16, 6, 12, 24],
};

const X86_SCALAR: Rows = {
  "uitofp.i64": [_, _, _, _, 8, 6],
  "fptoui.float.i64 fptoui.double.i64": 7,
};

const X86: Rows = {
  "mul.shift": [3, 1, 2, 2],
  "shl.const lshr.const udiv.pow2": [2, 1, 1, 1],
  "sdiv.pow2": [8, 4, 4, 8],
  "srem.pow2": [6, 5, 5, 5],
  "llvm.fshl.const llvm.fshr.const": [5, 3, 3, 3],
  "llvm.copysign": 3,
  "extractelement insertelement": [2, 2, 2, 2, 1, 1],
  "extractelement.first extractelement.memory insertelement.memory": [1, 1, 1, 1],
  "fpext fptrunc": 2,
  "llvm.lrint.i32": 1,
  "fold.sad fold.dot": 2,
  "fold.dot.i8": 10,
  "fold.minmax select.const": 1,
  "fold.average.i8 fold.average.i16 fold.mulhigh.i16 fold.pack.i16 fold.pack.i32": 1,
};

const SSE2_VECTOR: Rows = {
  select: 3,
  mul: [9, 1, 7, 8],
  shl: [23, 14, 10, 4],
  lshr: [24, 24, 12, 4],
  ashr: [48, 24, 12, 9],
  "ashr.const": [4, 1, 1, 5],
  "shl.lanes lshr.lanes": [8, 1, 6, 3],
  "ashr.lanes": [9, 4, 7, 5],
  "udiv.const": [10, 2, 7, 10],
  "sdiv.const": [16, 4, 13, 17],
  "urem.const": [18, 4, 14, 19],
  "srem.const": [24, 6, 20, 25],
  icmp: [1, 1, 1, 9],
  "icmp.eq": [1, 1, 1, 3],
  "icmp.ne": [2, 2, 2, 4],
  "icmp.sge icmp.sle": [2, 2, 2, 10],
  "icmp.ugt icmp.ult icmp.uge icmp.ule": [3, 3, 4, 10],
  "llvm.smin llvm.smax": [4, 1, 4, 12],
  "llvm.umin llvm.umax": [1, 2, 6, 12],
  "llvm.uadd.sat llvm.usub.sat": [1, 1, 5, 11],
  "llvm.sadd.sat llvm.ssub.sat": [1, 1, 10, 20],
  "llvm.abs": [3, 3, 3, 4],
  "llvm.ctlz": [21, 23, 28, 26],
  "llvm.ctpop": [10, 13, 16, 12],
  "llvm.bswap": [_, 3, 8, 10],
  "llvm.minnum llvm.maxnum": 5,
  "llvm.vector.reduce.add.i8": 5,
  "llvm.minimum llvm.maximum llvm.minimumnum llvm.maximumnum": 13,
  "llvm.scmp.i64 llvm.ucmp.i64 llvm.uadd.with.overflow.i64 llvm.sadd.with.overflow.i64": 14,
  "llvm.sshl.sat llvm.ushl.sat llvm.fshl llvm.fshr": [44, 36, 27, 16],
  "llvm.cttz": [13, 16, 19, 15],
  "llvm.bitreverse": [15, 18, 23, 25],
  "shufflevector.stride2": [3, 4, 1, 1, 1, 1],
  "shufflevector.stride3": [29, 13, 3, 1, 2, 1],
  "shufflevector.stride4": [21, 9, 2, 1, 3, 1],
  "shufflevector.zip2": [1, 1, 1, 1, 1, 1],
  "shufflevector.zip3": [15, 8, 3, 1, 3, 1],
  "shufflevector.zip4": [2, 2, 2, 1, 3, 1],
  shufflevector: [20, 5, 1, 1, 1, 1],
  "shufflevector.broadcast": [3, 2],
  "shufflevector.reverse": [10, 3],
  "shufflevector.select": [3, 3, 2, 1, 2, 1],
  "shufflevector.extract shufflevector.concat shufflevector.interleave": 1,
  "shufflevector.local2 shufflevector.permute2": [20, 7, 2, 1, 2, 1],
  "zext.i8": [_, 1, 2, 3],
  "sext.i8": [_, 2, 3, 6],
  "zext.i16": [_, _, 1, 2],
  "sext.i16": [_, _, 2, 5],
  "sext.i32": [_, _, _, 3],
  "trunc.i16": [2],
  "trunc.i32": [4, 3],
  "trunc.i64": [6, 2, 1],
  "sitofp.i8 uitofp.i8 sitofp.i16 uitofp.i16": [_, _, _, _, 3, 3],
  "uitofp.i32": [_, _, _, _, 6, 4],
  "sitofp.i64 uitofp.i64": [_, _, _, _, 10, 7],
  "fptosi.float fptosi.double": [5, 3, 1, 7],
  "fptoui.float fptoui.double": [5, 3, 6, 19],
};

const AVX2_SCALAR: Rows = {
  "llvm.fmuladd llvm.fma llvm.ctpop llvm.ctlz llvm.cttz": 1,
  "llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.roundeven": 2,
  "llvm.round": 5,
  "fpext.half.float fptrunc.float.half": 2,
  "fpext.half.double": 3,
};

const AVX2_VECTOR: Rows = {
  select: 2,
  mul: [6, 1, 2, 8],
  "shl lshr": [12, 10, 1, 1],
  ashr: [24, 10, 1, 4],
  "ashr.const": [4, 1, 1, 3],
  "shl.lanes lshr.lanes": [7, 1, 1, 1],
  "ashr.lanes": [9, 3, 1, 3],
  "udiv.const": [10, 2, 6, 26],
  "sdiv.const": [14, 4, 8, 33],
  "urem.const": [16, 4, 8, 34],
  "srem.const": [20, 6, 10, 49],
  "icmp.ne icmp.sge icmp.sle": 2,
  "icmp.ugt icmp.ult icmp.uge icmp.ule": 3,
  "llvm.smin.i64 llvm.smax.i64": 2,
  "llvm.umin.i64 llvm.umax.i64 llvm.abs.i64": 4,
  "llvm.uadd.sat llvm.usub.sat": [1, 1, 3, 5],
  "llvm.sadd.sat llvm.ssub.sat": [1, 1, 6, 7],
  "llvm.ctlz": [8, 13, 18, 23],
  "llvm.ctpop": [6, 9, 12, 8],
  "llvm.bswap llvm.fmuladd llvm.fma": 1,
  "llvm.minnum llvm.maxnum": 3,
  "llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.roundeven mask.resize": 2,
  "llvm.round": 5,
  "llvm.sshl.sat llvm.ushl.sat": [30, 21, 5, 6],
  "llvm.fshl llvm.fshr": [27, 11, 6, 6],
  "llvm.cttz": [9, 12, 15, 11],
  "llvm.bitreverse": 7,
  "llvm.masked.load": [_, _, 2, 2, 2, 2],
  "llvm.masked.store": [_, _, 4, 4, 4, 4],
  "fold.fma": 1,
  "fold.pack.i16 fold.pack.i32": 1.5,
  "fpext.half.float fptrunc.float.half": 2,
  "fpext.half.double": 4,
  "shufflevector.stride2": [6, 6, 3, 3, 3, 3],
  "shufflevector.stride3": [5, 10, 4, 4, 4, 3],
  "shufflevector.stride4": [12, 14, 9, 3, 9, 3],
  "shufflevector.zip2": [3, 3, 3, 4, 3, 4],
  "shufflevector.zip3": [6, 9, 7, 5, 7, 5],
  "shufflevector.zip4": [4, 9, 7, 3, 7, 3],
  fdiv: [_, _, _, _, 10, 16],
  "llvm.sqrt": [_, _, _, _, 12, 24],
  "fdiv.narrow llvm.sqrt.narrow": [_, _, _, _, 6, 10],
  "zext.narrow sext.narrow": 1,
  "trunc.narrow": 2,
  "extractelement.upper insertelement.upper": 3,
  "shufflevector.load": 0,
  // Crossing the two halves of a register costs more than staying within them.
  "shufflevector.reverse": 2,
  "shufflevector.permute": [3, 3, 2, 2, 2, 2],
  "shufflevector.local2": [3, 3, 2, 1, 2, 1],
  "shufflevector.permute2": [6, 6, 3, 3, 3, 3],
  "zext sext trunc sitofp uitofp": 2,
  "trunc.i16": [3],
  "trunc.i32": [4, 2],
  "trunc.i64": [4, 4, 2],
  "sitofp.i32": [_, _, _, _, 1, 1],
  "uitofp.i32": [_, _, _, _, 5, 3],
  "sitofp.i64": [_, _, _, _, 14, 9],
  "uitofp.i64": [_, _, _, _, 28, 7],
  "fptosi.float fptosi.double": [4, 3, 1, 16],
  "fptoui.float fptoui.double": [4, 3, 6, 39],
};

const AARCH64_SCALAR: Rows = {
  "fdiv llvm.sqrt": 12,
  "fdiv.double llvm.sqrt.double": 18,
  "llvm.fmuladd llvm.fma llvm.minnum llvm.maxnum llvm.minimum llvm.maximum llvm.ctlz llvm.bitreverse": 1,
  "llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.round llvm.roundeven": 1,
  "llvm.fptosi.sat llvm.fptoui.sat": 1,
  "fpext.half.float fpext.half.double fptrunc.float.half fptrunc.double.half": 1,
};

const NEON_VECTOR: Rows = {
  "shufflevector.load": 0,
  "udiv.const": [4, 5, 6, 10],
  "sdiv.const": [5, 6, 7, 12],
  "urem.const srem.const": [6, 7, 8, 14],
  "srem.pow2": 4,
  "icmp.ne llvm.smin.i64 llvm.smax.i64 llvm.umin.i64 llvm.umax.i64": 2,
  "llvm.uadd.sat llvm.usub.sat llvm.sadd.sat llvm.ssub.sat llvm.bswap": 1,
  "llvm.fmuladd llvm.fma llvm.minnum llvm.maxnum llvm.minimum llvm.maximum": 1,
  "llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.round llvm.roundeven": 2,
  "llvm.fptosi.sat llvm.fptoui.sat llvm.lrint llvm.bitreverse": 2,
  "llvm.minimumnum llvm.maximumnum llvm.ucmp": 3,
  "llvm.fshl llvm.fshr llvm.is.fpclass": 7,
  "llvm.cttz": [3, 4, 4, 8],
  "fold.fma fold.average fold.pack fold.widening": 1,
  "fold.dot fold.mulhigh.i16": 3,
  "fold.sad": 4,
  "fold.dot.i8": 6,
  "llvm.smul.fix llvm.umul.fix": [6, 6, 6, 12],
  "fpext.half.float fptrunc.float.half": 1,
  // Structured loads and stores do the shuffling.
  "shufflevector.stride2 shufflevector.stride3 shufflevector.stride4": [1, 1, 1, 1, 1, 1],
  "shufflevector.zip2 shufflevector.zip3 shufflevector.zip4": [1, 1, 1, 1, 1, 1],
  "llvm.ctlz": [1, 1, 1, 14],
  "llvm.ctpop": [1, 2, 3, 4],
  "fdiv llvm.sqrt": [_, _, _, _, 14, 20],
  "llvm.vector.reduce.add llvm.vector.reduce.smin llvm.vector.reduce.smax": 2,
  "llvm.vector.reduce.umin llvm.vector.reduce.umax llvm.vector.reduce.fadd": 2,
  "shufflevector.reverse shufflevector.permute2 shufflevector.local2": [2, 2, 2, 1, 2, 1],
  "sext.i8": [_, 1, 3, 3],
  "sext.i16.i64": 3,
  "sitofp.i8 uitofp.i8 sitofp.i16 uitofp.i16": [_, _, _, _, 4, 4],
  "sitofp uitofp fptosi fptoui": 2,
  "sitofp.i64.float uitofp.i64.float": 9,
};

function model(
  name: string,
  vectorBits: number,
  machine: Machine,
  scalar: readonly Rows[],
  vector: readonly Rows[],
): CompleteCostData {
  const tables = { scalar: table([SCALAR, ...scalar]), vector: table([VECTOR, ...vector]) };
  return { version: 2, name, scalarBits: 64, vectorBits, sizeWeight: 0.25, ...tables, machine };
}

/** Each is built when it is first used. */
export const BUILT_IN_MODELS: ReadonlyMap<string, (name: string) => CompleteCostData> = new Map([
  ["generic", (name: string) => model(name, 128, GENERIC_MACHINE, [], [])],
  ["x86-64-sse2", (name: string) => model(name, 128, SSE2_MACHINE, [X86_SCALAR], [X86, SSE2_VECTOR])],
  ["x86-64-avx2", (name: string) => model(name, 256, AVX2_MACHINE, [X86_SCALAR, AVX2_SCALAR], [X86, AVX2_VECTOR])],
  ["aarch64-neon", (name: string) => model(name, 128, NEON_MACHINE, [AARCH64_SCALAR], [NEON_VECTOR])],
]);
