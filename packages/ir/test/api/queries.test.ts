import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { EVERYTHING } from "./fixture.js";
import { load } from "./support.js";

const { ctx, module, f, v } = load(EVERYTHING);

test.each([
  ["isCommutative", "add or mul fadd call"],
  ["isAssociative", "add or mul call"],
  ["isIntDivRem", "udiv"],
  ["isIdempotent", "or"],
  ["isSpecialTerminator", "invoke resume"],
  ["isFenceLike", "fence call call invoke"],
  ["isAtomic", "fence atomicrmw cmpxchg"],
  ["hasAtomicStore", "atomicrmw cmpxchg"],
  ["isSimple", "load store"],
  ["mayReadFromMemory", "load fence atomicrmw cmpxchg call va_arg invoke"],
  ["mayWriteToMemory", "store fence atomicrmw cmpxchg call va_arg invoke"],
  ["mayThrow", "call invoke resume"],
  ["hasPoisonGeneratingFlags", "add mul fadd"],
  ["isOnlyUserOfAnyOperand", "fcmp store shufflevector call switch invoke phi ret resume"],
  ["isEHPad", "landingpad"],
])("%s", (property, opcodes) => {
  expect(
    f.instructions
      .filter((inst) => inst[property])
      .map(({ opcode }) => opcode)
      .join(" "),
  ).toBe(opcodes);
});

test("uses", () => {
  const add = v("add");
  expect(add.users.map(({ name }) => name)).toEqual(["phi", "dead", "dead", "or", "div"]);
  expect([add.numUses, add.hasNUses(5), add.hasNUses(4), add.hasNUsesOrMore(4), add.hasOneUse]).toEqual([
    5,
    true,
    false,
    true,
    false,
  ]);
  expect(add.debugUsers).toEqual(v("div").debugRecords);
  expect([add.comesBefore(v("or")), v("or").comesBefore(add)]).toEqual([true, false]);
});

test("instruction families", () => {
  const choice = v("left").terminator;
  expect([v("fadd").fpAccuracy, v("fneg").fpAccuracy]).toEqual([2.5, 0]);
  expect([v("sel").branchWeights, choice.branchWeights]).toEqual([[9, 1], null]);
  v("gep").module.setDataLayout("e");
  expect([v("slot").allocationSize, v("slot").isStaticAlloca]).toEqual([4, true]);
  expect([v("gep").constantOffset, `${v("gep").resultElementType}`]).toEqual([16n, "i64"]);
  expect([v("xchg").mergedOrdering, `${v("xchg").accessType}`]).toEqual(["acq_rel", "i32"]);
  expect([v("phi").isComplete, v("phi").constantValue, v("phi").hasConstantOrUndefValue]).toEqual([true, null, false]);
  expect([choice.findCaseDest(v("stop")).ref, choice.findCaseDest(v("join")), choice.isDefaultDestUnreachable]).toEqual(
    ["2", null, false],
  );
  expect(choice.findCaseValue(ir.ConstantInt.get(ctx.i32, 2))).toBe(1);
  expect(v("call").bundles.map(({ tag, inputs }) => `${tag} ${inputs}`)).toEqual(["deopt i32 %y"]);
  expect(v("lp").clauses[0].kind).toBe("catch");
});

test("operands can be tested before an instruction is made", () => {
  const [x, c, vector] = ["x", "c", "v"].map(v);
  expect(ir.SelectInst.areInvalidOperands(c, x, x)).toBeNull();
  expect(ir.SelectInst.areInvalidOperands(x, x, x)).toMatch("an i1 condition");
  expect([vector, x].map((value) => ir.ExtractElementInst.isValidOperands(value, x))).toEqual([true, false]);
  expect([x, c].map((value) => ir.InsertElementInst.isValidOperands(vector, value, x))).toEqual([true, false]);
  expect([7, 8].map((lane) => ir.ShuffleVectorInst.isValidOperands(vector, vector, [lane]))).toEqual([true, false]);
  expect(["zext", "trunc"].map((opcode) => ir.CastInst.isValid(opcode, ctx.i8, ctx.i32))).toEqual([true, false]);
  expect(["monotonic", "unordered"].map(ir.AtomicCmpXchgInst.isValidSuccessOrdering)).toEqual([true, false]);
  expect(["acquire", "release"].map(ir.AtomicCmpXchgInst.isValidFailureOrdering)).toEqual([true, false]);
});

test("a call is an IntrinsicInst while it calls an intrinsic", () => {
  const call = v("max");
  expect([call instanceof ir.IntrinsicInst, call.mayLowerToFunctionCall, call.isAssumeLike]).toEqual([
    true,
    false,
    false,
  ]);
  ctx.transaction((tx) => {
    call.setCalledOperand(v("p"));
    expect([call instanceof ir.IntrinsicInst, call.isIndirectCall, call.mayLowerToFunctionCall]).toEqual([
      false,
      true,
      true,
    ]);
    const b = new ir.IRBuilder({ before: call });
    expect(b.intrinsic("llvm.assume", [v("c")]).isAssumeLike).toBe(true);
    const clear = (volatile) => b.intrinsic("llvm.memset", [v("p"), 0, 4, volatile]).isVolatile;
    expect([true, false].map(clear)).toEqual([true, false]);
    tx.revert();
  });
  expect(module.getFunction("llvm.assume")).toBeNull();
});

test("what the linker may do to a global", () => {
  const globals = `@plain = global i8 0
    @local = internal global i8 0, !vcall_visibility !{i64 2}
    @odr = linkonce_odr global i8 0
    @weak = weak global i8 0
    @packed = internal global i8 0, section "s", align 1
    @outside = external global i8\n`;
  const those = (property, more = "") =>
    load(`${more}\n${globals}`)
      .module.globalVariables.filter((global) => global[property])
      .map(({ name }) => name)
      .join(" ");
  expect(those("hasDefinitiveInitializer")).toBe("plain local odr packed");
  expect(those("hasUniqueInitializer")).toBe("plain local packed");
  expect(those("canIncreaseAlignment")).toBe("local");
  expect(those("canIncreaseAlignment", 'target triple = "arm64-apple-macosx"')).toBe("plain local");
  expect(those("isInterposable")).toBe("weak");
  expect(those("isInterposable", '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}')).toBe(
    "plain odr weak outside",
  );
  expect(load(globals).v("@local").vcallVisibility).toBe("translation-unit");
});

test("the printer takes annotations", () => {
  const text = ir.printModule(module, { annotate: (value) => (value === v("add") ? "five uses" : undefined) });
  expect(text).toMatch(/%add = .*; five uses\n/);
});

test("a module lists its globals in the order in which they are printed", () => {
  const module = ir.parseModule(
    "define ptr @f() { ret ptr @v }\n@i = ifunc void (), ptr @f\n@a = alias i8, ptr @v\n@v = global i8 0",
  );
  expect(module.globals.map(({ name }) => name)).toEqual(["v", "a", "i", "f"]);
});
