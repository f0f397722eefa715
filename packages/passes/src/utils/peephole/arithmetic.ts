import { BinaryOperator, CastInst, Constant, Fold, type IRFlag, identityOf, m, PoisonValue } from "sandbox-ir";
import { isKnownNonNegative, knownBits } from "#analysis";
import { integerOf, log2, lowBits, widthOf, wrapped } from "../integers.js";
import { DIVISIONS, FLOAT_BINARY, INTEGER_BINARY, LOGIC, type Rule, rewrite, rule, SHIFTS } from "./rule.js";

export const ARITHMETIC_RULES: readonly Rule[] = [
  rule("poison-operand", [...INTEGER_BINARY, ...FLOAT_BINARY, "icmp", "fcmp"], (inst) => {
    return inst.operands.some(({ kind }) => kind === "poison") && PoisonValue.get(inst.type);
  }),

  rule("constant-on-right", ["add", "mul", ...LOGIC, "fadd", "fmul", "icmp", "fcmp"], (inst: BinaryOperator) => {
    if (!(inst.lhs instanceof Constant) || inst.rhs instanceof Constant) return null;
    inst.swapOperands();
    return inst;
  }),

  // x + 0, x * 1, x & -1, x << 0, …
  rule("identity", ["add", "sub", "mul", "udiv", "sdiv", ...SHIFTS, ...LOGIC], (inst: BinaryOperator) => {
    return inst.rhs === identityOf(inst.opcode, inst.type) && inst.lhs;
  }),

  // x * 0, x & 0, x | -1
  rule("absorbing", ["mul", "and", "or"], (inst: BinaryOperator) => {
    return integerOf(inst.rhs) === (inst.opcode === "or" ? lowBits(widthOf(inst)) : 0n) && inst.rhs;
  }),

  // 0 << x, 0 / x, 0 % x
  rule("zero-on-left", [...SHIFTS, ...DIVISIONS], ({ lhs }: BinaryOperator) => integerOf(lhs) === 0n && lhs),

  rule("same-operands", ["sub", ...DIVISIONS, ...LOGIC], ({ opcode, type, lhs, rhs }: BinaryOperator) => {
    if (lhs !== rhs) return null;
    return opcode === "and" || opcode === "or" ? lhs : wrapped(type, opcode.endsWith("div") ? 1n : 0n);
  }),

  // On i1, + and - are xor, and * is and.
  rule("boolean-arithmetic", ["add", "sub", "mul"], (inst: BinaryOperator, b) => {
    return widthOf(inst) === 1 && b.binary(inst.opcode === "mul" ? "and" : "xor", inst.lhs, inst.rhs);
  }),

  // x - C is x + -C. The smallest number is its own negation, so `nsw` would mean something else.
  rewrite("sub-constant", "sub", m.sub("x", m.int("c")), ({ x, c }, b, inst) => {
    const keeps = inst.hasNoSignedWrap && c.zextValue !== 1n << BigInt(c.bitWidth - 1);
    return b.add(x, wrapped(x.type, -c.zextValue), { flags: keeps ? ["nsw"] : [] });
  }),

  // (x op C1) op C2 is x op (C1 op C2). A wrap flag survives if both have it and the constants obey it.
  rule("combine-constants", ["add", "mul", ...LOGIC], ({ opcode, lhs, rhs, flags }: BinaryOperator, b) => {
    if (!(lhs instanceof BinaryOperator) || lhs.opcode !== opcode) return null;
    if (integerOf(rhs) === null || integerOf(lhs.rhs) === null) return null;
    const holds = (flag: IRFlag): boolean => Fold.binary(opcode, lhs.rhs, rhs, [flag])?.kind !== "poison";
    const kept = flags.filter((flag) => lhs.hasFlag(flag) && holds(flag));
    return b.binary(opcode, lhs.lhs, b.binary(opcode, lhs.rhs, rhs), { flags: kept });
  }),

  rewrite("sub-then-add-constant", "add", m.add(m.sub(m.int().as("c"), "x"), m.int().as("d")), ({ x, c, d }, b) =>
    b.sub(b.add(c, d), x),
  ),
  rewrite("add-cancels-sub", "add", m.add(m.sub("x", "y"), "y"), ({ x }) => x),
  rewrite("sub-cancels-add", "sub", m.sub(m.add("x", "y"), "y"), ({ x }) => x),
  rewrite("sub-cancels-sub", "sub", m.sub("x", m.sub("x", "y")), ({ y }) => y),
  rewrite("add-negation", "add", m.add("x", m.neg("y")), ({ x, y }, b) => b.sub(x, y)),
  rewrite("sub-negation", "sub", m.sub("x", m.neg("y")), ({ x, y }, b) => b.add(x, y)),
  rewrite("mul-by-minus-one", "mul", m.mul("x", -1), ({ x }, b) => b.sub(wrapped(x.type, 0n), x)),

  // As a signed number the sign bit is negative, so a shift by that much overflows for other inputs.
  rewrite("mul-by-power-of-two", "mul", m.mul("x", m.powerOfTwo("c")), ({ x, c }, b, inst) => {
    const flags = inst.flags.filter((flag) => flag === "nuw" || !c.isNegative);
    return b.shl(x, wrapped(x.type, log2(c.zextValue)), { flags });
  }),
  rewrite("udiv-by-power-of-two", "udiv", m.udiv("x", m.powerOfTwo("c")), ({ x, c }, b, { flags }) => {
    return b.lshr(x, wrapped(x.type, log2(c.zextValue)), { flags });
  }),
  rewrite("urem-by-power-of-two", "urem", m.urem("x", m.powerOfTwo("c")), ({ x, c }, b) =>
    b.and(x, wrapped(x.type, c.zextValue - 1n)),
  ),

  // Only an exact division rounds as a shift does.
  rewrite("exact-sdiv-by-power-of-two", "sdiv", m.sdiv("x", m.powerOfTwo("c"), ["exact"]), ({ x, c }, b) => {
    return !c.isNegative && b.ashr(x, wrapped(x.type, log2(c.zextValue)), { flags: ["exact"] });
  }),
  rewrite("sdiv-by-minus-one", "sdiv", m.sdiv("x", -1), ({ x }, b) =>
    b.sub(wrapped(x.type, 0n), x, { flags: ["nsw"] }),
  ),
  rewrite("srem-by-one", "srem", m.srem("x", m.either(1, -1)), ({ x }) => wrapped(x.type, 0n)),

  rule("unsigned-division", ["sdiv", "srem"], ({ opcode, lhs, rhs, flags }: BinaryOperator, b) => {
    if (!isKnownNonNegative(rhs) || !isKnownNonNegative(lhs)) return null;
    return b.binary(opcode === "sdiv" ? "udiv" : "urem", lhs, rhs, { flags });
  }),

  // x / y is 0, and x % y is x, when x < y.
  rule("small-dividend", ["udiv", "urem"], (inst: BinaryOperator) => {
    if ((lowBits(widthOf(inst)) & ~knownBits(inst.lhs).zero) >= knownBits(inst.rhs).one) return null;
    return inst.opcode === "udiv" ? wrapped(inst.type, 0n) : inst.lhs;
  }),

  rule("narrow-division", ["udiv", "urem"], ({ opcode, type, lhs, rhs, flags }: BinaryOperator, b) => {
    if (!(lhs instanceof CastInst && rhs instanceof CastInst) || lhs.opcode !== "zext" || rhs.opcode !== "zext")
      return null;
    if (lhs.srcType !== rhs.srcType || !(lhs.hasOneUse || rhs.hasOneUse)) return null;
    return b.zext(b.binary(opcode, lhs.getOperand(0), rhs.getOperand(0), { flags }), type);
  }),

  // Adding +0.0 is no identity, because -0.0 + 0.0 is +0.0.
  rewrite(
    "float-identity",
    ["fadd", "fsub", "fmul", "fdiv"],
    m.either(
      m.fadd("x", m.float(-0)),
      m.fadd("x", m.float(0), ["nsz"]),
      m.fsub("x", m.float(0)),
      m.fmul("x", m.float(1)),
      m.fdiv("x", m.float(1)),
    ),
    ({ x }) => x,
  ),
  rewrite("double-fneg", "fneg", m.fneg(m.fneg("x")), ({ x }) => x),
];
