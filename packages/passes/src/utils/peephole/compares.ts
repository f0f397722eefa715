import {
  AllocaInst,
  Argument,
  CastInst,
  ConstantInt,
  Fold,
  GlobalVariable,
  type ICmpInst,
  IntPredicate,
  m,
  type Value,
} from "sandbox-ir";
import { type KnownBits, knownBits, numSignBits } from "#analysis";
import { integerOf, lowBits, widthOf, wrapped } from "../integers.js";
import { type Rule, rewrite, rule } from "./rule.js";

const { isEquality, isGreater, isNonStrict, isSigned, isTrueWhenEqual, isUnsigned, strict, unsigned } = IntPredicate;

/** The least and the greatest number that a value can be. */
function boundsOf(value: Value, { width, zero, one }: KnownBits, signed: boolean): [bigint, bigint] {
  const greatest = lowBits(width) & ~zero;
  if (!signed) return [one, greatest];
  const sign = 1n << BigInt(width - 1);
  if (((zero | one) & sign) !== 0n) return [BigInt.asIntN(width, one), BigInt.asIntN(width, greatest)];
  const magnitude = lowBits(width - numSignBits(value));
  return [-magnitude - 1n, magnitude];
}

/** The result of a comparison, if the ranges of its operands settle it. */
function decide(predicate: IntPredicate, lhs: Value, rhs: Value): boolean | null {
  const signed = !isUnsigned(predicate);
  const [left, right] = isGreater(predicate) ? [rhs, lhs] : [lhs, rhs];
  const [a, b] = [knownBits(left), knownBits(right)];
  const [[leftMin, leftMax], [rightMin, rightMax]] = [boundsOf(left, a, signed), boundsOf(right, b, signed)];
  if (isEquality(predicate)) {
    const differ = leftMax < rightMin || rightMax < leftMin || ((a.zero & b.one) | (a.one & b.zero)) !== 0n;
    return differ ? predicate === "ne" : null;
  }
  const slack = isNonStrict(predicate) ? 1n : 0n;
  if (leftMax < rightMin + slack) return true;
  return leftMin >= rightMax + slack ? false : null;
}

/** Whether a value is a variable that shares its address with no other variable. */
function hasOwnAddress(value: Value): boolean {
  if (value instanceof AllocaInst) return (value.allocationSize ?? 0) > 0;
  if (!(value instanceof GlobalVariable) || value.isDeclaration || value.isInterposable) return false;
  return value.unnamedAddr === null && value.valueType.isSized && !value.valueType.isEmpty;
}

/** A strict comparison with a constant that has no other use. */
const limited = <Name extends string>(predicate: IntPredicate, limit: Name) =>
  m.icmp(predicate, "x", m.int(limit)).oneUse();

/** `low < x && x < high`, in either order and with either signedness. */
function between(above: IntPredicate, below: IntPredicate) {
  const [first, second] = [limited(above, "low"), limited(below, "high")];
  return m.either(m.and(first, second), m.select(first, second, 0), m.select(second, first, 0));
}

export const COMPARE_RULES: readonly Rule[] = [
  rule("compare-with-itself", "icmp", ({ predicate, type, lhs, rhs }: ICmpInst) => {
    return lhs === rhs && ConstantInt.get(type, isTrueWhenEqual(predicate));
  }),

  rule("compare-by-range", "icmp", ({ predicate, type, lhs, rhs }: ICmpInst) => {
    const result = lhs.type.isIntOrIntVector ? decide(predicate, lhs, rhs) : null;
    return result !== null && ConstantInt.get(type, result);
  }),

  rewrite("non-null-pointer", "icmp", m.icmp("predicate", "p", m.zero()), ({ predicate, p }, _b, inst) => {
    if (!isEquality(predicate) || p.type !== inst.context.ptr || inst.function?.hasFnAttr("null_pointer_is_valid"))
      return null;
    const isNonNull = hasOwnAddress(p) || (p instanceof Argument && p.hasAttr("nonnull"));
    return isNonNull && ConstantInt.get(inst.type, predicate === "ne");
  }),

  // Two allocas are left alone, because they share a slot if their lifetimes do not overlap.
  rule("distinct-variables", "icmp", ({ predicate, type, lhs, rhs }: ICmpInst) => {
    if (!isEquality(predicate) || lhs === rhs || (lhs instanceof AllocaInst && rhs instanceof AllocaInst)) return null;
    return hasOwnAddress(lhs) && hasOwnAddress(rhs) && ConstantInt.get(type, predicate === "ne");
  }),

  // x <= C is x < C + 1, unless C is the last number.
  rule("strict-compare", "icmp", ({ predicate, lhs, rhs }: ICmpInst, b) => {
    if (!isNonStrict(predicate) || integerOf(rhs) === null || widthOf(rhs) === 1) return null;
    const flag = isSigned(predicate) ? "nsw" : "nuw";
    const bound = Fold.binary(isGreater(predicate) ? "sub" : "add", rhs, wrapped(rhs.type, 1n), [flag]);
    return bound !== null && bound.kind !== "poison" && b.icmp(strict(predicate), lhs, bound);
  }),

  // A boolean, extended or not, has two values: compare each with the constant.
  rule("compare-boolean", "icmp", ({ predicate, lhs, rhs }: ICmpInst, b) => {
    const extended = lhs instanceof CastInst && (lhs.opcode === "zext" || lhs.opcode === "sext");
    const bit = extended ? lhs.getOperand(0) : lhs;
    if (integerOf(rhs) === null || widthOf(bit) !== 1) return null;
    const whenSet = wrapped(lhs.type, extended && lhs.opcode === "sext" ? -1n : 1n);
    const [ifSet, ifClear] = [whenSet, wrapped(lhs.type, 0n)].map((value) => Fold.compare(predicate, value, rhs));
    if (ifSet === ifClear) return ifSet;
    return ifSet?.isNullValue ? b.not(bit) : bit;
  }),

  // Both extensions keep the unsigned order, and sext keeps the signed one too.
  rule("compare-extensions", "icmp", ({ predicate, lhs, rhs }: ICmpInst, b) => {
    if (!(lhs instanceof CastInst) || (lhs.opcode !== "zext" && lhs.opcode !== "sext")) return null;
    const sameCast = rhs instanceof CastInst && rhs.opcode === lhs.opcode && rhs.srcType === lhs.srcType;
    const narrow = sameCast ? rhs.getOperand(0) : integerOf(rhs) !== null && Fold.cast("trunc", rhs, lhs.srcType);
    if (!narrow || !(sameCast || Fold.cast(lhs.opcode, narrow, lhs.type) === rhs)) return null;
    return b.icmp(lhs.opcode === "zext" ? unsigned(predicate) : predicate, lhs.getOperand(0), narrow);
  }),

  // x + C == D is x == D - C, and likewise for xor.
  rewrite(
    "equality-through-constant",
    "icmp",
    m.icmp(
      "predicate",
      m.either(m.add("x", m.int("c")).oneUse().as("op"), m.xor("x", m.int("c")).oneUse().as("op")),
      m.int("d"),
    ),
    ({ predicate, op, x, c, d }, b) => {
      const wanted = op.opcode === "add" ? d.zextValue - c.zextValue : d.zextValue ^ c.zextValue;
      return isEquality(predicate) && b.icmp(predicate, x, wrapped(x.type, wanted));
    },
  ),

  rewrite(
    "difference-is-zero",
    "icmp",
    m.icmp("predicate", m.either(m.sub("x", "y"), m.xor("x", "y")).oneUse(), 0),
    ({ predicate, x, y }, b) => {
      return isEquality(predicate) && b.icmp(predicate, x, y);
    },
  ),

  // Counted from the first number inside a range, those below it wrap round to above it.
  ...(["signed", "unsigned"] as const).map((kind) => {
    const pattern = kind === "signed" ? between("sgt", "slt") : between("ugt", "ult");
    return rewrite(`${kind}-range-check`, ["and", "select"], pattern, ({ x, low, high }, b) => {
      const [from, to] = [low, high].map((limit) => (kind === "signed" ? limit.sextValue : limit.zextValue));
      return from + 1n < to && b.icmp("ult", b.sub(x, wrapped(x.type, from + 1n)), wrapped(x.type, to - from - 1n));
    });
  }),

  rule("unsigned-compare-with-zero", "icmp", ({ predicate, lhs, rhs }: ICmpInst, b) => {
    const constant = integerOf(rhs);
    if (predicate === "ugt" && constant === 0n) return b.icmp("ne", lhs, rhs);
    return predicate === "ult" && constant === 1n && b.icmp("eq", lhs, wrapped(lhs.type, 0n));
  }),
];
