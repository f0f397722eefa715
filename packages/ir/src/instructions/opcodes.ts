import { DISJOINT, EXACT, FAST, INBOUNDS, NNEG, NSW, NUSW, NUW, SAMESIGN } from "./flags.js";

/** Opcodes of one format share their syntax, their operand layout and their class. */
export type Format =
  | "ret"
  | "br"
  | "switch"
  | "indirectbr"
  | "invoke"
  | "callbr"
  | "resume"
  | "unreachable"
  | "cleanupret"
  | "catchret"
  | "catchswitch"
  | "unary"
  | "binary"
  | "cast"
  | "cmp"
  | "alloca"
  | "load"
  | "store"
  | "fence"
  | "cmpxchg"
  | "atomicrmw"
  | "getelementptr"
  | "phi"
  | "select"
  | "freeze"
  | "call"
  | "va_arg"
  | "extractelement"
  | "insertelement"
  | "shufflevector"
  | "extractvalue"
  | "insertvalue"
  | "landingpad"
  | "pad";

interface Row {
  readonly format: Format;
  /** The optional flags that it may carry. */
  readonly flags?: number;
  readonly terminator?: boolean;
  readonly commutative?: boolean;
  /** Some divisors make it undefined behaviour. */
  readonly mayTrap?: boolean;
  /** It computes on floating-point operands. */
  readonly float?: boolean;
  /** It belongs at the top of a block: a phi or an exception pad. */
  readonly leading?: boolean;
  /** Some operands must be more than well typed: a `switch` case, for one, must be a constant. */
  readonly picky?: boolean;
}

const WRAP = NUW | NSW;

const ROWS = {
  ret: { format: "ret", terminator: true },
  br: { format: "br", terminator: true },
  switch: { format: "switch", terminator: true, picky: true },
  indirectbr: { format: "indirectbr", terminator: true },
  invoke: { format: "invoke", terminator: true },
  callbr: { format: "callbr", terminator: true },
  resume: { format: "resume", terminator: true },
  unreachable: { format: "unreachable", terminator: true },
  cleanupret: { format: "cleanupret", terminator: true },
  catchret: { format: "catchret", terminator: true },
  catchswitch: { format: "catchswitch", terminator: true, leading: true },

  fneg: { format: "unary", flags: FAST, float: true },
  add: { format: "binary", flags: WRAP, commutative: true },
  sub: { format: "binary", flags: WRAP },
  mul: { format: "binary", flags: WRAP, commutative: true },
  udiv: { format: "binary", flags: EXACT, mayTrap: true },
  sdiv: { format: "binary", flags: EXACT, mayTrap: true },
  urem: { format: "binary", mayTrap: true },
  srem: { format: "binary", mayTrap: true },
  shl: { format: "binary", flags: WRAP },
  lshr: { format: "binary", flags: EXACT },
  ashr: { format: "binary", flags: EXACT },
  and: { format: "binary", commutative: true },
  or: { format: "binary", flags: DISJOINT, commutative: true },
  xor: { format: "binary", commutative: true },
  fadd: { format: "binary", flags: FAST, float: true, commutative: true },
  fsub: { format: "binary", flags: FAST, float: true },
  fmul: { format: "binary", flags: FAST, float: true, commutative: true },
  fdiv: { format: "binary", flags: FAST, float: true },
  frem: { format: "binary", flags: FAST, float: true },

  trunc: { format: "cast", flags: WRAP },
  zext: { format: "cast", flags: NNEG },
  sext: { format: "cast" },
  fptrunc: { format: "cast", flags: FAST, float: true },
  fpext: { format: "cast", flags: FAST, float: true },
  fptoui: { format: "cast" },
  fptosi: { format: "cast" },
  uitofp: { format: "cast", flags: FAST | NNEG },
  sitofp: { format: "cast", flags: FAST },
  ptrtoint: { format: "cast" },
  ptrtoaddr: { format: "cast" },
  inttoptr: { format: "cast" },
  bitcast: { format: "cast" },
  addrspacecast: { format: "cast" },

  alloca: { format: "alloca" },
  load: { format: "load" },
  store: { format: "store" },
  fence: { format: "fence" },
  cmpxchg: { format: "cmpxchg" },
  atomicrmw: { format: "atomicrmw" },
  getelementptr: { format: "getelementptr", flags: INBOUNDS | NUSW | NUW, picky: true },

  extractelement: { format: "extractelement" },
  insertelement: { format: "insertelement" },
  shufflevector: { format: "shufflevector" },
  extractvalue: { format: "extractvalue" },
  insertvalue: { format: "insertvalue" },

  icmp: { format: "cmp", flags: SAMESIGN },
  fcmp: { format: "cmp", flags: FAST, float: true },
  phi: { format: "phi", flags: FAST, leading: true },
  select: { format: "select", flags: FAST },
  freeze: { format: "freeze" },
  call: { format: "call", flags: FAST },
  va_arg: { format: "va_arg" },
  landingpad: { format: "landingpad", leading: true, picky: true },
  catchpad: { format: "pad", leading: true },
  cleanuppad: { format: "pad", leading: true },
} as const satisfies Record<string, Row>;

export type Opcode = keyof typeof ROWS;
type OpcodeOf<F extends Format> = { [Name in Opcode]: (typeof ROWS)[Name]["format"] extends F ? Name : never }[Opcode];
export type BinaryOpcode = OpcodeOf<"binary">;
export type CastOpcode = OpcodeOf<"cast">;

export interface OpcodeInfo extends Required<Row> {
  readonly name: Opcode;
  /** Its place in a table made by `perOpcode`. */
  readonly index: number;
}

// Every entry gets every key in one order, so reads of `node.op` see a single shape.
function complete(name: string, row: Row, index: number): OpcodeInfo {
  const { format, flags = 0, terminator = false, commutative = false } = row;
  const { mayTrap = false, float = false, leading = false, picky = false } = row;
  return { name: name as Opcode, index, format, flags, terminator, commutative, mayTrap, float, leading, picky };
}

export const OPCODES = Object.fromEntries(
  Object.entries(ROWS).map(([name, row], index) => [name, complete(name, row, index)]),
) as Readonly<Record<Opcode, OpcodeInfo>>;

/** The `op` of a node that is neither an instruction nor a constant expression. */
export const NO_OPCODE = complete("", { format: "" as Format }, -1);

/** Spreads a table over the opcodes, because indexing by `op.index` is faster than a key that varies. */
export function perOpcode<Entry>(table: Readonly<Record<Format, Entry>>): readonly Entry[] {
  return Object.values(OPCODES).map(({ format }) => table[format]);
}
