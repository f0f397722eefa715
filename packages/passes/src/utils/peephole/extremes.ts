// Minima, maxima and absolute values become intrinsics, which is the form that the vectorizers look for.

import { type CallInst, ICmpInst, type Instruction, IntPredicate, m, type SelectInst, type Value } from "sandbox-ir";
import { integerOf, lowBits, widthOf } from "../integers.js";
import { calledIntrinsic } from "../intrinsics.js";
import { type Rule, rewrite, rule } from "./rule.js";

/** The intrinsic that gives its first operand if the predicate holds. */
function extremeFor(predicate: IntPredicate): string {
  return `llvm.${IntPredicate.isSigned(predicate) ? "s" : "u"}${IntPredicate.isLess(predicate) ? "min" : "max"}`;
}

function numberOf(value: Value, predicate: IntPredicate): bigint | null {
  const bits = integerOf(value);
  return bits !== null && IntPredicate.isSigned(predicate) ? BigInt.asIntN(widthOf(value), bits) : bits;
}

/** A select, read as `predicate(x, bound) ? ifTrue : ifFalse`, in each of the four ways to write it. */
function readings({ type, condition, trueValue, falseValue }: SelectInst) {
  if (!(condition instanceof ICmpInst) || !type.isIntOrIntVector || condition.lhs.type !== type) return [];
  const { predicate, swappedPredicate, lhs, rhs } = condition;
  if (IntPredicate.isEquality(predicate)) return [];
  return [
    { predicate, x: lhs, bound: rhs },
    { predicate: swappedPredicate, x: rhs, bound: lhs },
  ].flatMap((test) => [
    { ...test, ifTrue: trueValue, ifFalse: falseValue },
    { ...test, predicate: IntPredicate.inverse(test.predicate), ifTrue: falseValue, ifFalse: trueValue },
  ]);
}

/** Whether `predicate(x, bound)` and `predicate(x, other)` differ at most where x is `other`, as x > 4 and x > 5 do. */
function isAsGoodAs(other: Value, bound: Value, predicate: IntPredicate): boolean {
  const [a, b] = [numberOf(bound, predicate), numberOf(other, predicate)];
  const isNext = IntPredicate.isGreater(predicate) === IntPredicate.isStrict(predicate);
  return other === bound || (a !== null && b === a + (isNext ? 1n : -1n));
}

const summed = m.either(m.add(m.sext("x"), m.sext("y")), m.sub(m.sext("x"), m.sext("y"))).as("exact");

export const EXTREME_RULES: readonly Rule[] = [
  rule("select-as-extreme", "select", (inst: SelectInst, b) => {
    const found = readings(inst).find(
      ({ predicate, x, bound, ifTrue, ifFalse }) => ifTrue === x && isAsGoodAs(ifFalse, bound, predicate),
    );
    return found !== undefined && b.intrinsic(extremeFor(found.predicate), [found.x, found.ifFalse]);
  }),

  // x < HIGH ? max(x, LOW) : HIGH is min(max(x, LOW), HIGH), if LOW < HIGH.
  rule("select-as-clamp", "select", (inst: SelectInst, b) => {
    const found = readings(inst).find(({ predicate, x, bound, ifTrue, ifFalse }) => {
      const opposite = extremeFor(IntPredicate.swapped(predicate));
      if (calledIntrinsic(ifTrue) !== opposite || !isAsGoodAs(ifFalse, bound, predicate)) return false;
      const [clamped, limit] = (ifTrue as CallInst).args;
      const [inner, outer] = [numberOf(limit, predicate), numberOf(ifFalse, predicate)];
      if (clamped !== x || inner === null || outer === null || (ifTrue as CallInst).attributes.ret.size > 0)
        return false;
      return IntPredicate.isLess(predicate) ? inner < outer : inner > outer;
    });
    return found !== undefined && b.intrinsic(extremeFor(found.predicate), [found.ifTrue, found.ifFalse]);
  }),

  rewrite(
    "select-as-abs",
    "select",
    m.either(
      m.select(m.icmp("slt", "x", m.either(0, 1)), m.neg("x").as("negation"), "x"),
      m.select(m.icmp("sgt", "x", m.either(0, -1)), "x", m.neg("x").as("negation")),
    ),
    ({ x, negation }, b) => widthOf(x) > 1 && b.intrinsic("llvm.abs", [x, negation.hasNoSignedWrap]),
  ),

  // A sum in a wider type, clamped to the range of its operands.
  rewrite(
    "saturating-arithmetic",
    "trunc",
    m.trunc(
      m.either(
        m.intrinsic("llvm.smin", m.intrinsic("llvm.smax", summed, m.int("low")), m.int("high")),
        m.intrinsic("llvm.smax", m.intrinsic("llvm.smin", summed, m.int("high")), m.int("low")),
      ),
    ),
    ({ x, y, exact, low, high }, b, { type }) => {
      const greatest = lowBits(widthOf(x) - 1);
      if (x.type !== type || y.type !== type || high.sextValue !== greatest || low.sextValue !== -greatest - 1n)
        return null;
      return b.intrinsic((exact as Instruction).opcode === "add" ? "llvm.sadd.sat" : "llvm.ssub.sat", [x, y]);
    },
  ),
];
