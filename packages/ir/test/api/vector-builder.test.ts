import { spawnSync } from "node:child_process";
import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { expectValid, lines, load, opt, refused } from "./support.js";

function start(header = "") {
  const fixture = load(`${header}
    @data = global [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 4
    declare i32 @printf(ptr, ...)
    define i32 @main() { ret i32 0 }
    define void @f(ptr %p, i32 %x, <4 x i32> %v, <4 x float> %r) { ret void }`);
  const { ctx, v } = fixture;
  const at = (fn) => new ir.IRBuilder({ before: v(fn).entryBlock.terminator });
  return { ...fixture, at, type: (text) => ir.parseType(text, ctx), constant: (text) => ir.parseConstant(text, ctx) };
}

test("the alignment is a lane's where the layout is stated, and otherwise 1", () => {
  const alignment = (header) => {
    const { v, at } = start(header);
    return at("@f").maskedStore(v("v"), v("p"), true).attributes.param(1).get("align").value;
  };
  expect([alignment(""), alignment('target datalayout = "e"')]).toEqual([1, 4]);
});

test("a float reduction starts from the identity, and is ordered unless its flags say otherwise", () => {
  const { f, v, at } = start();
  at("@f").reduce("fadd", v("r"), "sum");
  at("@f").reduce("fmul", v("r"), { start: 2, flags: ["reassoc"], name: "product" });
  expect(lines(f).slice(0, 2)).toEqual([
    "%sum = call float @llvm.vector.reduce.fadd.v4f32(float -0.000000e+00, <4 x float> %r)",
    "%product = call reassoc float @llvm.vector.reduce.fmul.v4f32(float 2.000000e+00, <4 x float> %r)",
  ]);
});

test("a fixed step vector is a constant that wraps", () => {
  const { at, type } = start();
  expect(`${at("@f").stepVector(type("<3 x i1>"))}`).toBe("<3 x i1> <i1 false, i1 true, i1 false>");
});

test("a wrong call names its cause, and leaves no declaration behind", () => {
  const { module, ctx, v, at, type, constant } = start();
  const [b, p, x, ints, floats] = [at("@f"), ...["p", "x", "v", "r"].map(v)];
  const cases = [
    [() => b.maskedLoad(ctx.i32, p, true), /llvm.masked.load needs a vector type, but has i32/],
    [() => b.maskedLoad(ints.type, p, constant("<2 x i1> zeroinitializer")), /<4 x i1>/],
    [() => b.maskedLoad(ints.type, p, true, { passthru: floats }), /<4 x float>/],
    [() => b.maskedStore(ints, p, true, { align: 3 }), /power of two/],
    [() => b.maskedStore(ints, x, true), /store of <4 x i32> needs a pointer, but has i32/],
    [() => b.gather(ints.type, p, true), /needs a pointer for each lane, but has ptr/],
    [() => b.scatter(ints, constant("<2 x ptr> zeroinitializer"), true), /for each lane, but has <2 x ptr>/],
    [() => b.stepVector(floats.type), /needs integer lanes/],
    [() => b.splat(x, type("i64")), /needs a vector type/],
    [() => b.reduce("sub", ints), /no reduction with sub/],
    [() => b.reduce("add", x), /needs a vector type/],
    [() => b.reduce("add", floats), /<4 x float>/],
    [() => b.reduce("fadd", ints), /needs floating-point lanes/],
    [() => b.reduce("add", ints, { start: p }), /ptr/],
  ];
  for (const [call, message] of cases) refused(module, call, message);
});

describeWithLLVM("vector operations", () => {
  test.each(["<4 x i32>", "<vscale x 4 x i32>"])("on %s are what LLVM 22 prints back", (text) => {
    const { module, ctx, f, v, at, type } = start();
    const [b, ints] = [at("@f"), type(text)];
    const mask = b.icmp("ult", b.stepVector(ints), b.splat(v("x"), ints));
    const loaded = b.maskedLoad(ints, v("p"), mask, { passthru: b.splat(ir.ConstantInt.get(ctx.i32, 7), ints) });
    const pointers = b.gep(ctx.i32, v("p"), [loaded]);
    b.scatter(b.gather(ints, pointers, mask, { align: 4 }), pointers, b.stepVector(mask.type));
    b.maskedStore(loaded, v("p"), mask);
    for (const name of ["add", "mul", "and", "or", "xor", "llvm.smax", "llvm.smin", "llvm.umax", "llvm.umin"])
      b.reduce(name, loaded, { start: 1 });
    const floats = b.sitofp(loaded, ints.withScalarType(ctx.float));
    for (const name of ["fadd", "fmul", "llvm.maxnum", "llvm.minnum", "llvm.maximum", "llvm.minimum"])
      b.reduce(name, floats, { start: 1, flags: ["nnan"] });
    expectValid(module);
    expect(opt(`${module}`)).toContain(`${f}`);
  });

  test("touch only the enabled lanes, and give the right sums", () => {
    const { module, ctx, v, at, type, constant } = start();
    const [b, ints, data] = [at("@main"), type("<4 x i32>"), v("@data")];
    const mask = constant("<4 x i1> <i1 1, i1 0, i1 1, i1 0>");
    const steps = b.stepVector(ints);
    const backwards = b.gep(ctx.i32, data, [b.sub(3, steps)]);
    const loaded = b.reduce("add", b.maskedLoad(ints, data, mask, { passthru: steps }));
    const gathered = b.reduce("llvm.umax", b.gather(ints, backwards, mask, { passthru: steps }), { start: 35 });
    b.maskedStore(steps, data, mask);
    b.scatter(b.add(steps, 100), backwards, mask);
    const memory = [0, 1, 2, 3].map((i) => b.load(ctx.i32, b.gep(ctx.i32, data, [i])));
    b.call(v("@printf"), [b.globalString("%d %d: %d %d %d %d"), loaded, gathered, ...memory]);
    const { stdout } = spawnSync(llvmTool("lli"), { input: `${module}`, encoding: "utf8" });
    expect(stdout).toBe("44 40: 0 102 2 100");
  });
}, ["opt", "lli"]);
