// What an opcode or an intrinsic is, as an operation on values. The folder, the analyses and the passes all ask here.

import type { Node } from "../core/node.js";
import { lookupIntrinsic } from "../intrinsics/lookup.js";
import { calledFunction } from "./effects.js";
import type { FastMathFlag } from "./flags.js";
import { type Format, OPCODES, type Opcode } from "./opcodes.js";

/** A constant, named apart from its type. `lowest` and `highest` are infinities, or under `ninf` the finite extremes. */
export type Identity = "zero" | "one" | "allOnes" | "signedMin" | "signedMax" | "negativeZero" | "lowest" | "highest";

export interface OperationFacts {
  /** An opcode, or an intrinsic without its type suffixes: `add` or `llvm.smax`. */
  readonly name: string;
  /** Its first two operands may be swapped. */
  readonly commutative: boolean;
  /** Some divisors make it undefined behaviour, so it may not run on a lane that is masked off or made up. */
  readonly mayTrap: boolean;
  /** It also takes vectors, and each lane of its result comes from that lane of the operands. Not so `bitcast`. */
  readonly laneWise: boolean;
  /** The operands that stay scalar in the vector form, and so must be the same for all lanes. */
  readonly scalarOperands: readonly number[];
  /** The fast-math flags under which a chain of it may be regrouped: none for integers. Null if it never may. */
  readonly regroupsWith: readonly FastMathFlag[] | null;
  /** The `llvm.vector.reduce.…` intrinsic that combines a vector's lanes with it. */
  readonly reduction: string | null;
  /** For such a reduction, the operation that it combines lanes with. */
  readonly reducesWith: string | null;
  /** For a reduction, whether a start value comes before the vector. It then keeps its order unless it is `reassoc`. */
  readonly takesStart: boolean;
  /** @internal The right operand that leaves the left one as it is. */
  readonly identity: Identity | null;
  /** @internal It returns the other operand where one is a quiet NaN. */
  readonly ignoresNaN: boolean;
}

type Row = Partial<OperationFacts>;

const REDUCE = "llvm.vector.reduce.";
const FLOAT_REGROUPING: readonly FastMathFlag[] = ["reassoc", "nsz"];

/** An operation that is commutative and associative. */
function combining(identity: Identity, reduction: string | null, regroupsWith: readonly FastMathFlag[] = []): Row {
  return { commutative: true, identity, regroupsWith, reduction: reduction && REDUCE + reduction };
}

const each = (names: string, row: Row): Record<string, Row> =>
  Object.fromEntries(names.split(" ").map((name) => [name, row]));

/** The opcode table says which are commutative and which may trap. */
const OPCODE_ROWS: Partial<Record<Opcode, Row>> = {
  add: combining("zero", "add"),
  mul: combining("one", "mul"),
  and: combining("allOnes", "and"),
  or: combining("zero", "or"),
  xor: combining("zero", "xor"),
  fadd: combining("negativeZero", "fadd", FLOAT_REGROUPING),
  fmul: combining("one", "fmul", FLOAT_REGROUPING),
  ...each("sub shl lshr ashr fsub", { identity: "zero" }),
  ...each("udiv sdiv fdiv", { identity: "one" }),
};

const LANE_WISE_FORMATS: readonly Format[] = ["unary", "binary", "cast", "cmp", "select", "freeze", "getelementptr"];

/** The intrinsics that work lane by lane, without `llvm.`. */
const LANE_WISE_INTRINSICS: Record<string, Row> = {
  smax: combining("signedMin", "smax"),
  smin: combining("signedMax", "smin"),
  umax: combining("zero", "umax"),
  umin: combining("allOnes", "umin"),
  maximum: combining("lowest", "fmaximum"),
  minimum: combining("highest", "fminimum"),
  maximumnum: { ...combining("lowest", null), ignoresNaN: true },
  minimumnum: { ...combining("highest", null), ignoresNaN: true },
  // These two may turn a signalling NaN into a quiet one, which the next then ignores, so the order shows.
  maxnum: { ...combining("lowest", "fmax", ["nnan"]), ignoresNaN: true },
  minnum: { ...combining("highest", "fmin", ["nnan"]), ignoresNaN: true },
  "uadd.sat": combining("zero", null),
  "sadd.sat": { commutative: true, identity: "zero" },
  ...each("ssub.sat usub.sat sshl.sat ushl.sat", { identity: "zero" }),
  ...each("sadd.with.overflow uadd.with.overflow smul.with.overflow umul.with.overflow", { commutative: true }),
  ...each("ssub.with.overflow usub.with.overflow", {}),
  ...each("smul.fix umul.fix smul.fix.sat umul.fix.sat", { commutative: true, scalarOperands: [2] }),
  ...each("sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat", { mayTrap: true, scalarOperands: [2] }),
  ...each("fma fmuladd clmul", { commutative: true }),
  ...each("abs ctlz cttz powi is.fpclass fptrunc.round", { scalarOperands: [1] }),
  ...each("bswap bitreverse ctpop fshl fshr scmp ucmp ptrmask", {}),
  ...each("fabs copysign canonicalize arithmetic.fence sqrt ldexp frexp modf", {}),
  ...each("floor ceil trunc rint nearbyint round roundeven lrint llrint lround llround fptosi.sat fptoui.sat", {}),
  ...each("sin cos tan asin acos atan atan2 sinh cosh tanh sincos sincospi exp exp2 exp10 log log2 log10 pow", {}),
};

function complete(name: string, row: Row): OperationFacts {
  return Object.freeze({
    name,
    commutative: row.commutative ?? false,
    mayTrap: row.mayTrap ?? false,
    laneWise: row.laneWise ?? false,
    scalarOperands: Object.freeze(row.scalarOperands ?? []),
    regroupsWith: row.regroupsWith ? Object.freeze(row.regroupsWith) : null,
    reduction: row.reduction ?? null,
    reducesWith: row.reducesWith ?? null,
    takesStart: row.takesStart ?? false,
    identity: row.identity ?? null,
    ignoresNaN: row.ignoresNaN ?? false,
  });
}

function buildTable(): Map<string, OperationFacts> {
  const table = new Map<string, OperationFacts>();
  const add = (name: string, row: Row): void => {
    table.set(name, complete(name, row));
    if (row.reduction) add(row.reduction, { reducesWith: name, takesStart: name === "fadd" || name === "fmul" });
  };
  for (const { name, format, commutative, mayTrap } of Object.values(OPCODES)) {
    const laneWise = LANE_WISE_FORMATS.includes(format) && name !== "bitcast";
    add(name, { ...OPCODE_ROWS[name], commutative, mayTrap, laneWise });
  }
  for (const [name, row] of Object.entries(LANE_WISE_INTRINSICS)) add(`llvm.${name}`, { ...row, laneWise: true });
  return table;
}

let table: Map<string, OperationFacts> | undefined;

/** The facts of an opcode, or of an intrinsic with or without type suffixes. Null if the name is neither. */
export function factsNamed(name: string): OperationFacts | null {
  table ??= buildTable();
  const listed = table.get(name);
  if (listed !== undefined) return listed;
  const intrinsic = lookupIntrinsic(name);
  if (intrinsic === null) return null;
  if (!table.has(intrinsic.name)) table.set(intrinsic.name, complete(intrinsic.name, {}));
  return table.get(intrinsic.name) as OperationFacts;
}

/** The facts of the intrinsic that an instruction calls, or else of its opcode. */
export function factsOf(inst: Node): OperationFacts {
  const callee = inst.op.format === "call" ? calledFunction(inst) : null;
  const intrinsic = callee?.name.startsWith("llvm.") ? factsNamed(callee.name) : null;
  return intrinsic ?? (factsNamed(inst.op.name) as OperationFacts);
}
