// One edit of the fixture per row, with text that the module has after it and not before.
// Text that starts with "-" must go away instead.

import * as ir from "sandbox-ir";

const { ConstantInt, MDNode, FunctionType } = ir;

export function editCases({ module, ctx, f, v }) {
  const int = (value) => ConstantInt.get(ctx.i32, value);
  const here = () => ({ before: v("div"), name: "made" });
  const unnamed = () => ({ before: v("div") });
  const end = () => ({ atEnd: v("spare") });
  const last = (block) => v(block).terminator;
  const none = () => ir.ConstantTokenNone.get(ctx);
  const [x, y, p, r, c, vec] = ["x", "y", "p", "r", "c", "v"].map(v);
  const [add, call, g] = ["add", "call", "@g"].map(v);
  const [record] = v("div").debugRecords;
  const [assign, label] = v("gep").debugRecords;
  const fence = v("gep").next;
  const note = () => MDNode.get(ctx, [ir.MDString.get(ctx, "fresh")]);
  const location = () => add.debugLoc.withFields({ line: 77 });
  const expression = () => MDNode.getExpression(ctx, ["DW_OP_deref"]);
  const voidFn = FunctionType.get(ctx.void);

  return [
    // Values and uses
    [() => add.setName("or"), "%or1 = add"],
    [() => add.replaceAllUsesWith(x), "#dbg_value(i32 %x"],
    [() => g.replaceAllUsesWith(v("@h")), "getelementptr (i8, ptr @h"],
    [() => add.replaceUsesWithIf(x, (use) => use.operandNo === 1), "mul nuw i32 %add, %x"],
    [() => add.setOperand(1, int(5)), "add nsw i32 %x, 5"],
    [() => v("dead").replaceUsesOfWith(add, y), "mul nuw i32 %y, %y"],
    [() => add.getOperandUse(0).set(y), "add nsw i32 %y, %y"],
    [() => add.getOperandUse(0).swap(v("or").getOperandUse(1)), "or i32 %add, %x"],

    // Flags
    [() => v("gep").setFlag("nuw", true), "getelementptr nuw"],
    [() => add.setFlags(["nuw"]), "add nuw i32"],
    [() => add.setHasNoUnsignedWrap(true), "add nuw nsw"],
    [() => add.setHasNoSignedWrap(false), "add i32 %x"],
    [() => v("div").setIsExact(true), "udiv exact"],
    [() => v("or").setIsDisjoint(true), "or disjoint"],
    [() => v("wide").setNonNeg(true), "zext nneg"],
    [() => v("fadd").setFast(true), "fadd fast"],
    [() => v("fadd").setFastMathFlags(["nsz"]), "fadd nsz float"],
    [() => v("fneg").copyFlags(v("fadd")), "fneg nnan"],
    [() => add.intersectFlags(v("dead")), "add i32 %x"],
    [() => v("dead").dropPoisonGeneratingFlags(), "mul i32"],

    // Every instruction
    [() => last("entry").setSuccessor(1, v("stop")), "label %left, label %stop"],
    [() => v("or").setDebugLoc(location()), "line: 77"],
    [() => v("or").setMetadata("mine", note()), "1, !mine"],
    [() => last("left").setBranchWeights([4, 5, 6]), "i32 4, i32 5, i32 6}"],
    [() => add.clone().insert(unnamed()), "%0 = add nsw"],
    [() => add.clone().insertBefore(v("slot")), "entry:\n  %0 = add nsw"],
    [() => add.clone().insertAfter(v("or")), "1\n  %0 = add nsw"],
    [() => v("dead").moveTo({ atStart: v("stop") }), "%add\n  unreachable"],
    [() => v("dead").moveBefore(v("or")), "%add\n  %or ="],
    [() => v("or").moveAfter(v("dead")), "%add\n  %or ="],
    [() => add.replaceWith(ir.BinaryOperator.create("sub", x, y)), "%add = sub i32 %x, %y, !dbg"],
    [() => v("dead").removeFromParent(), "-%dead"],
    [() => v("dead").eraseFromParent(), "-%dead"],

    // Creation
    [() => ir.UnaryOperator.create("fneg", r, here()), "%made = fneg"],
    [() => ir.BinaryOperator.create("shl", x, y, { ...here(), flags: ["nuw"] }), "%made = shl nuw"],
    [() => ir.CastInst.create("trunc", x, ctx.i8, here()), "trunc i32 %x to i8"],
    [() => ir.CmpInst.create("ugt", r, r, here()), "fcmp ugt"],
    [() => ir.ICmpInst.create("ugt", p, p, here()), "icmp ugt ptr"],
    [() => ir.FCmpInst.create("uno", r, r, here()), "fcmp uno"],
    [() => ir.SelectInst.create(c, p, g, here()), "select i1 %c, ptr %p, ptr @g"],
    [() => ir.FreezeInst.create(p, here()), "freeze ptr"],
    [() => ir.PHINode.create(ctx.ptr, [[p, v("left")]], { atStart: v("stop") }), "phi ptr [ %p, %left ]"],
    [() => ir.AllocaInst.create(ctx.i64, { ...here(), arraySize: x }), "alloca i64, i32 %x, align 8"],
    [
      () => ir.LoadInst.create(ctx.i16, p, { ...here(), ordering: "acquire" }),
      "load atomic i16, ptr %p acquire, align 2",
    ],
    [() => ir.StoreInst.create(r, p, { ...unnamed(), volatile: true }), "store volatile float %r, ptr %p, align 4"],
    [() => ir.GetElementPtrInst.create(ctx.i8, p, [vec], here()), "getelementptr i8, ptr %p, <4 x i32> %v"],
    [() => ir.FenceInst.create(ctx, "seq_cst", unnamed()), "fence seq_cst"],
    [() => ir.AtomicRMWInst.create("fadd", p, r, here()), "atomicrmw fadd ptr %p, float %r seq_cst, align 4"],
    [() => ir.AtomicCmpXchgInst.create(p, p, g, { ...here(), ordering: "acq_rel" }), "acq_rel acquire, align 8"],
    [() => ir.ExtractElementInst.create(vec, x, here()), "extractelement <4 x i32> %v, i32 %x"],
    [() => ir.InsertElementInst.create(vec, x, y, here()), "%v, i32 %x, i32 %y"],
    [() => ir.ShuffleVectorInst.create(vec, vec, [3, -1], here()), "<2 x i32> <i32 3, i32 poison>"],
    [() => ir.ExtractValueInst.create(v("xchg"), [1], end()), "%xchg, 1"],
    [() => ir.InsertValueInst.create(v("xchg"), c, [1], end()), "%xchg, i1 %c, 1"],
    [() => ir.CallInst.create(p, [], { ...unnamed(), functionType: voidFn }), "call void %p()"],
    [() => ir.InvokeInst.create(v("@other"), [y], v("stop"), v("pad"), end()), "invoke i32 @other(i32 %y)"],
    [() => ir.CallBrInst.create(v("@nothing"), [], v("stop"), [v("pad")], end()), "to label %stop [label %pad]"],
    [() => ir.VAArgInst.create(p, ctx.double, here()), "va_arg ptr %p, double"],
    [() => ir.ReturnInst.create(y, end()), "ret i32 %y"],
    [() => ir.ReturnInst.createVoid(ctx, { atEnd: v("jumps/b") }), "ret void\n  ret void"],
    [() => ir.UnreachableInst.create(ctx, end()), "ret i32 0\n  unreachable"],
    [() => ir.BranchInst.create(v("stop"), end()), "br label %stop"],
    [() => ir.BranchInst.createConditional(c, v("stop"), v("left"), end()), "br i1 %c, label %stop, label %left"],
    [() => ir.SwitchInst.create(y, v("stop"), [{ value: int(9), dest: v("left") }], end()), "i32 9, label %left"],
    [() => ir.IndirectBrInst.create(p, [v("stop")], end()), "indirectbr ptr %p, [label %stop]"],
    [
      () => ir.LandingPadInst.create(ctx.i8, [], { atStart: v("stop"), cleanup: true }),
      "landingpad i8\n          cleanup",
    ],
    [() => ir.ResumeInst.create(x, end()), "resume i32 %x"],
    [() => ir.CatchSwitchInst.create(none(), v("pad"), [v("stop")], end()), "[label %stop] unwind label %pad"],
    [() => ir.CatchPadInst.create(v("funclets/switch"), [g], { atStart: v("funclets/done") }), "%switch [ptr @g]"],
    [() => ir.CleanupPadInst.create(none(), [x], end()), "cleanuppad within none [i32 %x]"],
    [
      () => ir.CatchReturnInst.create(v("funclets/catch1"), v("funclets/first"), { atEnd: v("funclets/done") }),
      "to label %first",
    ],
    [
      () => ir.CleanupReturnInst.create(v("funclets/clean2"), null, { atEnd: v("funclets/done") }),
      "from %clean2 unwind to caller",
    ],

    // Families
    [() => add.swapOperands(), "add nsw i32 %y, %x"],
    [() => v("cmp").setPredicate("uge"), "icmp uge"],
    [() => v("cmp").swapOperands(), "icmp sgt i32 %y, %x"],
    [() => v("sel").setCondition(c), "select i1 %c,"],
    [() => v("sel").setTrueValue(add), "%cmp, i32 %add, i32 %y"],
    [() => v("sel").setFalseValue(add), "%cmp, i32 %x, i32 %add"],
    [() => v("sel").swapValues(), '"branch_weights", i32 1, i32 9'],
    [() => v("phi").setIncomingValue(1, x), "[ %x, %right ]"],
    [() => v("phi").setIncomingBlock(1, v("stop")), "[ %inv, %stop ]"],
    [() => v("phi").addIncoming(y, v("spare")), "%right ], [ %y, %spare ]"],
    [() => v("phi").removeIncomingValue(v("left")), "phi i32 [ %inv, %right ]\n"],
    [() => v("phi").removeIncomingValueIf((value) => value !== add), "phi i32 [ %add, %left ]\n"],
    [() => v("phi").replaceIncomingBlockWith(v("left"), v("spare")), "[ %add, %spare ]"],
    [() => v("slot").setAllocatedType(ctx.double), "alloca double"],
    [() => v("slot").setAlignment(64), "alloca i32, align 64"],
    [() => v("slot").setUsedWithInAlloca(true), "alloca inalloca"],
    [() => v("slot").setSwiftError(true), "alloca swifterror"],
    [() => v("load").setAlignment(1), "ptr %p, align 1"],
    [() => v("load").setVolatile(true), "load volatile"],
    [() => v("load").setOrdering("unordered"), "ptr %p unordered"],
    [() => v("rmw").setSyncScope("singlethread"), 'syncscope("singlethread") monotonic'],
    [() => v("rmw").setOperation("umax"), "atomicrmw umax"],
    [() => v("xchg").setFailureOrdering("monotonic"), "release monotonic"],
    [() => v("xchg").setWeak(true), "cmpxchg weak"],
    [() => fence.setOrdering("release"), "fence release"],
    [() => fence.setSyncScope("agent"), 'fence syncscope("agent")'],
    [() => v("gep").setIsInBounds(true), "getelementptr inbounds %pair"],
    [() => v("shuf").setMask([3, 2, 1, 0]), "<i32 3, i32 2, i32 1, i32 0>"],
    [() => v("shuf").commute(), "%w, <4 x i32> %v, <4 x i32> <i32 4, i32 1, i32 poison, i32 3>"],
    [() => last("entry").setCondition(c), "br i1 %c,"],
    [() => last("entry").swapSuccessors(), '"branch_weights", i32 1, i32 9'],
    [() => last("left").setCondition(y), "switch i32 %y"],
    [() => last("left").setDefaultDest(v("stop")), "%x, label %stop ["],
    [() => last("left").addCase(int(3), v("stop")), "i32 3, label %stop"],
    [() => last("left").removeCase(0), "-i32 1, label %right"],
    [() => last("jumps/a").addDestination(v("jumps/a")), "[label %b, label %a]"],
    [() => last("jumps/a").removeDestination(0), "ptr %p, []"],

    // Calls
    [() => call.setArgOperand(0, y), "@callee(i32 noundef %y)"],
    [() => call.setCalledOperand(p), "i32 %p(i32 noundef %x)"],
    [() => call.setCalledFunction(v("@personality")), "i32 (...) @personality(i32 noundef %x)"],
    [() => call.setCallingConv("fastcc"), "call fastcc"],
    [() => call.setAttributes(ir.AttributeList.EMPTY), "call i32 @callee(i32 %x) ["],
    [() => call.addFnAttr("nobuiltin"), "cold nobuiltin"],
    [() => call.removeFnAttr("cold"), "-cold"],
    [() => call.addRetAttr("zeroext"), "call noundef zeroext"],
    [() => call.removeRetAttr("noundef"), "%call = call i32"],
    [() => call.addParamAttr(0, "signext"), "noundef signext %x"],
    [() => call.removeParamAttr(0, "noundef"), "noundef i32 @callee(i32 %x)"],
    [() => call.setTailKind("notail"), "notail call"],
    [() => v("inv").setNormalDest(v("stop")), "to label %stop unwind"],
    [() => v("inv").setUnwindDest(v("stop")), "unwind label %stop"],
    [() => last("jumps/entry").setDefaultDest(v("jumps/b")), "to label %b [label %b]"],
    [() => last("jumps/entry").setIndirectDest(0, v("jumps/a")), "to label %a [label %a]"],

    // Exceptions
    [() => v("lp").setCleanup(true), "cleanup\n          catch"],
    [() => v("lp").addClause(v("@h")), "catch ptr @h"],
    [() => v("funclets/switch").setParentPad(v("funclets/clean1")), "catchswitch within %clean1"],
    [() => v("funclets/switch").setUnwindDest(v("funclets/cleanup")), "%second] unwind label %cleanup"],
    [() => v("funclets/switch").addHandler(v("funclets/done")), "label %second, label %done]"],
    [() => v("funclets/switch").removeHandler(0), "none [label %second]"],
    [() => v("funclets/clean2").setParentPad(v("funclets/clean1")), "cleanuppad within %clean1"],
    [() => v("funclets/catch1").setArgOperand(0, int(8)), "%switch [i32 8]"],
    [() => last("funclets/first").setCatchPad(v("funclets/catch2")), "-from %catch1"],
    [() => last("funclets/cleanup").setCleanupPad(v("funclets/clean2")), "from %clean2"],
    [() => last("funclets/cleanup").setUnwindDest(v("funclets/cleanup2")), "unwind label %cleanup2"],

    // Blocks
    [() => ir.BasicBlock.create(f, { name: "made", after: v("entry") }), "made:"],
    [() => v("left").splitBefore(last("left"), "tail"), "[ %add, %tail ]"],
    [
      () => [v("spare")].map((block) => [block.removeFromParent(), block.insertInto(v("@jumps"))]),
      "ret void\n\nspare:",
    ],
    [() => v("spare").moveBefore(v("stop")), "ret i32 0\n\nstop:"],
    [() => v("stop").moveAfter(v("spare")), "ret i32 0\n\nstop:"],
    [() => v("spare").eraseFromParent(), "-spare:"],

    // Globals
    [() => ir.IRFunction.create(module, "f", voidFn), "declare void @f.1()"],
    [() => ir.GlobalVariable.create(module, "made", ctx.i32, { initializer: int(4) }), "@made = global i32 4"],
    [() => ir.GlobalAlias.create(module, "made", ctx.i32, g), "@made = alias i32, ptr @g"],
    [() => ir.GlobalIFunc.create(module, "made", voidFn, v("@resolver")), "@made = ifunc void (), ptr @resolver"],
    [() => g.setLinkage("internal"), "@g = internal global"],
    [() => g.setVisibility("hidden"), "@g = hidden global"],
    [() => g.setDLLStorage("dllexport"), "@g = dllexport global"],
    [() => g.setThreadLocalMode("localexec"), "thread_local(localexec)"],
    [() => g.setUnnamedAddr("local_unnamed_addr"), "@g = local_unnamed_addr"],
    [() => g.setDSOLocal(true), "@g = dso_local"],
    [() => g.setPartition("part"), 'partition "part"'],
    [() => g.setSection(".data"), 'section ".data"'],
    [() => g.setAlignment(16), "i32 1, align 16"],
    [() => g.setComdat({ name: "group", selection: "largest" }), "$group = comdat largest"],
    [() => g.setMetadata("mine", note()), "i32 1, !mine"],
    [() => f.addMetadata("type", note()), "!type"],
    [() => g.setInitializer(null), "@g = external global i32"],
    [() => g.setConstant(true), "@g = constant"],
    [() => g.setExternallyInitialized(true), "externally_initialized"],
    [() => g.setCodeModel("large"), 'code_model "large"'],
    [() => g.setSanitizerFlags(["no_sanitize_address"]), "no_sanitize_address"],
    [() => g.setAttributes(ir.AttributeSet.of([{ kind: "string", key: "k", value: "v" }])), '"k"="v"'],
    [() => v("@table").eraseFromParent(), "-@table"],
    [() => v("@jumps").eraseFromParent(), "-callbr"],
    [() => v("@alias").setAliasee(v("@h")), "alias i32, ptr @h"],
    [() => v("@ifunc").setResolver(v("@resolver2")), "(), ptr @resolver2"],
    [() => f.setCallingConv("coldcc"), "define coldcc"],
    [() => f.setGC("shadow-stack"), 'gc "shadow-stack"'],
    [() => f.setAttributes(ir.AttributeList.EMPTY), "@f(i32 %x,"],
    [
      () => f.addFnAttr({ kind: "memory", effects: ir.memoryEffects("none", { argmem: "read" }) }),
      "memory(argmem: read)",
    ],
    [() => f.removeFnAttr("nounwind"), "-{ nounwind }"],
    [() => f.addRetAttr("signext"), "define signext"],
    [() => [f.addRetAttr("signext"), f.addRetAttr("inreg"), f.removeRetAttr("signext")], "define inreg i32"],
    [() => f.setPersonality(v("@other")), "personality ptr @other"],
    [() => f.setPrefixData(int(1)), "prefix i32 1 personality"],
    [() => f.setPrologueData(int(2)), "prologue i32 2 personality"],
    [() => p.addAttr({ kind: "byval", type: ctx.i64 }), "ptr byval(i64) %p"],
    [() => x.removeAttr("noundef"), "@f(i32 %x,"],

    // Modules and types
    [
      () => [f.addFnAttr({ kind: "string", key: "nooutline", value: "" }), module.setLLVMVersion(23)],
      "Attrs: nooutline",
    ],
    [() => f.setPreferredAlignment(16), "prefalign(16)"],
    [() => module.setSourceFileName("b.c"), 'source_filename = "b.c"'],
    [() => module.setTargetTriple("wasm32"), 'target triple = "wasm32"'],
    [() => module.setDataLayout("E"), 'target datalayout = "E"'],
    [() => module.setInlineAsm("nop"), 'module asm "nop"'],
    [() => module.setNamedMetadata("more", [note()]), "!more = "],
    [() => module.getOrInsertFunction("made", voidFn), "declare void @made()"],
    [() => module.getOrInsertIntrinsic("llvm.ctpop", [ctx.i8]), "declare i8 @llvm.ctpop.i8(i8)"],
    [() => v("slot").setAllocatedType(ir.StructType.create(ctx, "made", [ctx.i8])), "%made = type { i8 }"],
    [() => ctx.getStructByName("pair").setName("couple"), "%couple = type"],
    [() => ctx.getStructByName("hidden").setBody([ctx.ptr], true), "%hidden = type <{ ptr }>"],

    // Metadata and debug records
    [() => module.getNamedMetadata("notes")[0].setOperand(0, null), "distinct !{null}"],
    [() => f.getMetadata("dbg").setField("line", 55), "line: 55"],
    [
      () => ir.DbgRecord.create("value", [x, y], record.variable, expression(), location(), unnamed()),
      "!DIArgList(i32 %x, i32 %y)",
    ],
    [() => ir.DbgRecord.createLabel(label.variable, location(), unnamed()), "line: 77"],
    [
      () => {
        const store = { assignId: assign.assignId, address: p, addressExpression: expression() };
        ir.DbgRecord.createAssign(y, record.variable, record.expression, store, location(), unnamed());
      },
      "ptr %p, !DIExpression(DW_OP_deref)",
    ],
    [() => record.setOperand(0, y), "#dbg_value(i32 %y"],
    [() => record.setVariable(record.variable.withFields({ name: "total" })), 'name: "total"'],
    [() => record.setExpression(expression()), "DW_OP_deref"],
    [() => record.setDebugLoc(location()), "line: 77"],
    [() => assign.setAssignId(MDNode.getDI(ctx, "DIAssignID", {})), /DIAssignID\(\).*DIAssignID\(\)/s],
    [() => record.clone({ before: last("spare") }), ")\n  ret i32 0"],
    [() => record.moveTo({ before: last("spare") }), ")\n  ret i32 0"],
    [() => record.eraseFromParent(), "-#dbg_value"],
  ];
}
