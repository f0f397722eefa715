// The LangRef's integer operations, written apart from the product so that they can judge it. Null is poison or undefined.

import { ConstantInt } from "sandbox-ir";

export const holds = (predicate, a, b, width) => {
  const [x, y] = predicate[0] === "s" ? [a, b].map((n) => BigInt.asIntN(width, n)) : [a, b];
  return { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y }[predicate.slice(-2)];
};

const EXACT = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, _, amount) => a << amount,
  trunc: (a) => a,
};

function compute(inst, operands) {
  const { opcode } = inst;
  const width = inst.type.scalarSizeInBits;
  const [a, b, c] = operands;
  const signed = (n) => (n === undefined ? n : BigInt.asIntN(inst.getOperand(0).type.scalarSizeInBits, n));
  if (/sh[lr]/.test(opcode) && b >= width) return null;
  if (/div|rem/.test(opcode) && b === 0n) return null;
  if (opcode in EXACT) {
    const [asUnsigned, asSigned] = [EXACT[opcode](a, b, b), EXACT[opcode](signed(a), signed(b), b)];
    if (inst.hasNoUnsignedWrap && BigInt.asUintN(width, asUnsigned) !== asUnsigned) return null;
    return inst.hasNoSignedWrap && BigInt.asIntN(width, asSigned) !== asSigned ? null : asUnsigned;
  }
  const overflows = () => signed(a) / signed(b) !== signed(signed(a) / signed(b));
  return {
    and: () => a & b,
    or: () => (inst.isDisjoint && a & b ? null : a | b),
    xor: () => a ^ b,
    lshr: () => a >> b,
    ashr: () => signed(a) >> b,
    udiv: () => a / b,
    urem: () => a % b,
    sdiv: () => (overflows() ? null : signed(a) / signed(b)),
    srem: () => (overflows() ? null : signed(a) % signed(b)),
    zext: () => (inst.hasNonNeg && signed(a) < 0n ? null : a),
    sext: () => signed(a),
    select: () => (a ? b : c),
    "llvm.umin": () => (holds("ult", a, b) ? a : b),
    "llvm.umax": () => (holds("ugt", a, b) ? a : b),
    "llvm.smin": () => (signed(a) < signed(b) ? a : b),
    "llvm.smax": () => (signed(a) > signed(b) ? a : b),
    "llvm.abs": () => (b && a !== 0n && signed(-a) === signed(a) ? null : signed(a) < 0n ? -a : a),
    "llvm.ctpop": () => BigInt(a.toString(2).replaceAll("0", "").length),
  }[inst.intrinsicID ?? opcode]();
}

/** The values of a function's integer arguments and of the integer instructions that compute on them. */
export function evaluate(fn, args) {
  const values = new Map(args.map((arg, i) => [fn.getArg(i), arg]));
  for (const inst of fn.instructions) {
    if (!inst.type.isInteger || inst.opcode === "load") continue;
    const operands = (inst.args ?? inst.operands).map((v) => (v instanceof ConstantInt ? v.zextValue : values.get(v)));
    const result = operands.includes(null) ? null : compute(inst, operands);
    values.set(inst, result === null ? null : BigInt.asUintN(inst.type.bitWidth, result));
  }
  return values;
}

/** Random instructions on `%a` and `%b`, which are `i4`, with the names of the values by width. */
export function randomIntegers({ pick, below, chance }, count, operations, widths) {
  const pool = new Map(widths.map((width) => [width, width === 4 ? ["%a", "%b"] : []]));
  const lines = [];
  for (let i = 0; i < count; i++) {
    const from = pick(widths.filter((width) => pool.get(width).length > 0));
    const to = chance(0.25) ? pick(widths) : from;
    const operation = pick(operations);
    const x = `i${from} ${pick(pool.get(from))}`;
    const y = chance(0.5) ? pick(pool.get(from)) : pick([below(from), below(2 ** from)]);
    if (to !== from) {
      const cast = pick(to > from ? ["zext", "sext", "zext nneg"] : ["trunc", "trunc nsw"]);
      lines.push(`%v${i} = ${cast} ${x} to i${to}`);
    } else if (operation === "select")
      lines.push(`%c${i} = trunc ${x} to i1`, `%v${i} = select i1 %c${i}, ${x}, i${to} ${y}`);
    else if (operation[0] !== "@") lines.push(`%v${i} = ${operation} ${x}, ${y}`);
    else {
      const rest = { "@llvm.abs": `, i1 ${chance(0.5)}`, "@llvm.ctpop": "" }[operation] ?? `, i${to} ${y}`;
      lines.push(`%v${i} = call i${to} ${operation}.i${to}(${x}${rest})`);
    }
    pool.get(to).push(`%v${i}`);
  }
  return { lines, pool };
}

export const ALL_INPUTS = Array.from({ length: 256 }, (_, i) => [BigInt(i & 15), BigInt(i >> 4)]);
export const LINEAR = [
  ...["add", "sub", "mul", "shl"].flatMap((op) => [op, `${op} nsw`, `${op} nuw`]),
  ...["or", "or disjoint"],
];
