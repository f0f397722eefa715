import { BinaryOperator, CastInst, Fold, ICmpInst, m, PoisonValue } from "sandbox-ir";
import { isKnownNonNegative, knownBits, numSignBits } from "#analysis";
import { integerOf, lowBits, widthOf, wrapped } from "../integers.js";
import { LOGIC, type Rule, rewrite, rule, SHIFTS } from "./rule.js";

export const BIT_RULES: readonly Rule[] = [
  rule("oversized-shift", SHIFTS, (inst: BinaryOperator) => {
    return (integerOf(inst.rhs) ?? 0n) >= widthOf(inst) && PoisonValue.get(inst.type);
  }),

  rule("all-bits-known", [...LOGIC, ...SHIFTS, "trunc"], (inst) => {
    const { width, zero, one } = knownBits(inst);
    return (zero | one) === lowBits(width) && wrapped(inst.type, one);
  }),

  // In x & y or x | y, one operand may leave every bit of the other as it is.
  rule("redundant-mask", ["and", "or"], ({ opcode, lhs, rhs }: BinaryOperator) => {
    const [left, right] = [knownBits(lhs), knownBits(rhs)];
    const all = lowBits(left.width);
    if ((left.zero | right.one) === all) return opcode === "and" ? lhs : rhs;
    return (right.zero | left.one) === all && (opcode === "and" ? rhs : lhs);
  }),

  rewrite(
    "with-complement",
    LOGIC,
    m.either(m.and("x", m.not("x")), m.or("x", m.not("x")), m.xor("x", m.not("x"))),
    (_, _b, inst) => {
      return wrapped(inst.type, inst.opcode === "and" ? 0n : -1n);
    },
  ),
  rewrite("absorption", ["and", "or"], m.either(m.and("x", m.or("x", "y")), m.or("x", m.and("x", "y"))), ({ x }) => x),
  rewrite(
    "repeated-operand",
    ["and", "or"],
    m.either(m.and("x", m.and("x", "y").as("inner")), m.or("x", m.or("x", "y").as("inner"))),
    ({ inner }) => inner,
  ),
  rewrite("xor-cancels", "xor", m.xor(m.xor("x", "y"), "y"), ({ x }) => x),

  rewrite(
    "not-of-compare",
    "xor",
    m.not(m.either(m.icmp("p", "x", "y").oneUse().as("compare"), m.fcmp("p", "x", "y").oneUse().as("compare"))),
    ({ compare }, b) => {
      const { lhs, rhs, flags } = compare;
      if (compare instanceof ICmpInst) return b.icmp(compare.inversePredicate, lhs, rhs, { flags });
      return b.fcmp(compare.inversePredicate, lhs, rhs, { flags });
    },
  ),

  // ext(x) op ext(y) is ext(x op y), and a constant that survives the round trip counts as extended.
  rule("logic-of-extensions", LOGIC, ({ opcode, type, lhs, rhs }: BinaryOperator, b) => {
    if (!(lhs instanceof CastInst) || (lhs.opcode !== "zext" && lhs.opcode !== "sext")) return null;
    const sameCast = rhs instanceof CastInst && rhs.opcode === lhs.opcode && rhs.srcType === lhs.srcType;
    if (!lhs.hasOneUse && !(sameCast && rhs.hasOneUse)) return null;
    const narrow = sameCast ? rhs.getOperand(0) : integerOf(rhs) !== null && Fold.cast("trunc", rhs, lhs.srcType);
    if (!narrow) return null;
    const fits = sameCast || (opcode === "and" && lhs.opcode === "zext") || Fold.cast(lhs.opcode, narrow, type) === rhs;
    return fits && b.cast(lhs.opcode, b.binary(opcode, lhs.getOperand(0), narrow), type);
  }),

  // A mask that clears the copied sign bits makes a sext as good as a zext.
  rewrite("mask-of-sext", "and", m.and(m.sext("x").oneUse(), m.int("c")), ({ x, c }, b, { type }) => {
    return c.zextValue <= lowBits(widthOf(x)) && b.zext(b.and(x, wrapped(x.type, c.zextValue)), type);
  }),

  // (x | C) & M and (x ^ C) & M, where C touches no bit of M.
  rewrite(
    "masked-away",
    "and",
    m.and(m.either(m.or("x", m.int("c")), m.xor("x", m.int("c"))), m.int("mask")),
    ({ x, c, mask }, b) => {
      return (c.zextValue & mask.zextValue) === 0n && b.and(x, wrapped(x.type, mask.zextValue));
    },
  ),

  rule("shift-of-shift", SHIFTS, (inst: BinaryOperator, b) => {
    const { opcode, type, lhs } = inst;
    if (!(lhs instanceof BinaryOperator) || lhs.opcode !== opcode) return null;
    const [first, second] = [integerOf(lhs.rhs), integerOf(inst.rhs)];
    if (first === null || second === null) return null;
    if (first + second < widthOf(inst)) return b.binary(opcode, lhs.lhs, wrapped(type, first + second));
    return opcode === "ashr" ? b.ashr(lhs.lhs, wrapped(type, BigInt(widthOf(inst) - 1))) : wrapped(type, 0n);
  }),

  // A shift that its flag says lost nothing is undone by the opposite shift.
  rewrite(
    "lossless-shift-pair",
    SHIFTS,
    m.either(
      m.lshr(m.shl("x", "n", ["nuw"]), "n"),
      m.ashr(m.shl("x", "n", ["nsw"]), "n"),
      m.shl(m.either(m.lshr("x", "n", ["exact"]), m.ashr("x", "n", ["exact"])), "n"),
    ),
    ({ x }) => x,
  ),
  rewrite(
    "shift-pair-as-mask",
    ["shl", "lshr"],
    m.either(
      m.lshr(m.shl("x", m.int().as("n")), "n"),
      m.shl(m.either(m.lshr("x", m.int().as("n")), m.ashr("x", m.int().as("n"))), "n"),
    ),
    ({ x, n }, b, inst) => b.and(x, b.binary(inst.opcode as "shl" | "lshr", wrapped(x.type, -1n), n)),
  ),
  rewrite(
    "already-sign-extended",
    "ashr",
    m.ashr(m.shl("x", m.int("n")), m.int("n")),
    ({ x, n }) => numSignBits(x) > n.zextValue && x,
  ),

  rule("ashr-of-non-negative", "ashr", ({ lhs, rhs, flags }: BinaryOperator, b) => {
    return isKnownNonNegative(lhs) && b.lshr(lhs, rhs, { flags });
  }),
];
