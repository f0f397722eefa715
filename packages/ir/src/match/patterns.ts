import { isNullValue, splatInt } from "../core/constant-pool.js";
import { CONSTANT, handleOf, type Node } from "../core/node.js";
import { bitsOf, callData } from "../core/payloads.js";
import type {
  BinaryOperator,
  CastInst,
  FCmpInst,
  FreezeInst,
  ICmpInst,
  SelectInst,
  UnaryOperator,
} from "../instructions/arithmetic.js";
import type { CallInst } from "../instructions/calls.js";
import { calledFunction } from "../instructions/effects.js";
import type { IRFlag } from "../instructions/flags.js";
import type { Instruction } from "../instructions/instruction.js";
import type { LoadInst, StoreInst } from "../instructions/memory.js";
import { type BinaryOpcode, type CastOpcode, OPCODES, type Opcode } from "../instructions/opcodes.js";
import { operationFacts } from "../instructions/operation-queries.js";
import {
  FLOAT_PREDICATES,
  type FloatPredicate,
  INT_PREDICATES,
  type IntPredicate,
  type Predicate,
  swappedPredicate,
} from "../instructions/predicates.js";
import { flagBits } from "../instructions/typing.js";
import { lookupIntrinsic } from "../intrinsics/index.js";
import { bitWidthOf } from "../types/elements.js";
import { floatBits } from "../types/float-format.js";
import { fail } from "../values/checks.js";
import type { Constant, ConstantFP, ConstantInt } from "../values/constants.js";
import { Value } from "../values/value.js";
import { bind, both, Pattern, type Test } from "./pattern.js";

/** A pattern; or a name, which captures any value; or an integer, alone or in every lane; or one particular value. */
export type Operand = Pattern<unknown, Value> | string | number | bigint | Value;

type CapturesOf<O> = O extends string ? Record<O, Value> : O extends Pattern<infer C, infer _> ? C : unknown;
type AllCaptures<Os> = Os extends readonly [infer First, ...infer Rest]
  ? CapturesOf<First> & AllCaptures<Rest>
  : unknown;
type Named<Name, T> = Name extends string ? Record<Name, T> : unknown;

const when =
  (accept: (node: Node) => boolean): Test =>
  (node, rest) =>
    accept(node) && rest();

function testOf(operand: Operand): Test {
  if (operand instanceof Pattern) return operand.test;
  if (typeof operand === "string") return (node, rest) => bind(operand, handleOf(node), rest);
  if (operand instanceof Value) return when((node) => node === operand.node);
  if (typeof operand !== "bigint" && !Number.isInteger(operand)) {
    fail(`expected a pattern, a name, an integer or a value, but got ${operand}`);
  }
  const wanted = BigInt(operand);
  return when((node) => {
    const bits = splatInt(node);
    return bits !== null && (wanted < 0n ? BigInt.asIntN(bitWidthOf(node.type), bits) : bits) === wanted;
  });
}

/** Matches the first operands of an instruction in order, or the first two in the other order. */
function operandsTest(operands: readonly Operand[], swapped: boolean, from = 0): Test {
  if (from >= operands.length) return (_, rest) => rest();
  const index = swapped && from < 2 ? 1 - from : from;
  const test = testOf(operands[from]);
  const others = operandsTest(operands, swapped, from + 1);
  return (node, rest) => test(node.operands[index].value, () => others(node, rest));
}

function anyOrder(operands: readonly Operand[], commutes: boolean): Test {
  const straight = operandsTest(operands, false);
  if (!commutes || operands.length < 2) return straight;
  const swapped = operandsTest(operands, true);
  return (node, rest) => straight(node, rest) || swapped(node, rest);
}

function instruction<C, V extends Value>(
  opcode: Opcode,
  operands: readonly Operand[],
  flags: readonly IRFlag[] = [],
): Pattern<C, V> {
  const op = Object.hasOwn(OPCODES, opcode) ? OPCODES[opcode] : fail(`there is no opcode named ${opcode}`);
  const bits = flagBits(flags);
  if ((bits & ~op.flags) !== 0) fail(`${opcode} cannot have the flags ${flags.join(" ")}`);
  const test = anyOrder(operands, op.commutative);
  return new Pattern(
    (node, rest) =>
      node.op === op &&
      node.kind === "instruction" &&
      (node.flags & bits) === bits &&
      node.operands.length >= operands.length &&
      test(node, rest),
  );
}

const binary =
  (opcode: BinaryOpcode) =>
  <const A extends Operand, const B extends Operand>(lhs: A, rhs: B, flags?: readonly IRFlag[]) =>
    instruction<CapturesOf<A> & CapturesOf<B>, BinaryOperator>(opcode, [lhs, rhs], flags);

const unary =
  <V extends Value = CastInst>(opcode: CastOpcode | "fneg" | "freeze" | "load") =>
  <const A extends Operand>(operand: A, flags?: readonly IRFlag[]) =>
    instruction<CapturesOf<A>, V>(opcode, [operand], flags);

const comparison =
  <P extends Predicate, V extends Value>(opcode: "icmp" | "fcmp", predicates: readonly P[]) =>
  <const Name extends P | (string & {}), const A extends Operand, const B extends Operand>(
    predicate: Name,
    lhs: A,
    rhs: B,
  ) => {
    const swaps = new Map(predicates.map((each) => [each, swappedPredicate(each)]));
    const inOrder = (swapped: boolean): Test => {
      const seen = (node: Node): unknown => (swapped ? swaps.get(node.data as P) : node.data);
      const test: Test = swaps.has(predicate as P)
        ? when((node) => seen(node) === predicate)
        : (node, rest) => bind(predicate, seen(node), rest);
      return both(test, operandsTest([lhs, rhs], swapped));
    };
    const [straight, swapped] = [inOrder(false), inOrder(true)];
    const op = OPCODES[opcode];
    return new Pattern<(Name extends P ? unknown : Record<Name, P>) & CapturesOf<A> & CapturesOf<B>, V>(
      (node, rest) => node.op === op && (straight(node, rest) || swapped(node, rest)),
    );
  };

/** The number that a constant is, or that all its lanes are. */
function numberIn(node: Node, kind: "int" | "fp"): Node | null {
  const scalar =
    node.kind === "splat" || (node.kind === "zero" && node.type.isVector)
      ? node.graph.constants.element(node, 0)
      : node;
  return scalar?.kind === kind ? scalar : null;
}

function number<C>(
  kind: "int" | "fp",
  name: string | undefined,
  accept?: (bits: bigint) => boolean,
): Pattern<C, Constant> {
  return new Pattern((node, rest) => {
    const scalar = numberIn(node, kind);
    if (scalar === null || accept?.(bitsOf(scalar)) === false) return false;
    return name === undefined ? rest() : bind(name, handleOf(scalar), rest);
  });
}

function leaf<C, V extends Value>(accept: (node: Node) => boolean, name?: string): Pattern<C, V> {
  return new Pattern(
    name === undefined ? when(accept) : (node, rest) => accept(node) && bind(name, handleOf(node), rest),
  );
}

/**
 * Makes patterns. Build each once, outside the loop that matches it.
 *
 * A name that occurs twice must be one value. Commutative operations and comparisons match in
 * either order of operands. Listed flags must be set; others may be. Only instructions match, never
 * constant expressions, and a vector constant only if all its lanes are the same number.
 */
export const m = Object.freeze({
  any: <const Name extends string | undefined = undefined>(name?: Name) =>
    leaf<Named<Name, Value>, Value>(() => true, name),
  constant: <const Name extends string | undefined = undefined>(name?: Name) =>
    leaf<Named<Name, Constant>, Constant>((node) => (node.state & CONSTANT) !== 0, name),
  /** An integer or a splat of one. The name captures the scalar; `.as(name)` captures the whole. */
  int: <const Name extends string | undefined = undefined>(name?: Name) =>
    number<Named<Name, ConstantInt>>("int", name),
  /** Like `int`, for one with a single bit set. */
  powerOfTwo: <const Name extends string | undefined = undefined>(name?: Name) =>
    number<Named<Name, ConstantInt>>("int", name, (bits) => bits !== 0n && (bits & (bits - 1n)) === 0n),
  /** Like `int`, for a float. */
  fp: <const Name extends string | undefined = undefined>(name?: Name) => number<Named<Name, ConstantFP>>("fp", name),
  /** The float, alone or in every lane, that is nearest to a number. 0 and -0 differ. */
  float: (value: number) =>
    leaf<unknown, Constant>((node) => {
      const scalar = numberIn(node, "fp");
      return scalar?.type.floatFormat != null && bitsOf(scalar) === floatBits(scalar.type.floatFormat, value);
    }),
  /** The zero of any type. */
  zero: () => leaf<unknown, Constant>(isNullValue),
  /** `undef` or `poison`. */
  undef: () => leaf<unknown, Constant>(({ kind }) => kind === "undef" || kind === "poison"),
  poison: () => leaf<unknown, Constant>(({ kind }) => kind === "poison"),

  add: binary("add"),
  sub: binary("sub"),
  mul: binary("mul"),
  udiv: binary("udiv"),
  sdiv: binary("sdiv"),
  urem: binary("urem"),
  srem: binary("srem"),
  shl: binary("shl"),
  lshr: binary("lshr"),
  ashr: binary("ashr"),
  and: binary("and"),
  or: binary("or"),
  xor: binary("xor"),
  fadd: binary("fadd"),
  fsub: binary("fsub"),
  fmul: binary("fmul"),
  fdiv: binary("fdiv"),
  frem: binary("frem"),
  /** `sub 0, x`. */
  neg: <const A extends Operand>(operand: A, flags?: readonly IRFlag[]) =>
    instruction<CapturesOf<A>, BinaryOperator>("sub", [0, operand], flags),
  /** `xor x, -1`. */
  not: <const A extends Operand>(operand: A) => instruction<CapturesOf<A>, BinaryOperator>("xor", [operand, -1]),

  fneg: unary<UnaryOperator>("fneg"),
  freeze: unary<FreezeInst>("freeze"),
  /** Any load from the pointer, volatile and atomic ones too. */
  load: unary<LoadInst>("load"),
  trunc: unary("trunc"),
  zext: unary("zext"),
  sext: unary("sext"),
  fptrunc: unary("fptrunc"),
  fpext: unary("fpext"),
  fptoui: unary("fptoui"),
  fptosi: unary("fptosi"),
  uitofp: unary("uitofp"),
  sitofp: unary("sitofp"),
  ptrtoint: unary("ptrtoint"),
  inttoptr: unary("inttoptr"),
  bitcast: unary("bitcast"),

  /** Takes a predicate, or a name that captures it. Both are read with the operands in the pattern's order. */
  icmp: comparison<IntPredicate, ICmpInst>("icmp", INT_PREDICATES),
  fcmp: comparison<FloatPredicate, FCmpInst>("fcmp", FLOAT_PREDICATES),
  select: <const C extends Operand, const A extends Operand, const B extends Operand>(
    condition: C,
    ifTrue: A,
    ifFalse: B,
  ) => instruction<AllCaptures<[C, A, B]>, SelectInst>("select", [condition, ifTrue, ifFalse]),
  store: <const A extends Operand, const B extends Operand>(value: A, pointer: B) =>
    instruction<AllCaptures<[A, B]>, StoreInst>("store", [value, pointer]),

  /** Any opcode, with patterns for as many of its first operands as matter. */
  op: <const Os extends readonly Operand[]>(opcode: Opcode, ...operands: Os) =>
    instruction<AllCaptures<Os>, Instruction>(opcode, operands),

  /** A call of an intrinsic, named without its type suffixes, with patterns for its first arguments. */
  intrinsic: <const Os extends readonly Operand[]>(name: string, ...args: Os) => {
    const intrinsic = lookupIntrinsic(name);
    if (intrinsic?.name !== name) fail(`there is no intrinsic named ${name}; give the name without type suffixes`);
    const test = anyOrder(args, operationFacts(name).commutative);
    return new Pattern<AllCaptures<Os>, CallInst>((node, rest) => {
      const callee = node.op === OPCODES.call ? calledFunction(node) : null;
      if (callee === null || !callee.name.startsWith(name) || lookupIntrinsic(callee.name) !== intrinsic) return false;
      return callData(node).numArgs >= args.length && test(node, rest);
    });
  },

  /** The first of several patterns that lets the whole match. */
  either: <const Os extends readonly Operand[]>(...options: Os) => {
    const tests = options.map(testOf);
    return new Pattern<CapturesOf<Os[number]>>((node, rest) => tests.some((test) => test(node, rest)));
  },
});
