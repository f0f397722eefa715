import { spawnSync } from "node:child_process";
import * as ir from "sandbox-ir";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { EVERYTHING } from "./fixture.js";
import { expectValid, lines, load, observe, refused } from "./support.js";

function start(options) {
  const ctx = new ir.Context();
  const module = ir.Module.create(ctx);
  const f = ir.IRFunction.create(module, "main", ir.FunctionType.get(ctx.i32, [ctx.i32]));
  const b = new ir.IRBuilder({ atEnd: ir.BasicBlock.create(f, { name: "entry" }) }, options);
  return { ctx, module, f, b, x: f.args[0], int: (value) => ir.ConstantInt.get(ctx.i32, value) };
}

test("operations on constants fold, and leave nothing behind", () => {
  const { ctx, module, b, int } = start();
  const before = `${module}`;
  const vector = b.splat(b.mul(int(6), 7), 4);
  const pair = b.intrinsic("llvm.sadd.with.overflow", [b.extractElement(vector, 1), 2 ** 31 - 1]);
  expect(`${b.select(b.extractValue(pair, [1]), b.sitofp(int(3), ctx.half), 0)}`).toBe("half 0xH4200");
  expect(`${b.add(int(2 ** 31 - 1), 1, { flags: ["nsw"] })}`).toBe("i32 poison");
  expect(`${module}`).toBe(before);
});

test("a long chain of constant addresses turns into instructions rather than nesting without end", () => {
  const { ctx, module, b } = start();
  let pointer = b.globalString("text");
  for (let i = 0; i < 600; i++) pointer = b.gep(ctx.i8, pointer, [1]);
  b.ret(b.ptrtoint(pointer, ctx.i32));
  expect(pointer.kind).toBe("instruction");
  expectValid(module);
});

test("folding can be turned off", () => {
  const { f, b, int } = start({ fold: false });
  b.ret(b.add(int(1), 2, "sum"));
  expect(lines(f)).toEqual(["entry:", "%sum = add i32 1, 2", "ret i32 %sum"]);
});

test("instructions keep their order at any position, and get the current location", () => {
  const { v } = load(EVERYTHING);
  for (const position of [{ after: v("add") }, { before: v("cmp") }, { atStart: v("stop") }]) {
    const b = new ir.IRBuilder(position);
    b.setDebugLoc(v("add").debugLoc);
    const [first, second] = [b.not(v("x")), b.not(v("y"))];
    expect(first.next).toBe(second);
    expect(second.debugLoc).toBe(v("add").debugLoc);
  }
});

test("intrinsics are declared once, with LLVM's names, types and attributes", () => {
  const { ctx, module, b, x } = start();
  const p = b.alloca(ctx.i64);
  b.intrinsic("llvm.memcpy", [p, p, 8, false]);
  b.intrinsic("llvm.assume", [b.isNull(b.intrinsic("llvm.bswap", [b.intrinsic("llvm.bswap", [x])]))]);
  b.intrinsic("llvm.is.fpclass", [b.sitofp(x, ctx.double), 3]);
  refused(module, () => b.intrinsic("llvm.scmp", [x, 1]), "give the option 'overloads'");
  refused(module, () => b.intrinsic("llvm.ctlz", [x]), /argument|overloads/);
  const call = b.intrinsic("llvm.scmp", [x, 1], { overloads: [ctx.i8, ctx.i32] });
  b.ret(0);
  expectValid(module);
  expect(module.functions.slice(1).map(({ name }) => name)).toEqual([
    "llvm.memcpy.p0.p0.i64",
    "llvm.bswap.i32",
    "llvm.assume",
    "llvm.is.fpclass.f64",
    "llvm.scmp.i8.i32",
  ]);
  expect([call instanceof ir.IntrinsicInst, call.intrinsicID, call.mayHaveSideEffects]).toEqual([
    true,
    "llvm.scmp",
    false,
  ]);
});

test("structured helpers split the block that they start in", () => {
  const { module, v } = load(EVERYTHING);
  const b = new ir.IRBuilder({ before: v("left").terminator });
  const [sum] = b.forRange(0, v("x"), [v("y")], (i, total) => [
    b.ifElse(
      v("c"),
      () => b.add(total, i),
      () => total,
    ),
  ]);
  b.ifThen(b.isNull(sum), () => b.ret(sum));
  expectValid(module);
  expect(v("phi").getIncomingBlock(0)).toBe(b.block);
});

test("a helper whose body throws leaves neither blocks nor a moved position", () => {
  const { module, b, x } = start();
  const condition = b.isNull(x);
  const { block } = b;
  refused(module, () => b.ifThen(condition, () => b.fadd(x, x)), "fadd needs floating-point operands");
  refused(
    module,
    () =>
      b.ifElse(
        condition,
        () => x,
        () => condition,
      ),
    "phi needs a result and values of one type",
  );
  refused(
    module,
    () =>
      b.whileLoop(
        [x],
        () => condition,
        () => [],
      ),
    "must return an array of that many",
  );
  refused(module, () => b.forRange(0, x, [x], () => undefined), "carries 1 value");
  expect(b.block).toBe(block);
});

test("misuse is refused at the call", () => {
  const { ctx, module, b, x } = start();
  refused(module, () => new ir.IRBuilder().not(x), "the builder has no position");
  refused(module, () => b.setPosition(b.block), "expected a position");
  refused(module, () => b.add(1, 2), "nothing gives 1 a type");
  refused(module, () => b.add(x, 2 ** 32), "does not fit i32");
  refused(module, () => b.add(x, ir.ConstantInt.get(ctx.i8, 1)), "but has i32 and i8");
  refused(module, () => b.ret(), "returns i32");
  refused(module, () => b.aggregateRet([1]), "returns i32, not 1 values");
  refused(module, () => b.intrinsic("llvm.nope"), "there is no intrinsic named llvm.nope");
  const ret = b.ret(x);
  refused(module, () => b.not(x), "it has a terminator already");
  b.setPosition({ before: ret });
  ret.eraseFromParent();
  refused(module, () => b.not(x), "which was erased");
});

test("inline assembly reads a register, and a bitcast gives the bits of a half", () => {
  const { ctx, module, f, b } = start();
  const before = observe(module);
  ctx.save();
  const read = ir.InlineAsm.get(ctx, "", "={eax}", { sideEffects: true });
  const eax = b.call(read, [], { functionType: ir.FunctionType.get(ctx.float), name: "eax" });
  b.bitcast(b.fptrunc(eax, ctx.half, "h"), ctx.i16, "bits");
  expect(lines(f).slice(1)).toEqual([
    '%eax = call float asm sideeffect "", "={eax}"()',
    "%h = fptrunc float %eax to half",
    "%bits = bitcast half %h to i16",
  ]);
  ctx.revert();
  expect(observe(module)).toEqual(before);
});

describeWithLLVM("lli", () => {
  test("runs a program built from nothing", () => {
    const { ctx, module, b, int } = start();
    const printf = module.getOrInsertFunction("printf", ir.FunctionType.get(ctx.i32, [ctx.ptr], true));
    const squares = b.malloc(ctx.i32, 10);
    const slot = (i) => b.gep(ctx.i32, squares, [i]);
    b.forRange(int(0), 10, [], (i) => {
      b.store(b.mul(i, i), slot(i));
      return [];
    });
    const [odd] = b.forRange(int(0), 10, [int(0)], (i, sum) => [
      b.ifElse(
        b.trunc(i, ctx.i1),
        () => b.add(sum, b.load(ctx.i32, slot(i))),
        () => sum,
      ),
    ]);
    const [gcd] = b.whileLoop(
      [odd, int(110)],
      (_, y) => b.isNotNull(y),
      (x, y) => [y, b.urem(x, y)],
    );
    b.call(printf, [b.globalString("%d %d %ld\n"), odd, gcd, b.ptrDiff(ctx.i32, slot(7), squares)]);
    b.free(squares);
    b.ret(0);
    expectValid(module);
    expect(spawnSync(llvmTool("lli"), { input: `${module}`, encoding: "utf8" })).toMatchObject({
      stdout: "165 55 7\n",
      status: 0,
    });
  });

  test("leaves a size to the target if the module states no layout", () => {
    const { ctx, module, b } = start();
    const printf = module.getOrInsertFunction("printf", ir.FunctionType.get(ctx.i32, [ctx.ptr], true));
    const pair = ir.StructType.get(ctx, [ctx.i32, ctx.i64]);
    const block = b.malloc(pair, 1000);
    const end = b.gep(pair, block, [1000]);
    b.call(printf, [
      b.globalString("%ld %ld %ld"),
      block.args[0],
      b.ptrDiff(ctx.i8, end, block),
      b.ptrDiff(pair, end, block),
    ]);
    b.ret(0);
    expect(spawnSync(llvmTool("lli"), { input: `${module}`, encoding: "utf8" }).stdout).toBe("16000 16000 1000");
  });
}, ["lli"]);
