import { ConstantInt, Context, Fold, FunctionType, IntegerType, parseConstant, Scalar } from "sandbox-ir";
import { describe, expect, test } from "vitest";
import { load } from "./support.js";

const ctx = new Context();
const i4 = IntegerType.get(ctx, 4);
const NIBBLES = Array.from({ length: 16 }, (_, i) => i);
const signed = (a) => (a << 28) >> 28;
const outside = (value, min, max) => value < min || value > max;

describe("flags make poison exactly when the LangRef says", () => {
  test.each([
    ["add", "nuw", (a, b) => a + b > 15],
    ["add", "nsw", (a, b) => outside(signed(a) + signed(b), -8, 7)],
    ["sub", "nuw", (a, b) => a < b],
    ["sub", "nsw", (a, b) => outside(signed(a) - signed(b), -8, 7)],
    ["mul", "nuw", (a, b) => a * b > 15],
    ["mul", "nsw", (a, b) => outside(signed(a) * signed(b), -8, 7)],
    ["shl", "nuw", (a, b) => ((a << b) & 15) >> b !== a],
    ["shl", "nsw", (a, b) => signed(a << b) >> b !== signed(a)],
    ["lshr", "exact", (a, b) => a % 2 ** b !== 0],
    ["ashr", "exact", (a, b) => a % 2 ** b !== 0],
    ["udiv", "exact", (a, b) => a % b !== 0],
    ["sdiv", "exact", (a, b) => signed(a) % signed(b) !== 0],
    ["or", "disjoint", (a, b) => (a & b) !== 0],
  ])("%s %s", (opcode, flag, isBroken) => {
    const [plain, flagged] = [Scalar.binary(opcode, i4), Scalar.binary(opcode, i4, [flag])];
    for (const a of NIBBLES) {
      for (const b of NIBBLES) {
        const usual = plain(BigInt(a), BigInt(b));
        expect(flagged(BigInt(a), BigInt(b)), `${a}, ${b}`).toBe(usual !== "ub" && isBroken(a, b) ? "poison" : usual);
      }
    }
  });

  test("casts and comparisons", () => {
    const poisoned = (operation) => NIBBLES.filter((a) => operation(BigInt(a), 1n) === "poison");
    const i3 = IntegerType.get(ctx, 3);
    expect(poisoned(Scalar.cast("trunc", i4, i3, ["nuw"]))).toEqual(NIBBLES.slice(8));
    expect(poisoned(Scalar.cast("trunc", i4, i3, ["nsw"]))).toEqual(NIBBLES.slice(4, 12));
    expect(poisoned(Scalar.cast("zext", i4, ctx.i8, ["nneg"]))).toEqual(NIBBLES.slice(8));
    expect(poisoned(Scalar.cast("uitofp", i4, ctx.half, ["nneg"]))).toEqual(NIBBLES.slice(8));
    expect(poisoned(Scalar.compare("ult", i4, ["samesign"]))).toEqual(NIBBLES.slice(8));
  });

  test("nnan and ninf look at operands and result", () => {
    const [zero, one, infinity, nan] = [0n, 0x3c00n, 0x7c00n, 0x7e00n];
    const divide = (flag) =>
      [
        [one, zero],
        [zero, zero],
        [one, infinity],
        [nan, one],
      ].map((args) => Scalar.binary("fdiv", ctx.half, [flag])(...args));
    expect(divide("nnan")).toEqual([infinity, "poison", zero, "poison"]);
    expect(divide("ninf")).toEqual(["poison", nan, "poison", nan]);
    expect(Scalar.compare("oeq", ctx.half, ["nnan"])(one, nan)).toBe("poison");
    expect(Scalar.fneg(ctx.half, ["fast"])(infinity)).toBe("poison");
    expect(Scalar.cast("fptrunc", ctx.float, ctx.half, ["ninf"])(0x7f000000n)).toBe("poison");
    expect(Scalar.intrinsic("llvm.sqrt.f16", FunctionType.get(ctx.half, [ctx.half]), ["nnan"])(0xbc00n)).toBe("poison");
  });
});

test("division by zero and signed overflow in a division are undefined behaviour", () => {
  for (const opcode of ["udiv", "sdiv", "urem", "srem"]) {
    expect(Scalar.binary(opcode, i4)(1n, 0n)).toBe("ub");
    expect(Scalar.binary(opcode, i4)(8n, 15n) === "ub").toBe(opcode[0] === "s");
  }
});

test("saturating shifts clamp, and are poison past the width", () => {
  const shift = (name) =>
    [
      [1n, 2n],
      [3n, 2n],
      [13n, 2n],
      [0n, 4n],
    ].map((args) => Scalar.intrinsic(name, FunctionType.get(i4, [i4, i4]))(...args));
  expect(shift("llvm.sshl.sat")).toEqual([4n, 7n, 8n, "poison"]);
  expect(shift("llvm.ushl.sat.i4")).toEqual([4n, 12n, 15n, "poison"]);
});

test("misuse is refused", () => {
  expect(() => Scalar.binary("fadd", i4)).toThrow("fadd cannot have operands of type i4");
  expect(() => Scalar.binary("and", i4, ["nsw"])).toThrow("and cannot have the flag nsw");
  expect(() => Scalar.cast("zext", ctx.i8, i4)).toThrow("the result must be wider");
  expect(() => Scalar.compare("oeq", i4)).toThrow("the predicate of icmp must be one of");
  expect(() => Fold.binary("add", ConstantInt.get(i4, 1), ConstantInt.get(ctx.i8, 1))).toThrow("i4 and i8");
});

test("folds by opcode", () => {
  const c = (text) => parseConstant(text, ctx);
  expect(Fold.binary("add", c("i8 127"), c("i8 1"), ["nsw"])).toBe(c("i8 poison"));
  expect(Fold.binary("udiv", c("<2 x i8> <i8 4, i8 4>"), c("<2 x i8> <i8 2, i8 0>"))).toBe(c("<2 x i8> poison"));
  expect(Fold.fneg(c("float 0.0"))).toBe(c("float -0.0"));
  expect(Fold.compare("ult", c("double 1.0"), c("double 2.0"))).toBe(c("i1 true"));
  expect(Fold.cast("sext", c("i8 -1"), ctx.i32)).toBe(c("i32 -1"));
  expect(Fold.cast("bitcast", c("<2 x i8> <i8 1, i8 2>"), ctx.i16)).toBeNull();
});

const fold = (text, attributes = "") => {
  const { v } = load(
    `target datalayout = "e"\n@g = global i8 0\n@w = extern_weak global i8\ndefine void @f(i8 %x) ${attributes} {\n%r = ${text}\nret void\n}`,
  );
  return Fold.instruction(v("r"))?.ref ?? null;
};

test.each([
  ["add i8 1, %x", null],
  ["fadd fp128 0xL00000000000000003FFF000000000000, 0xL00000000000000003FFF000000000000", null],
  ["sitofp i8 1 to x86_fp80", null],
  ["load i8, ptr @g", null],
  ["icmp eq ptr @g, null", "false"],
  ["icmp uge ptr @g, @g", "true"],
  ["icmp eq ptr @w, null", null],
  ["icmp eq ptr @g, @w", null],
  ["ptrtoint ptr @g to i64", null],
  ["addrspacecast ptr null to ptr addrspace(1)", null],
  ["getelementptr inbounds i8, ptr @g, i64 1", "getelementptr inbounds (i8, ptr @g, i64 1)"],
  ["getelementptr <vscale x 1 x i8>, ptr @g, i64 1", null],
  ["freeze <2 x i8> <i8 1, i8 poison>", "<i8 1, i8 0>"],
  ["freeze ptr getelementptr inbounds (i8, ptr @g, i64 9)", null],
  ["extractelement <vscale x 1 x i8> splat (i8 1), i32 5", null],
  ["bitcast <4 x i8> <i8 1, i8 0, i8 poison, i8 1> to <2 x i16>", "<i16 1, i16 poison>"],
  ["shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <2 x i32> <i32 1, i32 poison>", "<i8 2, i8 poison>"],
  ["add <1000000 x i8> splat (i8 1), splat (i8 2)", "splat (i8 3)"],
  ["call float @llvm.sqrt.f32(float 4.0) strictfp", null],
])("%s gives %s", (text, expected) => {
  expect(fold(text)).toBe(expected);
});

test("subnormals stay unfolded in a function that may flush them", () => {
  const tiny = "fmul double 0x0010000000000000, 0.5";
  expect(fold(tiny)).toBe("0x8000000000000");
  expect(fold(tiny, '"denormal-fp-math"="ieee,ieee"')).toBe("0x8000000000000");
  expect(fold(tiny, '"denormal-fp-math"="preserve-sign"')).toBeNull();
  expect(fold("fmul double 2.0, 0.5", '"denormal-fp-math"="preserve-sign"')).toBe("1.000000e+00");
});

test("an instruction folds with other operands, and a phi of one constant is that constant", () => {
  const { ctx, v } = load(`define void @f(i8 %x) {
    e: br label %l
    l: %p = phi i8 [ 3, %e ], [ %p, %l ]
       %q = phi i8 [ 3, %e ], [ 4, %l ]
       %r = mul i8 %x, %x
       br label %l }`);
  const three = ConstantInt.get(ctx.i8, 3);
  expect(Fold.instruction(v("p"))).toBe(three);
  expect(Fold.instruction(v("q"))).toBeNull();
  expect(Fold.instruction(v("r"), [three, three]).ref).toBe("9");
  expect(() => Fold.instruction(v("r"), [three])).toThrow("takes operands of the types i8, i8");
});
