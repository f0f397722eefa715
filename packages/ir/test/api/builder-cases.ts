// Like edit-cases.ts, for each method of the builder.

import { BasicBlock, ConstantFP, FreezeInst, FunctionType, IRBuilder, PointerType, VectorType } from "sandbox-ir";

export function builderCases({ ctx, module, f, v }) {
  const [x, y, p, r, c, vec] = ["x", "y", "p", "r", "c", "v"].map(v);
  const b = new IRBuilder({ before: v("arg") });
  const open = (fn = f) => new IRBuilder({ atEnd: BasicBlock.create(fn) });
  const pair = ctx.getStructByName("pair");
  const pointers = b.splat(v("@g"), 4);
  const far = PointerType.get(ctx, 1);

  return [
    ..."add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
      .split(" ")
      .map((op) => [() => b[op](y, 7, "made"), `%made = ${op} i32 %y, 7`]),
    ..."fadd fsub fmul fdiv frem".split(" ").map((op) => [() => b[op](2, r), `${op} float 2.000000e+00, %r`]),
    ...[
      ["trunc", x, ctx.i8],
      ["zext", c, ctx.i8],
      ["sext", c, ctx.i8],
      ["fptrunc", r, ctx.half],
      ["fpext", r, ctx.double],
      ["fptoui", r, ctx.i8],
      ["fptosi", r, ctx.i8],
      ["uitofp", x, ctx.half],
      ["sitofp", x, ctx.half],
      ["ptrtoint", p, ctx.i8],
      ["ptrtoaddr", p, ctx.i64],
      ["inttoptr", x, ctx.ptr],
      ["bitcast", x, ctx.float],
      ["addrspacecast", p, far],
    ].map(([op, value, type]) => [() => b[op](value, type), `${op} ${value.type} ${value.ref} to ${type}`]),
    [() => b.binary("lshr", vec, 1, { flags: ["exact"] }), "lshr exact <4 x i32> %v, splat (i32 1)"],
    [() => b.neg(x, { flags: ["nsw"] }), "sub nsw i32 0, %x"],
    [() => b.not(c), "xor i1 %c, true"],
    [() => b.fneg(r, "made"), "%made = fneg float %r"],
    [() => b.freeze(p), "freeze ptr %p"],
    [() => b.icmp("ule", 3, x), "icmp ule i32 3, %x"],
    [() => b.fcmp("une", r, 0), "fcmp une float %r, 0.0"],
    [() => b.isNull(p), "icmp eq ptr %p, null"],
    [() => b.isNotNull(x), "icmp ne i32 %x, 0"],
    [() => b.select(c, x, -1), "select i1 %c, i32 %x, i32 -1"],
    [() => b.cast("sext", x, ctx.i128), "sext i32 %x to i128"],
    [() => b.castOrBitCast("zext", r, ctx.i32), "bitcast float %r to i32"],
    [() => b.castOrBitCast("zext", x, ctx.i128), "zext i32 %x to i128"],
    [() => b.intCast(x, ctx.i64, true), "sext i32 %x to i64"],
    [() => b.intCast(x, ctx.i16, true), "trunc i32 %x to i16"],
    [() => b.fpCast(r, ctx.bfloat), "fptrunc float %r to bfloat"],
    [() => b.pointerCast(p, far), "addrspacecast ptr %p"],
    [() => b.alloca(ctx.i8, { arraySize: x }), "alloca i8, i32 %x"],
    [() => b.load(ctx.ptr, p, { volatile: true }), "load volatile ptr, ptr %p, align 8"],
    [() => b.store(y, p, { ordering: "release" }), "store atomic i32 %y, ptr %p release"],
    [() => b.gep(pair, p, [2, 0]), "%pair, ptr %p, i64 2, i32 0"],
    [() => b.structGep(pair, p, 1), "inbounds nuw %pair, ptr %p, i32 0, i32 1"],
    [() => b.fence("acq_rel", "agent"), 'fence syncscope("agent") acq_rel'],
    [() => b.atomicRMW("xchg", p, x), "atomicrmw xchg"],
    [() => b.cmpxchg(p, 0, x, { weak: true }), "cmpxchg weak ptr %p, i32 0, i32 %x"],
    [() => b.extractElement(vec, 3), "%v, i64 3"],
    [() => b.insertElement(vec, 8, 3), "%v, i32 8, i64 3"],
    [() => b.shuffleVector(vec, null, [1]), "%v, <4 x i32> poison, <1 x i32>"],
    [() => b.splat(r, 2), "<2 x float> poison, <2 x i32> zeroinitializer"],
    [() => b.extractValue(v("xchg"), [1]), "%xchg, 1"],
    [() => b.insertValue(v("xchg"), true, [1]), "%xchg, i1 true, 1"],
    [() => b.call(v("@other"), [4]), "call i32 @other(i32 4)"],
    [() => b.vaArg(p, ctx.ptr), "va_arg ptr %p, ptr"],
    [() => b.intrinsic("llvm.ctlz", [x, true]), "call i32 @llvm.ctlz.i32(i32 %x, i1 true)"],
    [() => b.globalString("hé"), '@.str = private unnamed_addr constant [4 x i8] c"h\\C3\\A9\\00", align 1'],
    [() => b.ptrDiff(pair, p, v("gep")), /sdiv exact i64 %\d, ptrtoint/],
    [() => b.malloc(ctx.i32, 3), "call ptr @malloc(i64 12)"],
    [() => b.stepVector(VectorType.get(ctx.i8, 4, true)), "call <vscale x 4 x i8> @llvm.stepvector.nxv4i8()"],
    [
      () => b.maskedLoad(vec.type, p, true),
      "@llvm.masked.load.v4i32.p0(ptr align 1 %p, <4 x i1> splat (i1 true), <4 x i32> poison)",
    ],
    [() => b.maskedStore(vec, p, true, { align: 16 }), "@llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 16 %p,"],
    [() => b.gather(vec.type, pointers, true), "@llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 1 <ptr @g,"],
    [() => b.scatter(vec, pointers, true), "@llvm.masked.scatter.v4i32.v4p0(<4 x i32> %v, <4 x ptr> align 1 <ptr @g,"],
    [() => b.reduce("llvm.umin", vec, "least"), "%least = call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> %v)"],
    [() => b.free(p), "call void @free(ptr %p)"],
    [() => b.insert(FreezeInst.create(c)), "freeze i1 %c"],
    [() => b.createBlock("made"), "made:"],
    [() => b.at({ atStart: v("stop") }, () => b.freeze(c)), "freeze i1 %c\n  unreachable"],
    [() => b.atEntry(() => b.alloca(ctx.i1)), "align 4\n  %0 = alloca i1"],
    [() => b.ifThen(c, () => b.store(x, p)), "br i1 %c, label %if.then, label %if.end"],
    [
      () =>
        b.ifElse(
          c,
          () => r,
          () => ConstantFP.get(ctx.float, 0),
        ),
      "phi float [ %r, %if.then ], [ 0.000000e+00, %if.else ]",
    ],
    [
      () =>
        b.whileLoop(
          [x],
          (n) => b.isNotNull(n),
          (n) => [b.lshr(n, 1, "half")],
        ),
      "[ %x, %entry ], [ %half, %loop.body ]",
    ],
    [() => b.forRange(0, y, [], () => []), "icmp slt i32 %0, %y"],
    [() => open().phi(ctx.i8, [[1, v("spare")]]), "phi i8 [ 1, %spare ]"],
    [() => open().landingPad(ctx.i8, [], { cleanup: true }), "landingpad i8"],
    [() => open().invoke(v("@other"), [4], v("stop"), v("pad")), "invoke i32 @other(i32 4)"],
    [() => open().resume(x), "resume i32 %x"],
    [() => open().ret(42), "ret i32 42"],
    [() => open().br(v("stop")), "br label %stop"],
    [() => open().condBr(true, v("stop"), v("spare")), "br i1 true, label %stop, label %spare"],
    [() => open().switch(y, v("stop"), [[-4, v("spare")]]), "i32 -4, label %spare"],
    [() => open().indirectBr(p, [v("stop")]), "[label %stop]"],
    [() => open().unreachable(), "!\n  unreachable\n}"],
    [
      () => open(module.getOrInsertFunction("two", FunctionType.get(pair))).aggregateRet([1, 2]),
      "ret %pair { i32 1, i64 2 }",
    ],
  ];
}
