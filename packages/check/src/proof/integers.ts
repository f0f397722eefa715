// Integer instructions and intrinsics as bit-vector terms.

import type { IRFlag } from "sandbox-ir";
import { ones } from "../interpreter/shape.js";
import { bv, FALSE, type Side, type Symbolic, type Term, type Terms } from "./terms.js";

const COMMUTATIVE = ["add", "mul", "and", "or", "xor"];
const SHIFTS = ["shl", "lshr", "ashr"];
const REMAINDERS: Readonly<Record<string, string>> = { udiv: "bvurem", urem: "bvurem", sdiv: "bvsrem", srem: "bvsrem" };
const lowest = (bits: number): Term => bv(1n << BigInt(bits - 1), bits);

/** Whether `add`, `sub`, `mul` or `shl` loses information. */
export function overflows(t: Terms, opcode: string, a: Term, b: Term, bits: number, signed: boolean): Term {
  const result = t.op(`bv${opcode}`, a, b);
  if (opcode === "shl") return t.ne(t.op(signed ? "bvashr" : "bvlshr", result, b), a);
  const wide = opcode === "mul" ? 2 * bits : bits + 1;
  const widen = (term: Term): Term => t.resize(term, bits, wide, signed);
  return t.ne(t.op(`bv${opcode}`, widen(a), widen(b)), widen(result));
}

export function integerBinary(
  side: Side,
  opcode: string,
  flags: readonly IRFlag[],
  bits: number,
  x: Symbolic,
  y: Symbolic,
): Symbolic {
  const t = side.terms;
  // In one order, `a + b` and `b + a` are the same term.
  const [a, b] = COMMUTATIVE.includes(opcode) ? [x.bits, y.bits].sort() : [x.bits, y.bits];
  const zero = bv(0, bits);
  const result = t.op(`bv${opcode}`, a, b);
  const poison = [x.poison, y.poison];
  if (opcode in REMAINDERS) {
    side.undefinedIf(t.or(y.poison, t.eq(b, zero)));
    if (opcode === "sdiv" || opcode === "srem")
      side.undefinedIf(t.and(t.eq(b, bv(-1, bits)), t.or(x.poison, t.eq(a, lowest(bits)))));
    if (flags.includes("exact")) poison.push(t.ne(t.op(REMAINDERS[opcode], a, b), zero));
  } else if (SHIFTS.includes(opcode)) {
    poison.push(t.op("bvugt", b, bv(bits - 1, bits)));
    if (flags.includes("exact")) poison.push(t.ne(t.op("bvshl", result, b), a));
  }
  if (flags.includes("nsw")) poison.push(overflows(t, opcode, a, b, bits, true));
  if (flags.includes("nuw")) poison.push(overflows(t, opcode, a, b, bits, false));
  if (flags.includes("disjoint")) poison.push(t.ne(t.op("bvand", a, b), zero));
  return { bits: result, poison: t.or(...poison) };
}

export function integerCompare(
  t: Terms,
  predicate: string,
  flags: readonly IRFlag[],
  bits: number,
  a: Symbolic,
  b: Symbolic,
): Symbolic {
  let holds: Term;
  if (predicate === "eq") holds = t.eq(a.bits, b.bits);
  else if (predicate === "ne") holds = t.ne(a.bits, b.bits);
  else holds = t.op(`bv${predicate}`, a.bits, b.bits);
  const mixed = flags.includes("samesign") ? t.isSet(t.op("bvxor", a.bits, b.bits), bits - 1) : FALSE;
  return { bits: t.fromBool(holds), poison: t.or(a.poison, b.poison, mixed) };
}

export function integerCast(
  t: Terms,
  opcode: string,
  flags: readonly IRFlag[],
  from: number,
  to: number,
  a: Symbolic,
): Symbolic {
  const result = t.resize(a.bits, from, to, opcode === "sext");
  const loses = (signed: boolean): Term => t.ne(t.resize(result, to, from, signed), a.bits);
  const broken = flags.map((flag) => (flag === "nneg" ? t.isSet(a.bits, from - 1) : loses(flag === "nsw")));
  return { bits: result, poison: t.or(a.poison, ...broken) };
}

/** Gives the result, and when it is poison although no operand is. */
type Intrinsic = (t: Terms, operands: readonly Term[], bits: number, resultBits: number) => Term | [Term, Term];

const positions = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

const extreme =
  (predicate: string): Intrinsic =>
  (t, [a, b]) =>
    t.ite(t.op(predicate, a, b), a, b);

const threeWay =
  (less: string): Intrinsic =>
  (t, [a, b], _, bits) =>
    t.ite(t.eq(a, b), bv(0, bits), t.ite(t.op(less, a, b), bv(-1, bits), bv(1, bits)));

const countZeros =
  (leading: boolean): Intrinsic =>
  (t, [a, zeroIsPoison], bits) => [
    positions(bits).reduceRight(
      (rest, i) => t.ite(t.isSet(a, leading ? bits - 1 - i : i), bv(i, bits), rest),
      bv(bits, bits),
    ),
    t.and(t.isSet(zeroIsPoison), t.eq(a, bv(0, bits))),
  ];

const reversed =
  (size: number): Intrinsic =>
  (t, [a], bits) =>
    t.concat(positions(bits / size).map((i) => t.extract(a, i * size, size)));

const funnel =
  (left: boolean): Intrinsic =>
  (t, [a, b, c], bits) => {
    const amount = t.resize(t.op("bvurem", c, bv(bits, bits)), bits, 2 * bits);
    return t.extract(t.op(left ? "bvshl" : "bvlshr", t.concat([a, b]), amount), left ? bits : 0, bits);
  };

const saturating =
  (opcode: string, signed: boolean): Intrinsic =>
  (t, [a, b], bits) => {
    // A signed result can only overflow toward the side that the first operand is on.
    const signedLimit = t.ite(t.isSet(a, bits - 1), lowest(bits), bv(ones(bits - 1), bits));
    const limit = signed ? signedLimit : bv(opcode === "sub" ? 0 : -1, bits);
    const result = t.ite(overflows(t, opcode, a, b, bits, signed), limit, t.op(`bv${opcode}`, a, b));
    return [result, opcode === "shl" ? t.op("bvugt", b, bv(bits - 1, bits)) : FALSE];
  };

const INTRINSICS: Readonly<Record<string, Intrinsic>> = {
  abs: (t, [a, lowestIsPoison], bits) => [
    t.ite(t.isSet(a, bits - 1), t.op("bvneg", a), a),
    t.and(t.isSet(lowestIsPoison), t.eq(a, lowest(bits))),
  ],
  smax: extreme("bvsgt"),
  smin: extreme("bvslt"),
  umax: extreme("bvugt"),
  umin: extreme("bvult"),
  scmp: threeWay("bvslt"),
  ucmp: threeWay("bvult"),
  ctpop: (t, [a], bits) =>
    positions(bits).reduce((sum, i) => t.op("bvadd", sum, t.resize(t.extract(a, i, 1), 1, bits)), bv(0, bits)),
  ctlz: countZeros(true),
  cttz: countZeros(false),
  bswap: reversed(8),
  bitreverse: reversed(1),
  fshl: funnel(true),
  fshr: funnel(false),
  "sadd.sat": saturating("add", true),
  "uadd.sat": saturating("add", false),
  "ssub.sat": saturating("sub", true),
  "usub.sat": saturating("sub", false),
  "sshl.sat": saturating("shl", true),
  "ushl.sat": saturating("shl", false),
};

/** Null if the name is not that of an integer intrinsic. */
export function integerIntrinsic(
  t: Terms,
  name: string,
  bits: number,
  resultBits: number,
  operands: readonly Symbolic[],
): Symbolic | null {
  if (!Object.hasOwn(INTRINSICS, name)) return null;
  const terms = operands.map((lane) => lane.bits);
  const computed = INTRINSICS[name](t, terms, bits, resultBits);
  const [result, poison] = typeof computed === "string" ? [computed, FALSE] : computed;
  return { bits: result, poison: t.or(poison, ...operands.map((lane) => lane.poison)) };
}
