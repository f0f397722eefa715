import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { EVERYTHING } from "./fixture.js";
import { load } from "./support.js";

const { ctx, module, v } = load(EVERYTHING);
const { Constant, ConstantExpr, ConstantFP, ConstantInt } = ir;
const t = (text) => ir.parseType(text, ctx);
const c = (text) => ir.parseConstant(text, module);
const g = v("@g");

test.each(
  [
    [ir.IntegerType.get(ctx, 7), "i7"],
    [ir.PointerType.get(ctx, 3), "ptr addrspace(3)"],
    [ir.FunctionType.get(ctx.void, [ctx.ptr], true), "void (ptr, ...)"],
    [ir.ArrayType.get(ctx.half, 2), "[2 x half]"],
    [ir.FixedVectorType.get(ctx.ptr, 2), "<2 x ptr>"],
    [ir.ScalableVectorType.get(ctx.i1, 2), "<vscale x 2 x i1>"],
    [ir.StructType.get(ctx, [ctx.i8], true), "<{ i8 }>"],
    [ir.TargetExtType.get(ctx, "mine", [ctx.i8], [1]), 'target("mine", i8, 1)'],
    [t("<4 x float>").withIntegerElements(), "<4 x i32>"],
    [t("<4 x bfloat>").withExtendedElements(), "<4 x float>"],
    [t("<4 x double>").withTruncatedElements(), "<4 x float>"],
    [t("<vscale x 2 x i64>").subdivided(2), "<vscale x 8 x i16>"],
    [t("<4 x i8>").withNumElements(2), "<2 x i8>"],
    [t("<4 x i8>").withScalarType(ctx.i1), "<4 x i1>"],
    [ir.ExtractValueInst.getIndexedType(t("[2 x %pair]"), [1, 1]), "i64"],
  ].map(([type, text]) => [text, type]),
)("the type %s is made once", (text, type) => {
  expect(`${type}`).toBe(text);
  expect(t(text)).toBe(type);
});

test("types describe themselves", () => {
  const names = [
    "void",
    "label",
    "i8",
    "ptr",
    "x86_fp80",
    "<2 x half>",
    "{}",
    "[2 x i8]",
    "%hidden",
    "<vscale x 1 x i8>",
  ];
  const those = (property) => names.filter((name) => t(name)[property]).join(", ");
  expect(those("isSized")).toBe("i8, ptr, x86_fp80, <2 x half>, {}, [2 x i8], <vscale x 1 x i8>");
  expect(those("isSingleValue")).toBe("i8, ptr, x86_fp80, <2 x half>, <vscale x 1 x i8>");
  expect(those("isAggregate")).toBe("{}, [2 x i8], %hidden");
  expect(those("isEmpty")).toBe("{}, %hidden");
  expect(those("isScalable")).toBe("<vscale x 1 x i8>");
  expect(["half", "<2 x double>", "x86_fp80", "ppc_fp128"].map((name) => t(name).fpMantissaWidth)).toEqual([
    11,
    53,
    64,
    null,
  ]);
  expect(["<8 x i8>", "<2 x i8>", "i64"].map((name) => t("<2 x i32>").canLosslesslyBitCastTo(t(name)))).toEqual([
    true,
    false,
    false,
  ]);
});

test.each(
  [
    [ConstantInt.fromString(ctx.i128, "-ffffffffffffffffff", 16), "i128 -4722366482869645213695"],
    [ConstantInt.getBool(ctx, true), "i1 true"],
    [Constant.getAllOnesValue(t("<2 x i8>")), "<2 x i8> splat (i8 -1)"],
    [Constant.getNullValue(t("%pair")), "%pair zeroinitializer"],
    [ConstantFP.fromString(ctx.double, "0.1"), "double 1.000000e-01"],
    // Just above a tie, which reading it as a double first would lose.
    [ConstantFP.fromString(ctx.half, "1.00048828125000000000000001"), "half 0xH3C01"],
    [ConstantFP.fromString(ctx.fp128, "0.1"), "fp128 0xL999999999999999A3FFB999999999999"],
    [ConstantFP.fromString(ctx.float, "-1e99999999"), "float 0xFFF0000000000000"],
    [ConstantFP.get(ctx.x86_fp80, -1), "x86_fp80 0xKBFFF8000000000000000"],
    [ConstantFP.get(ctx.ppc_fp128, 1), "ppc_fp128 0xM3FF00000000000000000000000000000"],
    [ConstantFP.getNaN(ctx.half, { negative: true, payload: 3n }), "half 0xHFE03"],
    [ConstantFP.getNaN(ctx.half, { signaling: true }), "half 0xH7D00"],
    [ir.ConstantDataArray.getString(ctx, "a"), '[2 x i8] c"a\\00"'],
    [ir.ConstantArray.get(t("[2 x i8]"), [c("i8 97"), c("i8 98")]), '[2 x i8] c"ab"'],
    [ir.ConstantStruct.get(t("{ ptr }"), [g]), "{ ptr } { ptr @g }"],
    [ir.ConstantVector.get([c("i8 1"), c("i8 undef")]), "<2 x i8> <i8 1, i8 undef>"],
    [ir.ConstantVector.getSplat(t("<2 x ptr>"), g), "<2 x ptr> <ptr @g, ptr @g>"],
    [
      ir.toConstant(t("{ [2 x i8], [1 x float], ptr, ptr }"), ["hi", [2], null, g]),
      '{ [2 x i8], [1 x float], ptr, ptr } { [2 x i8] c"hi", [1 x float] [float 2.000000e+00], ptr null, ptr @g }',
    ],
    [ir.DSOLocalEquivalent.get(v("@callee")), "ptr dso_local_equivalent @callee"],
    [ir.NoCFIValue.get(v("@callee")), "ptr no_cfi @callee"],
    [ir.ConstantPtrAuth.get(g, c("i32 2"), c("i64 9")), "ptr ptrauth (ptr @g, i32 2, i64 9)"],
    [
      ConstantExpr.getBinary("sub", c("i64 0"), ConstantExpr.getCast("ptrtoint", g, ctx.i64)),
      "i64 sub (i64 0, i64 ptrtoint (ptr @g to i64))",
    ],
    [
      ConstantExpr.getGetElementPtr(ctx.i8, g, [c("i64 2")], ["inbounds"]),
      "ptr getelementptr inbounds (i8, ptr @g, i64 2)",
    ],
    [ConstantExpr.getExtractElement(c("<2 x i8> <i8 1, i8 2>"), c("i32 1")), "i8 2"],
    [ConstantExpr.getInsertElement(c("<2 x i8> poison"), c("i8 3"), c("i32 1")), "<2 x i8> <i8 poison, i8 3>"],
    [ConstantExpr.getShuffleVector(c("<1 x i8> <i8 1>"), c("<1 x i8> <i8 2>"), [1, 0]), "<2 x i8> <i8 2, i8 1>"],
  ].map(([constant, text]) => [text, constant]),
)("the constant %s is made once", (text, constant) => {
  expect(`${constant}`).toBe(text);
  expect(c(text)).toBe(constant);
});

test("constants describe themselves", () => {
  const min = c("i8 128");
  expect([min.zextValue, min.sextValue, min.getLimitedValue(100), min.isNegative]).toEqual([128n, -128n, 100, true]);
  const extremes = (k) =>
    [k.isMinValue(true), k.isMinValue(false), k.isMaxValue(true), k.isMaxValue(false)].indexOf(true);
  expect([128, 0, 127, 255, 1].map((value) => extremes(c(`i8 ${value}`)))).toEqual([0, 1, 2, 3, -1]);
  expect([-129, -128, 255, 256].map((value) => ConstantInt.isValueValidForType(ctx.i8, value))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  const zero = c("float -0.0");
  expect([zero.isZero, zero.isNullValue, zero.isExactlyValue(0), zero.isExactlyValue(-0)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(c("<2 x i8> splat (i8 4)").splatValue).toBe(c("i8 4"));
  expect(c("<2 x i8> <i8 4, i8 5>").splatValue).toBeNull();
  expect(c('[3 x i8] c"ab\\00"').text).toBe("ab");
  expect(c("[4000000000 x i64] zeroinitializer").getAggregateElement(3e9)).toBe(c("i64 0"));
  expect(v("@table").initializer.elements[1].getConstantOffset(module.dataLayout)).toBe(4n);
  expect(ir.BlockAddress.get(v("stop")).block).toBe(v("stop"));
});

test.each(
  [
    [() => ir.IntegerType.get(ctx, 0), "an integer type's width must be"],
    [() => ir.ArrayType.get(ctx.void, 1), "void cannot be an array's element type"],
    [() => ir.FunctionType.get(ctx.i8, [new ir.Context().i8]), "expected a type of this context"],
    [() => t("<2 x half>").withTruncatedElements(), "no type is 0.5 times as wide as half"],
    [() => t("%hidden").setBody([t("[1 x %hidden]")]), "it would contain itself"],
    [() => module.dataLayout.getTypeAllocSize(t("%hidden")), "%hidden has no size"],
    [() => ConstantInt.get(ctx.i8, 256), "256 does not fit i8"],
    [() => ConstantInt.get(ctx.i64, 2 ** 53), "expected a safe integer or a bigint"],
    [() => ConstantInt.fromString(ctx.i8, "12", 2), "'12' is not an integer in base 2"],
    [() => ConstantFP.fromString(ctx.float, "1,5"), "'1,5' is not a decimal number"],
    [() => ir.toConstant(t("%pair"), [1]), "cannot have 1 elements"],
    [() => ir.toConstant(t("[3 x i8]"), "ab"), "expected a constant of type [3 x i8]"],
    [() => ConstantExpr.getSizeOf(t("<vscale x 1 x i8>")), "a constant getelementptr cannot index"],
    [() => ConstantExpr.getCast("zext", c("i8 1"), ctx.i32), "LLVM has no zext constant expression"],
  ].map(([call, message]) => [message, call]),
)("refuses: %s", (message, call) => {
  expect(call).toThrow(ir.IRError);
  expect(call).toThrow(message);
});
